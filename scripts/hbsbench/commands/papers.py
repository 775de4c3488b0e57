"""The command `papers`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from hbsbench.base import console, files, paths
from hbsbench.commands import options, saving
from hbsbench.commands.run import plan_of
from hbsbench.formats import jobs, results
from hbsbench.papers import measuring, primitives
from hbsbench.running import phases, selection
from hbsbench.running.measuring import measure
from hbsbench.running.processes import Plan

PAPERS_SECONDS = 150
PAPERS_ROUNDS = 100  # about as many as fit those seconds
SIGNATURE_SECONDS = 20  # and as long again for their phases
FEWEST_PHASE_SAMPLES = 200


def _measure_signatures(plan: Plan) -> results.Result:
    """Measures what the report's charts need: every tier, Table 6's experiment and all three
    schemes. A shorter plan for the primitives shortens this run too."""
    from hbsbench.render import table6

    scale = min(plan.seconds / PAPERS_SECONDS, plan.max_rounds / PAPERS_ROUNDS, 1)
    whole = scale >= 0.5  # below that, the slow targets would not fit even the fewest rounds
    usable, scheme = selection.usable_isas(), [table6.SCHEME]
    targets = []
    if (isa := table6.isa_for(usable)) != "portable" or whole:
        targets += selection.targets(scheme, table6.HASHES, [isa], [table6.ENGINE])
    targets += selection.targets(scheme, () if whole else table6.HASHES, usable)
    others = ["xmss-10", "slhdsa-128f", "slhdsa-128s"] if whole else ["xmss-10", "slhdsa-128f"]
    targets += selection.targets(others, ["sha256", "haraka"])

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
    return phases.record(
        result, max(round(scale * phases.SAMPLES), FEWEST_PHASE_SAMPLES), wait=plan.wait
    )


@click.command(
    epilog=options.examples("hbsbench papers", "hbsbench papers --seconds 20 --out my-tables")
)
@options.measuring(seconds=PAPERS_SECONDS)
@options.tables_folder
def papers(output: Path | None, force: bool, out: Path, **schedule: Any) -> None:
    """Regenerate the performance tables of five papers on this machine.

    A short run of the signature schemes follows, into a second result file, and then a report of
    both. Without --output, the result files get new names in results/local.
    """
    from hbsbench.analysis.signatures import Analysis
    from hbsbench.papers import claims
    from hbsbench.papers.figures import Figures
    from hbsbench.render import folder
    from hbsbench.render.document import terminal
    from hbsbench.report import export, page

    output = output or paths.new_result("hashes")
    signatures = output.with_name(f"{output.stem}-signatures{output.suffix}")
    report = out / f"{output.stem}.html"
    for path in (output, signatures):
        files.check_new_file(path, replace=force)
    export.check_outputs([output, signatures], out, force=force, with_table6=True)
    page.check_output(report, [output, signatures], replace=force)
    folder.check(out / output.stem, ["claims.md"], force=force)

    missing = {p.name: p.remedy for p in primitives.catalogue().values() if not p.present}
    for remedy in dict.fromkeys(missing.values()):
        names = ", ".join(name for name in missing if missing[name] == remedy)
        console.tell(f"Published only: {names}. To measure that too, {remedy}.")
    chosen = [job for job in jobs.of_all_papers() if job.name not in missing]
    plan = plan_of(**schedule)
    with saving.keeping() as save:
        runs = {output: measuring.measure(chosen, primitives.isas()[-1:], plan)}
        places = [save(runs[output], output)]
        if not runs[output].method.cut_short:
            runs[signatures] = _measure_signatures(plan)
            places.append(save(runs[signatures], signatures))
        if judged := claims.document(Figures(runs[output])):
            console.show(*terminal(judged[0]))
        print(f"\nEvery sample:       {' and '.join(str(place) for place in places if place)}")
        saved = {place: run for place, run in zip(places, runs.values(), strict=True) if place}
        export.write_tables({place: Analysis(run) for place, run in saved.items()}, out, force)
        files.write(report, page.html(list(runs.values())))
        print(f"Tables and figures: {out}\nReport:             {report}")
