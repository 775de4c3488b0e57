"""hashes and papers: the primitives by themselves."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from hbsbench import console, files, paths, phases, results, selection
from hbsbench.commands import options, plugins
from hbsbench.commands.run import plan_of
from hbsbench.errors import HbsError
from hbsbench.measuring import Plan, measure
from hbsbench.papers import jobs, measuring, primitives

MOST_INPUTS = 16
MOST_BYTES = 2**20
PAPERS_SECONDS = 150
PAPERS_ROUNDS = 100  # about as many as fit those seconds
SIGNATURE_SECONDS = 20  # and as long again for their phases
FEWEST_PHASE_SAMPLES = 200


def _numbers(flag: str, given: list[str], least: int, most: int) -> list[int]:
    for text in map(str.strip, given):
        if not (text.isdecimal() and len(text) < 10 and least <= int(text) <= most):
            raise HbsError(f"{flag} cannot be {text!r}; give whole numbers from {least} to {most}")
    return sorted(set(map(int, given)))


def _isas(given: list[str]) -> list[str]:
    usable, typed = primitives.isas(), [name.strip().lower() for name in given]
    for name in typed:
        if name not in usable:
            raise HbsError(f"these primitives have no {name!r} path here; use {', '.join(usable)}")
    return typed or usable[-1:]


def _list() -> None:
    for p in primitives.catalogue().values():
        print(f"{p.name:<28}{p.lengths}{'' if p.present else f'  (missing: {p.remedy})'}")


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
        primitives.select(names or ["*"]),
        _numbers("--bytes", [n for text in sizes for n in text.split(",")], 0, MOST_BYTES),
        _numbers("--inputs", ",".join(inputs or ["1"]).split(","), 1, MOST_INPUTS),
        [m for m in jobs.MODES if mode in (m, "both")],
        ad_bytes,
    )
    tiers = _isas(isas)
    if output:
        files.check_new_file(output, replace=force)
    result = measuring.measure(chosen, tiers, plan_of(**schedule))
    if output:
        files.write(output, results.dumps(result))
        console.tell(f"Wrote {output}")

    from hbsbench.papers import tables
    from hbsbench.papers.figures import Figures
    from hbsbench.tables.document import comma_separated, terminal

    figures = Figures(result)
    document, records = tables.everything(figures)
    if form == "table":
        console.show(*terminal(document))
        return
    for warning in figures.warnings(figures.all):
        console.tell(warning)
    print(comma_separated(records) if form == "csv" else results.dumps(result), end="")


def _measure_signatures(plan: Plan) -> results.Result:
    """What the report's charts need: every tier, Table 6's experiment, and all three schemes. It
    shrinks with the plan of the primitives."""
    from hbsbench.tables import table6

    scale = min(plan.seconds / PAPERS_SECONDS, plan.max_rounds / PAPERS_ROUNDS, 1)
    whole = scale >= 0.5  # below that, the slow targets would not fit even the fewest rounds
    usable, scheme = selection.usable_isas(), [table6.SCHEME]
    targets = []
    if (isa := table6.isa_for(usable)) != "portable" or whole:
        targets += selection.targets(scheme, table6.HASHES, [isa], [table6.ENGINE])
    targets += selection.targets(scheme, () if whole else table6.HASHES, usable)
    others = ["xmss-10", "slhdsa-128f"] + ["slhdsa-128s"] * whole
    targets += selection.targets(others, ["sha256", "haraka"], usable[-1:])

    rounds = [
        max(n * SIGNATURE_SECONDS // PAPERS_SECONDS, results.MIN_ROUNDS)
        for n in (plan.min_rounds, plan.max_rounds)
    ]
    result = measure(
        targets,
        replace(
            plan, seconds=scale * SIGNATURE_SECONDS, min_rounds=rounds[0], max_rounds=rounds[1]
        ),
    )
    return phases.record(result, max(round(scale * phases.SAMPLES), FEWEST_PHASE_SAMPLES))


def regenerate(output: Path | None, force: bool, out: Path, **schedule: Any) -> Path:
    """Measures, writes and shows all that the papers need, and gives their result file."""
    from hbsbench.analysis import Analysis
    from hbsbench.papers import claims
    from hbsbench.papers.figures import Figures
    from hbsbench.report import page
    from hbsbench.tables import export
    from hbsbench.tables.document import terminal

    output = output or paths.new_result("hashes")
    signatures = output.with_name(f"{output.stem}-signatures{output.suffix}")
    report = out / f"{output.stem}.html"
    for path in (output, signatures):
        files.check_new_file(path, replace=force)
    export.check_outputs([output, signatures], out)
    page.check_output(report, [output, signatures], replace=force)
    files.check_new_file(out / output.stem / "claims.md", replace=True)

    missing = {p.name: p.remedy for p in primitives.catalogue().values() if not p.present}
    for remedy in dict.fromkeys(missing.values()):
        names = ", ".join(name for name in missing if missing[name] == remedy)
        console.tell(f"Published only: {names}. To measure that too, {remedy}.")
    chosen = [job for job in jobs.of_all_papers() if job.name not in missing]
    plan = plan_of(**schedule)
    result = measuring.measure(chosen, _isas([]), plan)
    files.write(output, results.dumps(result))
    signed = _measure_signatures(plan)
    files.write(signatures, results.dumps(signed))
    export.write_tables({output: Analysis(result), signatures: Analysis(signed)}, out)
    files.write(report, page.html([result, signed]))
    if judged := claims.document(Figures(result)):
        console.show(*terminal(judged[0]))
    print(f"\nEvery sample:       {output} and {signatures}")
    print(f"Tables and figures: {out}\nReport:             {report}")
    return output


@click.command(
    epilog=options.examples("hbsbench papers", "hbsbench papers --seconds 20 --out my-tables")
)
@options.measuring(seconds=PAPERS_SECONDS)
@options.tables_folder
def papers(**flags: Any) -> None:
    """Regenerate the performance tables of five papers on this machine.

    A short run of the signature schemes follows, into a second result file, and then a report of
    both. Without --output, the result files get new names in results/local.
    """
    regenerate(**flags)
