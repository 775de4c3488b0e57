"""The bar charts of one run, with a panel for each operation, and the style of every chart."""

import io
import math
import textwrap
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import cycle

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure, SubFigure
from matplotlib.font_manager import fontManager, get_font
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import (
    EngFormatter,
    Formatter,
    LogLocator,
    MaxNLocator,
    NullFormatter,
    NullLocator,
)
from matplotlib.transforms import Bbox

from hbsbench.analysis.signatures import SECTIONS, Analysis, Group
from hbsbench.analysis.stats import Estimate
from hbsbench.base import console
from hbsbench.formats.results import Series
from hbsbench.render import words
from hbsbench.render.view import USUAL, View

COLUMN_INCHES = 3.3  # fits a column of ACM's, IEEE's and USENIX's styles
LOG_SCALE_FROM = 10
TICK_LETTERS = 22
MARKERS = "osD^vPX*<>ph"
_HASH_MESSAGES = "sign", "verify"
FONT = "DejaVu Sans"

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
    "pdf.fonttype": 42,  # TrueType, since publishers refuse Type 3
    "text.parse_math": False,  # a $ in a CPU's name stays a $
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
CREATOR = f"hbsbench, with Matplotlib v{matplotlib.__version__}"
_METADATA: dict[str, dict[str, str | None]] = {
    "svg": {"Creator": CREATOR, "Date": None},
    "pdf": {"Creator": CREATOR, "CreationDate": None},
}


def colour(hash_: str) -> str:
    return COLOURS.get(hash_.removeprefix("openssl-"), OTHER_COLOUR)


def series_colour(series: Series) -> str:
    return OTHER_COLOUR if series.name else colour(series.hash)


def whiskers(estimates: Sequence[Estimate]) -> list[list[float]]:
    return [[e.value - e.low for e in estimates], [e.high - e.value for e in estimates]]


def _draw_panel(axes: Axes, group: Group, section: str, unit: str, view: View) -> None:
    """Every bar has its name and its figure beside it, so it reads in grey too."""
    rows = list(group.of(section).values())
    costs = [view.cost(row).times(1e-9 if view.time else 1) for row in rows]
    axes.barh(
        range(len(rows)),
        [cost.value for cost in costs],
        xerr=whiskers(costs) if view.intervals else None,
        color=[series_colour(row.series) for row in rows],
        hatch=["////" if row.series.masked else "" for row in rows],
        edgecolor="white",
        linewidth=0,
        error_kw={"capsize": 2, "elinewidth": 0.8, "capthick": 0.8},
    )
    label = EngFormatter("s") if view.time else EngFormatter(sep="")
    for y, cost in enumerate(costs):
        end = cost.high if view.intervals else cost.value
        text = label(float(f"{cost.value:.3g}"))
        axes.annotate(text, (end, y), xytext=(4, 0), textcoords="offset points", va="center")
    axes.set_yticks(range(len(rows)), [_tick(words.label(group, row.series)) for row in rows])
    axes.set_ylim(len(rows) - 0.4, -0.6)

    what = f"{'time' if view.time else unit}, measured"
    least, most = min(cost.value for cost in costs), max(cost.high for cost in costs)
    if max(cost.value for cost in costs) >= LOG_SCALE_FROM * least:
        start = 10 ** math.floor(math.log10(least / 1.5))
        axes.set(xscale="log", xlim=(start, most * (most / start) ** 0.3))
        axes.xaxis.set_major_locator(LogLocator(numticks=5))
        axes.xaxis.set_minor_formatter(NullFormatter())
        what += ", log scale"
    else:
        axes.set_xlim(0, 1.3 * most)
        axes.xaxis.set_major_locator(MaxNLocator(4))
    axes.xaxis.set_major_formatter(label)
    axes.set_xlabel(what, loc="right")
    mean = ", mean" if rows[0].series.statistic == "mean" else ""
    axes.set_title(words.name(section) + mean, fontsize="large")


def by_length(analysis: Analysis) -> dict[str, list[Group]]:
    """Gives the groups that differ only in the length of their messages, under a title."""
    found: dict[str, list[Group]] = {}
    for group in analysis.groups if analysis.has_several_lengths else ():
        if any(map(group.of, _HASH_MESSAGES)):
            found.setdefault(f"{words.subject(group)}, by message size", []).append(group)
    return {title: groups for title, groups in found.items() if len(groups) > 1}


