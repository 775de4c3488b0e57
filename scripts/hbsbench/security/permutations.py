"""Permutations built from AES rounds, as data. The models and the checker all start from these.

A state is a row of 16-byte blocks, and so of 4-byte columns. A *step* computes each block by its
branch. A *round* is some number of steps, which the paper calls m, and then the mix.
"""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints, model_validator

from hbsbench.formats.fields import Count, Model


class Branch(Model):
    source: Count
    """The branch starts from this block."""
    aes: Annotated[tuple[Literal["full", "last"], ...], Field(max_length=4)] = ("full",)
    """The branch applies these AES rounds. A last round has no MixColumns."""
    xor: Count | None = None
    """The branch ends by adding this block."""


class Permutation(Model):
    name: Annotated[str, StringConstraints(pattern=r"^[a-z0-9][a-z0-9-]{0,39}$")]
    branches: Annotated[tuple[Branch, ...], Field(min_length=1, max_length=8)]
    mix: tuple[Count, ...]
    """Column i after the mix is column mix[i] before it."""
    kept: tuple[Count, ...]
    """The hash outputs these columns."""

    @property
    def blocks(self) -> int:
        return len(self.branches)

    @property
    def columns(self) -> int:
        return 4 * self.blocks

    @property
    def truncates(self) -> bool:
        return len(self.kept) < self.columns

    @property
    def parallel(self) -> bool:
        """Tells whether a step is one AES round on each block, as in Haraka."""
        return self.branches == _parallel(self.blocks)

    @model_validator(mode="after")
    def _check(self) -> "Permutation":
        columns = range(self.columns)
        if sorted(self.mix) != list(columns):
            raise ValueError(
                f"the mix is no permutation: give each column from 0 to {columns[-1]} once"
            )
        if not self.kept or len(set(self.kept).intersection(columns)) < len(self.kept):
            raise ValueError(f"keep one or more different columns from 0 to {columns[-1]}")
        # A step can be undone if its branches, in some order, each reveal one more block.
        inputs = [[b.source] if b.xor is None else [b.source, b.xor] for b in self.branches]
        known: set[int] = set()
        for _ in inputs:
            unknown = ([block for block in blocks if block not in known] for blocks in inputs)
            known.update(next((blocks for blocks in unknown if len(blocks) == 1), []))
        if known != set(range(self.blocks)) or not all(map(known.issuperset, inputs)):
            raise ValueError("the branches cannot be undone: let each reveal one more block")
        return self


def _parallel(blocks: int) -> tuple[Branch, ...]:
    return tuple(Branch(source=block) for block in range(blocks))


def _all(columns: int) -> tuple[int, ...]:
    return tuple(range(columns))


_HALF_OF_512 = (2, 3, 6, 7, 8, 9, 12, 13)

BUILT_IN = {
    permutation.name: permutation
    for permutation in [
        Permutation(
            name="haraka256", branches=_parallel(2), mix=(0, 4, 1, 5, 2, 6, 3, 7), kept=_all(8)
        ),
        Permutation(
            name="haraka512",
            branches=_parallel(4),
            mix=(3, 11, 7, 15, 8, 0, 12, 4, 9, 1, 13, 5, 2, 10, 6, 14),
            kept=_HALF_OF_512,
        ),
        Permutation(
            name="areion256",
            branches=(
                Branch(source=0, aes=("full", "full"), xor=1),
                Branch(source=0, aes=("last",)),
            ),
            mix=_all(8),
            kept=_all(8),
        ),
        Permutation(
            name="areion512",
            branches=(
                Branch(source=0, xor=1),
                Branch(source=2, aes=("last", "full")),
                Branch(source=2, xor=3),
                Branch(source=0, aes=("last",)),
            ),
            mix=_all(16),
            kept=_HALF_OF_512,
        ),
        Permutation(name="aes", branches=_parallel(1), mix=_all(4), kept=_all(4)),
    ]
}
