"""The command `run`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from hbsbench.base import console, files
from hbsbench.base.errors import CheckFailed, HbsError
from hbsbench.commands import library_options, options, plugins, saving
from hbsbench.formats import cpus, results
from hbsbench.running import hosts, libraries, openssl, selection
from hbsbench.running.measuring import measure
from hbsbench.running.phases import record as record_phases
from hbsbench.running.processes import Plan
from hbsbench.toolchain import worker


def plan_of(
    seconds: float,
    rounds: int | None,
    core: int | None,
    counter: str,
    no_wait: bool,
    seed: int | None,
) -> Plan:
    plan = Plan(seconds, wait=not no_wait, core=core, try_perf=counter == "auto")
    plan = plan if seed is None else replace(plan, seed=seed)
    return replace(plan, min_rounds=rounds, max_rounds=rounds) if rounds else plan


@contextmanager
def as_on(design: cpus.Design | None, isas: list[str]) -> Iterator[list[str]]:
    """Within it, the worker keeps to that CPU's instructions. Gives the tiers to measure."""
    if not design:
        yield isas
        return
    if design.isa not in selection.usable_isas():
        raise HbsError(
            f"{design.title} gets the {design.isa} tier, which this CPU lacks; use another "
            "machine, or estimate it with `hbsbench model`"
        )
    with worker.using(worker.current().with_variables(cpus.variables(design))):
        yield isas or [design.isa]


def _check_supercop_method(context: click.Context, externals: list[libraries.External]) -> None:
    for name in ("seconds", "rounds", "message_bytes"):
        if context.get_parameter_source(name) != ParameterSource.DEFAULT:
            flag = name.replace("_", "-")
            raise HbsError(f"SUPERCOP's method has its own passes and lengths; leave --{flag} out")
    for external in externals:
        if external.target.trees:
            raise HbsError(
                f"{external.target.name} is stateful, which SUPERCOP's method cannot measure; "
                "leave --method out"
            )


