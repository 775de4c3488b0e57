"""Solves many cells. Each is stored as soon as it ends, and helps to bound the later ones."""

import shlex
import sys
from collections.abc import Sequence
from importlib import import_module

from hbsbench.base import console, files, paths
from hbsbench.base.errors import HbsError
from hbsbench.security import paper, tables
from hbsbench.security.cells import Cell, Question
from hbsbench.security.store import Store

WORTH_A_LINE = 2.0  # CPU-seconds


def require_solver() -> None:
    try:
        import_module("ortools.sat.python.cp_model")
    except ImportError as error:
        pip = f"{shlex.quote(sys.executable)} -m pip install ortools"
        remedy = pip if paths.IS_INSTALLED else "make security"
        raise HbsError(
            f"the solver OR-Tools is not installed, or does not load; run `{remedy}`"
        ) from error


def _order(question: Question) -> tuple[object, ...]:
    """Shorter trails come first, and then the questions that bound the others from below."""
    harder = question.mode == ("collision" if question.model == "sboxes" else "second-preimage")
    return question.steps, -question.reach, harder, question.mode == "dm"


def _needs_time(cell: Cell | None, seconds: float) -> bool:
    return not cell or (not cell.proved and cell.time_limit < seconds)


def solve(
    questions: Sequence[Question], store: Store, seconds: float, *, bytewise: bool = False
) -> list[Cell]:
    """A stored cell stays as it is if it is proved, or has had as much time before."""
    require_solver()
    from hbsbench.security import solver

    left = sorted((q for q in questions if _needs_time(store.get(q), seconds)), key=_order)
    for question in left:
        files.check_new_file(store.path(question), replace=True)
    if stored := len(questions) - len(left):
        console.tell(f"Taking {stored} of {len(questions)} cells from {store.folder}")
    if left:
        with console.progress(f"Solving {console.plural(len(left), 'cell')}") as progress:
            for done, question in enumerate(left):

                def within_cell(share: float, done: int = done) -> None:
                    progress((done + share) / len(left))

                cell = solver.solve(
                    question, seconds, store.get, bytewise=bytewise, progress=within_cell
                )
                store.put(cell)
                if cell.cpu_seconds >= WORTH_A_LINE:
                    console.tell(f"{question.name}: {tables.bounds(cell)}, {paper.status(cell)}")
                within_cell(1)
    return list(filter(None, map(store.get, questions)))
