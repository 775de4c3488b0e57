"""Table 6 of the Haraka v2 paper as published, beside the same experiment as measured."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from hbsbench.analysis import samples, signatures
from hbsbench.analysis.signatures import Analysis, Group
from hbsbench.analysis.stats import Estimate
from hbsbench.formats import cpus, published
from hbsbench.formats.published import PublishedMachine, PublishedTable
from hbsbench.formats.results import OPERATIONS, USUAL_MESSAGE_BYTES, Operation, Series
from hbsbench.render import run, words
from hbsbench.render.document import Document, Record, Table
from hbsbench.render.view import USUAL, View

SCHEME, ENGINE, ISA = "sphincs256", "paper", "aesni"
BASE, NEW = HASHES = ("chacha12", "haraka")


@dataclass(frozen=True)
class Experiment:
    """The part of a run that repeats the paper's."""

    analysis: Analysis
    group: Group

    @property
    def isa(self) -> str:
        return self.group.isas[0]

    @property
    def code(self) -> str | None:
        """Says what ran, unless it is like the paper's."""
        kinds = {(row.series.engine, row.series.isa) for row in self.group.rows}
        if kinds == {(ENGINE, ISA)}:
            return None
        return "its winners" if self.analysis.result.supercop else f"{self.isa} code"

    def speedup(self, operation: Operation) -> Estimate:
        ratio = self.group.of(operation)[NEW].speedup
        assert ratio
        return ratio


def isa_for(usable: Sequence[str]) -> str:
    return ISA if ISA in usable else "portable"


def _operations_of(analysis: Analysis, hash_: str) -> list[list[Series]]:
    """Gives the operations of each target that has all three, for the paper's message length."""
    targets: dict[object, list[Series]] = {}
    for series in analysis.result.series:
        if (series.scheme, series.hash, series.message_bytes) == (
            SCHEME,
            hash_,
            USUAL_MESSAGE_BYTES,
        ):
            targets.setdefault((series.spec, series.name), []).append(series)
    return [found for found in targets.values() if len(found) == len(OPERATIONS)]


def find_experiment(analysis: Analysis) -> Experiment | None:
    """The paper engine with both hashes. Failing that, an import gives what the paper itself did:
    the fastest implementation of each primitive, as far as it has them."""
    result = analysis.result
    wanted = ENGINE, ISA if result.supercop else isa_for(result.machine.isas)
    candidates = [_operations_of(analysis, hash_) for hash_ in HASHES]
    chosen = [
        next((found for found in targets if (found[0].engine, found[0].isa) == wanted), [])
        for targets in candidates
    ]
    if not all(chosen):
        if not (result.supercop and any(candidates)):
            return None
        chosen = [min(targets, key=partial(_cost, analysis), default=[]) for targets in candidates]
    members = [series.model_copy(update={"name": None}) for found in chosen for series in found]
    return Experiment(analysis, analysis.compare(members))


def _cost(analysis: Analysis, operations: list[Series]) -> float:
    method = analysis.result.method
    return sum(samples.read(method, s.samples, s.statistic).cycles.point for s in operations)


def published_speedup(machine: PublishedMachine, operation: Operation) -> float:
    return machine.cycles[BASE][operation] / machine.cycles[NEW][operation]


Column = tuple[list[str], list[list[str]]]
"""A heading, and for each operation the cells of both hashes and of their ratio."""


def _published_column(paper: PublishedTable, machine: PublishedMachine, view: View) -> Column:
    cells = [
        [view.count(machine.cycles[name][op]) for name in HASHES]
        + [words.factor(published_speedup(machine, op))]
        for op in OPERATIONS
    ]
    return [machine.name, paper.kind, *view.unit(paper.unit)], cells


