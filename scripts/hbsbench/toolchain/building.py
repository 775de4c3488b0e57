"""Runs make for the commands that need more than the worker."""

import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from hbsbench.base import files, paths
from hbsbench.base.errors import HbsError

_OUTER_MAKE = ("MAKEFLAGS", "MFLAGS", "MAKELEVEL")
_KEPT_LOG_BYTES = 1 << 20


def without_outer_make(variables: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in variables.items() if name not in _OUTER_MAKE}


def environment(build: Path) -> dict[str, str]:
    """Adds the compiler and flags of the last `make`, unless the environment names others."""
    recorded = build / "settings"
    lines = files.read_text(recorded).splitlines() if recorded.is_file() else []
    settings = dict(line.split("=", 1) for line in lines if "=" in line)
    return settings | without_outer_make(os.environ)


def logged(
    command: Sequence[str], folder: Path, variables: Mapping[str, str], timeout: float | None = None
) -> tuple[int | None, list[str]]:
    """Runs a build, and gives its exit status, or None if it timed out, and the end of its output.
    No compiler outlives this call."""
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        status = None
        try:
            with suppress(subprocess.TimeoutExpired):
                status = process.wait(timeout)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        log.seek(max(log.seek(0, os.SEEK_END) - _KEPT_LOG_BYTES, 0))
        return status, log.read().decode(errors="replace").splitlines()


def make(sources: Path, build: Path, targets: Sequence[str]) -> str | None:
    """Gives the line that says why it failed, if it does. Targets are relative to `build`."""
    folder = build.relative_to(sources) if build.is_relative_to(sources) else build
    command = ["make", f"-j{os.cpu_count() or 1}", f"BUILD={folder}"]
    command += [str(folder / target) for target in targets]
    try:
        status, lines = logged(command, sources, environment(build))
    except FileNotFoundError as error:
        raise HbsError("this needs make and a C compiler; install them") from error
    telling = [line for line in lines if any(w in line for w in ("error", "undefined", "cannot"))]
    return [*telling, *lines[-1:], "make failed"][0] if status else None


def root() -> Path:
    """Gives the folder where make runs. An installed package builds a copy in the user's cache."""
    if not paths.IS_INSTALLED:
        return paths.SOURCES
    release = files.digest(files.read(paths.worker()))[:16]
    copy = paths.cache() / f"build-{release}"
    if not copy.is_dir():
        copy.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=copy.parent) as draft:
            ignored = shutil.ignore_patterns("results")
            shutil.copytree(paths.SOURCES, Path(draft, "copy"), ignore=ignored)
            with suppress(OSError):  # another run was first
                Path(draft, "copy").rename(copy)
    return copy


def made(target: str, remedy: str) -> Path:
    """Brings a target up to date, with the compiler and flags that built the worker."""
    build = root() / "build" if paths.IS_INSTALLED else paths.worker().parent
    if fault := make(root(), build, [target]):
        raise HbsError(f"cannot build {target} ({fault}); {remedy}")
    return build / target
