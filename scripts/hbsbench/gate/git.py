"""Asks git about the user's repository, which is only ever read."""

import os
import subprocess
from functools import cache
from pathlib import Path

from hbsbench.base.errors import HbsError

# With these, git writes nothing but the files that it is asked for, and runs none of its hooks.
_SETTINGS = ("core.hooksPath=/dev/null", "core.fsmonitor=false", "core.splitIndex=false")


@cache
def _repository_variables() -> list[str]:
    try:
        listed = subprocess.run(["git", "rev-parse", "--local-env-vars"], capture_output=True)
    except FileNotFoundError as error:
        raise HbsError("the gate needs git; install it") from error
    return [name for name in listed.stdout.decode().split() if not name.startswith("GIT_CONFIG")]


def environment() -> dict[str, str]:
    """Leaves out the variables by which a hook's git points at the user's repository and index."""
    return {name: text for name, text in os.environ.items() if name not in _repository_variables()}


def run(folder: Path, *arguments: str | Path, **more: str) -> subprocess.CompletedProcess[bytes]:
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    variables = environment() | {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"} | more
    return subprocess.run(
        ["git", *settings, *arguments],
        cwd=folder,
        env=variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )


def line(folder: Path, *arguments: str | Path) -> str:
    """Gives the command's one line of output, which is empty if it fails."""
    done = run(folder, *arguments)
    return "" if done.returncode else os.fsdecode(done.stdout.removesuffix(b"\n"))


def entries(folder: Path, *arguments: str | Path) -> list[str]:
    """Gives the output of a command that was given -z."""
    return [os.fsdecode(entry) for entry in run(folder, *arguments).stdout.split(b"\0") if entry]


def complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    return done.stderr.decode(errors="replace").partition("\n")[0]


def root_of(folder: Path) -> Path | None:
    found = line(folder, "rev-parse", "--show-toplevel")
    return Path(found) if found else None


def root() -> Path:
    """Gives the root of the repository that the command was started in."""
    if found := root_of(Path()):
        return found
    said = complaint(run(Path(), "rev-parse", "--show-toplevel"))
    reason = "is outside git" if "not a git" in said else f"is refused by git ({said})"
    raise HbsError(f"this folder {reason}; run the gate in a clone, or give --base-library")


def commit_of(top: Path, reference: str) -> str:
    wanted = f"{reference}^{{commit}}"
    if found := line(top, "rev-parse", "--verify", "-q", "--end-of-options", wanted):
        return found
    if line(top, "rev-parse", "--is-shallow-repository") == "true":
        raise HbsError(
            f"this shallow clone lacks {reference!r}; run `git fetch --unshallow`, or check out "
            "with fetch-depth: 0"
        )
    raise HbsError(f"unknown reference {reference!r}; give a commit, tag or branch, or fetch it")


def described(reference: str, commit: str) -> str:
    return commit[:12] if commit.startswith(reference) else f"{reference} ({commit[:12]})"
