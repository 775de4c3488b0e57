"""The command `history`."""

from pathlib import Path

import click

from hbsbench.base import files, paths
from hbsbench.base.errors import HbsError
from hbsbench.commands import options
from hbsbench.formats import results


@click.command(
    epilog=options.examples(
        "hbsbench history runs/*.json",
        "hbsbench history runs/*.json --operation sign --out sign.png",
    )
)
@click.argument("result_files", nargs=-1, required=True, type=options.PATH, metavar="FILE...")
@options.names("--scheme", "schemes", "[default: all]")
@options.names("--hash", "hashes", "[default: all]")
@options.names("--operation", "operations", "keygen, sign or verify. [default: all]")
@click.option(
    "--out",
    "--output",
    default=str(paths.LOCAL_TABLES / "history.svg"),
    show_default=True,
    callback=options.file_name,
    metavar="FILE",
    help="An SVG, PNG or PDF file.",
)
def history(
    result_files: tuple[Path, ...],
    schemes: list[str],
    hashes: list[str],
    operations: list[str],
    out: Path,
) -> None:
    """Plot the cycles of result files over their commits, with a panel for each CPU."""
    kind = out.suffix.lower().lstrip(".")
    if kind not in ("svg", "png", "pdf"):
        raise HbsError(f"cannot draw {out}; give a name that ends in .svg, .png or .pdf")
    loaded = list(map(results.load, result_files))
    files.check_new_file(out, replace=True)

    from hbsbench.render import chart
    from hbsbench.render import history as plot

    def wanted(series: results.Series) -> bool:
        pairs = (series.scheme, schemes), (series.hash, hashes), (series.operation, operations)
        return all(not names or own.lower() in map(str.lower, names) for own, names in pairs)

    files.write(out, chart.render(lambda: plot.figure(loaded, wanted), kind))
    print(out)
