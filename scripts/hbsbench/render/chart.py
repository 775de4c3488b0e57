"""The bar chart of one run: a row of panels for each table, with a panel for each operation."""

import io
import textwrap
import warnings
from collections.abc import Callable, Sequence

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import EngFormatter, MaxNLocator
from matplotlib.transforms import Bbox

from hbsbench.analysis.signatures import SECTIONS, Analysis, Group
from hbsbench.analysis.stats import Estimate
from hbsbench.formats.results import Series
from hbsbench.render import words

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
COLOURS = {
    "chacha12": "#E69F00",
    "haraka": "#0072B2",
    "areion": "#009E73",
    "simpira": "#56B4E9",
    "sha256": "#D55E00",
    "shake256": "#CC79A7",
}
OTHER_COLOUR = "#999999"

_STYLE = {
    "svg.hashsalt": "hbsbench",  # the same ids each time
    "svg.fonttype": "none",
    "text.parse_math": False,  # a $ in a CPU's name stays a $
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def colour(hash_: str) -> str:
    return COLOURS.get(hash_.removeprefix("openssl-"), OTHER_COLOUR)


def series_colour(series: Series) -> str:
    return OTHER_COLOUR if series.name else colour(series.hash)


def whiskers(estimates: Sequence[Estimate]) -> list[list[float]]:
    return [[e.value - e.low for e in estimates], [e.high - e.value for e in estimates]]


def _draw_panel(axes: Axes, group: Group, section: str, unit: str) -> None:
    rows = list(group.of(section).values())
    cycles = [row.cycles for row in rows]
    axes.barh(
        range(len(rows)),
        [c.value for c in cycles],
        xerr=whiskers(cycles),
        color=[series_colour(row.series) for row in rows],
        hatch=["////" if row.series.masked else "" for row in rows],
        edgecolor="white",
        linewidth=0,
        error_kw={"capsize": 3, "elinewidth": 1},
    )
    label = EngFormatter(sep="")
    for y, c in enumerate(cycles):
        text = label.format_eng(float(f"{c.value:.3g}"))
        axes.annotate(text, (c.high, y), xytext=(4, 0), textcoords="offset points", va="center")
    axes.set_yticks(range(len(rows)), [words.label(group, row.series) for row in rows])
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.set_xlim(0, 1.3 * max(c.high for c in cycles))
    axes.xaxis.set_major_locator(MaxNLocator(4))
    axes.xaxis.set_major_formatter(label)
    axes.set_xlabel(f"{unit}, measured")
    mean = ", mean" if rows[0].series.statistic == "mean" else ""
    axes.set_title(words.name(section) + mean, fontsize=10)


def _figure(analysis: Analysis) -> Figure:
    notes = [words.provenance(analysis), *words.research_note(analysis.groups)]
    caption = [
        line for note in notes + words.cautions(analysis) for line in textwrap.wrap(note, 160)
    ]
    heights = [1.2 + 0.28 * len(group.variants) for group in analysis.groups]
    heights.append(0.1 + 0.16 * len(caption))
    figure = Figure(figsize=(10, sum(heights)), layout="constrained")
    *strips, footer = figure.subfigures(len(heights), height_ratios=heights, squeeze=False).flat
    for strip, group in zip(strips, analysis.groups, strict=True):
        strip.suptitle(words.title(group), fontweight="bold")
        sections = [section for section in SECTIONS if group.of(section)]
        alike = all(list(group.of(section)) == group.variants for section in sections)
        panels = strip.subplots(1, len(sections), squeeze=False, sharey=alike)[0]
        for axes, section in zip(panels, sections, strict=True):
            _draw_panel(axes, group, section, analysis.result.method.unit)
    footer.text(0.01, 0.5, "\n".join(caption), va="center", fontsize=8)
    return figure


class _RoundedLayout(ConstrainedLayoutEngine):
    """The solver's last bits depend on memory addresses, and would reach an SVG's text and ids."""

    def execute(self, fig: Figure) -> None:
        super().execute(fig)
        for part in fig.subfigs:
            part.bbox_relative.set_points(part.bbox_relative.get_points().round(6))
            for title in part.texts:
                title.set_y(round(title.get_position()[1], 6))
        for axes in fig.axes:
            axes.set_position(Bbox(axes.get_position().get_points().round(6)))


def render(draw: Callable[[], Figure], kind: str = "svg") -> bytes:
    """Draws in our style, and gives the same bytes each time."""
    out = io.BytesIO()
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(kind)
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the reader's fonts draw the text
        figure = draw()
        if figure.get_layout_engine():
            figure.set_layout_engine(_RoundedLayout())
        figure.savefig(out, format=kind, metadata=undated)
    return out.getvalue()


def svg(analysis: Analysis) -> str:
    return render(lambda: _figure(analysis)).decode()
