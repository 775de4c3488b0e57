"""Many machines in one table: a column for each published, measured or modelled source."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from hbsbench.analysis.signatures import Analysis
from hbsbench.analysis.stats import Estimate
from hbsbench.formats import cpus, modelled, published
from hbsbench.formats.cpus import Design
from hbsbench.formats.modelled import Modelled
from hbsbench.formats.results import OPERATIONS, USUAL_MESSAGE_BYTES, Core, Operation, Series
from hbsbench.formats.targets import UNKNOWN, Plugin, Target
from hbsbench.render import model_error, plugins, table6, words
from hbsbench.render.document import Document, Record, Table

Sheet = tuple[str, str]
"""A scheme, with all its forms, and an engine."""
Place = tuple[Operation, str]
"""An operation, and the label of a hash."""


@dataclass(frozen=True)
class Entry:
    cycles: Estimate
    scheme: str
    hash: str
    isa: str
    source: int | None = None
    """The number of its run."""
    indices: str | None = None
    """The indices over which stateful signing is the mean."""
    plugin: Plugin | None = None
    core: Core | None = None


@dataclass
class Column:
    kind: Literal["published", "measured", "modelled"]
    cpu: str
    unit: str
    design: Design | None
    detail: str = ""
    compiler: str | None = None
    entries: dict[Place, Entry] = field(default_factory=dict)


def _indices(series: Series) -> str | None:
    if not (series.trees and series.operation == "sign"):
        return None
    return f"0 to {series.window.signatures - 1:,}" if series.window else "0 only"


def _sheet(target: Target) -> Sheet:
    return target.parameter_set, target.engine


def _published() -> Iterator[tuple[Sheet, Column]]:
    designs = {design.title: design for design in cpus.DESIGNS.values()}
    sources = (published.table6(), "", table6.ISA), (published.later(), "later code", UNKNOWN)
    for paper, detail, isa in sources:
        for machine in paper.machines:
            column = Column(
                "published", machine.name, paper.unit, designs.get(machine.name), detail
            )
            for name, cycles in machine.cycles.items():
                for op, count in cycles.items():
                    entry = Entry(Estimate.exact(count), paper.scheme, name, isa)
                    column.entries[op, words.name(name)] = entry
            yield (table6.SCHEME, table6.ENGINE), column


def _measured(
    runs: Sequence[Analysis], suffix: Callable[[Target], str]
) -> Iterator[tuple[Sheet, Column]]:
    """Runs share a column only if all that bears on their figures is the same. A figure comes
    from one run: the latest in which it was quiet, or else the latest that has it."""
    columns: dict[tuple[Sheet, object], Column] = {}
    for number, run in enumerate(runs, 1):
        result, machine = run.result, run.result.machine
        for row in (row for group in run.groups for row in group.rows):
            series = row.series
            if (
                series.name
                or row.section != series.operation
                or series.message_bytes != USUAL_MESSAGE_BYTES
            ):
                continue
            how = {"supercop": ", SUPERCOP's method", "supercop-import": ", SUPERCOP"}.get(
                result.method.name, ""
            )
            how += f", as for {result.method.code_for}" if result.method.code_for else ""
            compiler = result.build.compiler if result.build else words.compiler(result, series)
            flags = result.build.flags if result.build else None
            tier = machine.isas[-1] if series.isa_chosen and machine.isas else series.isa
            key = machine.description, machine.host, compiler, flags, result.method.unit, tier, how
            design = cpus.design_of(machine.microarchitecture) if tier != "portable" else None
            new = Column(
                "measured", machine.title, result.method.unit, design, tier + how, compiler
            )
            entry = Entry(
                row.cycles,
                series.scheme,
                series.hash,
                series.isa,
                number,
                _indices(series),
                series.plugin,
                row.sampled.core,
            )
            place = series.operation, words.variant_name(series) + suffix(series)
            entries = columns.setdefault((_sheet(series), key), new).entries
            if place not in entries or entries[place].core != "quiet" or entry.core == "quiet":
                entries[place] = entry
    return ((sheet, column) for (sheet, _), column in columns.items())


def _modelled(model: Modelled, suffix: Callable[[Target], str]) -> Iterator[tuple[Sheet, Column]]:
    columns: dict[tuple[Sheet, str], Column] = {}
    design = cpus.design_named(model.cpu)
    for found in model.signatures:
        target = found.target
        new = Column("modelled", model.cpu, "cycles", design, target.isa, model.compiler)
        for op in OPERATIONS:
            entry = Entry(
                Estimate.exact(found.cycles[op]),
                target.scheme,
                target.hash,
                target.isa,
                indices=modelled.INDICES if target.trees and op == "sign" else None,
                plugin=target.plugin,
            )
            column = columns.setdefault((_sheet(target), target.isa), new)
            column.entries[op, words.variant_name(target) + suffix(target)] = entry
    return ((sheet, column) for (sheet, _), column in columns.items())


def _targets(runs: Sequence[Analysis], models: Sequence[Modelled]) -> list[Target]:
    estimated = [entry.target for model in models for entry in model.signatures]
    return [*estimated, *(series for run in runs for series in run.result.series)]


def sheets(runs: Sequence[Analysis], models: Sequence[Modelled]) -> dict[Sheet, list[Column]]:
    """The runs are in the order of time. Haswell, Skylake and Ice Lake come first, and a figure is
    modelled only where it has no quiet measurement on that tier."""
    found: dict[Sheet, list[Column]] = {}
    suffix = plugins.telling_apart(_targets(runs, models))
    for sheet, column in [*_published(), *_measured(runs, suffix)]:
        found.setdefault(sheet, []).append(column)
    for sheet, column in (pair for model in models for pair in _modelled(model, suffix)):
        others = found.setdefault(sheet, [])
        for other in (c for c in others if c.kind == "measured" and c.design == column.design):
            for place, entry in other.entries.items():
                same = place in column.entries and column.entries[place].isa == entry.isa
                if same and entry.core == "quiet" and other.unit != "ticks":
                    del column.entries[place]
        others += [column] if column.entries else []
    order = [*cpus.DESIGNS.values(), None]
    return {
        sheet: sorted(
            found[sheet], key=lambda c: (order.index(c.design), c.kind != "published", c.cpu)
        )
        for sheet in sorted(found, key=lambda sheet: (sheet[0] != table6.SCHEME, sheet))
    }


def _deviation(column: Column, columns: Sequence[Column], place: Place) -> float | None:
    """Gives the deviation from the published figure for the same CPU. Ticks are not cycles."""
    papers = [c for c in columns if c.kind == "published" and c.design == column.design]
    if column in papers or column.unit == "ticks" or not (papers and column.design):
        return None
    ours, theirs = column.entries.get(place), papers[0].entries.get(place)
    return ours.cycles.value / theirs.cycles.value - 1 if ours and theirs else None


def _errors(sheet: Sheet) -> dict[str, dict[Place, float]]:
    """Gives the model's error on each CPU where it was checked, on the tier where it is worst."""
    found: dict[str, dict[Place, float]] = {}
    for cpu, rows in model_error.rows_by_cpu(modelled.checks()).items():
        for row in sorted(rows, key=lambda row: abs(row.error)):
            if _sheet(row.target) == sheet:
                found.setdefault(cpu, {})[row.operation, words.variant_name(row.target)] = row.error
    return found


