"""Each trial gives rows of a table: what was tried, what was found, the target, and the verdict."""

import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import permutations
from pathlib import Path
from statistics import median

import numpy as np
from hbsbench.analysis.samples import MOST_UNCERTAINTY
from hbsbench.analysis.signatures import Analysis, Row
from hbsbench.base import paths
from hbsbench.formats.results import Series
from hbsbench.formats.targets import label
from hbsbench.gate import stored
from hbsbench.toolchain import worker

from tools.trust import running

Cells = list[str]
LONG = ["run", "--scheme", "slhdsa-128s", "--hash", "shake256", "--isa", "aesni", "--seconds", "4"]
SLICED, SLICED_SECONDS = "sphincs256:chacha12:aesni:paper", 30
LOOP_SECONDS = {"verify": 20e-6, "keygen": 20e-3, "sign": 2}
THRESHOLD = 0.02  # the default of `compare`


def _row(trial: str, found: str, target: str, met: bool) -> Cells:
    return [trial, found, target, "met" if met else "MISSED"]


def _within(trial: str, error: float, most: float) -> Cells:
    return _row(trial, f"{error:.2%}", f"within {100 * most:g}%", abs(error) <= most)


def only(runs: Sequence[Analysis], wanted: Callable[[Series], bool]) -> list[Analysis]:
    """Gives the same runs with these series alone."""
    results = (run.result for run in runs)
    return [
        Analysis(r.model_copy(update={"series": list(filter(wanted, r.series))})) for r in results
    ]


def _cells(runs: Sequence[Analysis]) -> Iterator[tuple[list[Row], float]]:
    """Gives each cell's row in every run, and the median of their figures."""
    by_name = [{(label(row.series), row.section): row for row in run.rows} for run in runs]
    for name in by_name[0]:
        rows = [found[name] for found in by_name]
        yield rows, median(row.cycles.value for row in rows)


def agreement(name: str, runs: Sequence[Analysis], most: float) -> list[Cells]:
    cells = list(_cells(runs))
    worst = max(abs(row.cycles.value / centre - 1) for rows, centre in cells for row in rows)
    cores = [row.sampled.core for rows, _ in cells for row in rows]
    quiet = cores.count("quiet")
    return [
        _within(f"{name}: farthest from the median of {len(runs)} runs", worst, most),
        ["  rows that were quiet", f"{quiet} of {len(cores)}", "", ""],
    ]


def intervals(runs: Sequence[Analysis]) -> list[Cells]:
    estimates = [(row.cycles, centre) for rows, centre in _cells(runs) for row in rows]
    covered = sum(e.low <= centre <= e.high for e, centre in estimates) / len(estimates)
    typical = median(e.margin for e, _ in estimates)
    return [
        _row("  intervals that cover that median", f"{covered:.0%}", "90% or more", covered >= 0.9),
        _row("  their median half-width", f"{typical:.2%}", "under 2%", typical < 0.02),
    ]


def comparisons(runs: Sequence[Analysis]) -> list[Cells]:
    pairs = list(permutations(runs, 2))
    found = Counter(stored.compare("", *pair, THRESHOLD, None).exit_status for pair in pairs)
    passed = found[0] / len(pairs)
    return [
        _row(f"  compare on {len(pairs)} ordered pairs: exit 1", str(found[1]), "0", not found[1]),
        _row("  exit 0", f"{passed:.0%}", "80% or more", passed >= 0.8),
    ]


def long_operation() -> list[Cells]:
    runs = only(running.repeated("long", LONG), lambda series: series.operation == "sign")
    milliseconds = median(run.rows[0].nanoseconds or 0 for run in runs) / 1e6
    return agreement(f"a signature of {milliseconds:.0f} ms", runs, 0.03)


def known_loops(cycles_per_second: float) -> list[Cells]:
    cycles = {op: int(round(time * cycles_per_second, -2)) for op, time in LOOP_SECONDS.items()}
    library = running.FOLDER / "known_loops.so"
    flags = [f"-D{operation.upper()}_CYCLES={count}" for operation, count in cycles.items()]
    source = Path(__file__).with_name("known_loops.c")
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", *flags, source, "-o", library], check=True)
    arguments = ["run", "--library", f"loops={library}", "--library-sizes", "1,1,59"]
    rows = running.measured("loops", arguments).rows
    found = {row.section: row for row in rows}
    return [
        _within(
            f"a loop of {seconds:g} s, {found[op].sampled.core}: against its true cycles",
            found[op].cycles.value / cycles[op] - 1,
            0.01,
        )
        for op, seconds in LOOP_SECONDS.items()
    ]


def slices() -> list[Cells]:
    """A sibling can come and go unseen within a whole run, which only adds cycles. So the whole
    runs that count are those within 2% of their 5th percentile. The system's own interrupts
    are taken out of both, which the loops of known cycles check."""
    with worker.using(paths.worker().parent / "tools" / "trust" / "slices"):
        lines = list(worker.replies(SLICED, SLICED_SECONDS))
    sliced = [n["sliced"] for n in lines if "sliced" in n and n["uncertainty"] <= MOST_UNCERTAINTY]
    whole = np.array([n["whole"] * (1 - n["interrupt_share"]) for n in lines if "whole" in n])
    if not (sliced and len(whole)):
        return [_row("signing in slices, against whole runs", "never quiet", "", False)]
    undisturbed = whole[whole <= 1.02 * np.quantile(whole, 0.05)]
    trial = f"signing in slices, against {len(undisturbed)} undisturbed whole runs"
    return [_within(trial, median(sliced) / float(np.median(undisturbed)) - 1, 0.015)]


def stops(runs: Sequence[Analysis]) -> list[Cells]:
    stopped = running.measured("stopped", running.TABLE6, stopped=True)
    centres = (centre for _, centre in _cells(runs))
    moves = [
        row.cycles.value / centre - 1 for row, centre in zip(stopped.rows, centres, strict=True)
    ]
    trial = f"table6 stopped {running.STOPS} times for a second: largest move"
    return [_within(trial, max(moves, key=abs), 0.02)]


def fresh_clone() -> list[Cells]:
    with tempfile.TemporaryDirectory() as folder:
        seconds, waited = running.seconds_from_a_fresh_clone(Path(folder, "clone"))
    trial = f"make table6 from a fresh clone, with {waited:.0f} s of waiting"
    return [_row(trial, f"{seconds:.0f} s", "under 180 s", seconds < 180)]
