"""Searches the millions of SLH-DSA sets that have one hash and one n.

Security depends only on h, a and k, and every cost is the hypertree's plus FORS's. So among the
sets of one height h, a set can be unbeaten only if each of its halves is unbeaten among the halves
that can serve at that height. Those are few enough to be tried in every combination."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hbsbench.analysis.strength import few_time_bits
from hbsbench.choose import pareto, slhdsa
from hbsbench.choose.need import COSTS, TRADED, Need
from hbsbench.choose.slhdsa import Fors, Hypertree

_TRADED = [COSTS.index(cost) for cost in TRADED]


class Found(NamedTuple):
    tree: Hypertree
    fors: Fors
    fors_bits: float
    costs: dict[str, float]


@cache
def _fors_bits(log2_uses: float) -> NDArray[np.float64]:
    """Its entry [a - 1, k - 1] is for those parameters."""
    a, k = max(slhdsa.forests())
    return few_time_bits(log2_uses, np.arange(1, a + 1)[:, None], np.arange(1, k + 1))


class Space:
    def __init__(
        self,
        model: slhdsa.Model,
        left_out: Collection[tuple[Hypertree, Fors]] = (),
        trees: Sequence[Hypertree] = (),
        forests: Sequence[Fors] = (),
    ) -> None:
        """By default it has every hypertree and FORS. The sets that are `left_out` are those with
        names, which the catalogue has."""
        self._model, self._left_out = model, left_out
        self._trees = list(trees or slhdsa.hypertrees())
        self._forests = list(forests or slhdsa.forests())
        self._tree_costs = np.array([model.hypertree(tree) for tree in self._trees])
        self._fors_costs = np.array([model.fors(fors) for fors in self._forests])
        self._heights = np.array([tree.h for tree in self._trees])
        self._a, self._k = np.array(self._forests).T

    def _halves(
        self, h: int, secure: NDArray[np.bool_], limits: pareto.Points
    ) -> tuple[pareto.Indices, pareto.Indices]:
        """A half of a set that is left out must beat no other half, since the combination in which
        it would win may be that set."""
        named = [pair for pair in self._left_out if pair[0].h == h]
        trees = np.flatnonzero((self._heights == h) & (self._tree_costs <= limits).all(axis=1))
        forests = np.flatnonzero(secure & (self._fors_costs <= limits).all(axis=1))
        named_trees = [i for i in trees if any(self._trees[i] == pair[0] for pair in named)]
        named_forests = [i for i in forests if any(self._forests[i] == pair[1] for pair in named)]
        trees, forests = np.setdiff1d(trees, named_trees), np.setdiff1d(forests, named_forests)
        trees = trees[pareto.unbeaten_of_few(self._tree_costs[trees])]
        forests = forests[pareto.unbeaten(self._fors_costs[forests][:, _TRADED])]
        return np.append(trees, named_trees).astype(int), np.append(forests, named_forests).astype(
            int
        )

    def _at_height(self, h: int, need: Need) -> Iterator[pareto.Points]:
        """Yields rows of a hypertree's number, a FORS's number, their security and their costs."""
        limits = np.array([need.limit(cost, self._model.cycles_per_second) for cost in COSTS])
        bits = _fors_bits(need.log2_signatures - h)[self._a - 1, self._k - 1]
        halves = self._halves(h, bits >= need.security, limits)
        trees, forests = (grid.ravel() for grid in np.meshgrid(*halves))
        costs = self._tree_costs[trees] + self._fors_costs[forests]
        fitting = (costs <= limits).all(axis=1)
        for tree, fors in self._left_out:
            if tree.h == h and tree in self._trees and fors in self._forests:
                fitting &= (trees != self._trees.index(tree)) | (
                    forests != self._forests.index(fors)
                )
        if fitting.any():
            yield _best(np.column_stack([trees, forests, bits[forests], costs])[fitting], need)

    def search(self, need: Need) -> list[Found]:
        """Gives the sets that meet the need and that no other beats, and the first in rank."""
        rows = [rows for h in np.unique(self._heights) for rows in self._at_height(int(h), need)]
        return [
            Found(
                self._trees[int(t)],
                self._forests[int(f)],
                bits,
                dict(zip(COSTS, costs, strict=True)),
            )
            for t, f, bits, *costs in (_best(np.concatenate(rows), need).tolist() if rows else [])
        ]


def _best(rows: pareto.Points, need: Need) -> pareto.Points:
    costs = rows[:, -len(COSTS) :]
    first = np.lexsort([costs[:, COSTS.index(cost)] for cost in reversed(need.ranking)])[0]
    return rows[np.union1d(pareto.unbeaten(costs[:, _TRADED]), [first])]