@click.command(
    epilog=options.examples(
        "hbsbench run --scheme sphincs256",
        "hbsbench run --scheme sphincs256 --hash haraka,sha256 --format csv",
        "hbsbench run --scheme sphincs256 --engine paper,tuned --output run.json",
        "hbsbench run --scheme XMSS-SHA2_10_256,xmssmt-20/4-masked",
        "hbsbench run --scheme xmss-20 --operation verify --message-bytes 59,1k,1M",
        "hbsbench run --scheme sphincs256 --hash sha256,openssl-sha256",
        "hbsbench run --scheme sphincs256 --hash haraka --library mine=./sign.so",
        "hbsbench run --scheme sphincs256 --hash haraka --method supercop",
        "hbsbench run --scheme sphincs256 --host alpha,me@beta --output run.json",
    )
)
@options.selection("Required, unless there is a --library or --plugin.")
@options.output_format("table", "csv", "json", help="json is the result file.")
@click.option(
    "--message-bytes",
    multiple=True,
    callback=options.message_lengths,
    default=[str(results.USUAL_MESSAGE_BYTES)],
    show_default=True,
    metavar="SIZES",
    help="One or several, as in 59,1k,1M.",
)
@options.operations
@click.option(
    "--method",
    type=click.Choice(["interleaved", "supercop"], case_sensitive=False),
    default="interleaved",
    show_default=True,
    help="supercop takes that project's 48 message lengths and its statistic.",
)
@click.option("--phases", is_flag=True, help="Then sample where the cycles of our own rows go.")
@options.measuring(seconds=5)
@click.option(
    "--cpu",
    metavar="NAME",
    help=f"Run here the code that this CPU would get: {', '.join(cpus.DESIGNS)}.",
)
@options.names(
    "--host",
    "host_names",
    "Measure there, over ssh. With several, --output run.json gives run-1.json and so on.",
)
@click.option("--keep-host", is_flag=True, help="Store each host's name in its result.")
@click.option(
    "--library",
    multiple=True,
    metavar="NAME=FILE.so",
    help="Also measure a shared library, such as liboqs or PQClean, or see `new-adapter`.",
)
@library_options.details()
@plugins.beside_hashes
def run(
    schemes: list[str],
    hashes: list[str],
    isas: list[str],
    engines: list[str],
    form: str,
    message_bytes: list[int],
    operations: list[results.Operation],
    output: Path | None,
    force: bool,
    method: str,
    phases: bool,
    cpu: str | None,
    host_names: list[str],
    keep_host: bool,
    library: tuple[str, ...],
    library_timeout: float,
    **flags: Any,
) -> None:
    """Measure key generation, signing and verification.

    Every combination of the names given is measured, interleaved on one core. If a library fails,
    the other rows are still given, and the exit status is 1.
    """
    if not (schemes or library):
        raise click.UsageError("Missing option '--scheme'", click.get_current_context())
    design = cpus.design_named(cpu) if cpu is not None else None
    if library and (design or host_names):
        raise HbsError("a library runs here, with its own instructions; leave --cpu and --host out")
    if phases and (method == "supercop" or not schemes):
        raise HbsError("--phases is for a --scheme under the interleaved method; leave it out")
    if keep_host and not host_names:
        raise HbsError("--keep-host is for --host; leave it out")
    requests = library_options.requests(library_options.named_files(library), flags)
    plan = replace(
        plan_of(**flags),
        operations=operations,
        message_bytes=message_bytes[0],
        more_message_bytes=message_bytes[1:],
        supercop=method == "supercop",
        timeout=library_timeout,
        code_for=design.title if design else None,
    )
    hosts_ = hosts.check_names(host_names) if host_names else []
    outputs = files.one_for_each(output, range(1, max(len(hosts_), 1) + 1)) if output else []
    for path in outputs:
        files.check_new_file(path, replace=force)

    def work(host: str) -> results.Result:
        with as_on(design, isas) as tiers:
            targets = selection.targets(schemes, hashes, tiers, engines) if schemes else []
            externals = [
                g for r in requests for g in libraries.externals(r, targets, library_timeout)
            ]
            if plan.supercop:
                _check_supercop_method(context, externals)
            result = measure(
                targets, plan, externals + ([] if hosts_ else openssl.externals(targets))
            )
            result = record_phases(result, wait=plan.wait) if phases else result
        if keep_host:
            machine = result.machine.model_copy(update={"host": host.rpartition("@")[2]})
            result = result.model_copy(update={"machine": machine})
        # This is done at once, so that a host that stalls costs only its own result.
        save(result, outputs[hosts_.index(host) if host else 0] if outputs else None)
        return result

    context = click.get_current_context()
    if hosts_:
        selection.targets(schemes, hashes, isas, engines, any_cpu=True)  # for a mistake in a name
    with saving.keeping() as save:
        conclude(hosts.on_each(hosts_, work) if hosts_ else {"": work("")}, form)


def conclude(outcomes: Mapping[str, results.Result | HbsError], form: str) -> None:
    """Shows all that was measured, and only then reports what was not."""
    kept, faults = [], []
    for host, outcome in outcomes.items():
        if isinstance(outcome, HbsError):
            faults.append(type(outcome)(f"{host}: {outcome}"))
            continue
        kept.append(outcome)
        faults += (CheckFailed(failure.reason) for failure in outcome.failures)
    if kept:
        show(kept, form)
    for fault in faults[:-1]:
        console.tell(f"hbsbench: {fault}")
    if faults:
        raise faults[-1]


def show(runs: Sequence[results.Result], form: str) -> None:
    from hbsbench.analysis.signatures import Analysis
    from hbsbench.render import document, words
    from hbsbench.render import run as run_tables

    analyses = list(map(Analysis, runs))
    if form == "table":
        console.show(*(i for a in analyses for i in document.terminal(run_tables.document(a))))
        return
    for warning in (warning for analysis in analyses for warning in words.cautions(analysis)):
        console.tell(warning)
    if form == "csv":
        records = [record for a in analyses for record in run_tables.records(a, a.groups)]
        print(document.comma_separated(records), end="")
    else:
        print("".join(map(results.dumps, runs)), end="")
