"""A folder with a file for each cell. Whatever is read from it has passed the checker."""

import json
import re
from pathlib import Path

from pydantic import ValidationError

from hbsbench.base import files
from hbsbench.base.errors import HbsError
from hbsbench.formats import documents
from hbsbench.security import checker
from hbsbench.security.cells import FORMAT, VERSION, Cell, Question
from hbsbench.security.permutations import Permutation


def load_permutation(path: Path) -> Permutation:
    remedy = "see docs/security.md for an example"
    try:
        return Permutation.model_validate(documents.parse(path, remedy))
    except ValidationError as error:
        raise HbsError(
            f"{path} describes no permutation ({documents.explain(error)}); {remedy}"
        ) from error


def load(path: Path, wrong_trail: type[HbsError] = HbsError) -> Cell:
    remedy = "move it away, and solve the cell again"
    cell = documents.load(path, Cell, FORMAT, VERSION, "cell", remedy)
    try:
        if (cost := checker.cost(cell.question, cell.trail)) != cell.upper:
            raise checker.BadTrail(f"it counts {cost}, not {cell.upper}")
    except checker.BadTrail as error:
        raise wrong_trail(f"{path} has a wrong trail ({error}); {remedy}") from error
    return cell


def dumps(cell: Cell) -> str:
    """Indented, but with the permutation on one line."""
    text = cell.model_dump_json(indent=1, exclude_defaults=True)
    spread = re.compile(r'(?<="permutation": )\{.*?\n  \}', re.DOTALL)
    return spread.sub(lambda match: json.dumps(json.loads(match[0])), text, count=1) + "\n"


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._cells: dict[Question, Cell] = {}

    def path(self, question: Question) -> Path:
        return self.folder / f"{question.name}.json"

    def get(self, question: Question) -> Cell | None:
        if question not in self._cells and (path := self.path(question)).exists():
            cell = load(path)
            if cell.question != question:
                raise HbsError(f"{path} holds another cell; rename it to {cell.question.name}.json")
            self._cells[question] = cell
        return self._cells.get(question)

    def put(self, cell: Cell) -> None:
        files.write(self.path(cell.question), dumps(cell))
        self._cells[cell.question] = cell