def _table(sheet: Sheet, columns: Sequence[Column]) -> Table:
    def cores(column: Column) -> list[Core]:
        return sorted({entry.core for entry in column.entries.values() if entry.core})

    def heading(column: Column) -> list[str]:
        sources = sorted({entry.source for entry in column.entries.values() if entry.source})
        runs = f" ({', '.join(map(str, sources))})" if sources else ""
        spans = dict.fromkeys(f"sign: {e.indices}" for e in column.entries.values() if e.indices)
        return [
            *words.wrapped(column.cpu),
            *words.wrapped(column.detail),
            *spans,
            *([f"core: {cores(column)[0]}"] if len(cores(column)) == 1 else []),
            column.kind + runs,
            column.unit,
        ]

    def cell(column: Column, place: Place) -> str:
        entry, deviation = column.entries.get(place), _deviation(column, columns, place)
        if not entry:
            return ""
        text = words.figure(entry.cycles) if entry.source else words.count(entry.cycles.value)
        text += "" if deviation is None else f" ({deviation:+.0%})"
        return text + (f" {entry.core}" if len(cores(column)) > 1 else "")

    labels = dict.fromkeys(
        label for c in sorted(columns, key=lambda c: -len(c.entries)) for _, label in c.entries
    )
    errors = _errors(sheet) if any(column.kind == "modelled" for column in columns) else {}
    sections = [
        [
            ["" if i else op, label, *(cell(column, (op, label)) for column in columns)]
            + [model_error.signed(some.get((op, label))) for some in errors.values()]
            for i, label in enumerate(labels)
        ]
        for op in OPERATIONS
    ]
    return Table(
        f"{words.name(sheet[0])}, {sheet[1]} engine",
        [[""], ["hash"], *map(heading, columns), *(["model's", "error on", x] for x in errors)],
        sections,
    )


