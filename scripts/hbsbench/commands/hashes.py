"""The command `hashes`, which measures primitives outside any signature scheme."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from hbsbench.base import console, files
from hbsbench.base.errors import HbsError
from hbsbench.commands import options, plugins, saving
from hbsbench.commands.run import plan_of
from hbsbench.formats import jobs, results
from hbsbench.papers import measuring, primitives
from hbsbench.toolchain import active, shipped

MOST_INPUTS = 16
MOST_BYTES = 2**20


def _numbers(flag: str, given: list[str], least: int, most: int) -> list[int]:
    for text in map(str.strip, given):
        if not (text.isdecimal() and len(text) < 10 and least <= int(text) <= most):
            raise HbsError(f"{flag} cannot be {text!r}; give whole numbers from {least} to {most}")
    return sorted(set(map(int, given)))


def usable_isas(given: list[str]) -> list[str]:
    usable, typed = primitives.isas(), [name.strip().lower() for name in given]
    for name in typed:
        if name not in usable:
            raise HbsError(f"these primitives have no {name!r} path here; use {', '.join(usable)}")
    return typed or usable[-1:]


def _list() -> None:
    for p in primitives.catalogue().values():
        print(f"{p.name:<28}{p.lengths}{'' if p.present else f'  (missing: {p.remedy})'}")


def _selected(patterns: Sequence[str]) -> list[primitives.Primitive]:
    """A shipped hash has primitives only if a pattern starts with its name."""
    for name in shipped.labels():
        if any(pattern.strip().lower().startswith(f"{name}-") for pattern in patterns):
            shipped.load(name)
    absent = {f"{plugin.name}-f" for plugin in active.plugins.values() if plugin.lacks_f}
    return [primitive for primitive in primitives.select(patterns) if primitive.name not in absent]


@click.command(
    epilog=options.examples(
        "hbsbench hashes --list",
        "hbsbench hashes --primitive haraka512-dm,areion512-dm --inputs 1,4,8",
        "hbsbench hashes --primitive '*-md,sha256' --bytes 64,1500 --output md.json",
    )
)
@click.option("--list", "listing", is_flag=True, help="List the primitives and their sizes.")
@options.names("--primitive", "names", "Names, or patterns such as 'areion*'. [default: all]")
@click.option(
    "--bytes",
    "sizes",
    multiple=True,
    metavar="N,N",
    help="Input sizes. [default: its one size, or 64,256,1024,4096]",
)
@click.option("--inputs", multiple=True, metavar="N,N", help="Parallel inputs. [default: 1]")
@click.option(
    "--mode",
    type=click.Choice([*jobs.MODES, "both"], case_sensitive=False),
    default="both",
    show_default=True,
    help="For latency, each input depends on the last output.",
)
@options.names("--isa", "isas", "aesni, portable or both. [default: the faster]")
@click.option(
    "--ad-bytes",
    type=click.IntRange(0, MOST_BYTES),
    default=128,
    show_default=True,
    metavar="N",
    help="Associated data, for an AEAD.",
)
@options.output_format("table", "csv", "json", help="json is the result file.")
@options.measuring(seconds=5)
@plugins.beside_primitives
def hashes(
    listing: bool,
    names: list[str],
    sizes: tuple[str, ...],
    inputs: tuple[str, ...],
    mode: str,
    isas: list[str],
    ad_bytes: int,
    form: str,
    output: Path | None,
    force: bool,
    **schedule: Any,
) -> None:
    """Measure hashes, permutations, ciphers and AEADs by themselves.

    Every combination that has a definition is measured, interleaved on one core.
    """
    if listing:
        _list()
        return
    chosen = measuring.combinations(
        _selected(names or ["*"]),
        _numbers("--bytes", [n for text in sizes for n in text.split(",")], 0, MOST_BYTES),
        _numbers("--inputs", ",".join(inputs or ["1"]).split(","), 1, MOST_INPUTS),
        [m for m in jobs.MODES if mode in (m, "both")],
        ad_bytes,
    )
    tiers = usable_isas(isas)
    if output:
        files.check_new_file(output, replace=force)
    with saving.keeping() as save:
        result = measuring.measure(chosen, tiers, plan_of(**schedule))
        save(result, output)
        show(result, form)


def show(result: results.Result, form: str) -> None:
    from hbsbench.papers import tables
    from hbsbench.papers.figures import Figures
    from hbsbench.render.document import comma_separated, terminal

    figures = Figures(result)
    document, records = tables.everything(figures)
    if form == "table":
        console.show(*terminal(document))
        return
    for warning in figures.alerts(figures.all) + figures.warnings(figures.all):
        console.tell(warning)
    print(comma_separated(records) if form == "csv" else results.dumps(result), end="")
