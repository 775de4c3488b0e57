"""The model's error: against our own quiet runs, which judge it, and against published figures."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from statistics import median

from hbsbench.formats import cpus, modelled, published
from hbsbench.formats.modelled import Check, CheckedRow, Modelled
from hbsbench.formats.results import OPERATIONS
from hbsbench.render import table6, words
from hbsbench.render.document import Document, Record, Table

TABLE6 = "Haraka v2, Table 6"
MOST_MEDIAN, MOST_ERROR = 0.07, 0.15


@dataclass(frozen=True)
class Cell:
    table: str
    cpu: str
    row: str
    unit: str
    published: float | None
    modelled: float

    @property
    def error(self) -> float:
        assert self.published
        return self.modelled / self.published - 1


def _table6_cells(model: Modelled) -> Iterator[Cell]:
    ours = {
        entry.target.hash: entry.cycles
        for entry in model.signatures
        if (entry.target.scheme, entry.target.engine, entry.target.isa)
        == (table6.SCHEME, table6.ENGINE, table6.ISA)
    }
    for machine in (m for m in published.table6().machines if m.name == model.cpu):
        for name in (name for name in table6.HASHES if name in ours):
            for op in OPERATIONS:
                row = f"{words.name(name)} {op}"
                yield Cell(
                    TABLE6, model.cpu, row, "cycles", machine.cycles[name][op], ours[name][op]
                )


def _short_input_cells(model: Modelled) -> Iterator[Cell]:
    ours = {entry.job: entry.cycles for entry in model.hashes}
    for table, row, job in modelled.short_input_rows():
        given = dict(zip((column.name for column in table.columns), row.values, strict=True))
        value = given.get(model.cpu)
        if job in ours:
            yield Cell(
                f"{table.name} ({job.mode})",
                model.cpu,
                f"{row.label} {row.detail}".strip(),
                table.unit,
                value if isinstance(value, float) else None,
                ours[job] / job.bytes / job.inputs,
            )


def _judged(models: Sequence[Modelled]) -> list[Cell]:
    cells = [c for model in models for c in (*_table6_cells(model), *_short_input_cells(model))]
    tables = [TABLE6, *dict.fromkeys(cell.table for cell in cells)]
    return sorted((cell for cell in cells if cell.published), key=lambda c: tables.index(c.table))


def signed(error: float | None) -> str:
    return "" if error is None else f"{round(100 * error):+}%".replace("+0%", "0%")


def rows_by_cpu(checks: Sequence[Check]) -> dict[str, list[CheckedRow]]:
    """A row that was checked twice on a CPU is taken from the later check."""
    found: dict[str, dict[object, CheckedRow]] = {}
    for check in checks:
        rows = found.setdefault(check.cpu, {})
        rows |= {(row.target.spec, row.operation): row for row in check.rows}
    return {cpu: list(rows.values()) for cpu, rows in found.items()}


def verdict(cpu: str, rows: Sequence[CheckedRow]) -> str:
    errors = [abs(row.error) for row in rows]
    misses = [f"{MOST_MEDIAN:.0%} in the median"] if median(errors) > MOST_MEDIAN else []
    misses += [f"{MOST_ERROR:.0%} at worst"] if max(errors) > MOST_ERROR else []
    outcome = (
        f"misses the target of {words.listed(misses)}"
        if misses
        else f"meets the target of {MOST_MEDIAN:.0%} and {MOST_ERROR:.0%}"
    )
    return (
        f"Against {len(rows)} quiet measurements of SPHINCS-256 on {cpu}, the model is off by "
        f"{median(errors):.1%} in the median and {max(errors):.1%} at worst, which {outcome}."
    )


def summary(models: Sequence[Modelled]) -> str:
    checked = rows_by_cpu(modelled.checks())
    parts = [verdict(*pair) for pair in checked.items()]
    if unchecked := [model.cpu for model in models if model.cpu not in checked]:
        parts.append(f"We have no such run of {words.listed(unchecked)}, where it may be worse.")
    if errors := [abs(cell.error) for cell in _judged(models) if cell.table == TABLE6]:
        parts.append(
            "Against Table 6, which timed other people's code, it is off by "
            f"{median(errors):.0%} in the median and {max(errors):.0%} at worst."
        )
    return " ".join(parts)


def tools(models: Sequence[Modelled]) -> str:
    used = dict.fromkeys(f"{model.model}, from the code of {model.compiler}" for model in models)
    return (
        f"Modelled by {words.listed(list(used))}, without caches or a front end. "
        "Nothing ran on the modelled CPUs."
    )


def provenance(models: Sequence[Modelled]) -> str:
    parts = [tools(models)]
    if any(entry.target.trees for model in models for entry in model.signatures):
        parts.append(
            f"Stateful signing is the mean over indices {modelled.INDICES}, or a whole key."
        )
    for model in (model for model in models if model.aes.corrected):
        design = cpus.design_named(model.cpu)
        parts.append(
            f"For {model.cpu}, llvm-mca's AES round (latency {model.aes.latency:g}, "
            f"{model.aes.per_cycle:g} a cycle) is corrected to the papers' ({design.aes_latency}, "
            f"{design.aes_per_cycle})."
        )
    return " ".join([*parts, summary(models)])


def _figure(value: float | None, unit: str) -> str:
    return "" if value is None else words.count(value) if unit == "cycles" else f"{value:.2f}"


def _tables(cells: Sequence[Cell]) -> Iterator[Table]:
    def line(cell: Cell) -> list[str]:
        figures = [_figure(value, cell.unit) for value in (cell.published, cell.modelled)]
        return [cell.cpu, cell.row, *figures, signed(cell.error if cell.published else None)]

    for title, members in groupby(cells, lambda cell: cell.table):
        some = list(members)
        header = [["CPU"], [""], ["published", some[0].unit], ["modelled", some[0].unit], ["error"]]
        sections = [list(map(line, rows)) for _, rows in groupby(some, lambda cell: cell.cpu)]
        yield Table(title, header, sections)


def beside_published(model: Modelled) -> list[Table]:
    return list(_tables([*_table6_cells(model), *_short_input_cells(model)]))


def _row_name(row: CheckedRow) -> str:
    return f"{words.hash_name(row.target)} {row.operation}"


def check_document(check: Check) -> Document:
    def line(row: CheckedRow) -> list[str]:
        figures = map(words.count, (row.measured, row.modelled))
        return [row.target.engine, row.target.isa, _row_name(row), *figures, signed(row.error)]

    header = [["engine"], ["tier"], [""], ["measured", check.run_unit], ["modelled", "cycles"]]
    settings = groupby(check.rows, lambda row: (row.target.engine, row.target.isa))
    sections = [list(map(line, rows)) for _, rows in settings]
    note = (
        f"Measured on {check.run_created:%Y-%m-%d} on a quiet core, at commit "
        f"{check.run_commit or 'unknown'}. Modelled by {check.model}, from the code of "
        f"{check.compiler}, at commit {check.commit or 'unknown'}. {verdict(check.cpu, check.rows)}"
    )
    title = f"The model against our own SPHINCS-256 on {check.cpu}"
    return Document([Table(title, [*header, ["error"]], sections, 3)], [note])


def check_records(check: Check) -> list[Record]:
    return [
        {
            "table": f"measured on {check.run_created:%Y-%m-%d}",
            "cpu": check.cpu,
            "row": f"{_row_name(row)}, {row.target.engine} on {row.target.isa}",
            "unit": check.run_unit,
            "published": None,
            "modelled": row.modelled,
            "error": row.error,
            "measured": row.measured,
        }
        for row in check.rows
    ]


def document(models: Sequence[Modelled]) -> Document:
    checks = list(map(check_document, modelled.checks()))
    others = Document([], [provenance(models)])
    tables = [replace(table, alone=one) for one in checks for table in one.tables]
    tables += [replace(table, alone=others) for table in _tables(_judged(models))]
    return Document(tables, [note for one in (*checks, others) for note in one.notes])


def records(models: Sequence[Modelled]) -> list[Record]:
    ours = [record for check in modelled.checks() for record in check_records(check)]
    return ours + [vars(cell) | {"error": cell.error} for cell in _judged(models)]
