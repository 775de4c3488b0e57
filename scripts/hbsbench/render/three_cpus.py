"""Table 6 for Haswell, Skylake and Ice Lake, with every AES hash. Each column has figures of one
kind and from one source, so a speed-up never mixes two."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from hbsbench.analysis.signatures import Analysis, Row
from hbsbench.formats import cpus, modelled, published
from hbsbench.formats.cpus import Design
from hbsbench.formats.modelled import Modelled
from hbsbench.formats.results import OPERATIONS, USUAL_MESSAGE_BYTES
from hbsbench.formats.targets import Target
from hbsbench.render import model_error, table6, words
from hbsbench.render.document import Document, Record, Table
from hbsbench.render.view import USUAL, View

HASHES = ("chacha12", "haraka", "areion", "simpira")
TITLE = "SPHINCS-256 on Haswell, Skylake and Ice Lake, as in Table 6 of the Haraka v2 paper"

Place = tuple[str, str]
"""An operation and a hash."""


@dataclass(frozen=True)
class Column:
    cpu: str
    kind: Literal["published", "measured", "modelled"]
    source: str
    unit: str
    cycles: Mapping[Place, float]
    rows: Mapping[Place, Row] = field(default_factory=dict)
    """A measured column has these too."""
    note: str = ""

    def speedup(self, place: Place) -> float | None:
        base = self.cycles.get((place[0], table6.BASE))
        ours = None if place[1] == table6.BASE else self.cycles.get(place)
        return base / ours if base and ours else None

    def figure(self, place: Place, view: View) -> str:
        if place in self.rows:
            return view.figure(self.rows[place].cycles)
        if place not in self.cycles:
            return ""
        cycles = self.cycles[place]
        return view.count(float(f"{cycles:.3g}") if self.kind == "modelled" else cycles)


def _is_the_experiment(target: Target) -> bool:
    setting = target.scheme, target.engine, target.isa, target.name
    return setting == (table6.SCHEME, table6.ENGINE, table6.ISA, None) and target.hash in HASHES


def _published(design: Design) -> Iterator[Column]:
    for source, paper in (("Table 6", published.table6()), ("later code", published.later())):
        for machine in (m for m in paper.machines if m.name == design.title):
            cycles: dict[Place, float] = {
                (op, name): n for name, some in machine.cycles.items() for op, n in some.items()
            }
            yield Column(design.title, paper.kind, source, paper.unit, cycles)


def _measured(design: Design, runs: Sequence[Analysis]) -> Column | None:
    """Takes the quiet rows of the latest run that has the most of them. Ticks are not cycles."""
    found = []
    for run in reversed(runs):
        machine, unit = run.result.machine, run.result.method.unit
        rows = {
            (row.section, row.series.hash): row
            for row in run.rows
            if _is_the_experiment(row.series)
            and (row.sampled.core, row.series.message_bytes) == ("quiet", USUAL_MESSAGE_BYTES)
        }
        if rows and unit != "ticks" and cpus.design_of(machine.microarchitecture) == design:
            cycles = {place: row.cycles.value for place, row in rows.items()}
            widest = max((row.cycles for row in rows.values()), key=lambda cost: cost.margin)
            note = f"{words.provenance(run)} The core was quiet, and the intervals are within "
            note += f"{words.margin(widest)}."
            found.append(Column(design.title, "measured", "quiet", unit, cycles, rows, note))
    return max(found, key=lambda column: len(column.cycles), default=None)


def _modelled(model: Modelled, measured: Column | None) -> Column:
    """Leaves out what was measured, except for the baseline of a modelled speed-up."""
    cycles: dict[Place, float] = {
        (op, entry.target.hash): n
        for entry in model.signatures
        if _is_the_experiment(entry.target)
        for op, n in entry.cycles.items()
    }
    needed = {place for place in cycles if not measured or place not in measured.cycles}
    needed |= {(op, table6.BASE) for op, _ in needed}
    kept = {place: n for place, n in cycles.items() if place in needed}
    return Column(model.cpu, "modelled", "", "cycles", kept)


def columns(runs: Sequence[Analysis], models: Sequence[Modelled]) -> list[Column]:
    """The runs are in the order of time."""
    found: list[Column | None] = []
    for design in cpus.DESIGNS.values():
        measured = _measured(design, runs)
        found += [*_published(design), measured]
        found += [_modelled(model, measured) for model in models if model.cpu == design.title]
    return [column for column in found if column and column.cycles]


def _errors() -> dict[str, dict[Place, float]]:
    """Gives the model's error in each row, on each CPU where it was checked."""
    return {
        cpu: {(row.operation, row.target.hash): row.error for row in rows}
        for cpu, every in model_error.rows_by_cpu(modelled.checks()).items()
        if (rows := [row for row in every if _is_the_experiment(row.target)])
    }


def document(runs: Sequence[Analysis], models: Sequence[Modelled], view: View = USUAL) -> Document:
    view = replace(view, time=False, scale=None) if view.time else view
    shown = columns(runs, models)
    errors = _errors() if any(column.kind == "modelled" for column in shown) else {}

    def lines(op: str, name: str) -> Iterator[list[str]]:
        place, base = (op, name), (op, table6.BASE)
        yield [
            op if name == table6.BASE else "",
            view.labels.get(name, words.name(name)),
            *(column.figure(place, view) for column in shown),
            *(model_error.signed(some.get(place)) for some in errors.values()),
        ]
        if name != table6.BASE:
            ratios = (column.speedup(place) for column in shown)
            off = (
                (1 + some[base]) / (1 + some[place]) - 1 if {place, base} <= some.keys() else None
                for some in errors.values()
            )
            factors = (words.factor(ratio) if ratio else "" for ratio in ratios)
            yield ["", "speed-up", *factors, *map(model_error.signed, off)]

    header = [[""], ["hash"]]
    header += [[c.cpu, c.kind, *filter(None, [c.source]), *view.unit(c.unit)] for c in shown]
    header += [["model's", "error on", cpu] for cpu in errors]
    sections = [[line for name in HASHES for line in lines(op, name)] for op in OPERATIONS]
    notes = [
        f"Measured and modelled columns are the {table6.ENGINE} engine on {table6.ISA}. A speed-up "
        f"is over {words.name(table6.BASE)} in its own column.",
        f"{table6.source_note(published.table6())} {table6.later_note()}",
        *(column.note for column in shown if column.note),
    ]
    if any(column.kind == "modelled" for column in shown):
        notes.append(f"{model_error.tools(models)} {model_error.summary(models)}")
    return Document([Table(TITLE, header, sections)], notes)


def records(runs: Sequence[Analysis], models: Sequence[Modelled]) -> list[Record]:
    errors = _errors()
    return [
        {
            "kind": column.kind,
            "cpu": column.cpu,
            "scheme": table6.SCHEME,
            "hash": place[1],
            "operation": place[0],
            "cycles": round(cycles),
            "unit": column.unit,
            "speedup_over": table6.BASE if column.speedup(place) else None,
            "speedup": column.speedup(place),
            "source": column.source if column.kind == "published" else None,
            **{
                f"model_error_on_{cpu.lower().replace(' ', '_')}": some.get(place)
                for cpu, some in errors.items()
                if column.kind == "modelled"
            },
        }
        for column in columns(runs, models)
        for place, cycles in column.cycles.items()
        if place[1] in HASHES
    ]
