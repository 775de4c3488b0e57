"""Writing the tables and figures of a result's `hashes` into a folder of their own."""

import os
from collections.abc import Sequence
from pathlib import Path

from hbsbench.base import console, files
from hbsbench.base.errors import HbsError
from hbsbench.formats.results import Result
from hbsbench.papers import gnuplot, plots, tables
from hbsbench.papers.figures import Figures
from hbsbench.render.document import forms


def write(result: Result, folder: Path, sources: Sequence[Path] = ()) -> list[Path]:
    """None of the result files `sources` is replaced."""
    figures = Figures(result)
    made: dict[str, str | bytes] = {}
    for name, (document, records) in tables.sheets(figures).items():
        made |= forms(name, document, records)
    drawn = plots.plots(figures)
    for name, plot in drawn.items():
        made[f"{name}.gp"], made[f"{name}.dat"] = gnuplot.script(plot, name), gnuplot.data(plot)

    notice = "gnuplot is not installed (Debian: gnuplot-nox)" * (not gnuplot.present())
    try:
        for name, plot in () if notice else drawn.items():
            made |= gnuplot.draw(plot, name)
    except HbsError as error:
        notice = str(error)

    kept = set(map(os.path.realpath, sources))
    for path in (folder / name for name in made):
        if os.path.realpath(path) in kept:
            raise HbsError(f"a table would replace the result file {path}; choose another --out")
        files.check_new_file(path, replace=True)
    for name, content in made.items():
        files.write(folder / name, content)
    if notice and drawn:
        console.tell(f"No PDF or SVG, only their scripts and data in {folder}: {notice}")
    return [folder / name for name in made]
