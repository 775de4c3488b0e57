"""How much of the time each of this machine's CPUs is quiet."""

import os

from hbsbench.toolchain import worker

SECONDS = 2.0
LEAST_SECONDS_EACH = 0.05


def quiet_shares(quiet_width: float) -> dict[int, float | None]:
    """A share is None where the probe cannot tell. `quiet_width` is what a run has found."""
    cpus = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else [-1]
    options = {"seconds": max(SECONDS / len(cpus), LEAST_SECONDS_EACH), "quiet_width": quiet_width}
    return {
        cpu: worker.ask("survey", *worker.options(options | {"core": cpu}))["quiet_share"]
        for cpu in cpus
    }