def _measured_columns(
    experiment: Experiment, mark: str, twin: PublishedMachine | None, view: View
) -> list[Column]:
    result = experiment.analysis.result
    how = {"supercop": "SUPERCOP method", "supercop-import": "SUPERCOP"}.get(result.method.name)
    heading = [*words.wrapped(result.machine.title), *filter(None, [how, experiment.code])]

    def cells(op: Operation) -> list[list[str]]:
        """Each line has a figure, its interval, its core and its deviation. Ticks are not
        cycles."""
        rows = experiment.group.of(op)
        lines = [["", "", "", ""] for _ in range(len(HASHES) + 1)]
        for line, name in zip(lines, HASHES, strict=False):
            if row := rows.get(name):
                line[:3] = view.figure(row.cycles), words.margin(row.cycles), row.sampled.core
                if twin and result.method.unit != "ticks":
                    line[3] = f"{row.cycles.value / twin.cycles[name][op] - 1:+.0%}"
        if NEW in rows and (ratio := rows[NEW].speedup):
            lines[-1][:2] = words.factor(ratio), words.interval(ratio)
            lines[-1][3] = f"{ratio.value / published_speedup(twin, op) - 1:+.0%}" if twin else ""
        return lines

    headings = [[*heading, result.kind + mark, *view.unit(result.method.unit)], ["95%"], ["core"]]
    headings += [["against", "published"]] if twin else []
    sections = list(map(cells, OPERATIONS))
    return [
        (text, [[line[i] for line in lines] for lines in sections])
        for i, text in enumerate(headings)
        if view.intervals or text != ["95%"]
    ]


def _twin(paper: PublishedTable, experiment: Experiment) -> PublishedMachine | None:
    """The published machine with the same core, if the experiment is the same too."""
    result = experiment.analysis.result
    design = cpus.design_of(result.machine.microarchitecture)
    alike = design and (result.supercop or not experiment.code)
    return next((m for m in paper.machines if alike and design and m.name == design.title), None)


def table(paper: PublishedTable, experiments: Sequence[Experiment], view: View = USUAL) -> Table:
    """A run on a Haswell or a Skylake stands beside that published column. The rows, the baseline
    and the unit are the paper's in any view."""
    view = replace(view, time=False, scale=None) if view.time else view
    columns = []
    for machine in (*paper.machines, None):
        columns += [_published_column(paper, machine, view)] if machine else []
        for number, experiment in enumerate(experiments, 1):
            if _twin(paper, experiment) == machine:
                mark = f" ({number})" if len(experiments) > 1 else ""
                columns += _measured_columns(experiment, mark, machine, view)

    labels = [*(view.labels.get(name, words.name(name)) for name in HASHES), "speed-up"]
    sections = [
        [
            ["" if i else op, label, *(cells[n][i] for _, cells in columns)]
            for i, label in enumerate(labels)
        ]
        for n, op in enumerate(OPERATIONS)
    ]
    header = [[""], ["hash"], *(heading for heading, _ in columns)]
    return Table("Table 6 of the Haraka v2 paper: SPHINCS-256 with two hashes", header, sections)


def source_note(paper: PublishedTable) -> str:
    source = paper.source
    processors = words.listed([machine.cpu for machine in paper.machines])
    return (
        f"Published by {words.listed([author.split()[-1] for author in source.authors])} in "
        f"{source.table} of “{source.title}”, from {source.method}, on {processors}."
    )


def later_note() -> str:
    source = published.later().source
    author = source.authors[0].split()[-1]
    return f"{author} published those of {source.method}, in {source.table}."


def code_note(experiment: Experiment) -> str:
    if not experiment.code:
        return f"The measured column runs the {ENGINE} engine on {ISA}, as the paper's code did."
    winners = (row.series.supercop for row in experiment.group.of("sign").values())
    if paths := [winner.path for winner in winners if winner]:
        return f"The measured column holds SUPERCOP's winners: {words.listed(paths)}."
    return (
        f"This is not the paper's experiment: the CPU lacks AES-NI or AVX2, so the {ENGINE} engine "
        f"ran {experiment.isa} code."
    )


