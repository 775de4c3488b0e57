"""The one way to read a result's samples: which of them count, and what the core was like."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from hbsbench.analysis import stats
from hbsbench.analysis.stats import Numbers, Observations
from hbsbench.formats.results import (
    LEAST_PROCESSES,
    ROUNDS_PER_WINDOW,
    Core,
    Method,
    Samples,
    Statistic,
)

MOST_UNCERTAINTY = 0.015
"""A sample is quiet if a sibling or a preemption can have moved it by at most this share."""
LEAST_QUIET_SAMPLES = 5
CONVERSION_ERROR = 0.005
"""Estimated cycles may lie this far from true ones, in every process alike. See docs/method.md."""

# If nothing is known of its core, a run is called noisy past either of these.
MOST_MARGIN = 0.02
MOST_DISTURBANCE = 0.10

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Sampled:
    """A quiet row keeps only its quiet samples, and any other row keeps all."""

    core: Core
    count: int
    """The number of all samples, kept or not."""
    cycles: Observations
    """These are in the unit of the run."""
    seconds: Observations | None
    """This is None if the samples have no time, as in some of SUPERCOP's files."""

    @property
    def undisturbed(self) -> float:
        """The best guess at the figure of a quiet core, for work that never varies."""
        return self.cycles.point if self.core == "quiet" else stats.undisturbed(self.cycles)


def worst_core(rows: Iterable[Sampled]) -> Core:
    return max((row.core for row in rows), key=["quiet", "unknown", "shared"].index)


def _batches(method: Method, statistic: Statistic, count: int) -> tuple[Numbers, bool]:
    """Gives each sample's batch, and whether those are separate processes."""
    rounds = np.arange(count)
    if statistic == "stq2":
        return rounds * method.rounds // count, False
    if len(method.processes) >= LEAST_PROCESSES:
        lengths = [process.rounds for process in method.processes]
        return np.repeat(np.arange(len(lengths)), lengths), True
    if statistic == "mean":  # only whole windows do the same work
        windows = -(-count // ROUNDS_PER_WINDOW)
        batches = min(windows, stats.CONSECUTIVE_BATCHES)
        return rounds // ROUNDS_PER_WINDOW * batches // windows, False
    return rounds * stats.CONSECUTIVE_BATCHES // count, False


def _quiet_samples(samples: Samples, statistic: Statistic) -> Mask:
    """Stateful signing is judged by whole windows, and SUPERCOP's method as a whole."""
    count = len(samples.values)
    length = {"median": 1, "mean": ROUNDS_PER_WINDOW, "stq2": count}[statistic]
    unit = np.arange(count) // length
    uncertain, total = np.bincount(unit, samples.uncertainty), np.bincount(unit, samples.values)
    return np.asarray(uncertain <= MOST_UNCERTAINTY * total)[unit]


def read(method: Method, samples: Samples, statistic: Statistic = "median") -> Sampled:
    count = len(samples.values)
    batches, independent = _batches(method, statistic, count)
    core: Core = "unknown"
    kept = np.ones(count, dtype=np.bool_)
    if samples.uncertainty:
        quiet = _quiet_samples(samples, statistic)
        spread = not independent or len(np.unique(batches[quiet])) >= LEAST_PROCESSES
        core = "quiet" if quiet.sum() >= LEAST_QUIET_SAMPLES and spread else "shared"
        kept = quiet if core == "quiet" else kept

    cycles = Observations(
        np.asarray(samples.values, dtype=np.float64)[kept],
        statistic,
        np.flatnonzero(kept),
        batches[kept],
        independent,
        CONVERSION_ERROR if method.unit == "estimated-cycles" else 0,
    )
    if samples.ticks:
        ticks = np.maximum(np.asarray(samples.ticks)[kept] - method.timer_overhead, 1)
    elif method.unit == "ticks":
        ticks = cycles.values
    else:
        return Sampled(core, count, cycles, None)
    return Sampled(core, count, cycles, replace(cycles, values=ticks / method.ticks_per_second))


@dataclass(frozen=True)
class Noise:
    """What the spread of samples says of a run whose core could not be watched."""

    margin: float
    disturbance: float

    @classmethod
    def of(cls, rows: Iterable[Sampled]) -> "Noise":
        unknown = [row.cycles for row in rows if row.core == "unknown"]
        # Stateful signing does other work in each round, so its spread says nothing of noise.
        alike = [one for one in unknown if one.statistic != "mean"]
        return cls(
            max((one.bootstrapped.margin for one in unknown), default=0),
            max(map(stats.disturbance, alike), default=0),
        )

    @property
    def too_high(self) -> bool:
        return self.margin > MOST_MARGIN or self.disturbance > MOST_DISTURBANCE
