"""Writes a plot as a gnuplot script with its data, and has gnuplot draw it."""

import re
import shutil
import subprocess
import tempfile
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hbsbench.analysis.stats import Estimate
from hbsbench.base.errors import HbsError

_MARKS = (7, 5, 9, 11, 13, 15)  # These are filled. Each number less one is its hollow form.


@dataclass(frozen=True)
class Line:
    label: str
    colour: str
    marker: int
    points: Sequence[tuple[float, Estimate]]
    published: bool = False


@dataclass(frozen=True)
class Plot:
    title: str
    x_label: str
    y_label: str
    lines: Sequence[Line]
    caption: str
    logarithmic: bool = False
    categories: Sequence[str] = ()
    """These name x = 0, 1 and so on. If they are given, no line joins the points."""


def quoted(text: str) -> str:
    """gnuplot runs what stands between backquotes and expands what follows @, before it reads a
    string. It reads octal escapes afterwards, and with a leading 0 it takes four digits."""
    return '"' + "".join(f"\\{ord(c):04o}" if c in "\"\\`@'#;\n" else c for c in text) + '"'


def data(plot: Plot) -> str:
    blocks = [
        f"# {line.label}, {'published' if line.published else 'measured'}: x, y, low, high\n"
        + "".join(f"{x:g} {y.value:.4f} {y.low:.4f} {y.high:.4f}\n" for x, y in line.points)
        for line in plot.lines
    ]
    return "\n\n".join(blocks)


def _drawing(plot: Plot, index: int, line: Line) -> str:
    mark = _MARKS[line.marker % len(_MARKS)] - line.published
    joined = not plot.categories
    if line.published:
        style = "using 1:2 with " + ("linespoints dashtype 2" if joined else "points")
    else:
        style = "using 1:2:3:4 with " + ("yerrorlines" if joined else "yerrorbars")
    label = quoted(f"{line.label}, {'published' if line.published else 'measured'}")
    return (
        f"data index {index} {style} pointtype {mark} pointsize 0.6 "
        f"linecolor rgb {quoted(line.colour)} title {label}"
    )


def script(plot: Plot, name: str) -> str:
    caption = textwrap.wrap(plot.caption, 125)
    bottom = 0.15 + 0.032 * len(caption) + (0.1 if plot.categories else 0)
    settings = [
        "# Give this file to gnuplot in its own folder. Hollow marks are published figures.",
        f'data = "{name}.dat"',
        "set encoding utf8",
        f"set title {quoted(plot.title)}",
        f"set xlabel {quoted(plot.x_label)}",
        f"set ylabel {quoted(plot.y_label)}",
        'set key outside right top Left reverse font ",8"',
        'set grid ytics linecolor rgb "#dddddd" dashtype solid',
        "set border 3",
        "set tics nomirror",
        "set errorbars small",
        f"set bmargin at screen {bottom:.3f}",
    ]
    for number, line in enumerate(reversed(caption)):
        place = f"screen 0.01, screen {0.03 + 0.032 * number:.3f}"
        settings.append(f'set label {quoted(line)} at {place} font ",7"')
    if plot.logarithmic:
        settings += ["set logscale x 2", "set logscale y 2", "set offsets graph 0.03, graph 0.03"]
    else:
        settings += ["set yrange [0:*]", "set offsets 0.5, 0.5, graph 0.05, 0"]
        settings += ["set autoscale xfix"]
    if plot.categories:
        tics = ", ".join(f"{quoted(text)} {x}" for x, text in enumerate(plot.categories))
        settings.append(f"set xtics ({tics}) rotate by 40 right")
    drawings = ", \\\n     ".join(_drawing(plot, *numbered) for numbered in enumerate(plot.lines))
    settings += [
        "",
        'set terminal pdfcairo noenhanced size 7in, 4.2in font "sans,10"',
        f'set output "{name}.pdf"',
        f"plot {drawings}",
        'set terminal svg noenhanced size 700, 420 font "sans,10" background "white"',
        f'set output "{name}.svg"',
        "replot",
        "unset output",
    ]
    return "\n".join(settings) + "\n"


def draw(plot: Plot, name: str) -> dict[str, bytes]:
    """Gives the PDF and the SVG by their file names."""
    if not shutil.which("gnuplot"):
        raise HbsError("gnuplot is not installed (Debian: gnuplot-nox)")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / f"{name}.gp").write_bytes(script(plot, name).encode())
        (folder / f"{name}.dat").write_bytes(data(plot).encode())
        command = ["gnuplot", "--default-settings", f"{name}.gp"]
        done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
        if done.returncode:
            reason = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise HbsError(f"gnuplot could not draw {name} ({reason}); it needs 5.0 with pdfcairo")
        pdf, svg = ((folder / f"{name}.{form}").read_bytes() for form in ("pdf", "svg"))
    # Blanks of the same length keep the PDF's offsets right, and make it the same every time.
    undated = re.sub(rb"/CreationDate \([^)]*\)", lambda date: b" " * len(date[0]), pdf)
    return {f"{name}.pdf": undated, f"{name}.svg": svg}
