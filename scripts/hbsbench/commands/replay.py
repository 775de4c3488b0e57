"""The command `replay`."""

from dataclasses import replace
from pathlib import Path

import click

from hbsbench.base import console, files
from hbsbench.base.errors import HbsError
from hbsbench.commands import hashes, options, plugins, run, saving
from hbsbench.formats import cpus, results
from hbsbench.formats.jobs import AESENC, LIBRARY, Job
from hbsbench.papers import measuring as primitives
from hbsbench.papers import primitives as catalogue
from hbsbench.running import phases, replaying
from hbsbench.running.measuring import measure
from hbsbench.running.processes import TIMEOUT, Plan
from hbsbench.toolchain import active

SECONDS_FOR_PRIMITIVES = 5  # they fill any time, and a result does not say how much they had


def _signatures(stored: results.Result, plan: Plan, folders: list[Path]) -> results.Result:
    design = next((d for d in cpus.DESIGNS.values() if d.title == plan.code_for), None)
    with run.as_on(design, []):
        targets = replaying.targets(stored)
        result = measure(targets, plan, replaying.externals(stored, targets, folders, plan.timeout))
        has_phases = any(series.phases for series in stored.series)
        return phases.record(result, wait=plan.wait) if has_phases else result


def _primitives(stored: results.Result, plan: Plan) -> results.Result:
    rows = [one for one in stored.hashes if one.name != AESENC]
    jobs = [Job(one.name, one.mode, one.input_bytes, one.inputs, one.ad_bytes) for one in rows]
    paths = [isa for isa in dict.fromkeys(one.isa for one in stored.hashes) if isa != LIBRARY]
    catalogue.select([job.name for job in jobs])  # it refuses one that is missing here
    plan = replace(plan, seconds=SECONDS_FOR_PRIMITIVES)
    return primitives.measure(list(dict.fromkeys(jobs)), hashes.usable_isas(paths), plan)


def _tell_differences(stored: results.Result, new: results.Result) -> None:
    found = list(replaying.differences(stored, new))
    console.tell(
        "Unlike the stored run:" if found else "The machine and the build are as they were."
    )
    for name, before, after in found:
        console.tell(f"  {name}: {after} (was {before})")


@click.command(
    epilog=options.examples(
        "hbsbench replay run.json --output again.json", "hbsbench compare run.json again.json"
    )
)
@click.argument("result_file", type=options.PATH, metavar="FILE")
@options.output("Write the new result file here.")
@options.output_format("table", "csv", "json", help="json is the result file.")
@click.option(
    "--search",
    multiple=True,
    type=options.PATH,
    metavar="DIR",
    help="Look here for the run's plug-ins and libraries, then beside FILE and in this folder. "
    "They are code, and run with your rights.",
)
@options.no_wait
@options.counter
@plugins.details()
@options.timeout("--library-timeout", TIMEOUT, "A call that takes longer has hung.")
def replay(
    result_file: Path,
    output: Path | None,
    force: bool,
    form: str,
    search: tuple[Path, ...],
    no_wait: bool,
    core: int | None,
    counter: str,
    plugin_flags: list[str],
    plugin_timeout: float,
    library_timeout: float,
) -> None:
    """Measure the rows of a stored run again, with its seed and rounds.

    It says how the machine and the build differ. If a plug-in or a library has changed or gone,
    nothing is measured.
    """
    stored = results.load(result_file)
    if stored.supercop:
        raise HbsError(f"{result_file} was imported from SUPERCOP; run SUPERCOP again instead")
    if output:
        if files.same(output, result_file):
            raise HbsError(f"--output {output} is the stored run; choose another name")
        files.check_new_file(output, replace=force)
    folders = [*search, result_file.parent, Path()]
    plan = run.plan_of(0, None, core, counter, no_wait, None)
    plan = replaying.plan_of(stored, replace(plan, timeout=library_timeout))
    compiled = replaying.own_plugins(stored, folders, plugin_flags)
    with active.using(compiled, plugin_timeout), saving.keeping() as save:
        replaying.load_plugins(stored)
        result = _signatures(stored, plan, folders) if stored.series else _primitives(stored, plan)
        save(result, output)
        _tell_differences(stored, result)
        if result.series:
            run.conclude({"": result}, form)
        else:
            hashes.show(result, form)
            active.require_none_refused()
