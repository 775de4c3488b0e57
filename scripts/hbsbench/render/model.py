"""A model's tables, and its error against the published figures."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import median

from hbsbench.formats import cpus, modelled, published
from hbsbench.formats.modelled import Modelled
from hbsbench.formats.results import OPERATIONS
from hbsbench.render import table6, words
from hbsbench.render.document import Document, Record, Table

TABLE6 = "Haraka v2, Table 6"
MOST_IN_TABLE6, MOST_MEDIAN = 0.25, 0.15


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


def short_input_cells(model: Modelled) -> Iterator[Cell]:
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
    cells = [c for model in models for c in (*_table6_cells(model), *short_input_cells(model))]
    tables = [TABLE6, *dict.fromkeys(cell.table for cell in cells)]
    return sorted((cell for cell in cells if cell.published), key=lambda c: tables.index(c.table))


def error_note(models: Sequence[Modelled]) -> str:
    cells = _judged(models)
    signatures = [abs(cell.error) for cell in cells if cell.table == TABLE6]
    others = [abs(cell.error) for cell in cells if cell.table != TABLE6]
    misses = sum(error > MOST_IN_TABLE6 for error in signatures)
    parts = ["No signature figures are published for this CPU, so their error is not known."]
    if signatures:
        verdict = f"missed in {misses} of {len(signatures)}" if misses else "met"
        parts = [
            f"Against Table 6 the model is off by up to {max(signatures):.1%}; the target of "
            f"{MOST_IN_TABLE6:.0%} in every cell is {verdict}."
        ]
    if others:
        parts.append(
            f"Against the short-input tables its median error is {median(others):.1%}; the target "
            f"of {MOST_MEDIAN:.0%} is {'met' if median(others) <= MOST_MEDIAN else 'missed'}."
        )
    return " ".join(parts)


def provenance(models: Sequence[Modelled]) -> str:
    tools = dict.fromkeys(f"{model.model} from the code of {model.compiler}" for model in models)
    parts = [
        f"Modelled by {words.listed(list(tools))}, without caches, branch misses or the C library. "
        "Nothing ran on the modelled CPUs."
    ]
    if any(entry.target.trees for model in models for entry in model.signatures):
        parts.append(f"XMSS signing is the mean over indices {modelled.INDICES}.")
    for model in (model for model in models if model.aes.corrected):
        design = cpus.design_named(model.cpu)
        parts.append(
            f"For {model.cpu}, llvm-mca's AES round (latency {model.aes.latency:g}, "
            f"{model.aes.per_cycle:g} a cycle) is corrected to the papers' ({design.aes_latency}, "
            f"{design.aes_per_cycle})."
        )
    return " ".join([*parts, error_note(models)])


def _figure(value: float | None, unit: str) -> str:
    return "" if value is None else words.count(value) if unit == "cycles" else f"{value:.2f}"


def _tables(cells: Sequence[Cell]) -> Iterator[Table]:
    def line(cell: Cell) -> list[str]:
        figures = [_figure(value, cell.unit) for value in (cell.published, cell.modelled)]
        miss = "missed" if cell.table == TABLE6 and abs(cell.error) > MOST_IN_TABLE6 else ""
        return [cell.cpu, cell.row, *figures, f"{cell.error:+.0%}" if cell.published else "", miss]

    for title, members in groupby(cells, lambda cell: cell.table):
        some = list(members)
        header = [
            ["CPU"],
            [""],
            ["published", some[0].unit],
            ["modelled", some[0].unit],
            ["error"],
            [""],
        ]
        sections = [list(map(line, rows)) for _, rows in groupby(some, lambda cell: cell.cpu)]
        yield Table(title, header, sections)


def error_document(models: Sequence[Modelled]) -> Document:
    notes = [provenance(models), "The papers timed their own code, and the model takes ours."]
    return Document(list(_tables(_judged(models))), notes)


def error_records(models: Sequence[Modelled]) -> list[Record]:
    return [vars(cell) | {"error": cell.error} for cell in _judged(models)]


def document(model: Modelled) -> Document:
    header = [["hash"], *(["modelled", "cycles", operation] for operation in OPERATIONS)]
    groups: dict[str, list[list[str]]] = {}
    for entry in model.signatures:
        target = entry.target
        scheme = words.name(target.parameter_set)
        title = f"{scheme}, {target.engine} engine on {target.isa}, for {model.cpu}"
        cycles = (words.count(entry.cycles[operation]) for operation in OPERATIONS)
        groups.setdefault(title, []).append([words.variant_name(target), *cycles])
    tables = [Table(title, header, [rows], 1) for title, rows in groups.items()]
    tables += _tables([*_table6_cells(model), *short_input_cells(model)])
    marks = words.marks_note([entry.target for entry in model.signatures])
    return Document(tables, [provenance([model]), *marks])


def records(model: Modelled) -> list[Record]:
    return [
        {
            **{key: getattr(entry.target, key) for key in ("scheme", "hash", "isa", "engine")},
            "operation": operation,
            "cycles": entry.cycles[operation],
            "unit": "cycles",
            "kind": model.kind,
            "cpu": model.cpu,
            "compiler": model.compiler,
            "model": model.model,
            "model_error": error_note([model]),
        }
        for entry in model.signatures
        for operation in OPERATIONS
    ]
