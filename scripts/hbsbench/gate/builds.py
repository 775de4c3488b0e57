"""Builds hbsbench's working tree and a commit in a temporary folder. Git is only read."""

import io
import shutil
import tarfile
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from hbsbench.base import console
from hbsbench.base.errors import HbsError
from hbsbench.gate import git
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


def checkout() -> Path:
    top = git.root()
    if not (top / "include" / "hbs.h").is_file():
        raise HbsError(
            f"{top} is not a clone of hbsbench; say how to build your library with --build and "
            "--library, or in hbsbench.toml, or give --base-library"
        )
    return top


def _working_files(top: Path) -> list[Path]:
    """Lists the files that git tracks, and the new ones that it does not ignore."""
    listed = git.entries(top, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    names = dict.fromkeys(map(Path, listed))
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
    done = git.run(top, "archive", "--format=tar", commit)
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
    top = git.root_of(file.resolve().parent)
    if not top:
        raise HbsError(f"{file} is in no git repository; commit it, or give --base-plugin")
    _turn_into(folder, _files_of(top, git.commit_of(top, reference)))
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
    commit = git.commit_of(top, reference) if reference is not None else None
    with tempfile.TemporaryDirectory(prefix="hbsbench-gate-") as scratch:
        # Both folders' names have the same length, since a longer path would shift the stack.
        new, base = Build("the working tree", Path(scratch, "new")), None
        _copy_working_tree(top, new.folder)
        _make(new, "mend it, and try again")
        if commit:
            base = Build(git.described(str(reference), commit), Path(scratch, "old"))
            shutil.copytree(new.folder, base.folder)
            _turn_into(base.folder, _files_of(top, commit))
            _make(base, "choose another --base")
        yield base, new
