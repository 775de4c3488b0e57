"""The command `tables`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from hbsbench.base import console, paths
from hbsbench.commands import options, show
from hbsbench.formats import cpus, documents, modelled, results

force_tables = click.option(
    "--force", is_flag=True, help="Also replace files in --out that hbsbench did not write."
)


def load_all(chosen: Sequence[Path]) -> tuple[dict[Path, results.Result], list[modelled.Modelled]]:
    """Loads the results among these files, and one model for each CPU."""
    runs, models = {}, {model.cpu: model for model in modelled.committed()}
    for path in chosen or sorted(paths.MEASURED.glob("*.json")):
        if documents.has_format(path, modelled.FORMAT):
            model = modelled.load(path)
            models[model.cpu] = model
        else:
            runs[path] = results.load(path)
    return runs, [
        models[design.title] for design in cpus.DESIGNS.values() if design.title in models
    ]


@click.command(
    epilog=options.examples(
        "hbsbench tables results/local/*.json --out my-tables",
        "hbsbench tables run.json --rows sha256,haraka --scale thousands",
        "hbsbench tables --out project-tables",
    )
)
@click.argument("result_files", nargs=-1, type=options.PATH, metavar="[FILE]...")
@options.tables_folder
@force_tables
@show.choices
def tables(result_files: tuple[Path, ...], out: Path, force: bool, **flags: Any) -> None:
    """Write the tables and charts of result files, and list them.

    Tables come as Markdown, LaTeX and CSV, and charts as SVG and PDF, with a paragraph of method
    for each run. Without a FILE, it takes the project's own results. A model's file takes the place
    of the project's model of that CPU. Nothing is measured.
    """
    runs, models = load_all(result_files)
    view = show.view_of(runs, **flags)

    from hbsbench.analysis.signatures import Analysis
    from hbsbench.render import folder
    from hbsbench.report import export

    analyses = {path: Analysis(result) for path, result in runs.items()}
    made = export.contents(analyses, models, view)
    print(*folder.write(out, made, force=force, sources=[*result_files, *runs]), sep="\n")
    if not result_files:
        console.tell(
            "No FILE was given, so these are the project's runs. Yours are in "
            f"{paths.LOCAL_RESULTS}, unless you chose another place."
        )
