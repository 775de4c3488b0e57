"""Measuring signature schemes: from targets, through the worker, to a result."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from statistics import fmean
from typing import Any

from hbsbench.base import console, files
from hbsbench.base.errors import CheckFailed, HbsError
from hbsbench.formats import supercop_method
from hbsbench.formats.results import OPERATIONS, ROUNDS_PER_WINDOW, Failure, Operation, Result
from hbsbench.formats.targets import Description, Target
from hbsbench.running import estimates, facts, selection
from hbsbench.running.libraries import External
from hbsbench.running.processes import Plan, Process, Run
from hbsbench.running.recording import Case, Recorder, cases_of
from hbsbench.toolchain import active

BYTES_PER_SAMPLE = 32  # in a result file


def check_room(plan: Plan, columns: int) -> None:
    """Refuses a run whose result file would be too large to read."""
    most = files.MOST_BYTES // (BYTES_PER_SAMPLE * columns)
    if plan.max_rounds > most and plan.min_rounds == plan.max_rounds:
        raise HbsError(f"the result file would be too large to read; give at most --rounds {most}")


def complete(
    arguments: Sequence[str],
    plan: Plan,
    assemble_: Callable[[Sequence[Process]], Result],
    noun: str,
    multiple: int = 1,
    estimated_seconds: float = 0,
) -> Result:
    """Runs the worker's cases with a progress bar, until no row lacks quiet samples or the time for
    waiting is up."""
    from hbsbench.analysis import samples

    def lacks_quiet() -> bool:
        result = assemble_(run.processes)
        rows = (samples.read(result.method, *entry) for entry in result.sampled().values())
        return any(row.core == "shared" for row in rows)

    description = f"Measuring {console.plural(len(arguments), noun)}"
    with console.progress(description, estimated_seconds) as advance:
        run = Run(arguments, plan, advance)
        return assemble_(run.complete(multiple, lacks_quiet))


def round_multiple(targets: Sequence[Target], operations: Sequence[Operation] = OPERATIONS) -> int:
    stateful = "sign" in operations and any(target.trees for target in targets)
    return ROUNDS_PER_WINDOW if stateful else 1


def measure(targets: Sequence[Target], plan: Plan, externals: Sequence[External] = ()) -> Result:
    """A library or plug-in that fails is left out, and the result lists it among its failures."""
    cases = [(t.spec, t) for t in targets] + [(e.argument, e.target) for e in externals]
    everyone = [target for _, target in cases]
    arguments = [argument for argument, _ in cases]
    arguments += [f"{n}={argument}" for n in plan.more_message_bytes for argument, _ in cases]
    check_room(plan, len(arguments) * (len(plan.operations) + 2))
    descriptions = {target.spec: selection.description(target) for target in everyone}
    multiple = round_multiple(everyone, plan.operations)
    seconds = estimates.announce_run(targets, plan, multiple)
    notices = facts.security_notices(targets)
    result = complete(
        arguments,
        plan,
        lambda processes: assemble(processes, everyone, plan, descriptions),
        "target",
        multiple,
        seconds,
    )
    return result.model_copy(update={"notices": result.notices + notices})


def _mean_work(case: Case, task: int) -> dict[str, float] | None:
    """The work of verification differs from one process to the next."""
    works = [line["work"][task] for line in case.lines if "work" in line]
    return {key: round(fmean(w[key] for w in works), 1) for key in works[0]} if works else None


def _untimed(case: Case, plan: Plan) -> set[int]:
    """A case has a task for each operation, and perhaps one more for the worst case of signing. A
    run that was cut short may lack a whole window, and then has no figure for stateful signing."""
    timed = set(plan.operations)
    if "window" in case.lines[0] and len(case.rounds) % ROUNDS_PER_WINDOW:
        timed.discard("sign")
    return {task for task, operation in enumerate([*OPERATIONS, "sign"]) if operation not in timed}


def _interleaved_series(case: Case, recorder: Recorder, message_bytes: int) -> list[dict[str, Any]]:
    line = case.lines[0]
    tasks: dict[int, dict[str, Any]] = {
        task: {"work": _mean_work(case, task), "samples": recorder.samples(column)}
        for task, column in case.timed_columns.items()
    }
    series: dict[str, dict[str, Any]] = {
        operation: {"operation": operation, "message_bytes": message_bytes, "statistic": "median"}
        | tasks[task]
        for task, operation in enumerate(OPERATIONS)
        if task in tasks
    }
    if "sign" in series and "window" in line:
        series["sign"] |= {"statistic": "mean", "window": line["window"]}
        if "worst_index" in line:
            series["sign"]["worst"] = {"index": line["worst_index"], **tasks[len(OPERATIONS)]}
    if "single_leaf" in line:
        series["verify"]["single_leaf"] = True
    return list(series.values())


def assemble(
    processes: Sequence[Process],
    targets: Sequence[Target],
    plan: Plan,
    descriptions: Mapping[str, Description | None] | None = None,
) -> Result:
    """Makes a result of what the processes printed. They had a case for each target, at each of the
    plan's message lengths in turn."""
    named, peaks = cases_of(processes)
    cases = [
        (t, n, case) for (n, t), case in zip(product(plan.lengths, targets), named, strict=True)
    ]
    faults = {t.model_dump_json(): (t, case.fault) for t, _, case in cases if case.fault}
    for target, fault in faults.values():
        if target.plugin:  # it loses its rows in every scheme
            active.refuse(target.hash, f"in {target.scheme}, {fault}")
    failures = [
        Failure(kind="library", name=t.name, reason=f"{t.name} {files.printable(fault)}")
        for t, fault in faults.values()
        if not t.plugin
    ]
    cases = [
        (t, n, case)
        for t, n, case in cases
        if t.model_dump_json() not in faults and not (t.plugin and t.hash in active.refusals)
    ]
    if not cases:
        reasons = [*(failure.reason for failure in failures), *active.refusals.values()]
        raise CheckFailed(f"nothing was measured: {'; '.join(reasons)}")

    for _, _, case in cases:
        case.untimed = set() if plan.supercop else _untimed(case, plan)
    if not any(case.timed_columns for _, _, case in cases):
        raise CheckFailed("nothing was measured: the run ended before a whole window was signed")
    recorder = Recorder(processes, [*peaks, *(case for _, _, case in cases)], plan)
    series = []
    for target, length, case in cases:
        if plan.supercop:
            pooled = supercop_method.pooled(iter(case.columns))
            operations = supercop_method.series_of_pass(list(map(recorder.samples, pooled)))
        else:
            operations = _interleaved_series(case, recorder, length)
        identified = target.library and target.library.interoperates
        about = {
            "check": "interoperates" if identified else case.lines[0]["check"],
            "description": (descriptions or {}).get(target.spec),
        }
        wanted = (entry for entry in operations if entry["operation"] in plan.operations)
        series += [dict(target) | about | entry for entry in wanted]
    aes_peaks = [
        {key: peak.lines[0][key] for key in ("isa", "aes_rounds")}
        | {"samples": recorder.samples(peak.columns[0])}
        for peak in peaks
    ]
    return recorder.result(failures, series=series, aes_peaks=aes_peaks)
