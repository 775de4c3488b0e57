"""The command `show`, and the author's choices that it shares with `tables`."""

import io
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hbsbench.base import console
from hbsbench.commands import options
from hbsbench.formats import results

if TYPE_CHECKING:
    from hbsbench.render.view import View

_FIELDS = {"schemes": "scheme", "engines": "engine", "isas": "isa", "operations": "operation"}


def _labels(
    context: click.Context, option: click.Parameter, given: tuple[str, ...]
) -> dict[str, str]:
    labels = {}
    for pair in given:
        name, _, label = (part.strip() for part in pair.partition("="))
        if not (name and label):
            raise click.BadParameter(f"{pair!r} is not ROW=TEXT; write haraka='Haraka v2'")
        options.text(context, option, label)
        labels[name] = label
    return labels


choices = options.stacked(
    options.names(
        "--rows", "rows", "Show these hashes or libraries, in this order.  [default: all]"
    ),
    click.option(
        "--label",
        "labels",
        multiple=True,
        callback=_labels,
        metavar="ROW=TEXT",
        help="Give a row another label. It may be repeated.",
    ),
    click.option(
        "--baseline", metavar="ROW", help="Give speed-ups over this row, in each table that has it."
    ),
    *(
        options.names(f"--{field}", parameter, f"Show only the rows of this {field}.")
        for parameter, field in _FIELDS.items()
    ),
    click.option(
        "--unit",
        type=click.Choice(["cycles", "time"], case_sensitive=False),
        default="cycles",
        show_default=True,
        help="The unit of figures and speed-ups. CSV always has both.",
    ),
    click.option(
        "--scale",
        type=click.Choice(["ones", "thousands", "millions"], case_sensitive=False),
        help="Count cycles or nanoseconds so.  [default: ones; for time, what suits the table]",
    ),
    click.option(
        "--intervals/--no-intervals",
        default=True,
        help="Show the 95% intervals, or leave them out.",
    ),
)


def view_of(runs: dict[Path, results.Result], unit: str, **flags: Any) -> "View":
    """Takes the flags of `choices`."""
    from hbsbench.render import view

    only = {field: list(filter(None, flags.pop(name))) for name, field in _FIELDS.items()}
    flags["rows"] = list(filter(None, flags["rows"]))
    chosen = view.View(only=only, time=unit == "time", **flags)
    return view.resolved(chosen, {str(path): result for path, result in runs.items()})


@click.command(
    epilog=options.examples(
        "hbsbench show run.json",
        "hbsbench show run.json --rows sha256,haraka --baseline sha256 --unit time",
        "hbsbench show run.json --label haraka='Haraka v2' --format latex",
    )
)
@click.argument("result_file", type=options.PATH, metavar="FILE")
@options.output_format("table", "csv", "markdown", "latex")
@choices
def show(result_file: Path, form: str, **flags: Any) -> None:
    """Print a stored run, as `run` or `hashes` printed it.

    Nothing is measured.
    """
    result = results.load(result_file)
    view = view_of({result_file: result}, **flags)

    from hbsbench.papers import tables as primitives
    from hbsbench.papers.figures import Figures
    from hbsbench.render import document, run, tex, words
    from hbsbench.render.view import Chosen

    if result.series:
        chosen = Chosen(result, view)
        whole, records = run.document(chosen, view), run.records(chosen, chosen.groups, view)
        cautions = words.cautions(chosen)
    else:
        figures = Figures(result)
        whole, records = primitives.everything(figures)
        cautions = figures.alerts(figures.all) + figures.warnings(figures.all)

    if form == "table":
        console.show(*document.terminal(whole))
        return
    if form == "csv":
        text = document.comma_separated(records)
    else:
        text = (
            document.latex(whole, result_file.stem) if form == "latex" else document.markdown(whole)
        )
        cautions = [f"{tex.OTHER_ENGINE}."] if tex.OTHER_ENGINE in text else []
    for caution in cautions:
        console.tell(caution)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # this is a file's text, and not the terminal's
    print(text, end="")
