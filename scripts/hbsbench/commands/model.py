"""The command `model`."""

from pathlib import Path

import click

from hbsbench.base import console, files
from hbsbench.base.errors import HbsError
from hbsbench.commands import options, plugins
from hbsbench.formats import cpus, modelled, results


def _check(run: Path, form: str, output: Path | None, force: bool) -> None:
    from hbsbench.model import checking
    from hbsbench.render import document, model_error

    if output:
        if files.same(output, run):
            raise HbsError(
                f"the check would replace the result file {run}; choose another --output"
            )
        files.check_new_file(output, replace=force)
    check = checking.against(results.load(run), run)
    if output:
        files.write(output, modelled.dumps(check))
        console.tell(f"Wrote {output}")
    if form == "table":
        console.show(*document.terminal(model_error.check_document(check)))
    elif form == "csv":
        print(document.comma_separated(model_error.check_records(check)), end="")
    else:
        print(modelled.dumps(check), end="")


@click.command(
    epilog=options.examples(
        "hbsbench model --cpu haswell",
        "hbsbench model --cpu icelake --scheme xmssmt-20/4 --hash haraka --format csv",
        "hbsbench model --against run.json",
    )
)
@options.names("--cpu", "names", f"{', '.join(cpus.DESIGNS)}.")
@click.option(
    "--against",
    type=options.PATH,
    metavar="FILE",
    help="Instead, model the quiet SPHINCS-256 rows of this run on its CPU, and give the error.",
)
@options.names("--scheme", "schemes", "[default: sphincs256, xmss-10 in both forms, slhdsa-128f]")
@options.names("--hash", "hashes", "[default: all that the scheme takes]")
@options.names("--engine", "engines", "[default: both]")
@options.output_format("table", "csv", "json", help="json is the model's file.")
@options.output("Write the model's file here. For several CPUs, each file gets its CPU's name too.")
@plugins.modelled
def model(
    names: list[str],
    against: Path | None,
    schemes: list[str],
    hashes: list[str],
    engines: list[str],
    form: str,
    output: Path | None,
    force: bool,
) -> None:
    """Estimate cycles on a CPU that is not here, on a simulated core with llvm-mca's tables.

    The figures are modelled, not measured, and each table gives the model's error.
    """
    if against:
        if names or schemes or hashes or engines:
            raise HbsError(
                "--against takes its CPU and its rows from the run; leave other names out"
            )
        _check(against, form, output, force)
        return
    if not names:
        raise click.UsageError("Missing option '--cpu'", click.get_current_context())

    from hbsbench.model import estimating
    from hbsbench.render import document
    from hbsbench.render import model as tables

    designs = list(dict.fromkeys(map(cpus.design_named, names)))
    suffixes = [key for design in designs for key in cpus.DESIGNS if cpus.DESIGNS[key] == design]
    outputs = files.one_for_each(output, suffixes) if output else []
    for path in outputs:
        files.check_new_file(path, replace=force)
    models = estimating.estimate(designs, schemes, hashes, engines)
    for path, found in zip(outputs, models, strict=False):
        files.write(path, modelled.dumps(found))
        console.tell(f"Wrote {path}")

    if form == "table":
        console.show(*(item for m in models for item in document.terminal(tables.document(m))))
    elif form == "csv":
        print(document.comma_separated([r for m in models for r in tables.records(m)]), end="")
    else:
        print("".join(map(modelled.dumps, models)), end="")
