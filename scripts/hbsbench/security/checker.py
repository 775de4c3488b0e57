"""Checks a trail and counts its cost, straight from the paper's definitions.

It shares the description of the permutation with the models, and no code. Here a state is the set
of its active bytes, each as (column, row).
"""

from collections.abc import Iterator

from hbsbench.security.cells import Question, Trail
from hbsbench.security.permutations import Branch

State = frozenset[tuple[int, int]]


class BadTrail(ValueError):
    pass


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise BadTrail(fault)


def active_bytes(pattern: str) -> State:
    digits = enumerate(int(digit, 16) for digit in pattern)
    return frozenset((c, r) for c, digit in digits for r in range(4) if digit >> r & 1)


def shift_rows(state: State) -> State:
    return frozenset((c - c % 4 + (c - r) % 4, r) for c, r in state)


def before_mix(question: Question, step: int, state: State) -> State:
    """Gives the output of a step's branches, from the state that follows the step."""
    if (step + 1) % question.aes_rounds:
        return state
    return frozenset((question.permutation.mix[c], r) for c, r in state)


def _block(state: State, block: int) -> State:
    return frozenset((c % 4, r) for c, r in state if c // 4 == block)


def _mix_columns(before: State, after: State) -> list[tuple[int, int]]:
    """Counts the active bytes that enter and leave each active column of one AES round."""
    entering, leaving = [c for c, _ in shift_rows(before)], [c for c, _ in after]
    return [(entering.count(c), leaving.count(c)) for c in {*entering, *leaving}]


def _branch_sboxes(branch: Branch, before: State, result: State, inner: Iterator[State]) -> int:
    block, sboxes = _block(before, branch.source), 0
    for number, kind in enumerate(branch.aes, 1):
        after = result if number == len(branch.aes) and branch.xor is None else next(inner, None)
        if after is None:
            raise BadTrail("it has too few inner blocks")
        if kind == "last":
            _require(after == shift_rows(block), "a last AES round does more than ShiftRows")
        else:
            weights = map(sum, _mix_columns(block, after))
            _require(min(weights, default=5) >= 5, "a column breaks MixColumns' branch number")
        block, sboxes = after, sboxes + len(block)
    added = frozenset() if branch.xor is None else _block(before, branch.xor)
    _require(block ^ added <= result <= block | added, "an XOR makes or loses a difference")
    return sboxes


def conditions(question: Question, trail: Trail) -> list[int]:
    """Counts the bytes that each MixColumns must leave inactive, working away from the start."""
    assert trail.start is not None
    states = list(map(active_bytes, trail.states))
    return [
        sum(
            4 - (leaving if step >= trail.start else entering)
            for entering, leaving in _mix_columns(
                state, before_mix(question, step, states[step + 1])
            )
        )
        for step, state in enumerate(states[:-1])
    ]


def matching(question: Question, trail: Trail) -> int:
    """Counts the bytes in which the output's difference must equal the input's."""
    return sum(c in question.permutation.kept for c, _ in active_bytes(trail.states[0]))


def freedom(question: Question, trail: Trail) -> int:
    """Counts the bytes that an attacker chooses: a whole state, or only the differences in it."""
    assert trail.start is not None
    if question.mode == "collision":
        return 4 * question.permutation.columns
    return len(active_bytes(trail.states[trail.start]))


def _attack_cost(question: Question, trail: Trail) -> int:
    start = trail.start
    if start is None or start >= len(trail.states):
        raise BadTrail("the attack starts at none of its states")
    costs = conditions(question, trail)
    within_reach = sum(costs[max(start - question.reach, 0) : start + question.reach])
    saved = min(within_reach, freedom(question, trail))
    return 8 * (matching(question, trail) + sum(costs) - saved)


def cost(question: Question, trail: Trail) -> int:
    """Counts the active S-boxes, or an attack's cost in bits. An invalid trail raises BadTrail."""
    design = question.permutation
    _require(len(trail.states) == question.rounds * question.aes_rounds + 1, "its length is wrong")
    _require({*map(len, trail.states)} == {design.columns}, "a state has the wrong size")
    _require({*map(len, trail.inner)} <= {4}, "an inner block has the wrong size")
    states, inner = list(map(active_bytes, trail.states)), map(active_bytes, trail.inner)
    _require(states[0], "it has no difference")

    sboxes = 0
    for step, state in enumerate(states[:-1]):
        after = before_mix(question, step, states[step + 1])
        for block, branch in enumerate(design.branches):
            sboxes += _branch_sboxes(branch, state, _block(after, block), inner)
    _require(next(inner, None) is None, "it has too many inner blocks")

    if question.model == "attack" or question.mode == "collision":
        differing = {c for c, _ in states[0] ^ states[-1]}
        _require(differing.isdisjoint(design.kept), "its output cannot cancel its input")
    if question.model == "attack":
        return _attack_cost(question, trail)
    _require(trail.start is None, "only an attack has a start")
    if question.mode != "permutation":
        reaching_output = {design.mix[c] for c in design.kept}
        sboxes -= sum(c not in reaching_output for c, _ in shift_rows(states[-2]))
    return sboxes
