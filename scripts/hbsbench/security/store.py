"""A folder of cells, each in a file of its own or packed with the others of its table. Whatever
is read from it has passed the checker."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Final, Literal

from pydantic import ValidationError

from hbsbench.base import files
from hbsbench.base.errors import HbsError
from hbsbench.formats import documents
from hbsbench.formats.fields import Model
from hbsbench.security import checker
from hbsbench.security.cells import FORMAT, VERSION, Cell, Question
from hbsbench.security.permutations import BUILT_IN, Permutation

PACK_FORMAT: Final = "hbsbench-security-cells"
PACK_SUFFIX = "-cells.json"
_REMEDY = "move it away, and solve the cell again"


def load_permutation(path: Path) -> Permutation:
    remedy = "see docs/security.md for an example"
    try:
        return Permutation.model_validate(documents.parse(path, remedy))
    except ValidationError as error:
        raise HbsError(
            f"{path} describes no permutation ({documents.explain(error)}); {remedy}"
        ) from error


class Pack(Model):
    """The cells of one table in one file."""

    format: Literal["hbsbench-security-cells"]
    version: Literal[1]
    cells: list[Cell]


def _checked(cell: Cell, place: object, wrong_trail: type[HbsError]) -> Cell:
    try:
        if (cost := checker.cost(cell.question, cell.trail)) != cell.upper:
            raise checker.BadTrail(f"it counts {cost}, not {cell.upper}")
    except checker.BadTrail as error:
        raise wrong_trail(f"{place} has a wrong trail ({error}); {_REMEDY}") from error
    return cell


def load_pack(path: Path) -> Pack:
    """Its trails are not checked yet."""
    return documents.load(path, Pack, PACK_FORMAT, VERSION, "pack of cells", _REMEDY)


def load(path: Path, wrong_trail: type[HbsError] = HbsError) -> Cell:
    """A cell that has been packed still opens under the name that its own file had."""
    if not path.exists() and (packed := Store(path.parent).packed.get(path.name)):
        return _checked(*packed, wrong_trail)
    return _checked(documents.load(path, Cell, FORMAT, VERSION, "cell", _REMEDY), path, wrong_trail)


def load_each(path: Path, wrong_trail: type[HbsError] = HbsError) -> dict[str, Cell]:
    """Takes a cell or a pack. The keys say where each cell is."""
    if not documents.has_format(path, PACK_FORMAT):
        return {str(path): load(path, wrong_trail)}
    return {place: _checked(cell, place, wrong_trail) for cell, place in _unpacked(path)}


def _unpacked(path: Path) -> Iterator[tuple[Cell, str]]:
    return ((cell, f"{cell.question.name} in {path}") for cell in load_pack(path).cells)


def _dumps_pack(cells: Iterable[Cell]) -> str:
    """Writes a line for each cell."""
    lines = ",\n".join(cell.model_dump_json(exclude_defaults=True) for cell in cells)
    return f'{{"format": "{PACK_FORMAT}", "version": {VERSION}, "cells": [\n{lines}\n]}}\n'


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

    @cached_property
    def packed(self) -> dict[str, tuple[Cell, str]]:
        """The cells in packs, unchecked and with their places, by the names of their own files."""
        packs = sorted(self.folder.glob(f"*{PACK_SUFFIX}"))
        pairs = (pair for path in packs for pair in _unpacked(path))
        return {self.path(cell.question).name: (cell, place) for cell, place in pairs}

    def get(self, question: Question) -> Cell | None:
        """A cell's own file is newer than a pack, and so comes first."""
        if question not in self._cells:
            path = self.path(question)
            if path.exists():
                cell = load(path)
            elif path.name in self.packed:
                cell = _checked(*self.packed[path.name], HbsError)
            else:
                return None
            if cell.question != question:
                raise HbsError(f"{path} holds another cell; rename it to {cell.question.name}.json")
            self._cells[question] = cell
        return self._cells[question]

    def put(self, cell: Cell) -> None:
        files.write(self.path(cell.question), dumps(cell))
        self._cells[cell.question] = cell

    def pack(self) -> list[Path]:
        """Moves the cells of the built-in permutations into a pack for each of the papers' tables.
        A cell's own file is removed only once its pack has been written."""
        own = [path for path in self.folder.glob("*.json") if documents.has_format(path, FORMAT)]
        own = [path for path in own if not path.name.endswith(PACK_SUFFIX)]
        questions = {q for path in own if self.path(q := load(path).question) == path}
        questions = {q for q in questions if q.design in BUILT_IN}
        packs: dict[Path, list[Cell]] = {}
        for question in questions | {cell.question for cell, _ in self.packed.values()}:
            cell = self.get(question)
            assert cell
            packs.setdefault(self.folder / f"{_table(question)}{PACK_SUFFIX}", []).append(cell)
        for path, cells in packs.items():
            files.write(path, _dumps_pack(sorted(cells, key=lambda cell: cell.question.name)))
        for question in questions:
            self.path(question).unlink()
        return sorted(packs)


def _table(question: Question) -> str:
    if question.model == "attack":
        return "table2" if question.mode == "no-freedom" else "table3"
    return "table8" if question.permutation.parallel else "areion-table7"