def document(runs: Sequence[Analysis], models: Sequence[Modelled]) -> Document:
    found = sheets(runs, models)
    columns = [column for some in found.values() for column in some]
    used = {entry.source for column in columns for entry in column.entries.values()}
    notes = [
        f"{table6.source_note(published.table6())} {table6.later_note()}",
        "A percentage in brackets is the deviation from Table 6 for that CPU. No figure pools "
        "runs: it is from the latest of its column, and a quiet one is preferred. CSV has the "
        "intervals. Stateful signing is the mean over the indices that its heading gives.",
    ]
    notes += [model_error.provenance(models)] if any(c.kind == "modelled" for c in columns) else []
    notes += [
        " ".join([f"({number})", words.provenance(run), *words.warnings(run)])
        for number, run in enumerate(runs, 1)
        if number in used
    ]
    entries = (entry for column in columns for entry in column.entries.values())
    notes += plugins.notes((f"In ({e.source or 'the model'}), {e.hash}", e.plugin) for e in entries)
    alerts = []
    for number, run in enumerate(runs, 1):
        cores = [
            e.core for c in columns for e in c.entries.values() if e.core and e.source == number
        ]
        alerts += [f"({number}) {alert}" for alert in words.core_alerts(run.result, cores)]
    tables = [_table(*pair) for pair in found.items()]
    return Document(tables, notes + words.marks_note(_targets(runs, models)), alerts)


def records(runs: Sequence[Analysis], models: Sequence[Modelled]) -> list[Record]:
    error = model_error.summary(models)
    return [
        {
            "kind": column.kind,
            "cpu": column.cpu,
            "compiler": entry.plugin.compiler if entry.plugin else column.compiler,
            "scheme": entry.scheme,
            "hash": entry.hash,
            "isa": entry.isa,
            "engine": engine,
            "operation": place[0],
            "cycles": round(entry.cycles.value),
            "low": round(entry.cycles.low) if entry.source else None,
            "high": round(entry.cycles.high) if entry.source else None,
            "unit": column.unit,
            "indices": entry.indices,
            "run": entry.source,
            "deviation": _deviation(column, columns, place),
            "model_error": error if column.kind == "modelled" else None,
            "plugin": entry.plugin.form if entry.plugin else None,
            "core": entry.core,
        }
        for (_, engine), columns in sheets(runs, models).items()
        for column in columns
        for place, entry in column.entries.items()
    ]
