"""What each chart of a report shows. A chart of several runs is given only runs that agree in CPU,
compiler, unit and method. It takes each figure from the latest run that has it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import cycle

from matplotlib.figure import Figure

from hbsbench.analysis.signatures import SECTIONS, WORST, Analysis, Group, Row
from hbsbench.analysis.stats import Estimate, Observations
from hbsbench.base.console import plural
from hbsbench.formats.jobs import LIBRARY
from hbsbench.formats.published import PublishedTable
from hbsbench.formats.results import OPERATIONS, Series
from hbsbench.formats.targets import EXTERNAL
from hbsbench.papers import figures as primitives
from hbsbench.render import chart, phases, plugins, table6, words
from hbsbench.report import drawing
from hbsbench.report.drawing import Rows, Style, Value

MOST_CURVES = 8
MOST_PRIMITIVES = 24
_F_AND_H = re.compile(r"(haraka|areion|simpira)(256|512)-dm")


@dataclass(frozen=True)
class Run:
    number: int
    analysis: Analysis

    @cached_property
    def primitives(self) -> primitives.Figures:
        return primitives.Figures(self.analysis.result)

    @property
    def unit(self) -> str:
        return self.analysis.result.method.unit


@dataclass(frozen=True)
class Chart:
    title: str
    draw: Callable[[], Figure]
    runs: Sequence[Run]
    groups: Sequence[Group] = ()
    """The chart draws the rows of these groups, so the page adds their notes."""


def _style(group: Group, series: Series) -> Style:
    return Style(
        words.label(group, series),
        chart.series_colour(series),
        "masked" if series.masked else "measured",
    )


def _by_operation(group: Group, value_of: Callable[[Row], Value | None]) -> Rows[Value]:
    """Sorts the rows for which `value_of` gives a value under their operations."""
    found = defaultdict(list)
    for row in group.rows:
        if value := value_of(row):
            found[words.name(row.section)].append((_style(group, row.series), value))
    return found


def _groups(runs: Sequence[Run]) -> list[tuple[Run, Group]]:
    return [(run, group) for run in runs for group in run.analysis.groups]


def _poolable(runs: Sequence[Run]) -> list[tuple[Run, Group, Row]]:
    """Lists the rows that may share a chart. A plug-in that was edited or compiled differently is
    another hash, so only its latest version is kept."""
    found = [(run, group, row) for run, group in _groups(runs) for row in group.rows]
    latest = {_hash_name(row.series): row.series.plugin for *_, row in found}
    return [item for item in found if item[2].series.plugin == latest[_hash_name(item[2].series)]]


def _hash_name(series: Series) -> str:
    return series.described.hash_label + plugins.tag(series.plugin)


def costs(runs: Sequence[Run]) -> Iterator[Chart]:
    """Charts the cycles of each group that has no speed-up to show."""
    for run, group in _groups(runs):
        if not any(row.speedup for row in group.rows):
            rows = _by_operation(group, lambda row: row.cycles)
            draw = partial(drawing.bars, rows, f"{run.unit}, measured")
            yield Chart(words.title(run.analysis, group), draw, [run], [group])


def speedups(runs: Sequence[Run]) -> Iterator[Chart]:
    for run, group in _groups(runs):
        if rows := _by_operation(group, lambda row: row.speedup):
            unit = f"times the speed of {words.baseline_name(group)[:24]}, measured"
            yield Chart(
                words.title(run.analysis, group),
                partial(drawing.bars, rows, unit, 1),
                [run],
                [group],
            )


def message_sizes(runs: Sequence[Run]) -> Iterator[Chart]:
    for run in runs:
        for title, groups in chart.by_length(run.analysis).items():
            yield Chart(title, partial(drawing.lengths, groups, run.unit), [run], groups)


def tiers(runs: Sequence[Run]) -> Iterator[Chart]:
    Panel = tuple[str, str, int, str]
    panels: dict[Panel, dict[str, dict[str, tuple[Run, Row]]]] = defaultdict(dict)
    for run, group, row in _poolable(runs):
        if not row.series.name:
            series = row.series
            panel = panels[group.scheme, series.engine, series.message_bytes, row.section]
            panel.setdefault(words.variant_name(series), {})[series.isa] = run, row

    order = {isa: i for i, isa in enumerate(runs[0].analysis.result.machine.isas)}
    for key in sorted(panels, key=lambda key: (key[:3], SECTIONS.index(key[3]))):
        scheme, engine, length, section = key
        hashes = {name: found for name, found in panels[key].items() if len(found) > 1}
        rows = {
            name: [
                (Style(isa, chart.series_colour(found[isa][1].series)), found[isa][1].cycles)
                for isa in sorted(found, key=lambda isa: order.get(isa, len(order)))
            ]
            for name, found in hashes.items()
        }
        used = {run.number for found in hashes.values() for run, _ in found.values()}
        if rows:
            yield Chart(
                f"{words.name(scheme)}, {engine} engine, {length}-byte messages: "
                f"{words.name(section)}",
                partial(drawing.dots, rows, f"{runs[0].unit}, measured"),
                [run for run in runs if run.number in used],
                [g for run, g in _groups(runs) if run.number in used and g.scheme == scheme],
            )


def _shares(row: Row) -> Sequence[float] | None:
    sampled = row.section != WORST and row.series.phases
    return list(sampled.shares.values()) if sampled else None


def phase_shares(runs: Sequence[Run]) -> Iterator[Chart]:
    parts = list(phases.NAMES.values())
    for run, group in _groups(runs):
        if rows := _by_operation(group, _shares):
            draw = partial(drawing.shares, rows, parts, "% of the operation's time, sampled")
            yield Chart(words.title(run.analysis, group), draw, [run], [group])


def _bounded(run: Run) -> Rows[Estimate]:
    """If there are many primitives, the chart keeps those that the signatures use."""
    bounded = [f for f in run.primitives.all if f.multiple and f.series.input_bytes]
    if len(bounded) > MOST_PRIMITIVES:
        bounded = [f for f in bounded if _F_AND_H.fullmatch(f.series.name)] or bounded
    found: dict[str, list[tuple[Style, Estimate]]] = defaultdict(list)
    for figure in bounded:
        s = figure.series
        assert figure.multiple
        style = Style(f"{s.name}, {s.inputs} × {s.input_bytes} B", chart.colour(s.family))
        found[s.mode].append((style, figure.multiple))
    return found


def aes_limits(runs: Sequence[Run]) -> Iterator[Chart]:
    unit = "times the AES limit, measured"
    for run, group in _groups(runs):
        if rows := _by_operation(group, lambda row: row.aes_limit_multiple):
            yield Chart(
                words.title(run.analysis, group),
                partial(drawing.bars, rows, unit, 1),
                [run],
                [group],
            )
    for run in runs:
        if rows := _bounded(run):
            yield Chart("Primitives by themselves", partial(drawing.bars, rows, unit, 1), [run])


def sizes(runs: Sequence[Run]) -> Iterator[Chart]:
    """The colour shows the hash, and the marker the scheme. Each external library is grey."""
    panels: dict[tuple[str, int], dict[tuple[str, str], dict[str, tuple[Run, Row]]]] = {}
    for run, group, row in _poolable(runs):
        if row.section == "sign" and row.series.sizes.signature:
            series = row.series
            scheme = words.name(series.scheme)
            if series.form == "generic" and "generic" not in series.scheme:
                scheme += " generic"
            scheme = series.name or scheme + words.mark(series)
            panel = panels.setdefault((group.engine, series.message_bytes), {})
            panel.setdefault((scheme, _hash_name(series)), {})[series.isa] = run, row

    for (engine, length), panel in panels.items():
        markers = dict(zip(dict.fromkeys(scheme for scheme, _ in panel), cycle(chart.MARKERS)))
        key = {Style(scheme, "black", marker=marker): None for scheme, marker in markers.items()}
        points, used = [], set()
        for (scheme, hash_), found in panel.items():
            run, row = min(found.values(), key=lambda pair: pair[1].cycles.value)
            colour = chart.series_colour(row.series)
            style = Style(scheme, colour, marker=markers[scheme])
            points.append((style, [(row.series.sizes.signature, row.cycles)]))
            key[Style("others' code" if row.series.name else hash_, colour, marker="")] = None
            used.add(run.number)
        units = "signature, bytes", f"signing, {runs[0].unit}, measured"
        what = "Other implementations" if engine == EXTERNAL else f"The {engine} engine"
        yield Chart(
            f"{what}, {length}-byte messages",
            partial(drawing.plane, points, list(key), units),
            [run for run in runs if run.number in used],
            [g for run, g in _groups(runs) if run.number in used and g.engine == engine],
        )


def per_byte(runs: Sequence[Run]) -> Iterator[Chart]:
    """A curve stays within its run. Single points are drawn only where there is no curve."""
    for run in runs:
        curves = primitives.curves(run.primitives)
        with_ad = {s.name for s in run.analysis.result.hashes if s.ad_bytes}
        panels = defaultdict(list)
        for curve in [curve for curve in curves if len(curve.points) > 1] or curves:
            isa = run.primitives.isa if curve.isa == LIBRARY else curve.isa
            panels[curve.name in with_ad, curve.mode, curve.inputs, isa].append(curve)
        for (aead, mode, inputs, isa), members in sorted(panels.items()):
            title = f"{mode.capitalize()}, {plural(inputs, 'input')}, {isa} path"
            if aead:
                title += ", counting the bytes of associated data"
            units = "input, bytes", f"{run.unit} per byte, measured"
            parts = -(-len(members) // MOST_CURVES)
            for part in range(parts):
                some = members[part * len(members) // parts : (part + 1) * len(members) // parts]
                drawn = [
                    (Style(_curve_name(c), chart.colour(c.family), marker=marker), c.points)
                    for c, marker in zip(some, chart.MARKERS, strict=False)
                ]
                draw = partial(drawing.plane, drawn, [style for style, _ in drawn], units)
                yield Chart(f"{title} ({part + 1} of {parts})" if parts > 1 else title, draw, [run])


def _curve_name(curve: primitives.Curve) -> str:
    return f"{curve.name} (library)" if curve.isa == LIBRARY else curve.name


def _deviations(observed: Observations) -> list[float]:
    return list(100 * (observed.values / observed.point - 1))


def spreads(runs: Sequence[Run]) -> Iterator[Chart]:
    unit = "% above the reported figure"
    for run, group in _groups(runs):
        rows = _by_operation(group, lambda r: _deviations(r.sampled.cycles))
        yield Chart(
            words.title(run.analysis, group), partial(drawing.boxes, rows, unit), [run], [group]
        )
    for run in runs:
        families: dict[str, list[float]] = defaultdict(list)
        for figure in run.primitives.all:
            families[figure.series.family] += _deviations(figure.sampled.cycles)
        styles = [(Style(words.name(f), chart.colour(f)), found) for f, found in families.items()]
        if styles:
            draw = partial(drawing.boxes, {"family": styles}, unit)
            yield Chart("Primitives by themselves, each against its own median", draw, [run])


def against_table6(paper: PublishedTable, run: Run, experiment: table6.Experiment) -> list[Chart]:
    """Charts speed-ups, which have no unit and each compare two figures of one machine."""
    style = Style("", chart.colour(table6.NEW))
    rows = {}
    for operation in OPERATIONS:
        ours = experiment.group.of(operation).get(table6.NEW)
        if not (ours and ours.speedup):
            return []
        bars = []
        for machine in paper.machines:
            ratio = table6.published_speedup(machine, operation)
            theirs = replace(style, label=f"{machine.name}, published", kind="published")
            bars.append((theirs, Estimate.exact(ratio)))
        here = replace(style, label=f"run {run.number}, measured")
        rows[words.name(operation)] = [*bars, (here, ours.speedup)]
    unit = f"{words.name(table6.NEW)}: times the speed of {words.name(table6.BASE)}"
    title = ", ".join(filter(None, [run.analysis.result.machine.title, experiment.code]))
    return [Chart(title, partial(drawing.bars, rows, unit, 1), [run])]
