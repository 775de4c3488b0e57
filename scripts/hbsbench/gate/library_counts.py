"""Exact counts of the user's libraries: their instructions under Valgrind."""

from collections.abc import Mapping, Sequence

from hbsbench.base import console, parallel, paths
from hbsbench.base.errors import HbsError
from hbsbench.formats.results import OPERATIONS, Operation
from hbsbench.formats.targets import Target
from hbsbench.gate import callgrind, cases, counts, libraries
from hbsbench.gate.counts import Baseline, Counts, Tally
from hbsbench.gate.selecting import Selection
from hbsbench.running.libraries import External
from hbsbench.toolchain import worker

UNSEEDED_COUNTINGS = 3


def require_valgrind() -> None:
    if not callgrind.is_present():
        raise HbsError("a library's counts come from Valgrind; install it, or leave --counts out")


def _count(name: str, side: External, timeout: float) -> dict[Operation, Counts]:
    """A library with randomness of its own is counted several times, and keeps only the counts that
    repeat."""
    seeded = worker.ask("exercise-library", side.argument) == worker.ask(
        "exercise-library", side.argument
    )
    countings = [
        callgrind.library_instructions(paths.worker(), side.argument, name, timeout)
        for _ in range(1 if seeded else UNSEEDED_COUNTINGS)
    ]
    steady = (found[0] if len(set(found)) == 1 else None for found in zip(*countings, strict=True))
    return {
        operation: Counts(f=0, h=0, blocks=0, aes_rounds=0, instructions=count)
        for operation, count in zip(OPERATIONS, steady, strict=True)
    }


def _baseline(
    sides: Mapping[str, External], found: Sequence[dict[Operation, Counts]], chosen: Selection
) -> Baseline:
    return Baseline(
        format=counts.FORMAT,
        version=counts.VERSION,
        compiler=counts.OF_A_LIBRARY,
        flags=counts.OF_A_LIBRARY,
        selection=chosen,
        targets=dict(zip(sides, found, strict=True)),
        interoperates={
            name: scheme for name, side in sides.items() if (scheme := libraries.identity(side))
        },
    )


def tally(
    versions: libraries.Versions, chosen: Selection, ours: Sequence[Target], timeout: float
) -> Tally:
    found = libraries.matched(versions, ours, timeout)
    for case in found.cases:
        if not case.fault:
            cases.check(case, timeout)
    faults = found.faults | {case.name: case.fault for case in found.cases if case.fault}
    before = {case.name: case.base for case in found.cases if not case.fault}
    after = {case.name: case.new for case in found.cases} | found.new
    after = {name: side for name, side in after.items() if name not in faults}

    work = [(f"the base of {name}", side) for name, side in before.items()] + list(after.items())
    with console.progress("Counting instructions") as advance:
        counted = parallel.each(lambda one: _count(*one, timeout), work, advance)
    new = _baseline(after, counted[len(before) :], chosen)
    if not versions.base_name:
        return Tally(versions.name, new, faults)
    base = _baseline(before, counted[: len(before)], chosen)
    base = base.model_copy(update={"targets": base.targets | {name: {} for name in found.gone}})
    return Tally(versions.name, new, faults, versions.base_name, base)
