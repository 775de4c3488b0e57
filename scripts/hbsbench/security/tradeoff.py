"""The modelled cost of an attack against the measured cycles of the hash, for each round count."""

import textwrap
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hbsbench.formats import jobs
from hbsbench.formats.results import Result
from hbsbench.papers.figures import Figure as Measurement
from hbsbench.papers.figures import Figures
from hbsbench.render import chart, words
from hbsbench.render.document import Document, Record, Table
from hbsbench.security import paper, tables
from hbsbench.security.cells import Cell, Question
from hbsbench.security.permutations import BUILT_IN
from hbsbench.security.store import Store

MEASURED = {
    "haraka512": {t: jobs.mix_job("mix", t, "latency", 1) for t in jobs.MIX_ROUNDS},
    "haraka256": {
        5: jobs.Job("haraka256-dm", "latency", 32),
        6: jobs.Job("haraka256-r12-dm", "latency", 32),
    },
}
"""These jobs measure each permutation at each number of rounds T."""

GOALS = {"second-preimage": ("o", "#0072B2", 256), "collision": ("s", "#D55E00", 128)}
"""Each goal has a marker, a colour, and the cost of the generic attack in bits."""

TITLE = "Cost of a truncated-differential attack against the latency of one hash"
MODEL = (
    f"Attack costs are modelled, with m = {paper.HARAKA_AES_ROUNDS} and q = {paper.HARAKA_REACH}. "
    "They leave out meet-in-the-middle attacks, which find preimages of the full Haraka-512."
)


def measures_rounds(result: Result) -> bool:
    return bool(Figures(result).found(job for some in MEASURED.values() for job in some.values()))


@dataclass(frozen=True)
class Point:
    question: Question
    """This is the question about a second preimage."""
    measured: Measurement
    cells: dict[str, Cell | None]
    """The keys are those of GOALS."""


class Tradeoff:
    def __init__(self, result: Result, store: Store) -> None:
        self.figures = Figures(result)
        self.points: dict[str, list[Point]] = {}
        for name, by_rounds in MEASURED.items():
            for rounds, job in by_rounds.items():
                question = Question(
                    model="attack",
                    permutation=BUILT_IN[name],
                    mode="second-preimage",
                    rounds=rounds,
                    aes_rounds=paper.HARAKA_AES_ROUNDS,
                    reach=paper.HARAKA_REACH,
                )
                cells = {goal: store.get(question.but(mode=goal)) for goal in GOALS}
                if measured := self.figures.get(job):
                    self.points.setdefault(name, []).append(Point(question, measured, cells))

    def _notes(self) -> list[str]:
        shown = [point.measured for points in self.points.values() for point in points]
        where = f"{self.figures.provenance()} The hashes ran on the {self.figures.isa} path."
        notes = [MODEL, where]
        if "haraka512" in self.points:
            notes += ["Haraka-512 ran its T rounds in a loop, as for Figure 9, and not unrolled."]
        return [
            *notes,
            *self.figures.checks(shown),
            *self.figures.alerts(shown),
            *self.figures.warnings(shown),
        ]

    def document(self) -> Document:
        def row(point: Point) -> list[str]:
            cycles = point.measured.per_call
            return [
                tables.design(point.question),
                str(point.question.rounds),
                words.figure(cycles, 1),
                words.margin(cycles),
                *(tables.marked(cell) for cell in point.cells.values()),
            ]

        header = [["hash"], ["T"], ["measured", self.figures.unit], ["95%"]]
        header += [[goal, "modelled", "bits"] for goal in GOALS]
        sections = [list(map(row, points)) for points in self.points.values()]
        cells = [c for points in self.points.values() for p in points for c in p.cells.values()]
        notes = self._notes() + tables.findings(cells)
        return Document([Table(TITLE, header, sections, text_columns=1)], notes)

    def records(self) -> list[Record]:
        return [
            {
                "permutation": name,
                "rounds": point.question.rounds,
                "cpu": self.figures.result.machine.description,
                "measured_cycles": point.measured.per_call.value,
                "measured_low": point.measured.per_call.low,
                "measured_high": point.measured.per_call.high,
                "unit": self.figures.unit,
                "primitive": point.measured.series.name,
                "check": point.measured.series.check,
                "goal": goal,
                "modelled_lower": cell.lower if cell else None,
                "modelled_upper": cell.upper if cell else None,
                "disagrees_with_paper": "yes" if paper.finding(cell) else "no" if cell else None,
            }
            for name, points in self.points.items()
            for point in points
            for goal, cell in point.cells.items()
        ]

    def _draw_panel(self, axes: Axes, points: list[Point]) -> None:
        for goal, (marker, colour, generic) in GOALS.items():
            solved = [(p.measured.per_call, cell) for p in points if (cell := p.cells[goal])]
            axes.errorbar(
                [x.value for x, _ in solved],
                [cell.lower for _, cell in solved],
                xerr=chart.whiskers([x for x, _ in solved]),
                yerr=[[0] * len(solved), [cell.upper - cell.lower for _, cell in solved]],
                color=colour,
                marker=marker,
                markersize=5 if marker == "o" else 8,
                markerfacecolor=colour if marker == "o" else "none",
                linewidth=1,
                label=goal,
            )
            axes.axhline(generic, color=colour, linestyle=":", linewidth=0.8)
        rounds = axes.secondary_xaxis("top")
        cycles = [point.measured.per_call.value for point in points]
        rounds.set_xticks(cycles, [str(point.question.rounds) for point in points])
        rounds.set_xlabel(f"{tables.design(points[0].question)}: rounds T")
        axes.set(xlim=(0, 1.1 * max(cycles)), ylim=(-10, 270), yticks=range(0, 257, 64))
        axes.set_xlabel(f"{self.figures.unit}, measured")

    def _figure(self) -> Figure:
        notes = [*self._notes(), "Dotted lines: the generic attacks."]
        caption = textwrap.wrap(" ".join(notes), 135)
        heights = [4, 0.1 + 0.16 * len(caption)]
        figure = Figure(figsize=(8.5, sum(heights)), layout="constrained")
        top, footer = figure.subfigures(2, height_ratios=heights, squeeze=False).flat
        top.suptitle(TITLE, fontweight="bold")
        widths = [max(p.measured.per_call.value for p in ps) for ps in self.points.values()]
        panels = top.subplots(1, len(widths), squeeze=False, sharey=True, width_ratios=widths)[0]
        for axes, points in zip(panels, self.points.values(), strict=True):
            self._draw_panel(axes, points)
        panels[0].set_ylabel("attack cost in bits, modelled")
        panels[0].legend(loc="lower right", frameon=False)
        footer.text(0.01, 0.5, "\n".join(caption), va="center", fontsize=8)
        return figure

    def svg(self) -> str:
        return chart.render(self._figure).decode()
