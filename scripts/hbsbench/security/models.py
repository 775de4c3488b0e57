"""The paper's two objectives, over either formulation, and what other cells add to them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from hbsbench.security.bundles import Bundles
from hbsbench.security.bytewise import Bytewise
from hbsbench.security.cells import MOST_ROUNDS, SBOX_MODES, Cell, Question
from hbsbench.security.formulation import Formulation, Sum, total

Known = Callable[[Question], Cell | None]


@dataclass(frozen=True)
class Case:
    """One integer program. A question's answer is the least of its cases' minima."""

    formulation: Formulation
    objective: Sum
    """The objective is in units of `unit(question)`."""

    def __post_init__(self) -> None:
        self.formulation.program.minimize(self.objective)


def unit(question: Question) -> int:
    """An attack's cost is in bits, and each condition on a byte takes eight."""
    return 8 if question.model == "attack" else 1


def starts(question: Question) -> list[int | None]:
    """An attack has a case for each starting state."""
    if question.model == "sboxes":
        return [None]
    if question.mode == "no-freedom" and not question.permutation.truncates:
        # The trail is a cycle, and turning it by whole rounds keeps its cost.
        return list(range(question.aes_rounds))
    return list(range(question.steps + 1))


def _attack_cost(trails: Formulation, start: int) -> Sum:
    """States Equations 9 to 17 of the paper, in bytes."""
    question, program, weights = trails.question, trails.program, trails.weights
    size = 4 * question.permutation.columns
    inside: list[Sum] = []
    outside: list[Sum] = []
    for step, columns in enumerate(trails.columns):
        conditions = trails.variable(f"conditions{step}", size)
        program.add(conditions == 4 * columns - weights[step + 1 if step >= start else step])
        within_reach = start - question.reach <= step < start + question.reach
        (inside if within_reach else outside).append(conditions)
    if not question.reach:
        # The cost is then the weight of the starting state plus a sum that no start changes.
        for weight in weights:
            program.add(weight >= weights[start])
        return total([trails.matching, *outside])
    freedom = size if question.mode == "collision" else weights[start]
    left_over = trails.variable("reducible", size * len(inside))
    program.add(left_over >= total(inside) - freedom)
    return total([trails.matching, *outside, left_over])


def _bound_by_shorter_trails(trails: Formulation, known: Known) -> None:
    """Any run of whole rounds is a trail of its own, with at least that trail's S-boxes."""
    question = trails.question
    for rounds in range(1, question.rounds):
        steps = rounds * question.aes_rounds
        for end in range(steps, question.steps + 1, question.aes_rounds):
            truncated = question.permutation.truncates and question.mode != "permutation"
            mode = "dm" if truncated and end == question.steps else "permutation"
            if shorter := known(question.but(rounds=rounds, mode=mode)):
                trails.program.add(total(trails.sboxes[end - steps : end]) >= shorter.lower)


def build(question: Question, start: int | None, known: Known, *, bytewise: bool = False) -> Case:
    bundled = question.permutation.parallel and not bytewise
    trails = Bundles(question) if bundled else Bytewise(question)
    if start is None and bundled:
        _bound_by_shorter_trails(trails, known)
    objective = total(trails.sboxes) if start is None else _attack_cost(trails, start)
    return Case(trails, objective)


def floor(question: Question, known: Known) -> int:
    """Derives a lower bound from a related cell, or from two trails that make up this one."""
    cells = filter(None, map(known, relatives(question)))
    bounds = [cell.lower for cell in cells if _at_most(cell.question, question)]
    if question.mode == "permutation":
        shorter = [known(question.but(rounds=rounds)) for rounds in range(1, question.rounds)]
        bounds += [
            a.lower + b.lower for a, b in zip(shorter, shorter[::-1], strict=True) if a and b
        ]
    return max(bounds, default=0)


def relatives(question: Question) -> Iterator[Question]:
    """Lists the questions about trails of the same length, including this one."""
    if not question.permutation.parallel:
        yield question
        return
    for mode in SBOX_MODES:
        yield question.but(model="sboxes", mode=mode, reach=0)
    yield question.but(model="attack", mode="no-freedom", reach=0)
    for reach in range(1, MOST_ROUNDS + 1):
        for goal in "second-preimage", "collision":
            yield question.but(model="attack", mode=goal, reach=reach)


def _at_most(relative: Question, question: Question) -> bool:
    """Tells whether the answer to the related question is at most the answer to this one."""
    if relative.model != question.model:
        return False
    if question.model == "attack":  # more reach or more freedom never costs more
        more_freedom = relative.mode == "collision" or question.mode != "collision"
        return more_freedom and relative.reach >= question.reach
    if relative.mode == "permutation" and not question.permutation.truncates:
        return True
    return relative.mode in ("dm", question.mode)
