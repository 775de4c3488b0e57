"""Measuring signature schemes: from targets, through the worker, to a result."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import Any

from hbsbench.base import console, files
from hbsbench.base.errors import CheckFailed, HbsError
from hbsbench.formats import supercop_method
from hbsbench.formats.results import OPERATIONS, ROUNDS_PER_WINDOW, Failure, Result
from hbsbench.formats.targets import Description, Target
from hbsbench.running import estimates, selection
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
) -> Result:
    """Runs the worker's cases with a progress bar, until no row lacks quiet samples or the time for
    waiting is up."""
    from hbsbench.analysis import samples

    def lacks_quiet() -> bool:
        result = assemble_(run.processes)
        rows = (samples.read(result.method, *entry) for entry in result.sampled().values())
        return any(row.core == "shared" for row in rows)

    with console.progress(f"Measuring {console.plural(len(arguments), noun)}") as advance:
        run = Run(arguments, plan, advance)
        return assemble_(run.complete(multiple, lacks_quiet))


def round_multiple(targets: Sequence[Target]) -> int:
    return ROUNDS_PER_WINDOW if any(target.trees for target in targets) else 1


def measure(targets: Sequence[Target], plan: Plan, externals: Sequence[External] = ()) -> Result:
    """A library or plug-in that fails is left out, and the result lists it among its failures."""
    estimates.announce_run(targets, plan.min_rounds, plan.message_bytes, supercop=plan.supercop)
    cases = [(t.spec, t) for t in targets] + [(e.argument, e.target) for e in externals]
    check_room(plan, len(cases) * (len(OPERATIONS) + 2))
    descriptions = {target.spec: selection.description(target) for _, target in cases}
    return complete(
        [argument for argument, _ in cases],
        plan,
        lambda processes: assemble(processes, [t for _, t in cases], plan, descriptions),
        "target",
        round_multiple([target for _, target in cases]),
    )


def _mean_work(case: Case, task: int) -> dict[str, float] | None:
    """The work of verification differs from one process to the next."""
    works = [line["work"][task] for line in case.lines if "work" in line]
    return {key: round(fmean(w[key] for w in works), 1) for key in works[0]} if works else None


def _interleaved_series(case: Case, recorder: Recorder, message_bytes: int) -> list[dict[str, Any]]:
    """There is a column for each operation, and perhaps one more for a worst case."""
    line = case.lines[0]
    tasks: list[dict[str, Any]] = [
        {"work": _mean_work(case, task), "samples": recorder.samples(column)}
        for task, column in enumerate(case.columns)
    ]
    series: dict[str, dict[str, Any]] = {
        operation: {"operation": operation, "message_bytes": message_bytes, "statistic": "median"}
        | task
        for operation, task in zip(OPERATIONS, tasks, strict=False)
    }
    if "window" in line:
        series["sign"] |= {"statistic": "mean", "window": line["window"]}
    if "worst_index" in line:
        series["sign"]["worst"] = {"index": line["worst_index"], **tasks[-1]}
    return list(series.values())


def assemble(
    processes: Sequence[Process],
    targets: Sequence[Target],
    plan: Plan,
    descriptions: Mapping[str, Description | None] | None = None,
) -> Result:
    """Makes a result of what the processes printed. There is a target for each of their cases."""
    named, peaks = cases_of(processes)
    cases = list(zip(targets, named, strict=True))
    for target, case in cases:
        if target.plugin and case.fault:  # it loses its rows in every scheme
            active.refuse(target.hash, f"in {target.scheme}, {case.fault}")
    cases = [(t, case) for t, case in cases if not (t.plugin and t.hash in active.refusals)]
    failures = [
        Failure(kind="library", name=t.name, reason=f"{t.name} {files.printable(case.fault)}")
        for t, case in cases
        if case.fault
    ]
    cases = [(target, case) for target, case in cases if not case.fault]
    if not cases:
        reasons = [*(failure.reason for failure in failures), *active.refusals.values()]
        raise CheckFailed(f"nothing was measured: {'; '.join(reasons)}")

    recorder = Recorder(processes, [*peaks, *(case for _, case in cases)], plan)
    series = []
    for target, case in cases:
        if plan.supercop:
            pooled = supercop_method.pooled(iter(case.columns))
            operations = supercop_method.series_of_pass(list(map(recorder.samples, pooled)))
        else:
            operations = _interleaved_series(case, recorder, plan.message_bytes)
        facts = {
            "check": case.lines[0]["check"],
            "description": (descriptions or {}).get(target.spec),
        }
        series += [dict(target) | facts | entry for entry in operations]
    aes_peaks = [
        {key: peak.lines[0][key] for key in ("isa", "aes_rounds")}
        | {"samples": recorder.samples(peak.columns[0])}
        for peak in peaks
    ]
    return recorder.result(failures, series=series, aes_peaks=aes_peaks)
