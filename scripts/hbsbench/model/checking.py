"""Judges the model against a quiet run, on any CPU that llvm-mca knows."""

from pathlib import Path

from hbsbench.analysis.signatures import Analysis, Row
from hbsbench.base import console
from hbsbench.base.errors import HbsError
from hbsbench.formats import cpus, modelled
from hbsbench.formats.cpus import Design
from hbsbench.formats.modelled import Check, CheckedRow
from hbsbench.formats.results import USUAL_MESSAGE_BYTES, Result
from hbsbench.formats.targets import Target
from hbsbench.model import estimating, mca
from hbsbench.render import table6
from hbsbench.running import selection
from hbsbench.toolchain import worker

# Besides the three that can be asked for by name. All have an AES latency of 4.
_OTHER_CORES = (
    Design(
        "Skylake server", "aesni", (), ("Skylake server", "Cascade Lake"), "skylake-avx512", 4, 1
    ),
    Design("Zen 3", "vaes256", (), ("Zen 3",), "znver3", 4, 2),
    Design("Zen 4", "avx512", (), ("Zen 4",), "znver4", 4, 2),
)


def _design(result: Result, path: Path) -> Design:
    known = [*cpus.DESIGNS.values(), *_OTHER_CORES]
    for design in known:
        if result.machine.microarchitecture in design.members:
            return design
    raise HbsError(
        f"{path} is from {result.machine.title}, which the model does not know; give a run from "
        f"{', '.join(design.title for design in known)}"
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
    design, rows, build = _design(result, path), _quiet_rows(result), worker.info()["build"]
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
    cycles = estimating.cycles_of(design, list(dict.fromkeys(target for target, _ in rows)))
    return Check(
        format=modelled.CHECK_FORMAT,
        version=modelled.VERSION,
        cpu=design.title,
        model=mca.version(),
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
