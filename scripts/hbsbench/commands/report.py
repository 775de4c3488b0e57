"""The command `report`."""

from pathlib import Path

import click

from hbsbench.base import files
from hbsbench.commands import options
from hbsbench.commands.tables import load_all
from hbsbench.formats import modelled


@click.command(
    epilog=options.examples(
        "hbsbench report run.json --out run.html",
        "hbsbench report results/local/*.json --out all.html",
    )
)
@click.argument("result_files", nargs=-1, type=options.PATH, metavar="[FILE]...")
@click.option(
    "--out",
    callback=options.file_name,
    required=True,
    metavar="FILE.html",
    help="Write the page here. It may replace an earlier report.",
)
@click.option("--force", is_flag=True, help="Let --out replace a file that is no report.")
def report(result_files: tuple[Path, ...], out: Path, force: bool) -> None:
    """Write one self-contained page with the charts and tables of result files.

    It takes the same files as `hbsbench tables`, and shows what they hold. Without a FILE, it takes
    the project's own results. Nothing is measured.
    """
    runs, models = load_all(result_files)
    given = {modelled.load(path).cpu for path in result_files if path not in runs}

    from hbsbench.report import page

    page.check_output(out, [*result_files, *runs], replace=force)
    files.write(out, page.html(list(runs.values()), models, given))
    print(out)
