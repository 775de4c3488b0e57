"""Builds the working tree and a commit in a temporary folder. The repository is only read."""

import io
import os
import shutil
import subprocess
import tarfile
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from hbsbench.base import console
from hbsbench.base.errors import HbsError
from hbsbench.toolchain import building

PRODUCTS = ("libhbs.so", "hbs-worker")


@dataclass(frozen=True)
class Build:
    name: str
    folder: Path

    @property
    def library(self) -> Path:
        return self.folder / "build" / PRODUCTS[0]

    @property
    def worker(self) -> Path:
        return self.folder / "build" / PRODUCTS[1]


def _git(folder: Path, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    try:
        environment = os.environ | {"GIT_OPTIONAL_LOCKS": "0"}
        return subprocess.run(["git", *arguments], cwd=folder, env=environment, capture_output=True)
    except FileNotFoundError as error:
        raise HbsError("the gate needs git; install it") from error


def checkout() -> Path:
    found = _git(Path(), "rev-parse", "--show-toplevel")
    if found.returncode:
        said = found.stderr.decode(errors="replace").partition("\n")[0]
        reason = "is outside git" if "not a git" in said else f"is refused by git ({said})"
        raise HbsError(f"this folder {reason}; run the gate in a clone, or give --base-library")
    top = Path(os.fsdecode(found.stdout.rstrip(b"\n")))
    if not (top / "include" / "hbs.h").is_file():
        raise HbsError(
            f"{top} is not a clone of hbsbench; gate other code with --base-library and --library"
        )
    return top


def commit_of(top: Path, reference: str) -> str:
    found = _git(top, "rev-parse", "--verify", "-q", "--end-of-options", f"{reference}^{{commit}}")
    if not found.returncode:
        return found.stdout.decode().strip()
    if _git(top, "rev-parse", "--is-shallow-repository").stdout.strip() == b"true":
        raise HbsError(
            f"this shallow clone lacks {reference!r}; run `git fetch --unshallow`, or check out "
            "with fetch-depth: 0"
        )
    raise HbsError(f"unknown reference {reference!r}; give a commit, tag or branch, or fetch it")


def _working_files(top: Path) -> list[Path]:
    """Lists the files that git tracks, and the new ones that it does not ignore."""
    listed = _git(top, "ls-files", "-z", "--cached", "--others", "--exclude-standard").stdout
    names = dict.fromkeys(Path(os.fsdecode(name)) for name in listed.split(b"\0") if name)
    return [name for name in names if (top / name).is_file() and name.parts[0] != "build"]


def _copy_working_tree(top: Path, folder: Path) -> None:
    """Also copies the objects of the last `make`, so that only what is out of date is rebuilt."""
    patterns = ("**/*.[odh]", "compile-command", "settings", "flags/*")
    kept = [path for pattern in patterns for path in (top / "build").glob(pattern)]
    if any(path.stat().st_mtime > time.time() for path in kept):
        kept = []
    for name in _working_files(top) + [path.relative_to(top) for path in kept]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(top / name, folder / name)


def _files_of(top: Path, commit: str) -> dict[Path, bytes]:
    done = _git(top, "archive", "--format=tar", commit)
    if done.returncode:
        raise HbsError(f"git cannot give the files of {commit[:12]}; fetch that commit in full")
    with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
        members = [m for m in archive if m.isfile() and ".." not in Path(m.name).parts]
        return {Path(m.name): file.read() for m in members if (file := archive.extractfile(m))}


def _turn_into(folder: Path, wanted: dict[Path, bytes]) -> None:
    """Makes the folder hold these files. Unchanged ones keep their times, and are not rebuilt."""
    for path in [path for path in folder.glob("**/*") if path.is_file()]:
        name = path.relative_to(folder)
        if name.parts[0] != "build" and wanted.get(name) != path.read_bytes():
            path.unlink()
    for name, data in wanted.items():
        if (folder / name).is_dir():
            shutil.rmtree(folder / name)
        if not (folder / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)


def extract(file: Path, reference: str, folder: Path) -> Path:
    """Fills the folder with a commit of the file's repository, and gives that repository's root."""
    found = _git(file.resolve().parent, "rev-parse", "--show-toplevel")
    if found.returncode:
        raise HbsError(f"{file} is in no git repository; commit it, or give --base-plugin")
    top = Path(os.fsdecode(found.stdout.rstrip(b"\n")))
    _turn_into(folder, _files_of(top, commit_of(top, reference)))
    return top


def _make(build: Build, remedy: str) -> Build:
    console.tell(f"Building {build.name}")
    for product in (*PRODUCTS, "libhbs.a"):  # a source may be gone
        (build.folder / "build" / product).unlink(missing_ok=True)
    if fault := building.make(build.folder, build.folder / "build", PRODUCTS):
        raise HbsError(f"{build.name} does not build ({fault}); {remedy}")
    return build


@contextmanager
def built(reference: str | None) -> Iterator[tuple[Build | None, Build]]:
    """Builds the baseline, if a reference names one, and the working tree as the candidate."""
    top = checkout()
    commit = commit_of(top, reference) if reference is not None else None
    with tempfile.TemporaryDirectory(prefix="hbsbench-gate-") as scratch:
        # Both folders' names have the same length, since a longer path would shift the stack.
        new, base = Build("the working tree", Path(scratch, "new")), None
        _copy_working_tree(top, new.folder)
        _make(new, "mend it, and try again")
        if commit:
            named = (
                commit[:12] if commit.startswith(str(reference)) else f"{reference} ({commit[:12]})"
            )
            base = Build(named, Path(scratch, "old"))
            shutil.copytree(new.folder, base.folder)
            _turn_into(base.folder, _files_of(top, commit))
            _make(base, "choose another --base")
        yield base, new