def document(
    paper: PublishedTable, experiments: Sequence[Experiment], view: View = USUAL
) -> Document:
    notes, alerts = [source_note(paper)], []
    for number, experiment in enumerate(experiments, 1):
        mark = [f"({number})"] if len(experiments) > 1 else []
        provenance = words.provenance(experiment.analysis, intervals=view.intervals)
        said = [code_note(experiment), provenance]
        notes.append(" ".join(mark + said + words.warnings(experiment.analysis)))
        if found := words.alerts(experiment.analysis, [experiment.group]):
            alerts.append(" ".join(mark + found))
    return Document([table(paper, experiments, view)], notes, alerts)


def records(paper: PublishedTable, experiments: Sequence[Experiment]) -> list[Record]:
    theirs: list[Record] = [
        {
            "kind": paper.kind,
            "cpu": f"{machine.name}: {machine.cpu}",
            "scheme": paper.scheme,
            "hash": hash_,
            "operation": operation,
            "cycles": machine.cycles[hash_][operation],
            "unit": paper.unit,
            "speedup_over": BASE if hash_ == NEW else None,
            "speedup": published_speedup(machine, operation) if hash_ == NEW else None,
        }
        for machine in paper.machines
        for operation in OPERATIONS
        for hash_ in HASHES
    ]
    return theirs + [r for e in experiments for r in run.records(e.analysis, [e.group])]


def against_the_paper(paper: PublishedTable, experiment: Experiment) -> str:
    verdicts: dict[str, list[str]] = {}
    for operation in OPERATIONS:
        theirs = [published_speedup(machine, operation) for machine in paper.machines]
        ratio = experiment.speedup(operation)
        verdict = (
            "above the paper's"
            if ratio.low > max(theirs)
            else "below the paper's"
            if ratio.high < min(theirs)
            else "in line with the paper's"
        )
        verdicts.setdefault(verdict, []).append(words.name(operation))

    here = [experiment.speedup(operation).value for operation in OPERATIONS]
    there = [published_speedup(m, operation) for m in paper.machines for operation in OPERATIONS]
    clauses = [f"{verdict} for {words.listed(names)}" for verdict, names in verdicts.items()]
    return (
        f"Haraka's speed-up is {words.factor(min(here))} to {words.factor(max(here))} here, and "
        f"{words.factor(min(there))} to {words.factor(max(there))} as published: "
        f"{', and '.join(clauses)}."
    )


def _tuned_winner(experiment: Experiment, tuned: Group) -> str:
    first, second, *_ = sorted(tuned.of("sign").values(), key=lambda row: row.cycles.value)
    lead = signatures.speedup(first, over=second)
    tie = "" if lead.low > 1 else f" (level with {second.series.described.hash_label})"
    gain = signatures.speedup(first, over=experiment.group.of("sign")[BASE])
    winner = first.series.described.hash_label
    speed = (
        f"{words.figure(gain, 1)} times the speed of the {ENGINE} engine with {words.name(BASE)}"
    )
    quickest = min(tuned.of("sign").values(), key=lambda row: row.nanoseconds or 0)
    in_time = signatures.time_speedup(quickest, over=first)
    if not in_time or in_time.low <= 1:
        return f"Tuned, {winner} signs fastest{tie}, at {speed} on this CPU."
    return (
        f"Tuned, {winner} signs in the fewest cycles{tie}, at {speed} on this CPU, but "
        f"{quickest.series.described.hash_label} takes the least time, at a higher clock."
    )


def conclusion(paper: PublishedTable, experiment: Experiment, tuned: Group) -> str:
    if experiment.isa != ISA:
        first = "Without AES instructions, these speed-ups do not compare with the paper's."
    else:
        first = against_the_paper(paper, experiment)
    return f"{first} {_tuned_winner(experiment, tuned)}"
