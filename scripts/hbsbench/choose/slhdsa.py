"""Predicts the cycles of SLH-DSA, by following how the `tuned` engine fills its lanes.

Each cost is the sum of one that depends only on the hypertree and one that depends only on FORS.
The search rests on that."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, Protocol

from hbsbench.choose.calibration import WIPED_BYTES, Calibration

LANES = 32
# These are as in sphincs-haraka/slhdsa/.
PART_HEIGHT = 9
KEPT_AT_ONCE = 16
TIMED_PATH_LENGTH = 8
MOST_FORS_TREES = 64


class Hypertree(NamedTuple):
    h: int
    d: int
    lgw: int


class Fors(NamedTuple):
    a: int
    k: int


class Costs(NamedTuple):
    """They are in the order of need.COSTS."""

    size: float
    verify: float
    sign: float
    keygen: float


def hypertrees() -> Iterator[Hypertree]:
    for h in range(1, 69):
        for d in range(1, h + 1):
            if h % d == 0 and h // d <= 25 and h - h // d <= 64:
                yield from (Hypertree(h, d, lgw) for lgw in range(1, 9))


def forests() -> Iterator[Fors]:
    return (Fors(a, k) for a in range(1, 27) for k in range(1, MOST_FORS_TREES + 1))


def name(n: int, tree: Hypertree, fors: Fors) -> str:
    return f"slhdsa-n{n}-h{tree.h}-d{tree.d}-a{fors.a}-k{fors.k}-lgw{tree.lgw}"


def halves(parameters: Mapping[str, int]) -> tuple[Hypertree, Fors]:
    tree, fors = ([parameters[key] for key in kind._fields] for kind in (Hypertree, Fors))
    return Hypertree(*tree), Fors(*fors)


def chains_of(n: int, lgw: int) -> int:
    digits = -(-8 * n // lgw)
    return digits + -(-((digits << lgw) - digits).bit_length() // lgw)


class Model(Protocol):
    n: int
    cycles_per_second: float

    def hypertree(self, tree: Hypertree) -> Costs: ...

    def fors(self, fors: Fors) -> Costs: ...


class Cycles:
    """The model of one hash and one n."""

    def __init__(self, calibration: Calibration, n: int, message_bytes: int) -> None:
        self.n, self.cycles_per_second = n, calibration.cycles_per_second
        self._calibration, self._parts = calibration, calibration.parts
        self._message = calibration.message(message_bytes)
        self._copy = calibration.one("keep") / KEPT_AT_ONCE  # of one value, into or out of a lane
        # Joining a pair puts an address and two values into a lane, and takes one value out.
        packing = (self._parts["join"][LANES] - self._parts["h"][LANES]) / LANES
        self._address = max(packing - 3 * self._copy, 0)

    def _in_rows(self, part: str, lanes: int) -> float:
        return lanes // LANES * self._parts[part][LANES] + self._parts[part][lanes % LANES]

    def _fresh_memory(self, count: int) -> float:
        """Signing fills this memory, which no other operation uses, and then wipes it."""
        return self._calibration.writing(count, cold=True) + self._calibration.writing(count)

    def _levels(self, trees: int, height: int) -> float:
        return sum(self._in_rows("join", trees << level) for level in range(height))

    def _row_of_leaves(self, count: int, lgw: int) -> float:
        """Fewer leaves than lanes have several chains abreast."""
        f, h, hand_over = (self._parts[part] for part in ("f", "h", "hand_over"))
        chains, abreast = chains_of(self.n, lgw), 1 << (LANES // count).bit_length() - 1
        walking = (1 << lgw) * (
            chains // abreast * f[abreast * count] + f[chains % abreast * count]
        )
        t = (self._parts["t"][lgw] - chains * hand_over[LANES]) * h[count] / h[LANES]
        packing = count * ((abreast + 1) * self._address + self._copy)
        return walking + chains * hand_over[count] + t + packing

    def _trees(self, count: int, height: int, lgw: int) -> float:
        """Low trees share one row, and a tall one is built in parts."""
        if height > PART_HEIGHT:
            parts = 1 << height - PART_HEIGHT
            return parts * (self._trees(1, PART_HEIGHT, lgw) + self._calibration.one("node"))
        leaves = count << height
        rows = max(leaves // LANES, 1) * self._row_of_leaves(min(leaves, LANES), lgw)
        return rows + self._levels(count, height)

    def hypertree(self, tree: Hypertree) -> Costs:
        calibration, (h, d, lgw) = self._calibration, tree
        height, chains = h // d, chains_of(self.n, lgw)
        size = self.n * (1 + h + d * chains)
        together = min(max(LANES >> height, 1), d)
        kept = chains << lgw
        start = calibration.one("start")
        around = (
            start + LANES * self._copy + calibration.writing(WIPED_BYTES + 1024 * (18 + chains))
        )

        sign = d // together * self._trees(together, height, lgw)
        sign += self._trees(d % together, height, lgw) if d % together else 0
        # Kept values are copied a few at a time, and one of each chain goes into the signature.
        sign += (
            d * (kept + 2 * (kept // KEPT_AT_ONCE) + 4 * chains) * self._copy + 2 * self._message
        )
        sign += around + self._fresh_memory(together * kept * self.n + size)
        layer = self._parts["one_time_verify"][lgw] + height * calibration.one("node")
        verify = start + self._message + d * layer
        return Costs(size, verify, sign, around + self._trees(1, height, lgw))

    def _group_of_fors(self, trees: int, a: int) -> float:
        """A power of two of trees is cut into as many subtrees as fill the lanes."""
        f, h, hand_over = (self._parts[part] for part in ("f", "h", "hand_over"))
        cut = min(a, (LANES // trees).bit_length() - 1)
        lanes, leaves = trees << cut, 1 << a - cut
        hashing = leaves * (2 * f[lanes] + hand_over[lanes]) + (leaves - 1) * h[lanes]
        packing = (a - cut + 1) * lanes * self._address + (lanes + trees * (a + 1)) * self._copy
        return hashing + packing + self._levels(trees, cut)

    def _paths(self, lanes: int, a: int) -> float:
        """The first level of a path is an F, and each further one an H."""
        saved = self._parts["h"][lanes] - self._parts["f"][lanes]
        return (a + 1) * (self._parts["paths"][lanes] + saved) / (TIMED_PATH_LENGTH + 1) - saved

    def fors(self, fors: Fors) -> Costs:
        calibration, (a, k) = self._calibration, fors
        size = self.n * k * (a + 1)
        node, digest = calibration.one("node"), self._parts["digest"]
        roots = node + (calibration.one("most_roots") - node) * max(k - 2, 0) / (
            MOST_FORS_TREES - 2
        )
        # The digest also has about 8 bytes for the hypertree.
        both = roots + max(digest[-(-(a * k + 64) // 256)] - digest[1], 0)

        groups = [LANES] * (k // LANES) + [1 << bit for bit in range(5) if k >> bit & 1]
        sign = sum(self._group_of_fors(trees, a) for trees in groups)
        verify = k // LANES * self._paths(LANES, a) + self._paths(k % LANES, a)
        return Costs(size, both + verify, both + sign + self._fresh_memory(size), 0)


def predict(model: Model, parameters: Mapping[str, int]) -> dict[str, float]:
    tree, fors = halves(parameters)
    pairs = zip(Costs._fields, model.hypertree(tree), model.fors(fors), strict=True)
    return {cost: one + other for cost, one, other in pairs}
