"""The papers' figures, as kept in results/published/, and how ours compare with them."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

from hbsbench.base import files, paths
from hbsbench.formats.fields import Count, Model, Text
from hbsbench.formats.published import Source
from hbsbench.render.document import Record
from hbsbench.security.cells import AttackMode, Cell, Question, SboxMode
from hbsbench.security.permutations import BUILT_IN

HARAKA_ROUNDS, HARAKA_AES_ROUNDS, HARAKA_REACH = 5, 2, 2


class Grid(Model):
    table: Text
    permutation: Text
    model: Literal["sboxes", "attack"]
    mode: SboxMode | AttackMode
    columns: Literal["aes_rounds", "reach"]
    """This field counts up from 1 along a row. Rounds count up from 1 down a column."""
    values: list[list[Count | None]]
    """A value is None where our copy of the paper is not legible."""

    def questions(self) -> list[list[Question]]:
        first = {
            "model": self.model,
            "permutation": BUILT_IN[self.permutation],
            "mode": self.mode,
            "aes_rounds": HARAKA_AES_ROUNDS,
        }
        return [
            [
                Question.model_validate(first | {"rounds": rounds, self.columns: number})
                for number in range(1, len(row) + 1)
            ]
            for rounds, row in enumerate(self.values, 1)
        ]


class PublishedGrids(Model):
    format: Literal["hbsbench-published-security"]
    version: Literal[1]
    kind: Literal["published"]
    source: Source
    grids: list[Grid]


@cache
def papers() -> list[PublishedGrids]:
    names = "haraka-v2-security.json", "areion-security.json"
    return [PublishedGrids.model_validate_json(files.read(paths.PUBLISHED / n)) for n in names]


@cache
def published() -> dict[Question, int | None]:
    return {
        question: value
        for paper in papers()
        for grid in paper.grids
        for questions, values in zip(grid.questions(), grid.values, strict=True)
        for question, value in zip(questions, values, strict=True)
    }


def is_quick(question: Question) -> bool:
    if not question.permutation.parallel:
        return question.rounds <= 5
    if question.mode != "no-freedom":
        return True
    # Table 3 bounds those with Haraka's own m from below.
    return question.steps <= (12 if question.aes_rounds == HARAKA_AES_ROUNDS else 6)


@dataclass(frozen=True)
class Finding:
    """Why a cell disagrees with the paper."""

    mark: str
    text: str


OTHER_COLUMNS = Finding(
    "a",
    "The authors' published program cancels columns 2–5, 8, 9, 14 and 15, while the hash outputs "
    "columns 2, 3, 6–9, 12 and 13 (Equation 6). With its columns we get the paper's value.",
)
FREE_ROUND = Finding(
    "b",
    "Equations 9 to 13 charge for every AES round. If the round that follows the starting state "
    "costs nothing, we get the paper's value.",
)
FREE_MATCH = Finding(
    "c",
    "Equations 13 and 17 always charge for matching the input and output differences. The authors' "
    "published program lets degrees of freedom pay for that too, if they reach both ends of the "
    "permutation. With that rule, and q = 2 in Table 2, we get the paper's 0.",
)
UNEXPLAINED = Finding("?", "We have not found the cause.")


def finding(cell: Cell | None) -> Finding | None:
    """Gives a finding only if the paper's value lies outside the cell's bounds."""
    if not cell:
        return None
    question = cell.question
    value = published().get(question)
    if value is None or cell.lower <= value <= cell.upper:
        return None
    if value < cell.lower and question.model == "attack":
        if value == 0:
            return FREE_MATCH
        if question.mode == "no-freedom":
            return FREE_ROUND
    if question.model == "sboxes" and question.collides and question.permutation.truncates:
        return OTHER_COLUMNS
    return UNEXPLAINED


def agreement(cell: Cell) -> str | None:
    if published().get(cell.question) is None:
        return None
    return "disagrees" if finding(cell) else "agrees" if cell.proved else "within interval"


def status(cell: Cell | None) -> str:
    return "not run" if not cell else "proved" if cell.proved else "interval"


def record(question: Question, cell: Cell | None) -> Record:
    """`published` is the paper's figure, and `lower` and `upper` are modelled."""
    found = finding(cell)
    return {
        "model": question.model,
        "permutation": question.design,
        "mode": question.mode,
        "rounds": question.rounds,
        "aes_rounds": question.aes_rounds,
        "reach": question.reach,
        "unit": "bits" if question.model == "attack" else "active-sboxes",
        "published": published().get(question),
        "lower": cell.lower if cell else None,
        "upper": cell.upper if cell else None,
        "status": status(cell),
        "agreement": agreement(cell) if cell else None,
        "solver": cell.solver if cell else None,
        "cpu_seconds": cell.cpu_seconds if cell else None,
        "finding": found.text if found else None,
    }
