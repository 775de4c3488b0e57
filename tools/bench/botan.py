"""Times Botan's XMSS-SHA2_10_256 and ours alternately, on one core and by the wall clock."""

import os
import re
import subprocess
from collections import defaultdict
from statistics import median

from hbsbench.analysis import stats
from hbsbench.analysis.stats import Estimate
from hbsbench.base import console
from hbsbench.base.errors import CheckFailed
from hbsbench.formats.results import OPERATIONS
from hbsbench.formats.targets import Target
from hbsbench.running import selection
from hbsbench.running.processes import Plan, Run
from hbsbench.running.recording import cases_of

SET = "XMSS-SHA2_10_256"
REPEATS = 11


def parse_speed(output: str) -> dict[str, float]:
    """Gives the seconds of each operation, from the totals that `botan speed` prints."""
    pattern = rf"^{SET} +\d+ (\w+)/sec;.*\((\d+) ops? in ([\d.]+) ms\)"
    found = {
        op: float(ms) / 1000 / int(count) for op, count, ms in re.findall(pattern, output, re.M)
    }
    if not {"keygen", "verify"} <= set(found):
        raise CheckFailed(f"`botan speed XMSS` gave no figures for {SET}; it needs Botan 2.19")
    return found


def _theirs(core: int) -> dict[str, float]:
    """Botan is pinned to one core, because it would otherwise use several threads."""
    done = subprocess.run(
        ["botan", "speed", "--msec=1000", "XMSS"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: os.sched_setaffinity(0, {core}),
    )
    return parse_speed(done.stdout)


def our_seconds(core: int, target: Target) -> dict[str, float]:
    """Botan reports wall time on whatever the core is like, so we do not wait either."""
    plan = Plan(seconds=0, min_rounds=1, max_rounds=1, core=core, wait=False)
    (process,) = Run([target.spec], plan).complete()
    (case,), _ = cases_of([process])
    rate = process.event("end")["ticks_per_second"]
    ticks = [median(sample.ticks for sample in column) for column in case.columns]
    return {op: n / rate for op, n in zip(OPERATIONS, ticks, strict=False)}


def speedups(isa: str) -> dict[str, Estimate]:
    (target,) = selection.targets([SET], isas=[isa])
    core = max(os.sched_getaffinity(0))
    seconds: dict[tuple[str, str], list[float]] = defaultdict(list)
    with console.progress("Timing Botan and our code") as advance:
        for done in range(REPEATS):
            for owner, figures in (("theirs", _theirs(core)), ("ours", our_seconds(core, target))):
                for operation, time in figures.items():
                    seconds[owner, operation].append(time)
            advance((done + 1) / REPEATS)
    return {
        op: stats.ratio(*(stats.Observations.of(seconds[who, op]) for who in ("theirs", "ours")))
        for op in ("keygen", "verify")
    }
