"""A trail, drawn as in Figure 3 of the Haraka paper: a line of states for each step."""

import textwrap
from collections.abc import Iterable
from itertools import product

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch, Rectangle
from matplotlib.path import Path

from hbsbench.render import chart
from hbsbench.security import checker, tables
from hbsbench.security.cells import Cell

# The unit of these lengths is the width of one byte.
BLOCK_GAP, ARROW, LINE, MARGIN = 0.5, 7.0, 5.5, 5.0
INCHES = 0.125
ACTIVE, WITHIN_REACH = chart.COLOURS["haraka"], "#FCEFCF"

_SQUARE = [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]
_CROSS = [(0, 0), (1, 1), (0.5, 0.5), (1, 0), (0, 1)]


class _Sheet:
    """Puts things at a line, and at a place within it."""

    def __init__(self, axes: Axes, columns: int) -> None:
        self.axes, self.columns = axes, columns
        self.width = columns + BLOCK_GAP * (columns // 4 - 1)

    def left(self, place: int) -> float:
        return place * (self.width + ARROW)

    def _shapes(
        self,
        line: int,
        place: int,
        at: Iterable[tuple[int, int]],
        *,
        cross: bool = False,
        fill: str = "none",
    ) -> None:
        corners = [
            (self.left(place) + c + c // 4 * BLOCK_GAP, line * LINE + r) for c, r in sorted(at)
        ]
        shape = _CROSS if cross else _SQUARE
        paths = [Path([(x + dx, y + dy) for dx, dy in shape]) for x, y in corners]
        if paths:
            path = Path.make_compound_path(*paths)
            self.axes.add_artist(
                PathPatch(path, facecolor=fill, edgecolor="#444444", linewidth=0.4)
            )

    def state(self, line: int, place: int, active: checker.State, cut: Iterable[int] = ()) -> None:
        self._shapes(
            line, place, set(product(range(self.columns), range(4))) - active, fill="white"
        )
        self._shapes(line, place, active, fill=ACTIVE)
        self._shapes(line, place, product(cut, range(4)), cross=True)

    def arrow(self, line: int, place: int, above: str, below: str = "") -> None:
        """Draws an arrow that starts at the state in this place."""
        x, y = self.left(place) + self.width, line * LINE + 2
        self.axes.arrow(
            x + 0.6,
            y,
            ARROW - 1.2,
            0,
            head_width=0.4,
            length_includes_head=True,
            color="black",
            linewidth=0.5,
        )
        self.axes.text(x + ARROW / 2, y - 0.4, above, ha="center", va="bottom", fontsize=8)
        self.axes.text(x + ARROW / 2, y + 0.5, below, ha="center", va="top", fontsize=8)

    def label(self, line: int, text: str, *, bold: bool) -> None:
        self.axes.text(
            -0.8,
            line * LINE + 2,
            text,
            ha="right",
            va="center",
            weight="bold" if bold else "normal",
        )


def _caption(cell: Cell) -> str:
    question, start = cell.question, cell.trail.start
    proof = "proved optimal" if cell.proved else f"the proved bound is {cell.lower}"
    text = f"Modelled: {cell.upper} ({proof}). Blue bytes are active."
    if question.mode != "permutation" and question.permutation.truncates:
        text += " Crossed bytes are truncated away."
    if start is not None:
        match = 8 * checker.matching(question, cell.trail)
        text += (
            f" The attack starts at S{start} and works outwards. Matching the input and output "
            f"differences costs {match} bits, and each MixColumns the bits beneath it."
        )
    if question.reach:
        bits = 8 * checker.freedom(question, cell.trail)
        text += f" In the shaded rounds, degrees of freedom pay for up to {bits} of those bits."
    return text


def _draw_step(sheet: _Sheet, cell: Cell, step: int, states: list[checker.State]) -> None:
    question, start = cell.question, cell.trail.start
    if not question.permutation.parallel:
        sheet.arrow(step, 0, "round")
        sheet.state(step, 1, states[step + 1])
        return
    bits = "" if start is None else f"{8 * checker.conditions(question, cell.trail)[step]} bits"
    sheet.arrow(step, 0, "SB, SR")
    sheet.state(step, 1, checker.shift_rows(states[step]))
    sheet.arrow(step, 1, "MC", bits)
    sheet.state(step, 2, checker.before_mix(question, step, states[step + 1]))
    if (step + 1) % question.aes_rounds == 0:
        sheet.arrow(step, 2, "mix")


def _figure(cell: Cell) -> Figure:
    question, start, design = cell.question, cell.trail.start, cell.question.permutation
    figure = Figure()
    sheet = _Sheet(figure.add_axes((0, 0, 1, 1)), design.columns)
    right = max(sheet.left(3 if design.parallel else 2), 58)
    states = list(map(checker.active_bytes, cell.trail.states))

    if start is not None and question.reach:
        first, end = max(start - question.reach, 0), min(start + question.reach, question.steps)
        corner = 0.5 - MARGIN, first * LINE - (LINE - 4) / 2
        area = Rectangle(corner, right + MARGIN - 0.5, (end - first) * LINE, color=WITHIN_REACH)
        sheet.axes.add_artist(area)
    cut = [
        c for c in range(design.columns) if question.mode != "permutation" and c not in design.kept
    ]
    for step, state in enumerate(states):
        sheet.label(step, f"S{step}", bold=step == start)
        sheet.state(step, 0, state, cut if step == question.steps else ())
        if step < question.steps:
            _draw_step(sheet, cell, step, states)

    counts = f"T = {question.rounds}"
    if design.parallel:
        counts += f", m = {question.aes_rounds}"
    if question.reach:
        counts += f", q = {question.reach}"
    letters = int(1.7 * right)
    heading = textwrap.wrap(f"{tables.title(question)}: {counts}", int(0.85 * letters))
    caption = textwrap.wrap(_caption(cell), letters)
    top, bottom = -2.5 - 1.4 * len(heading), len(states) * LINE + 1.3 * len(caption) + 1
    sheet.axes.text(0, -1.8, "\n".join(heading), va="bottom", weight="bold")
    sheet.axes.text(0, len(states) * LINE, "\n".join(caption), va="top", fontsize=8)
    sheet.axes.set(xlim=(-MARGIN, right + 0.5), ylim=(bottom, top))
    sheet.axes.set_axis_off()
    figure.set_size_inches(INCHES * (right + MARGIN + 0.5), INCHES * (bottom - top))
    return figure


def svg(cell: Cell) -> str:
    return chart.render(lambda: _figure(cell)).decode()
