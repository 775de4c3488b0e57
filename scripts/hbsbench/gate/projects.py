"""Builds the user's own repository with the user's command, in two copies outside it."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from hbsbench.base import console
from hbsbench.base.errors import HbsError
from hbsbench.gate import adapters, git, trees
from hbsbench.toolchain import building

BUILD_SECONDS = 900.0
LOG_LINES = 20
LONGEST_LOG_LINE = 400


@dataclass(frozen=True)
class Recipe:
    command: str
    libraries: Sequence[Path]
    """The command makes these. Their paths start at the repository's root."""
    timeout: float


@dataclass(frozen=True)
class Tree:
    name: str
    folder: Path
    remedy: str
    empty_submodules: list[Path] = field(default_factory=list)


def within(top: Path, path: Path) -> Path | None:
    """Gives the path from the repository's root, or None if it leads outside."""
    whole = Path(os.path.normpath(top / path))
    if path.is_absolute():
        whole = whole.parent.resolve() / whole.name
    return whole.relative_to(top) if whole.is_relative_to(top) else None


def _fault(tree: Tree, recipe: Recipe, status: int | None) -> str:
    if status is None:
        return f"did not build within {recipe.timeout:g} seconds; raise --build-timeout, or"
    if status:
        ending = f"status {status}" if status > 0 else f"signal {-status}"
        return f"does not build (the command ended with {ending});"
    for library in recipe.libraries:
        if not (tree.folder / library).is_file():
            made = sorted(str(path.relative_to(tree.folder)) for path in tree.folder.rglob("*.so"))
            instead = f", but {', '.join(made[:3])}" if made else ""
            return f"was built, and made no {library}{instead}; name its path from the root, or"
        if not (tree.folder / library).resolve().is_relative_to(tree.folder):
            return f"made {library} as a link to a file outside its copy; build it in place, or"
    return ""


def _build(tree: Tree, recipe: Recipe) -> None:
    console.tell(f"Building {tree.name}")
    for library in recipe.libraries:  # a committed one must not pass for this build's
        path = Path(os.path.realpath(tree.folder / library))
        if path.is_file() and path.is_relative_to(tree.folder):
            path.unlink()
    variables = building.without_outer_make(git.environment())
    variables |= {"PWD": str(tree.folder), "GIT_CEILING_DIRECTORIES": str(tree.folder.parent)}
    status, log = building.logged(
        ["sh", "-c", "--", recipe.command], tree.folder, variables, recipe.timeout
    )
    if fault := _fault(tree, recipe, status):
        if log:
            console.tell(f"The end of the log of {tree.name}:")
        for line in log[-LOG_LINES:]:
            console.tell(f"  {line.expandtabs()[:LONGEST_LOG_LINE]}")
        remedy = tree.remedy
        if tree.empty_submodules:
            remedy += (
                f" (the submodule {tree.empty_submodules[0]} is not checked out; "
                "`git submodule update --init --recursive` does that)"
            )
        raise HbsError(f"{tree.name} {fault} {remedy}")


@contextmanager
def built(top: Path, reference: str | None, recipe: Recipe) -> Iterator[tuple[Tree | None, Tree]]:
    """Builds the working tree, and the base if a reference names one."""
    commit = git.commit_of(top, reference) if reference is not None else None
    with tempfile.TemporaryDirectory(prefix="hbsbench-gate-") as scratch:
        # Both folders' names have the same length, since a build may put its path into the code.
        old_folder, new_folder = (Path(scratch, name).resolve() for name in ("old", "new"))
        empty = trees.copy_working_tree(top, new_folder)
        base, new = None, Tree("the working tree", new_folder, "mend it and try again", empty)
        if reference and commit:
            name = f"the base {git.described(reference, commit)}"
            empty = trees.copy_commit(top, commit, old_folder)
            base = Tree(name, old_folder, "choose another --base", empty)
        copies = [new, base] if base else [new]
        for tree in copies:
            trees.redirect_links(top, tree.folder)
        for adapter in adapters.lend(new_folder, old_folder) if base else []:
            console.tell(
                f"The base lacks the adapter {adapter}, and gets the working tree's. It keeps its "
                "own build files, so name the adapter in --build if those do not compile it."
            )
        for tree in copies:
            _build(tree, recipe)
        yield base, new
