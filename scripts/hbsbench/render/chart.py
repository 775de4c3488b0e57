"""The bar charts of one run, with a panel for each operation, and the style of every chart."""

import io
import math
import textwrap
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager, get_font
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import EngFormatter, LogLocator, MaxNLocator, NullFormatter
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
    heights.append(0.1 + 0.16 * len(caption))
    figure = Figure(figsize=(10, sum(heights)), layout="constrained")
    *strips, footer = figure.subfigures(len(heights), height_ratios=heights, squeeze=False).flat
    for strip, group in zip(strips, analysis.groups, strict=True):
        strip.suptitle(words.title(analysis, group), fontweight="bold")
        sections = [section for section in SECTIONS if group.of(section)]
        alike = all(list(group.of(section)) == group.variants for section in sections)
        panels = strip.subplots(1, len(sections), squeeze=False, sharey=alike)[0]
        for axes, section in zip(panels, sections, strict=True):
            _draw_panel(axes, group, section, analysis.result.method.unit, view)
    footer.text(0.01, 0.5, "\n".join(caption), va="center", fontsize=8)
    return figure


def _column(analysis: Analysis, group: Group, view: View) -> Figure:
    """The paper's caption will say more, so this has only what no reader may miss."""
    result = analysis.result
    source = f"{words.title(analysis, group)}, on {result.machine.title}"
    source += ", with 95% intervals." if view.intervals else "."
    alerts = [alert.partition(". ")[0] + "." for alert in words.alerts(analysis, [group])]
    caption = _wrapped([source, *words.research_note([group]), *alerts], 62)
    sections = [section for section in SECTIONS if group.of(section)]
    rows = [len(group.of(section)) for section in sections]
    heights = [sum(0.62 + _row_inches(group, 0.145) * n for n in rows), 0.06 + 0.118 * len(caption)]
    figure = Figure(figsize=(COLUMN_INCHES, sum(heights)), layout="constrained")
    top, footer = figure.subfigures(2, height_ratios=heights, squeeze=False).flat
    panels = top.subplots(len(rows), squeeze=False, height_ratios=rows).flat
    for axes, section in zip(panels, sections, strict=True):
        _draw_panel(axes, group, section, result.method.unit, view)
    footer.text(0.01, 0.5, "\n".join(caption), va="center", fontsize=7)
    return figure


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
        for group in analysis.groups:
            pages.savefig(_steady(_column(analysis, group, view)))
    return out.getvalue()
