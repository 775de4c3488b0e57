"""A formulation without the symmetries of ShiftRows, for permutations built as Haraka is.

Take each column of MixColumns as a node, and each byte as an edge from the column that makes it to
the column that takes it. ShiftRows joins each of the four columns that make a block to each of the
four that take it. So columns that take from the same block and give to the same block can be
exchanged: they form a *bundle*. The program only counts the active columns of each bundle, and the
active bytes that flow between two bundles. It asks that

- the flow between two bundles is at most the product of their active columns, and
- a bundle's inflow and outflow add up to at least 5 for each active column.

Every trail meets both. Conversely, counts that meet both can be spread evenly over the columns,
since flows in a bipartite graph round to whole numbers. `trail` does that, so nothing is lost.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import chain, combinations, pairwise, permutations, product
from typing import NamedTuple

from hbsbench.security.cells import Question, Trail
from hbsbench.security.formulation import BRANCH_NUMBER, Formulation, Sum, Value, pattern, total


class Block(NamedTuple):
    state: int
    number: int


class Place(NamedTuple):
    """What the columns of a bundle have in common."""

    takes: Block | None
    """This is None for input columns that the output need not match."""
    gives: Block | None
    """This is None for output columns that need not match the input. The others give to state 0."""
    counted: bool


@dataclass
class Bundle:
    place: Place
    columns: list[tuple[int, int]]
    """Each column is given by its position in the state, before and after any mix."""
    active: list[Sum]
    """There is a variable for each column, and the active columns come first."""
    inflow: list[Sum] = field(default_factory=list)
    outflow: list[Sum] = field(default_factory=list)


def _active(bundles: list[Bundle]) -> Sum:
    return total(column for bundle in bundles for column in bundle.active)


def _spread(flow: int, columns: int) -> list[int]:
    """Divides a flow among columns as evenly as possible, with the larger shares first."""
    return [(flow + i) // columns for i in reversed(range(columns))]


class Bundles(Formulation):
    def __init__(self, question: Question) -> None:
        super().__init__(question)
        self._places = self._find_places()
        self._bundles = [self._bundle(*item) for item in self._places.items()]
        self._givers: dict[Block | None, list[Bundle]] = defaultdict(list)
        self._takers: dict[Block | None, list[Bundle]] = defaultdict(list)
        for bundle in self._bundles:
            self._givers[bundle.place.gives].append(bundle)
            self._takers[bundle.place.takes].append(bundle)

        indices = range(question.permutation.blocks)
        self._blocks = [Block(*pair) for pair in product(range(question.steps), indices)]
        for block in self._blocks:
            for giver, taker in product(self._givers[block], self._takers[block]):
                self._connect(block, giver, taker)
            self._tighten(block)
        for bundle in self._givers[None]:
            bundle.outflow.append(4 * total(bundle.active))  # fewer never make a trail cheaper

        steps = [
            [b for i in indices for b in self._takers[Block(t, i)]] for t in range(question.steps)
        ]
        for step in steps:
            for bundle in step:
                self._mix_columns(bundle)
        self.columns = list(map(_active, steps))
        self.sboxes = [
            total(x for b in step if b.place.counted for x in b.inflow) for step in steps
        ]
        self.weights = [total(x for b in step for x in b.inflow) for step in steps]
        self.weights.append(total(x for b in steps[-1] for x in b.outflow))
        self.matching = total(x for b in steps[-1] if b.place.gives for x in b.outflow)
        for columns in self.columns:
            self.program.add(columns >= 1)
        self._order_blocks()

    def _find_places(self) -> dict[Place, list[tuple[int, int]]]:
        question, design = self.question, self.question.permutation
        matched = design.kept if question.collides else ()
        places = defaultdict(list)
        for column in range(design.columns):
            if column not in matched:
                places[Place(None, Block(0, column // 4), False)].append((column, column))
        for step, column in product(range(question.steps), range(design.columns)):
            mixed = design.mix.index(column) if self.ends_round(step) else column
            state = (step + 1) % question.steps
            gives = Block(state, mixed // 4) if state or mixed in matched else None
            place = Place(Block(step, column // 4), gives, self.counts(step, column))
            places[place].append((column, mixed))
        return dict(places)

    def _bundle(self, place: Place, columns: list[tuple[int, int]]) -> Bundle:
        if not place.takes:
            return Bundle(place, columns, [total([1]) for _ in columns])
        active: list[Sum] = [self.variable(f"column{place.takes.state}") for _ in columns]
        for first, second in pairwise(active):
            self.program.add(first >= second)
        return Bundle(place, columns, active)

    def _connect(self, block: Block, giver: Bundle, taker: Bundle) -> None:
        """Linearises the product, with a flow for each column of the smaller bundle."""
        few, many = sorted((giver.active, taker.active), key=len)
        for column in few:
            flow = self.variable(f"flow{block.state}", len(many))
            self.program.add(flow <= len(many) * column)
            self.program.add(flow <= total(many))
            giver.outflow.append(flow)
            taker.inflow.append(flow)

    def _tighten(self, block: Block) -> None:
        """These follow from the rest, but bring the linear relaxation closer to it: with p and q
        between 1 and 4, as in an active block, pq is at most 4p + q - 4 and 4q + p - 4."""
        active = self.variable(f"block{block.state}")
        ends = self._givers[block], self._takers[block]
        for bundle in chain(*ends):
            if bundle.place.takes:
                self.program.add(bundle.active[0] <= active)
        flow = total(x for bundle in self._takers[block] for x in bundle.inflow)
        for p, q in permutations(map(_active, ends)):
            self.program.add(p >= active)
            self.program.add(flow <= 4 * p + q - 4 * active)

    def _mix_columns(self, bundle: Bundle) -> None:
        inflow, outflow, active = total(bundle.inflow), total(bundle.outflow), total(bundle.active)
        self.program.add(inflow + outflow >= BRANCH_NUMBER * active)
        # The rest follows from that. The last is the branch number of two AES rounds.
        self.program.add(inflow >= active)
        self.program.add(outflow >= active)
        if bundle.place.gives:
            near = self._givers[bundle.place.takes] + self._takers[bundle.place.gives]
            self.program.add(_active(near) >= BRANCH_NUMBER * bundle.active[0])

    def _exchangeable(self, states: range, a: int, b: int) -> bool:
        """Tells whether two blocks can trade places throughout a round, in the same program."""

        def moved(block: Block | None) -> Block | None:
            if block and block.state in states:
                return Block(block.state, {a: b, b: a}.get(block.number, block.number))
            return block

        return all(
            len(self._places.get(Place(moved(takes), moved(gives), counted), ())) == len(columns)
            for (takes, gives, counted), columns in self._places.items()
        )

    def _order_blocks(self) -> None:
        """Of two exchangeable blocks, the first has at least as many active columns."""
        question = self.question
        for first in range(0, question.steps, question.aes_rounds):
            states = range(first, first + question.aes_rounds)
            middle = states[(len(states) - 1) // 2]
            for pair in combinations(range(question.permutation.blocks), 2):
                if self._exchangeable(states, *pair):
                    a, b = (_active(self._takers[Block(middle, i)]) for i in pair)
                    self.program.add(a >= b)

    def trail(self, value: Value) -> Trail:
        question = self.question
        states = [[0] * 4 * question.permutation.columns for _ in range(question.steps + 1)]
        for block in self._blocks:
            # A column with a larger share of the inflow gets a smaller share of the outflow.
            wanted: dict[int, int] = {}
            for bundle in self._takers[block]:
                shares = _spread(value(total(bundle.inflow)), value(total(bundle.active)))
                wanted |= {c: n for (c, _), n in zip(bundle.columns, shares, strict=False)}
            for bundle in self._givers[block]:
                shares = _spread(value(total(bundle.outflow)), value(total(bundle.active)))
                for (_, column), share in zip(bundle.columns, reversed(shares), strict=False):
                    # Ryser's construction: serve the columns that still want the most.
                    for taker in sorted(wanted, key=wanted.__getitem__, reverse=True)[:share]:
                        wanted[taker] -= 1
                        byte = 4 * column + (column - taker) % 4
                        states[block.state][byte] = 1
                        if bundle.place.takes and block.state == 0:
                            states[-1][byte] = 1
        for bundle in self._givers[None]:
            for _, column in bundle.columns[: value(total(bundle.active))]:
                states[-1][4 * column : 4 * column + 4] = [1] * 4
        return Trail(states=tuple(map(pattern, states)))
