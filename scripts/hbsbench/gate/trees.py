"""Copies a repository's working tree, or one of its commits, with all submodules.

Each function returns the submodules that it had to leave empty, as they are not checked out."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from hbsbench.base.errors import HbsError
from hbsbench.gate import git

_SUBMODULE_MODE = "160000"
_PRODUCTS = (".o", ".a", ".so", ".dylib", ".lo", ".la", ".d", ".gch")
_BUILD_FOLDER_MARKS = ("CMakeCache.txt", "build.ninja")


def _submodules(listing: list[str]) -> Iterator[tuple[Path, list[str]]]:
    """Gives the path and the other fields of each submodule that ls-files or ls-tree has listed."""
    for entry in listing:
        fields, _, name = entry.partition("\t")
        if fields.startswith(_SUBMODULE_MODE):
            yield Path(name), fields.split()


def _new_sources(top: Path) -> list[Path]:
    """Lists the files that git neither tracks nor ignores, without what an earlier build has left.
    Old objects would escape the build's flags, and CMake's files point into the user's folders."""
    names = list(map(Path, git.entries(top, "ls-files", "-z", "--others", "--exclude-standard")))
    marks = [name for name in names if name.name in _BUILD_FOLDER_MARKS]
    built = {mark.parent for mark in marks} - {Path()}
    return [
        name
        for name in names
        if name.suffix not in _PRODUCTS and name not in marks and built.isdisjoint(name.parents)
    ]


def copy_working_tree(top: Path, folder: Path) -> list[Path]:
    staged = git.entries(top, "ls-files", "-z", "--stage")
    tracked = [Path(entry.partition("\t")[2]) for entry in staged]
    submodules = {name for name, _ in _submodules(staged)}
    folder.mkdir(parents=True, exist_ok=True)
    empty = []
    for name in dict.fromkeys(tracked + _new_sources(top)):
        source, copy = top / name, folder / name
        if source.is_symlink() or source.is_file():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(source, copy, follow_symlinks=False)
        elif (source / ".git").exists():
            empty += [name / inner for inner in copy_working_tree(source, copy)]
        elif name in submodules and source.is_dir():
            copy.mkdir(parents=True, exist_ok=True)
            empty.append(name)
    return empty


def _store_of(store: Path, commit: str, path: Path, checked_out: Path) -> Path | None:
    """Finds the git folder of a commit's submodule, which may since have been moved or removed."""
    if (checked_out / ".git").exists():
        return Path(git.line(checked_out, "rev-parse", "--absolute-git-dir"))
    blob = f"{commit}:.gitmodules"
    asked = ("--git-dir", store, "--work-tree=.", "config", "-z", "--blob", blob)
    for entry in git.entries(store, *asked, "--get-regexp", r"^submodule\..*\.path$"):
        key, _, value = entry.partition("\n")
        found = store / "modules" / key.removeprefix("submodule.").removesuffix(".path")
        if Path(value) == path and found.is_dir():
            return found
    return None


def _holding(store: Path, commit: str, path: Path, scratch: Path) -> Path:
    """Gives a git folder that has the commit. A shallow submodule may lack it, and it is then
    fetched from the submodule's origin into a folder of our own."""
    asked = ("--git-dir", store, "--work-tree=.")
    if not git.run(scratch, *asked, "cat-file", "-e", f"{commit}^{{tree}}").returncode:
        return store
    origin = git.line(scratch, *asked, "config", "remote.origin.url")
    fetched = Path(tempfile.mkdtemp(dir=scratch))
    git.run(fetched, "init", "-q", "--bare")
    done = git.run(fetched, "--git-dir=.", "fetch", "-q", "--depth=1", "--", origin, commit)
    if done.returncode:
        raise HbsError(
            f"the submodule {path} lacks the base's commit {commit[:12]}, which cannot be fetched "
            f"({git.complaint(done)}); fetch it there, or choose another --base"
        )
    return fetched


def _write_commit(store: Path, commit: str, top: Path, folder: Path, scratch: Path) -> list[Path]:
    """`top` is where the user has this repository checked out, if anywhere. The files go through
    an index of our own, since `git archive` would leave out those marked export-ignore."""
    folder.mkdir(parents=True, exist_ok=True)
    index = Path(tempfile.mkdtemp(dir=scratch), "index")
    asked = ("-c", "core.sparseCheckout=false", "--git-dir", store, "--work-tree=.")
    for step in (("read-tree", "--no-recurse-submodules", commit), ("checkout-index", "--all")):
        if (done := git.run(folder, *asked, *step, GIT_INDEX_FILE=str(index))).returncode:
            raise HbsError(
                f"git cannot give the files of {commit[:12]} ({git.complaint(done)}); fetch that "
                "commit in full"
            )
    empty = []
    listing = git.entries(folder, *asked, "ls-tree", "-rz", "--full-tree", commit)
    for name, (*_, pinned) in _submodules(listing):
        if inner := _store_of(store, commit, name, top / name):
            inner = _holding(inner, pinned, name, scratch)
            deeper = _write_commit(inner, pinned, top / name, folder / name, scratch)
            empty += [name / path for path in deeper]
        else:
            empty.append(name)
    return empty


def copy_commit(top: Path, commit: str, folder: Path) -> list[Path]:
    store = Path(git.line(top, "rev-parse", "--absolute-git-dir"))
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        return _write_commit(store, commit, top, folder, Path(scratch))


def redirect_links(top: Path, folder: Path) -> None:
    """Makes each symbolic link in a copy of `top` mean what it meant there. One that leads into the
    repository must lead into the copy, or the base would be built from the working tree's files."""
    for parent, folders, names in os.walk(folder):
        for link in filter(Path.is_symlink, (Path(parent, name) for name in folders + names)):
            goal = link.readlink()
            if Path(os.path.normpath(link.parent / goal)).is_relative_to(folder):
                continue
            meant = Path(os.path.realpath(top / link.parent.relative_to(folder) / goal))
            link.unlink()
            link.symlink_to(folder / meant.relative_to(top) if meant.is_relative_to(top) else meant)
