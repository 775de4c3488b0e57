"""Tabulates cells, either as a list or beside the papers' own grids."""

from collections import Counter
from collections.abc import Iterable, Sequence

from hbsbench.render import words
from hbsbench.render.document import Document, Table
from hbsbench.security import paper
from hbsbench.security.cells import SBOX_MODES, Cell, Question
from hbsbench.security.store import Store

_DESIGNS = {
    "haraka256": "Haraka-256",
    "haraka512": "Haraka-512",
    "areion256": "Areion-256",
    "areion512": "Areion-512",
    "aes": "AES",
}
_SUBJECTS = {
    ("sboxes", "permutation"): "active S-boxes of the permutation",
    ("sboxes", "dm"): "active S-boxes in Davies-Meyer mode",
    ("sboxes", "collision"): "active S-boxes leading to a collision",
    ("attack", "no-freedom"): "attack cost in bits, without degrees of freedom",
    ("attack", "second-preimage"): "cost of a second preimage in bits",
    ("attack", "collision"): "cost of a collision in bits",
}
_SYMBOLS = {"aes_rounds": "m", "reach": "q"}
_KINDS = "published", "modelled"


def design(question: Question) -> str:
    return _DESIGNS.get(question.design, question.design)


def title(question: Question) -> str:
    return f"{design(question)}, {_SUBJECTS[question.model, question.mode]}"


def bounds(cell: Cell) -> str:
    return str(cell.upper) if cell.proved else f"{cell.lower}–{cell.upper}"


def marked(cell: Cell | None) -> str:
    if not cell:
        return "not run"
    found = paper.finding(cell)
    return f"({found.mark}) {bounds(cell)}" if found else bounds(cell)


def _pair(question: Question, cell: Cell | None) -> list[str]:
    value = paper.published().get(question, "")
    return ["illegible" if value is None else str(value), marked(cell)]


def findings(cells: Iterable[Cell | None]) -> list[str]:
    found = sorted({(f.mark, f.text) for f in map(paper.finding, cells) if f})
    return [f"({mark}) Disagrees with the paper. {text}" for mark, text in found]


def tally(questions: Sequence[Question], store: Store) -> str:
    cells = list(map(store.get, questions))
    solved = list(filter(None, cells))
    statuses = Counter(map(paper.status, cells))
    text = (
        f"Of {len(cells)} cells: {statuses['proved']} proved, {statuses['interval']} with an "
        f"interval, {statuses['not run']} not run; "
        f"{sum(bool(paper.finding(cell)) for cell in solved)} in disagreement with the paper."
    )
    if solved:
        solvers = words.listed(sorted({cell.solver for cell in solved}))
        seconds = sum(cell.cpu_seconds for cell in solved)
        text += f" Solved with {solvers}, in {seconds:,.0f} CPU-seconds."
    return text


def _notes(questions: Sequence[Question], store: Store) -> list[str]:
    (source,) = (
        p.source
        for p in paper.papers()
        if questions[0].permutation.name in (grid.permutation for grid in p.grids)
    )
    legend = (
        f"Published: {words.listed(source.authors)}, {source.title}. Modelled: a single number is "
        "proved optimal, and a range runs from the proved bound to the best trail."
    )
    if questions[0].permutation.parallel:
        legend += " There are T rounds of m AES rounds each."
    if questions[0].reach:
        legend += f" Here m = {questions[0].aes_rounds}, and degrees of freedom "
        legend += "reach q AES rounds each way."
    return [legend, tally(questions, store), *findings(map(store.get, questions))]


def _grid(grid: paper.Grid, store: Store) -> Table:
    rows = grid.questions()
    first = rows[0][0]
    labels = [[f"{_SYMBOLS[grid.columns]} = {getattr(q, grid.columns)}"] for q in rows[0]]
    if not first.permutation.parallel:
        labels = [[]]
    return Table(
        f"{grid.table}: {title(first)}",
        [
            ["T" if first.permutation.parallel else "rounds"],
            *([*label, kind] for label in labels for kind in _KINDS),
        ],
        [[[str(row[0].rounds), *(x for q in row for x in _pair(q, store.get(q)))] for row in rows]],
        text_columns=1,
    )


def questions_of(table: str) -> list[Question]:
    if table == "Table 1":
        haraka_v2 = paper.HARAKA_ROUNDS, paper.HARAKA_AES_ROUNDS
        return [q for q in questions_of("Table 8") if (q.rounds, q.aes_rounds) == haraka_v2]
    return [question for grid in _grids(table) for row in grid.questions() for question in row]


def _grids(table: str) -> list[paper.Grid]:
    return [grid for p in paper.papers() for grid in p.grids if grid.table == table]


def _table1(store: Store) -> Table:
    rows: dict[str, list[str]] = {}
    for question in questions_of("Table 1"):
        name = design(question)
        rows.setdefault(name, [name]).extend(_pair(question, store.get(question)))
    return Table(
        f"Table 1: active S-boxes with T = {paper.HARAKA_ROUNDS} and m = {paper.HARAKA_AES_ROUNDS}",
        [[""], *([mode, kind] for mode in SBOX_MODES for kind in _KINDS)],
        [list(rows.values())],
        text_columns=1,
    )


def document(table: str, store: Store) -> Document:
    grids = [_grid(grid, store) for grid in _grids(table)]
    return Document(grids or [_table1(store)], _notes(questions_of(table), store))


def listing(cells: Sequence[Cell]) -> Document:
    attack = cells[0].question.model == "attack"
    counts = {"T": "rounds", "m": "aes_rounds"} | ({"q": "reach"} if attack else {})
    rows = [
        [
            design(cell.question),
            cell.question.mode,
            *(str(getattr(cell.question, field)) for field in counts.values()),
            *_pair(cell.question, cell),
            paper.status(cell),
            f"{cell.cpu_seconds:.1f}",
        ]
        for cell in cells
    ]
    header = [[name] for name in ("permutation", "mode", *counts, *_KINDS, "status", "CPU s")]
    subject = "Cost of a truncated-differential attack, in bits" if attack else "Active S-boxes"
    notes = findings(cells)
    if not all(cell.proved for cell in cells):
        notes.append(
            "An interval runs from the proved bound to the best trail. A larger --time-limit "
            "goes on from there."
        )
    return Document([Table(subject, header, [rows])], notes)
