"""The few sentences and charts with which a report opens."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import TypeVar

from hbsbench.analysis import signatures
from hbsbench.analysis.signatures import Group, Row, variant
from hbsbench.base.console import plural
from hbsbench.formats import published
from hbsbench.formats.jobs import AESENC, COPY
from hbsbench.formats.results import OPERATIONS, Core
from hbsbench.papers import claims
from hbsbench.render import phases, table6, words
from hbsbench.report import charts
from hbsbench.report.charts import Chart, Run

MOST_SENTENCES = 10
MOST_CHARTS = 3
MOST_CPUS_NAMED = 3
_VERBS = {"keygen": "generates keys", "sign": "signs", "verify": "verifies"}

Item = TypeVar("Item")


def _in_turns(lists: Sequence[Sequence[Item]]) -> list[Item]:
    """Takes the first of each list, then the second of each, and so on."""
    return [item for turn in zip_longest(*lists) for item in turn if item is not None]


def _overview(runs: Sequence[Run]) -> str:
    names = list(dict.fromkeys(run.analysis.result.machine.title for run in runs))
    where = words.listed(names) if len(names) <= MOST_CPUS_NAMED else f"{len(names)} CPUs"
    cores = Counter(row.sampled.core for run in runs for row in run.analysis.rows)
    cores.update(figure.sampled.core for run in runs for figure in run.primitives.all)
    text = f"The {plural(cores.total(), 'measured figure')} here "
    text += (
        f"{'comes' if cores.total() == 1 else 'come'} from {plural(len(runs), 'run')} on {where}"
    )
    if set(cores) == {"quiet"}:
        return f"{text}, with a quiet core throughout."
    doubts: dict[Core, str] = {"shared": "was shared in", "unknown": "was not watched in"}
    said = [f"{doubt} {cores[core]:,}" for core, doubt in doubts.items() if cores[core]]
    return f"{text}, but the core {words.listed(said)} of them, so those may be far too high."


def _name(row: Row) -> str:
    outside = " (not standardised)" if words.mark(row.series) else ""
    return words.hash_name(row.series) + outside


def _ranked(group: Group, operation: str) -> list[Row]:
    return sorted(group.of(operation).values(), key=lambda row: row.cycles.value)


def _leads(first: Row, second: Row) -> bool:
    return signatures.speedup(first, over=second).low > 1


def _winner(run: Run, group: Group) -> str:
    """Tells who signs fastest, and adds the other operations in which another row clearly leads."""
    operation, *others = (op for op in ("sign", "verify", "keygen") if group.of(op))
    first, *rest = _ranked(group, operation)
    text = f"{words.title(run.analysis, group)}: "
    cost = f"{words.figure(first.cycles)} {run.unit}"
    if not rest:
        text += f"{_name(first)} {_VERBS[operation]} in {cost}"
    else:
        rival = next((row for row in rest if variant(row.series) == group.baseline), rest[0])
        gain = words.figure(signatures.speedup(first, over=rival), 2)
        level = "" if _leads(first, rest[0]) else f" (level with {_name(rest[0])})"
        text += f"{_name(first)} {_VERBS[operation]} most cheaply{level}, in {cost}, "
        text += f"at {gain} times the speed of {_name(rival)}"
    for other in others:
        best, *beaten = _ranked(group, other)
        if beaten and variant(best.series) != variant(first.series) and _leads(best, beaten[0]):
            text += f"; {_name(best)} {_VERBS[other]} most cheaply"
    return text


def _phases(group: Group) -> Iterator[str]:
    for row, sampled in phases.sampled(group).get("sign", [])[:1]:
        phase, share = max(sampled.shares.items(), key=lambda item: item[1])
        yield (
            f"{words.scheme_name(group)} with {_name(row)} spends {share:.0%} of its signing time "
            f"in {phases.NAMES[phase]}"
        )


def _primitives(run: Run) -> Iterator[str]:
    if judged := claims.document(run.primitives):
        verdicts = Counter(record["verdict"] for record in judged[1])
        yield (
            f"Of {verdicts.total()} headline claims of the five papers, {verdicts['holds']} hold "
            f"here, {verdicts['fails']} fail and {verdicts['unclear']} are unclear"
        )
    real = [f for f in run.primitives.all if f.bytes and f.series.name not in (AESENC, COPY.name)]
    for mode in dict.fromkeys(figure.series.mode for figure in real):
        best = min((f for f in real if f.series.mode == mode), key=lambda f: f.per_byte.value)
        yield (
            f"Timed for {mode}, the cheapest primitive is {best.series.name}, at "
            f"{words.figure(best.per_byte, 2)} {run.unit} a byte for "
            f"{plural(best.series.inputs, 'input')} of {best.series.input_bytes} bytes"
        )


def _by_interest(run: Run) -> list[Group]:
    return sorted(run.analysis.groups, key=lambda group: -len(group.variants))


def _of_run(run: Run) -> Iterator[str]:
    """The most telling sentences come first. They have no full stops yet."""
    groups = _by_interest(run)
    yield from (_winner(run, group) for group in groups[:1])
    experiment = table6.find_experiment(run.analysis)
    if experiment and not experiment.code and len(experiment.group.rows) == 2 * len(OPERATIONS):
        yield table6.against_the_paper(published.table6(), experiment).removesuffix(".")
    yield from _primitives(run)
    yield from (sentence for group in groups[:1] for sentence in _phases(group))
    yield from (_winner(run, group) for group in groups[1:])


def sentences(runs: Sequence[Run]) -> list[str]:
    """Each run has its turn, the latest first."""
    if not runs:
        return ["Nothing in this report was measured: its figures are published or modelled."]

    def source(run: Run) -> str:
        title = run.analysis.result.machine.title
        return f" (run {run.number}, on {title})." if len(runs) > 1 else "."

    found = _in_turns([[text + source(run) for text in _of_run(run)] for run in reversed(runs)])
    noted = [str(run.number) for run in runs if run.analysis.result.messages]
    which = f"{'run' if len(noted) == 1 else 'runs'} {words.listed(noted)}" if noted else ""
    warned = [f"Read the warnings of {which} below before you cite a figure."] if noted else []
    return [_overview(runs), *warned, *found][:MOST_SENTENCES]


def _charts_of(run: Run) -> list[Chart]:
    order = [id(group) for group in _by_interest(run)]
    found = [*charts.speedups([run]), *charts.costs([run])]
    found.sort(key=lambda chart: order.index(id(chart.groups[0])))
    return [*charts.message_sizes([run]), *found, *charts.per_byte([run])]


def leading_charts(runs: Sequence[Run]) -> list[Chart]:
    return _in_turns([_charts_of(run) for run in reversed(runs)])[:MOST_CHARTS]