def draw_lengths(
    figure: Figure | SubFigure, groups: Sequence[Group], unit: str, view: View, *, upright: bool
) -> None:
    """Draws a line for each row. The markers tell them apart in grey."""
    groups = sorted(groups, key=lambda group: group.message_bytes)
    sections = [section for section in _HASH_MESSAGES if any(g.of(section) for g in groups)]
    shape = (len(sections), 1) if upright else (1, len(sections))
    variants = list(dict.fromkeys(name for group in groups for name in group.variants))
    lines = {}
    for axes, section in zip(figure.subplots(*shape, squeeze=False).flat, sections, strict=True):
        for name, marker in zip(variants, cycle(MARKERS)):
            if rows := [(g, g.of(section)[name]) for g in groups if name in g.of(section)]:
                costs = [view.cost(row).times(1e-9 if view.time else 1) for _, row in rows]
                lines[_tick(words.label(rows[0][0], rows[0][1].series))] = axes.errorbar(
                    [group.message_bytes for group, _ in rows],
                    [cost.value for cost in costs],
                    yerr=whiskers(costs) if view.intervals else None,
                    color=series_colour(rows[0][1].series),
                    marker=marker,
                    markersize=4,
                    linewidth=1,
                )
        if groups[0].message_bytes:
            axes.set_xscale("log")
        else:
            axes.set_xscale("symlog", linthresh=1)  # an empty message has no logarithm
        axes.set(yscale="log", xlabel="message, bytes", title=words.name(section))
        axes.set_ylabel(f"{'time' if view.time else unit}, measured")
        label = EngFormatter("s") if view.time else EngFormatter(sep="")
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        log_ticks(axes.yaxis, label)
    figure.legend(
        lines.values(),
        lines.keys(),
        loc="outside lower center" if upright else "outside right center",
        ncols=1 + upright,
        frameon=False,
    )


def log_ticks(axis: Axis, label: Formatter) -> None:
    """Labels enough places of a logarithmic axis, however little it spans."""
    low, high = axis.get_view_interval()
    span = high / low
    steps = (
        [1.0] if span > 100 else [1.0, 2.0, 5.0] if span > 12 else [1.0, 1.5, 2.0, 3.0, 5.0, 7.0]
    )
    axis.set_major_locator(LogLocator(subs=steps) if span > 3 else MaxNLocator(5))
    axis.set_major_formatter(label)
    axis.set_minor_locator(NullLocator())


def _tick(label: str) -> str:
    """A long label takes two lines, and loses its middle if those are not enough."""
    lines = textwrap.wrap(label, TICK_LETTERS)
    return "\n".join(lines if len(lines) < 3 else [f"{lines[0]}…", label[-TICK_LETTERS:]])


def _row_inches(group: Group, line: float) -> float:
    return line * (
        1.6 if any("\n" in _tick(words.label(group, r.series)) for r in group.rows) else 1
    )


def _wrapped(notes: Sequence[str], letters: int) -> list[str]:
    return [line for note in notes for line in textwrap.wrap(note, letters)]


def _figure(analysis: Analysis, view: View) -> Figure:
    notes = [view.provenance(analysis), *words.research_note(analysis.groups)]
    caption = _wrapped(notes + words.cautions(analysis), 160)
    heights = [1.2 + _row_inches(group, 0.28) * len(group.variants) for group in analysis.groups]
    lengths = by_length(analysis)
    heights += [3.0] * len(lengths)
    heights.append(0.1 + 0.16 * len(caption))
    figure = Figure(figsize=(10, sum(heights)), layout="constrained")
    *strips, footer = figure.subfigures(len(heights), height_ratios=heights, squeeze=False).flat
    for strip, title in zip(strips[len(analysis.groups) :], lengths, strict=True):
        strip.suptitle(title, fontweight="bold")
        draw_lengths(strip, lengths[title], analysis.result.method.unit, view, upright=False)
    for strip, group in zip(strips, analysis.groups, strict=False):
        strip.suptitle(words.title(analysis, group), fontweight="bold")
        sections = [section for section in SECTIONS if group.of(section)]
        alike = all(list(group.of(section)) == group.variants for section in sections)
        panels = strip.subplots(1, len(sections), squeeze=False, sharey=alike)[0]
        for axes, section in zip(panels, sections, strict=True):
            _draw_panel(axes, group, section, analysis.result.method.unit, view)
    footer.text(0.01, 0.5, "\n".join(caption), va="center", fontsize=8)
    return figure


