"""The command `tables`."""

from collections.abc import Sequence
from pathlib import Path

import click

from hbsbench.base import paths
from hbsbench.commands import options
from hbsbench.formats import cpus, documents, modelled, results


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
        "hbsbench tables", "hbsbench tables results/local/*.json --out my-tables"
    )
)
@click.argument("result_files", nargs=-1, type=options.PATH, metavar="[FILE]...")
@options.tables_folder
def tables(result_files: tuple[Path, ...], out: Path) -> None:
    """Write the tables and charts of result files, and list them.

    Tables come as Markdown, LaTeX and CSV, and charts as SVG. Without a FILE, it takes the
    project's own results. A model's file takes the place of the project's model of that CPU.
    Nothing is measured.
    """
    runs, models = load_all(result_files)

    from hbsbench.analysis.signatures import Analysis
    from hbsbench.report.export import write_tables

    analyses = {path: Analysis(result) for path, result in runs.items()}
    for path in write_tables(analyses, out, models):
        print(path)
