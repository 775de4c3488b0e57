"""Cycles over commits: a panel for each CPU and unit, and a line for each target and operation."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, NullFormatter

from hbsbench.analysis import samples, stats
from hbsbench.base.errors import HbsError
from hbsbench.formats.results import USUAL_MESSAGE_BYTES, Result, Series
from hbsbench.formats.targets import label
from hbsbench.render import chart, plugins, words

_MARKERS = {"keygen": "s", "sign": "o", "verify": "^"}
_DASHES = ("solid", "dashed", "dotted", "dashdot")

Lines = dict[tuple[str, str], list[tuple[int, Series]]]
"""The place of each run and its series, by the name of a target and an operation."""


def _commit(result: Result) -> str:
    commit, dash, dirty = ((result.build and result.build.commit) or "").partition("-")
    return commit[:8] + dash + dirty or f"{result.created:%Y-%m-%d}"


def lines_of(runs: Sequence[Result], wanted: Callable[[Series], bool]) -> Lines:
    """Other compilers, methods and message lengths get lines of their own."""
    several = len({run.build.compiler if run.build else None for run in runs}) > 1
    lines: Lines = defaultdict(list)
    # An edited plug-in keeps its line, unless its outputs show that it is another hash.
    known = [s for run in runs for s in run.series if s.plugin and s.plugin.outputs]
    suffix = plugins.telling_apart(known)
    for place, run in enumerate(runs):
        for series in filter(wanted, run.series):
            name = label(series) + plugins.tag(series.plugin) + suffix(series)
            parts = [name, words.compiler(run, series) if several else None]
            if series.message_bytes != USUAL_MESSAGE_BYTES:
                parts.append(f"{series.message_bytes} bytes")
            if series.statistic == "stq2":
                parts.append("StQ2")
            lines[", ".join(filter(None, parts)), series.operation].append((place, series))
    return lines


def _draw(axes: Axes, runs: Sequence[Result], lines: Lines) -> None:
    dashes: dict[str, str] = {}
    unused: dict[str, Iterator[str]] = defaultdict(lambda: cycle(_DASHES))
    for (name, operation), points in lines.items():
        colour = chart.colour(points[0][1].hash)
        dashes[name] = dashes.get(name) or next(unused[colour])
        read = [samples.read(runs[i].method, s.samples, s.statistic) for i, s in points]
        cycles = [stats.centre(one.cycles) for one in read]
        axes.errorbar(
            [place for place, _ in points],
            [c.value for c in cycles],
            yerr=chart.whiskers(cycles),
            label=f" {name}: {operation}",  # a leading _ would hide it
            color=colour,
            linestyle=dashes[name],
            marker=_MARKERS[operation],
            markersize=4,
            linewidth=1,
            capsize=3,
        )
        doubtful = [
            (i, one.cycles.point)
            for (i, _), one in zip(points, read, strict=True)
            if one.core != "quiet"
        ]
        axes.plot(
            [place for place, _ in doubtful],
            [value for _, value in doubtful],
            _MARKERS[operation],
            markersize=4,
            markeredgecolor=colour,
            markerfacecolor="white",
            zorder=3,
        )
    axes.set_yscale("log")
    low, high = axes.get_ylim()
    if high < 3 * low:
        axes.set_yscale("linear")
    else:
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.yaxis.set_minor_formatter(NullFormatter())
    axes.yaxis.set_major_formatter(EngFormatter(sep=""))
    step = len(runs) // 25 + 1
    axes.set_xticks(range(0, len(runs), step), map(_commit, runs[::step]), rotation=45, ha="right")
    axes.set_xlim(-0.5, len(runs) - 0.5)
    axes.set_xlabel("commit, in the order of measuring; a hollow mark is not from a quiet core")
    axes.set_ylabel(f"{runs[0].method.unit}, measured, with 95% intervals")
    axes.set_title(runs[0].machine.description)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=8)


def figure(results: Sequence[Result], wanted: Callable[[Series], bool]) -> Figure:
    machines = defaultdict(list)
    for result in sorted(results, key=lambda result: result.created):
        if any(map(wanted, result.series)):
            machines[result.machine.description, result.method.unit].append(result)
    if not machines:
        raise HbsError("the files have no such row; choose another --scheme, --hash or --operation")
    panels = [(runs, lines_of(runs, wanted)) for runs in machines.values()]
    heights = [max(4, 1.4 + 0.18 * len(lines)) for _, lines in panels]
    drawing = Figure(figsize=(11, sum(heights)), layout="constrained")
    grid = drawing.subplots(len(panels), height_ratios=heights, squeeze=False)
    for axes, (runs, lines) in zip(grid.flat, panels, strict=True):
        _draw(axes, runs, lines)
    return drawing
