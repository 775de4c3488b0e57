"""Writes the tables and figures of a result's `hashes` into a folder of their own."""

from collections.abc import Sequence
from pathlib import Path

from hbsbench.base import console, files
from hbsbench.base.errors import HbsError
from hbsbench.formats.results import Result
from hbsbench.papers import gnuplot, plots, tables
from hbsbench.papers.figures import Figures
from hbsbench.render.document import forms


def write(result: Result, folder: Path, sources: Sequence[Path] = ()) -> list[Path]:
    """It refuses to replace any of the result files in `sources`."""
    figures = Figures(result)
    made: dict[str, str | bytes] = {}
    for name, (document, records) in tables.sheets(figures).items():
        made |= forms(name, document, records)
    drawn = plots.plots(figures)
    for name, plot in drawn.items():
        made[f"{name}.gp"], made[f"{name}.dat"] = gnuplot.script(plot, name), gnuplot.data(plot)

    try:
        for name, plot in drawn.items():
            made |= gnuplot.draw(plot, name)
    except HbsError as error:
        console.tell(f"{folder} gets the plots' scripts and data, but no PDF or SVG: {error}")

    for path in (folder / name for name in made):
        if any(files.same(path, source) for source in sources):
            raise HbsError(f"a table would replace the result file {path}; choose another --out")
    return files.write_all(folder, made)
