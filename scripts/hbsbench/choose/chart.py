"""The trade-off as a chart: each set's size against its verification and its signing."""

import textwrap
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, NullFormatter

from hbsbench.choose import wording
from hbsbench.choose.advice import Advice
from hbsbench.choose.need import Candidate

MOST_LABELS = 12
BEST_OF_A_FAMILY = 2
_MARKS = {"standard": "s", "draft": "D"}
_FAMILIES = {
    "slhdsa": ("SLH-DSA", "#0072B2"),
    "xmss": ("XMSS", "#009E73"),
    "lms": ("LMS", "#E69F00"),
}


def _points(sets: Sequence[Candidate], cost: str) -> tuple[list[float], list[float]]:
    return [c.costs["size"] for c in sets], [c.costs[cost] for c in sets]


def _marked(advice: Advice) -> list[Candidate]:
    """XMSS and LMS have hundreds of standard sets. Of those that are beaten, a few are shown."""
    ranked, named = advice.answer.ranked, [c for c in advice.answer.pool if c.status in _MARKS]
    shown = [c for c in ranked if c.status in _MARKS] + [c for c in named if not c.stateful]
    for family in _FAMILIES:
        shown += [c for c in named if c.family == family][:BEST_OF_A_FAMILY]
    return list({candidate.key: candidate for candidate in shown}.values())


def _label(axes: Axes, sets: Sequence[Candidate], cost: str) -> None:
    """Names the first sets, as far as there is room."""
    places: dict[str, tuple[float, float]] = {}
    for candidate in sets:
        point = candidate.costs["size"], candidate.costs[cost]
        x, y = (axes.transScale + axes.transLimits).transform(point)
        free = all(abs(x - u) > 0.6 or abs(y - v) > 0.05 for u, v in places.values())
        name = f"{candidate.scheme}, {candidate.hash}"
        if free and len(places) < MOST_LABELS:
            places[name] = x, y
            side, shift = ("right", -7) if x > 0.6 else ("left", 7)
            axes.annotate(
                name,
                point,
                (shift, 0),
                textcoords="offset points",
                ha=side,
                va="center",
                size=7,
            )


def _panel(axes: Axes, advice: Advice, cost: str) -> None:
    ranked, marked = advice.answer.ranked, _marked(advice)
    for family, (label, colour) in _FAMILIES.items():
        if sets := [c for c in ranked if c.family == family]:
            label += "" if advice.only_named else ", unbeaten"
            axes.plot(*_points(sets, cost), ".", color=colour, label=label)
    for status, marker in _MARKS.items():
        if sets := [c for c in marked if c.status == status]:
            axes.plot(
                *_points(sets, cost), marker, mfc="none", mec="#555555", mew=0.7, label=status
            )
    axes.plot(*_points([advice.winner], cost), "*", ms=11, color="#D55E00", label="the winner")

    axes.set(xscale="log", yscale="log", xlabel="signature, bytes")
    axes.set_ylabel(f"{wording.NOUNS[cost]}, modelled {advice.unit}")
    axes.margins(0.1)
    for axis in (axes.xaxis, axes.yaxis):
        low, high = axis.get_view_interval()
        steps = (1,) if high > 300 * low else (1, 2, 5) if high > 6 * low else range(1, 10)
        axis.set_major_locator(LogLocator(subs=steps))
        axis.set_major_formatter(EngFormatter(sep=""))
        axis.set_minor_formatter(NullFormatter())
    _label(axes, [advice.winner, *marked], cost)


def figure(advice: Advice) -> Figure:
    whole = Figure(figsize=(10, 4.6), layout="constrained")
    left, right = whole.subplots(1, 2)
    _panel(left, advice, "verify")
    _panel(right, advice, "sign")
    whole.legend(*left.get_legend_handles_labels(), loc="outside right center", frameon=False)
    whole.suptitle(f"Sets that give {wording.wanted(advice.need)}", fontweight="bold")
    whole.supxlabel(textwrap.fill(advice.provenance, 150), fontsize=8)
    return whole
