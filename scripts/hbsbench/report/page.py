"""The sections of a report, and the page that holds them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2

from hbsbench.analysis.signatures import Analysis, Group
from hbsbench.base import files
from hbsbench.base.errors import HbsError
from hbsbench.formats import published, results
from hbsbench.formats.modelled import Modelled
from hbsbench.formats.results import Result
from hbsbench.papers import tables as paper_tables
from hbsbench.render import machines, phases, table6, words
from hbsbench.render import model as model_tables
from hbsbench.render import run as run_tables
from hbsbench.render.document import Document, Table
from hbsbench.report import charts, drawing, findings
from hbsbench.report.charts import Chart, Run

SIGNATURE = b'<meta name="generator" content="hbsbench">'

_KINDS = (
    (
        "Speed-ups",
        charts.speedups,
        "Each is a ratio within one run, with its 95% interval. Longer is faster.",
    ),
    ("Costs", charts.costs, "Rows that have nothing to be compared with. Shorter is faster."),
    ("Cycles against message size", charts.message_sizes, "Both axes are logarithmic."),
    ("Each hash across tiers", charts.tiers, "With 95% intervals, on a logarithmic axis."),
    ("Where the cycles go", charts.phase_shares, ""),
    (
        "Distance to the AES limit",
        charts.aes_limits,
        "The limit is what the AES rounds alone would take, at the rate measured in the same run.",
    ),
    (
        "Signature size against signing time",
        charts.sizes,
        "Each on the fastest tier that was measured. The schemes differ in security, and XMSS "
        "and LMS keep a state.",
    ),
    ("Cycles per byte against input size", charts.per_byte, "With 95% intervals."),
    (
        "Spread of the samples",
        charts.spreads,
        "A box spans the quartiles, and its line the 5th to the 95th percentile.",
    ),
)


@dataclass(frozen=True)
class Section:
    title: str
    notes: Sequence[str] = ()
    charts: Sequence[Chart] = ()
    documents: Sequence[Document] = ()
    folded: Sequence[tuple[str, Document]] = ()
    """Each of these documents is hidden until the reader opens its summary."""
    warnings: Sequence[str] = ()


@dataclass(frozen=True)
class Chapter:
    title: str
    sections: Sequence[Section]


def _cpu(result: Result) -> str:
    return ": ".join(filter(None, [result.machine.host, result.machine.description]))


def _alike(runs: Sequence[Run]) -> list[list[Run]]:
    """Groups the runs of one CPU that may share a chart. An import from SUPERCOP stays alone, since
    each of its rows has its own compiler."""
    found: dict[object, list[Run]] = {}
    for run in runs:
        result = run.analysis.result
        build = (result.build.compiler, result.build.flags) if result.build else run.number
        key = build, result.method.name, run.unit, result.method.code_for
        found.setdefault((key, result.machine.turbo, *result.machine.features), []).append(run)
    return list(found.values())


def _source(run: Run) -> str:
    """Names a run and its tools for a caption."""
    result = run.analysis.result
    tools = result.build.compiler if result.build else "imported from SUPERCOP"
    method = ", SUPERCOP's method" if result.method.name == "supercop" else ""
    code = f", the code for {result.method.code_for}" if result.method.code_for else ""
    return f"run {run.number} ({tools}{method}{code})"


def _warnings(run: Run) -> list[str]:
    result = run.analysis.result
    found = words.cautions(run.analysis) if result.series else []
    shown = run.primitives.all
    found += run.primitives.alerts(shown) + run.primitives.warnings(shown) if shown else []
    return [f"Run {run.number}: {warning}" for warning in dict.fromkeys(found)]


def _method(run: Run) -> Document:
    result = run.analysis.result
    machine, method, build = result.machine, result.method, result.build
    facts = {
        "time": f"{result.created:%Y-%m-%d %H:%M %Z}",
        "CPU": machine.description,
        "host": machine.host,
        "system": ", ".join(filter(None, [machine.system, machine.architecture])),
        "virtual machine": machine.virtual,
        "turbo": machine.turbo,
        "governor": machine.governor,
        "features": " ".join(machine.features),
        "tiers": " ".join(machine.isas),
        "code for": method.code_for,
        "hbsbench": build and " at ".join(filter(None, [build.version, build.commit])),
        "compiler": build and build.compiler,
        "flags": build and build.flags,
        "SUPERCOP": result.supercop and result.supercop.version,
        "method": method.name,
        "unit": method.unit,
        "counter": method.counter,
        "timer": f"{method.timer}, {method.ticks_per_second:,} ticks a second",
        "rounds" if result.is_interleaved else "passes": method.rounds,
        "processes": len(method.processes) or None,
        "core": method.core,
        "seed": method.seed,
    }
    rows = [
        [name, ("yes" if fact else "no") if isinstance(fact, bool) else str(fact)]
        for name, fact in facts.items()
        if fact not in (None, "")
    ]
    notes = [words.provenance(run.analysis)] if result.series else []
    notes += [run.primitives.provenance()] if result.hashes else []
    return Document([Table(f"Run {run.number}", [[""], [""]], [rows])], notes)


def _tables(run: Run) -> Iterator[tuple[str, Document]]:
    if run.analysis.result.series:
        yield f"Run {run.number}: signatures", run_tables.document(run.analysis)
    for document in paper_tables.documents(run.analysis.result).values():
        if document.tables:
            yield f"Run {run.number}: {document.tables[0].title}", document


def _signature_notes(groups: Sequence[Group]) -> list[str]:
    stateful = {row.series.statistic for g in groups for row in g.rows if row.series.trees}
    notes = {
        "mean": "Stateful signing is a mean over many indices, with other work in each round.",
        "stq2": "Under SUPERCOP's method, stateful signing is the cost at index 0 alone.",
    }
    return [notes[key] for key in notes if key in stateful] + words.research_note(groups)


def _of_cpu(title: str, runs: Sequence[Run]) -> Chapter:
    warnings = [warning for run in runs for warning in _warnings(run)]
    sections = [Section("Warnings", warnings=warnings)] if warnings else []
    for heading, charts_of, note in _KINDS:
        if found := [chart for alike in _alike(runs) for chart in charts_of(alike)]:
            groups = [group for chart in found for group in chart.groups]
            notes = [note] if note else phases.notes(groups)
            sections.append(Section(heading, notes + _signature_notes(groups), found))
    sections.append(Section("Tables", folded=[table for run in runs for table in _tables(run)]))
    sections.append(Section("Machine and method", documents=list(map(_method, runs))))
    return Chapter(title, sections)


def _table6(runs: Sequence[Run]) -> Iterator[Section]:
    paper = published.table6()
    found = [(run, e) for run in runs if (e := table6.find_experiment(run.analysis))]
    if not found:
        return
    notes = ["Published bars are hollow. Measured bars are filled, with their 95% intervals."]
    if len(found) > 1:
        columns = [f"({i}) is run {run.number}" for i, (run, _) in enumerate(found, 1)]
        notes.append(f"In the table, {words.listed(columns)}.")
    yield Section(
        "Table 6 of the Haraka v2 paper",
        notes,
        [chart for pair in found for chart in charts.against_table6(paper, *pair)],
        [table6.document(paper, [experiment for _, experiment in found])],
    )


def _chapters(
    runs: Sequence[Run], models: Sequence[Modelled], given: Collection[str]
) -> Iterator[Chapter]:
    cpus: dict[str, list[Run]] = {}
    for run in runs:
        cpus.setdefault(_cpu(run.analysis.result), []).append(run)
    across = list(_table6(runs))
    if given or (len(cpus) > 1 and any(run.analysis.groups for run in runs)):
        document = machines.document([run.analysis for run in runs], models)
        across.append(Section("Many machines", documents=[document]))
    if across:
        yield Chapter("Across machines", across)
    yield from (_of_cpu(*pair) for pair in cpus.items())
    for model in (model for model in models if model.cpu in given):
        section = Section("Estimates", documents=[model_tables.document(model)])
        yield Chapter(f"{model.cpu}, modelled", [section])


def html(
    measured: Sequence[Result], models: Sequence[Modelled] = (), given: Collection[str] = ()
) -> str:
    """`given` names the CPUs whose models were asked for; the others only fill the table of many
    machines. The order of the results does not matter, and neither does a second copy of one."""
    distinct = {(result.created, results.dumps(result)): result for result in measured}
    runs = [Run(n, Analysis(distinct[key])) for n, key in enumerate(sorted(distinct), 1)]
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("hbsbench.report", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"inline": drawing.inline, "source": _source}
    leading = findings.leading_charts(runs)
    return environment.get_template("page.html").render(
        findings=findings.sentences(runs),
        leading=leading,
        marks=words.research_note([group for chart in leading for group in chart.groups]),
        chapters=list(_chapters(runs, models, given)),
    )


def check_output(path: Path, sources: Sequence[Path], *, replace: bool) -> None:
    """A report may replace an earlier one, and never a file that it is made of."""
    for source in sources:
        if files.same(path, source):
            raise HbsError(f"the report would replace the file {source}; choose another --out")
    files.check_new_file(path, replace=True)
    if path.exists() and not replace:
        with files.reading(path) as file:
            files.check_new_file(path, replace=SIGNATURE in file.read(256))
