"""The files that hold the tables and figures of a result's `hashes`."""

from hbsbench.base import console
from hbsbench.base.errors import HbsError
from hbsbench.formats.results import Result
from hbsbench.papers import gnuplot, plots, tables
from hbsbench.papers.figures import Figures
from hbsbench.render.document import forms


def contents(result: Result, *, draw: bool = True) -> dict[str, str | bytes]:
    """Without `draw`, a plot has only its script and its data."""
    figures = Figures(result)
    made: dict[str, str | bytes] = {}
    for name, (document, records) in tables.sheets(figures).items():
        made |= forms(name, document, records)
    drawn = plots.plots(figures)
    for name, plot in drawn.items():
        made[f"{name}.gp"], made[f"{name}.dat"] = gnuplot.script(plot, name), gnuplot.data(plot)

    try:
        for name, plot in drawn.items() if draw else ():
            made |= gnuplot.draw(plot, name)
    except HbsError as error:
        console.tell(f"The primitives' plots get scripts and data, but no PDF or SVG: {error}")
    return made
