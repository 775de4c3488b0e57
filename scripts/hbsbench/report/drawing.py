"""The kinds of chart in a report, as inline SVG. Each is narrow enough for a phone."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

import numpy as np
from markupsafe import Markup
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import EngFormatter, FuncFormatter

from hbsbench.analysis.signatures import Group
from hbsbench.analysis.stats import Estimate
from hbsbench.render import chart, words
from hbsbench.render.view import USUAL

WIDTH = 4.4  # inches
LONGEST_LABEL = 32
PARTS = ("#332288", "#9590CF", "#DDCC77", "#882255", "#DDDDDD")  # none is the colour of a hash

Value = TypeVar("Value")


@dataclass(frozen=True)
class Style:
    label: str
    colour: str = chart.OTHER_COLOUR
    kind: Literal["measured", "masked", "published"] = "measured"
    marker: str = "o"


Rows = Mapping[str, Sequence[tuple[Style, Value]]]
"""The rows of a chart are grouped under headings."""


def inline(draw: Callable[[], Figure], prefix: str) -> Markup:
    """Prefixes every id in the SVG. Only tags are edited, as matplotlib escapes < and > in text."""
    svg = chart.render(draw).decode()
    svg = re.sub(r"<(metadata|style)\b.*?</\1>", "", svg[svg.index("<svg") :], flags=re.DOTALL)

    def renamed(tag: re.Match[str]) -> str:
        text = re.sub(r' xmlns(:\w+)?="[^"]*"', "", tag[0])
        return re.sub(r' id="|href="#|url\(#', rf"\g<0>{prefix}-", text)

    return Markup(re.sub(r"\n\s*", "\n", re.sub(r"<[^>]*>", renamed, svg)))


def _short(label: str) -> str:
    half = LONGEST_LABEL // 2
    return label if len(label) <= LONGEST_LABEL else f"{label[: half - 1]}…{label[-half:]}"


def _number(value: float) -> str:
    rounded = float(f"{value:.3g}")
    return EngFormatter(sep="").format_eng(rounded) if rounded >= 1000 else f"{rounded:g}"


def _canvas(height: float) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    return figure, figure.subplots()


def _legend(figure: Figure, entries: Sequence[tuple[str, Artist]], columns: int) -> None:
    labels, handles = [_short(label) for label, _ in entries], [handle for _, handle in entries]
    figure.legend(
        handles, labels, loc="outside lower center", ncols=columns, frameon=False, fontsize=8
    )


def _rows(rows: Rows[Value], unit: str) -> tuple[Figure, Axes, list[tuple[int, Style, Value]]]:
    """Makes labelled axes, and gives the y coordinate of each row."""
    labels: list[str] = []
    placed = []
    for heading, members in rows.items():
        labels.append(heading)
        for style, value in members:
            placed.append((len(labels), style, value))
            labels.append(style.label)
    figure, axes = _canvas(0.7 + 0.19 * len(labels))
    axes.set_yticks(range(len(labels)), list(map(_short, labels)))
    for y in set(range(len(labels))) - {y for y, *_ in placed}:
        axes.get_yticklabels()[y].set_fontweight("bold")
    axes.tick_params(axis="y", length=0)
    axes.set_ylim(len(labels) - 0.3, -0.5)
    axes.set_xlabel(unit, loc="right")
    return figure, axes, placed


def _write_beside(axes: Axes, text: str, estimate: Estimate, y: int) -> None:
    axes.annotate(
        text,
        (estimate.high, y),
        xytext=(6, 0),
        textcoords="offset points",
        va="center",
        bbox={"color": "white", "pad": 0},
    )


def bars(rows: Rows[Estimate], unit: str, reference: float | None = None) -> Figure:
    """Measured bars are filled, with their intervals. Published ones are hollow."""
    figure, axes, placed = _rows(rows, unit)
    for y, style, estimate in placed:
        hollow = style.kind == "published"
        axes.barh(
            y,
            estimate.value,
            height=0.72,
            xerr=None if hollow else chart.whiskers([estimate]),
            color="white" if hollow else style.colour,
            edgecolor=style.colour if hollow else "white",
            linewidth=1.2 if hollow else 0,
            hatch="////" if style.kind == "masked" else "",
            error_kw={"capsize": 2, "elinewidth": 1},
        )
        text = words.factor(estimate.value) if reference else _number(estimate.value)
        _write_beside(axes, text, estimate, y)
    if reference:
        axes.axvline(reference, color="black", linewidth=0.7, linestyle=":")
    axes.set_xlim(0, 1.3 * max(reference or 0, *(estimate.high for *_, estimate in placed)))
    axes.locator_params(axis="x", nbins=5)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: _number(x)))
    return figure


def shares(rows: Rows[Sequence[float]], parts: Sequence[str], unit: str) -> Figure:
    figure, axes, placed = _rows(rows, unit)
    percents = 100 * np.array([values for *_, values in placed])
    starts = percents.cumsum(axis=1) - percents
    for i, colour in enumerate(PARTS):
        axes.barh([y for y, *_ in placed], percents[:, i], left=starts[:, i], color=colour)
    axes.set_xlim(0, 100)
    figure.set_figheight(figure.get_figheight() + 0.45)
    _legend(figure, [(p, Patch(color=colour)) for p, colour in zip(parts, PARTS, strict=True)], 3)
    return figure


def boxes(rows: Rows[Sequence[float]], unit: str) -> Figure:
    """A box spans the quartiles, and its line runs from the 5th to the 95th percentile."""
    figure, axes, placed = _rows(rows, unit)
    heights, colours = [y for y, *_ in placed], [style.colour for _, style, _ in placed]
    low, first, third, high = np.transpose(
        [np.percentile(values, [5, 25, 75, 95]) for *_, values in placed]
    )
    axes.use_sticky_edges = False
    axes.hlines(heights, low, high, color="black", linewidth=0.8, zorder=0)
    axes.barh(heights, third - first, left=first, height=0.65, color=colours, edgecolor=colours)
    axes.axvline(0, color="black", linewidth=0.7, linestyle=":")
    return figure


def _log_ticks(axis: Axis) -> None:
    chart.log_ticks(axis, FuncFormatter(lambda x, _: _number(x)))


def lengths(groups: Sequence[Group], unit: str) -> Figure:
    figure = Figure(figsize=(WIDTH, 1.3 * chart.lengths_inches(groups)), layout="constrained")
    chart.draw_lengths(figure, groups, unit, USUAL, upright=True)
    return figure


def dots(rows: Rows[Estimate], unit: str) -> Figure:
    """Draws figures that lie so far apart that they need a logarithmic axis."""
    figure, axes, placed = _rows(rows, unit)
    for y, style, estimate in placed:
        error = chart.whiskers([estimate])
        axes.errorbar(estimate.value, y, xerr=error, color=style.colour, marker=style.marker)
        _write_beside(axes, _number(estimate.value), estimate, y)
    low, high = min(e.low for *_, e in placed), max(e.high for *_, e in placed)
    room = max(high / low, 2) ** 0.1
    axes.set(xscale="log", xlim=(low / room, high * room**3))
    _log_ticks(axes.xaxis)
    axes.grid(color="#eeeeee")
    return figure


def plane(
    curves: Sequence[tuple[Style, Sequence[tuple[int, Estimate]]]],
    key: Sequence[Style],
    units: tuple[str, str],
) -> Figure:
    """Both axes are logarithmic."""
    columns = 1 if any(len(style.label) > 26 for style in key) else 2
    figure, axes = _canvas(3.1 + 0.18 * -(-len(key) // columns))
    for style, points in curves:
        estimates = [estimate for _, estimate in points]
        axes.errorbar(
            [x for x, _ in points],
            [estimate.value for estimate in estimates],
            yerr=chart.whiskers(estimates),
            color=style.colour,
            marker=style.marker,
            markersize=5,
            linewidth=1,
        )
    axes.set(xscale="log", yscale="log", xlabel=units[0], ylabel=units[1])
    _log_ticks(axes.xaxis)
    _log_ticks(axes.yaxis)
    axes.grid(color="#eeeeee")
    marks = [
        (
            style.label,
            Line2D([], [], color=style.colour, marker=style.marker, linestyle="")
            if style.marker
            else Patch(color=style.colour),
        )
        for style in key
    ]
    _legend(figure, marks, columns)
    return figure
