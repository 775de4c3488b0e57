"""The commands `supercop export`, `supercop import` and `dropin`."""

from pathlib import Path

import click

from hbsbench.base import console, files
from hbsbench.base.errors import HbsError
from hbsbench.commands import options, plugins
from hbsbench.formats import results
from hbsbench.running import selection
from hbsbench.supercop import dropin as dropins
from hbsbench.supercop import exporting, importing
from hbsbench.toolchain import worker

MOST_FAILURES_SHOWN = 100


@click.group(
    epilog=options.examples(
        "hbsbench supercop export ~/supercop --hash chacha12,haraka",
        "hbsbench supercop import ~/supercop/bench/*/data --output supercop.json",
    )
)
def supercop() -> None:
    """Put the schemes into your SUPERCOP, and bring its results back."""


@supercop.command(
    epilog=options.examples(
        "hbsbench supercop export ~/supercop",
        "hbsbench supercop export ~/supercop --hash chacha12,haraka \\",
        "    --engine paper --isa aesni --separate",
        "hbsbench supercop export ~/supercop --scheme xmssmt-20/4 --hash haraka",
    )
)
@click.argument("tree", type=options.PATH, metavar="DIR")
@options.names("--scheme", "schemes", "[default: sphincs256]")
@options.names("--hash", "hashes", "[default: all that the scheme takes, or the plug-ins]")
@plugins.exported
@options.names("--isa", "isas", "A tier need not run on this CPU. [default: all]")
@options.names("--engine", "engines", "[default: both]")
@click.option(
    "--separate",
    is_flag=True,
    help="Make each tier and engine a primitive, since SUPERCOP measures only the fastest in each.",
)
def export(
    tree: Path,
    schemes: list[str],
    hashes: list[str],
    isas: list[str],
    engines: list[str],
    separate: bool,
) -> None:
    """Write crypto_sign implementations into a SUPERCOP tree, and list them.

    It never changes or removes a file that it did not write.
    """
    info = worker.info()
    targets = selection.targets(
        schemes or ["sphincs256"],
        hashes,
        isas or info["isas"],
        engines or info["engines"],
        any_cpu=True,
    )
    for path in exporting.export(tree, targets, separate=separate):
        print(path)
    if any(target.trees for target in targets):
        console.tell("Stateful exports reuse a one-time key, and are for benchmarking only.")


@supercop.command(
    "import",
    epilog=options.examples(
        "hbsbench supercop import bench/myhost/data --output supercop.json",
        "hbsbench supercop import data.gz --primitive sphincs256 --output run.json",
    ),
)
@click.argument("data", type=options.PATH, metavar="FILE")
@options.output("Write the result file here.", required=True)
@options.names("--primitive", "primitives", "Keep only these. [default: all of crypto_sign]")
@click.option(
    "--part",
    type=click.IntRange(min=1),
    metavar="N",
    help="Which run to take, if the file holds several machines or ABIs.",
)
@click.option(
    "--cpu-name",
    callback=options.text,
    metavar="NAME",
    help="SUPERCOP records only the CPU's vendor, family and model.",
)
@click.option("--keep-host", is_flag=True, help="Store the host name too.")
def import_(
    data: Path,
    output: Path,
    force: bool,
    primitives: list[str],
    part: int | None,
    cpu_name: str | None,
    keep_host: bool,
) -> None:
    """Make a result file of SUPERCOP's data or data.gz, and report what failed there."""
    if files.same(data, output):
        raise HbsError(f"{output} is the file to import; choose another --output")
    files.check_new_file(output, replace=force)
    choices = importing.Choices(primitives, part, cpu_name, keep_host)
    result, failures = importing.import_run(data, choices)
    files.write(output, results.dumps(result))

    for line in failures[:MOST_FAILURES_SHOWN]:
        console.tell(line)
    for notice in result.messages:
        console.tell(f"Warning: {notice}")
    count = len({series.supercop for series in result.series})
    console.tell(f"Wrote {output}, with {console.plural(count, 'implementation')}")


@click.command(
    epilog=options.examples(
        "hbsbench dropin sphincs256 --hash haraka --output hash.c",
        "hbsbench dropin xmss --hash areion --masked --output hash.c --force",
    )
)
@click.argument(
    "reference",
    type=click.Choice(["sphincs256", "xmss", "xmss-masked"], case_sensitive=False),
    metavar="sphincs256|xmss",
)
@click.option(
    "--hash", "hash_", metavar="NAME", help="Name a hash of `hbsbench list`, or give --plugin."
)
@plugins.as_required_hash
@click.option("--masked", is_flag=True, help="Use XMSS's masked form, not the keyed one.")
@options.output("[default: standard output]")
def dropin(reference: str, hash_: str, masked: bool, output: Path | None, force: bool) -> None:
    """Write a hash.c that puts our F and H into the reference code."""
    if masked and reference == "sphincs256":
        raise HbsError("--masked is for xmss; leave it out")
    form = "-masked" if masked or reference.endswith("-masked") else ""
    scheme = reference if reference == "sphincs256" else f"xmss-10{form}"
    target = selection.one(scheme, hash_, ["portable"])
    exporting.check_self_contained(target)
    if not output:
        print(dropins.hash_c(target), end="")
        return
    files.check_new_file(output, replace=force)
    files.write(output, dropins.hash_c(target))
    console.tell(f"Wrote {output}")
