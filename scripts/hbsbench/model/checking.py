"""Judges the model against a quiet run, on any CPU that it knows."""

from pathlib import Path

from hbsbench.analysis.signatures import Analysis, Row
from hbsbench.base import console, parallel
from hbsbench.base.errors import HbsError
from hbsbench.formats import modelled
from hbsbench.formats.modelled import Check, CheckedRow
from hbsbench.formats.results import USUAL_MESSAGE_BYTES, Result
from hbsbench.formats.targets import Target
from hbsbench.model import estimating, tracing
from hbsbench.model.cores import CORES, Core
from hbsbench.render import table6
from hbsbench.running import selection
from hbsbench.toolchain import worker


def _core(result: Result, path: Path) -> Core:
    for core in CORES:
        if result.machine.microarchitecture in core.design.members:
            return core
    raise HbsError(
        f"{path} is from {result.machine.title}, which the model does not know; give a run from "
        f"{', '.join(core.design.title for core in CORES)}"
    )


def _quiet_rows(result: Result) -> list[tuple[Target, Row]]:
    """Gives each row with its target, if this build would run the same kernels for that."""
    found = []
    for row in Analysis(result).rows:
        series = row.series
        own = series.scheme == table6.SCHEME and series.hash in worker.info()["hashes"]
        usual = not series.name and series.message_bytes == USUAL_MESSAGE_BYTES
        if own and usual and row.sampled.core == "quiet" and result.method.unit != "ticks":
            names = series.scheme, series.hash, [series.isa], [series.engine]
            if (target := selection.one(*names, any_cpu=True)).kernels == series.kernels:
                found.append((target, row))
    return [(target, row) for target, row in found if target.isa != "portable"]


def against(result: Result, path: Path) -> Check:
    core, rows, build = _core(result, path), _quiet_rows(result), worker.info()["build"]
    if not (rows and result.build):
        raise HbsError(
            f"{path} has no quiet cycle counts of SPHINCS-256; make some with `hbsbench table6`"
        )
    if (result.build.compiler, result.build.flags) != (build["compiler"], build["flags"]):
        raise HbsError(
            f"{path} ran the code of {result.build.compiler} with {result.build.flags}; build with "
            "those, or measure again"
        )
    if result.build.commit != build.get("commit"):
        console.tell(
            f"{path} is from commit {result.build.commit}, and this build is not. Any change of "
            "the kernels since then will count as the model's error."
        )
    targets = list(dict.fromkeys(target for target, _ in rows))
    with console.progress("Simulating") as advance, tracing.tracer([core]) as tracer:
        costs = parallel.each(lambda target: tracer.of_target(target, [core]), targets, advance)
    cycles = {t: estimating.by_operation(c, core) for t, c in zip(targets, costs, strict=True)}
    return Check(
        format=modelled.CHECK_FORMAT,
        version=modelled.VERSION,
        cpu=core.design.title,
        model=estimating.name(),
        compiler=build["compiler"],
        commit=build.get("commit") or None,
        run_commit=result.build.commit,
        run_created=result.created,
        run_unit=result.method.unit,
        rows=[
            CheckedRow(
                target=target,
                operation=row.series.operation,
                measured=round(row.cycles.value),
                modelled=cycles[target][row.series.operation],
            )
            for target, row in rows
        ],
    )