def _page(
    analysis: Analysis, groups: Sequence[Group], title: str, view: View, inches: float
) -> tuple[Figure, SubFigure]:
    """Gives a figure of a column's width, and the part above its notes. The paper's caption will
    say more, so those have only what no reader may miss."""
    source = f"{title}, on {analysis.result.machine.title}"
    source += ", with 95% intervals." if view.intervals else "."
    alerts = [alert.partition(". ")[0] + "." for alert in words.alerts(analysis, groups)]
    caption = _wrapped([source, *words.research_note(groups), *alerts], 60)
    heights = [inches, 0.06 + 0.118 * len(caption)]
    figure = Figure(figsize=(COLUMN_INCHES, sum(heights)), layout="constrained")
    top, footer = figure.subfigures(2, height_ratios=heights, squeeze=False).flat
    footer.text(0.01, 0.5, "\n".join(caption), va="center", fontsize=7)
    return figure, top


def _pages(analysis: Analysis, view: View) -> Iterator[Figure]:
    unit = analysis.result.method.unit
    for group in analysis.groups:
        sections = [section for section in SECTIONS if group.of(section)]
        rows = [len(group.of(section)) for section in sections]
        inches = sum(0.62 + _row_inches(group, 0.145) * count for count in rows)
        figure, top = _page(analysis, [group], words.title(analysis, group), view, inches)
        panels = top.subplots(len(rows), squeeze=False, height_ratios=rows).flat
        for axes, section in zip(panels, sections, strict=True):
            _draw_panel(axes, group, section, unit, view)
        yield figure
    for title, groups in by_length(analysis).items():
        figure, top = _page(analysis, groups, title, view, lengths_inches(groups))
        draw_lengths(top, groups, unit, view, upright=True)
        yield figure


def lengths_inches(groups: Sequence[Group]) -> float:
    panels = sum(bool(groups[0].of(section)) for section in _HASH_MESSAGES)
    return 0.2 + 1.9 * panels + 0.1 * len(groups[0].variants)


def _fonts_for(text: str) -> list[str]:
    """A PDF holds its fonts, so letters that matplotlib's own lacks need an installed one."""
    families, missing = [], set(map(ord, text))
    fonts = sorted(fontManager.ttflist, key=lambda font: (font.name != FONT, font.fname))
    for font in (font for font in fonts if not font.name.startswith("Last Resort")):
        if covered := missing & get_font(font.fname).get_charmap().keys():
            families.append(font.name)
            missing -= covered
        if not missing:
            return families
    console.tell(
        f"No installed font has {''.join(map(chr, sorted(missing)))}, so the PDF chart shows boxes "
        "there. Install one, such as Noto, or use the SVG."
    )
    return families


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


@contextmanager
def _style(changes: Mapping[str, object]) -> Iterator[None]:
    with matplotlib.style.context(["default", {**_STYLE, **changes}]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the reader's fonts draw an SVG
        yield


def _steady(figure: Figure) -> Figure:
    if figure.get_layout_engine():
        figure.set_layout_engine(_RoundedLayout())
    return figure


def render(draw: Callable[[], Figure], kind: str = "svg") -> bytes:
    """Draws in our style, and gives the same bytes each time."""
    out = io.BytesIO()
    with _style({}):
        _steady(draw()).savefig(out, format=kind, metadata=_METADATA.get(kind))
    return out.getvalue()


def svg(analysis: Analysis, view: View = USUAL) -> str:
    """Has a row of panels for each table."""
    return render(lambda: _figure(analysis, view)).decode()


def pdf(analysis: Analysis, view: View = USUAL) -> bytes:
    """Has a page for each table, as wide as a column of a paper."""
    labels = [words.label(group, row.series) for group in analysis.groups for row in group.rows]
    fonts = _fonts_for(" ".join([*labels, analysis.result.machine.title]))
    out = io.BytesIO()
    with (
        _style({"font.size": 7, "font.family": fonts, "axes.titlepad": 3}),
        PdfPages(out, metadata=_METADATA["pdf"]) as pages,
    ):
        for figure in _pages(analysis, view):
            pages.savefig(_steady(figure))
    return out.getvalue()
