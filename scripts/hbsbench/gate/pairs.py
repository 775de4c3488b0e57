"""Turns the rounds of one process into one ratio of candidate to baseline."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hbsbench.analysis.samples import MOST_UNCERTAINTY
from hbsbench.analysis.stats import Numbers
from hbsbench.base.errors import CheckFailed
from hbsbench.running.recording import Column, Sample

WINDOW = 64  # the indices that a stateful library signs in 16 rounds
ROUNDS_PER_REPEAT = 8  # 32 indices: a bottom tree, or a turn of the traversal at height 10
LEAST_QUIET_ROUNDS = 3

# From the best unit to the worst, each with its field of a sample.
_UNITS = {"core-cycles": "core_cycles", "estimated-cycles": "estimated_cycles", "ticks": "ticks"}


@dataclass(frozen=True)
class Figures:
    base: float
    log_ratio: float


@dataclass(frozen=True)
class Pair:
    """The figures of one operation in one process."""

    unit: str
    whole: Figures
    """These come from all its rounds."""
    quiet: Figures | None = None
    """These come from the rounds in which the core was quiet for both builds, if it had enough."""


def _unit_of(samples: Sequence[Sample]) -> str:
    for unit, field in _UNITS.items():
        if all(getattr(sample, field) for sample in samples):
            return unit
    raise CheckFailed("the timer is too coarse to measure with; try another machine")


def _uncertainty(sample: Sample) -> float:
    return 1 if sample.uncertain_ticks is None else sample.uncertain_ticks / max(sample.ticks, 1)


def _window_mean(values: Numbers, doubts: Numbers) -> tuple[float, bool]:
    """Indices i and i + 32 do the same work, so the faster of the two samples is used. The second
    value tells whether those were quiet."""
    values, doubts = (one.reshape(-1, ROUNDS_PER_REPEAT) for one in (values, doubts))
    faster = values.argmin(axis=0), np.arange(ROUNDS_PER_REPEAT)
    doubt = np.average(doubts[faster], weights=values[faster])
    return float(values[faster].mean()), bool(doubt <= MOST_UNCERTAINTY)


def _medians(before: Numbers, after: Numbers) -> Figures:
    return Figures(float(np.median(before)), float(np.median(np.log(after / before))))


def pair(base: Column, new: Column, *, stateful_signing: bool = False) -> Pair:
    """The two builds had the same inputs in each round, a moment apart, so drift cancels in that
    round's ratio. Stateful signing is costly at some indices only, which a median would miss."""
    unit = _unit_of([*base, *new])
    before, after = (np.array([getattr(s, _UNITS[unit]) for s in side]) for side in (base, new))
    doubts = np.array([list(map(_uncertainty, side)) for side in (base, new)])
    if stateful_signing:
        first, first_quiet = _window_mean(before, doubts[0])
        second, second_quiet = _window_mean(after, doubts[1])
        whole = Figures(first, math.log(second / first))
        return Pair(unit, whole, whole if first_quiet and second_quiet else None)
    calm = doubts.max(axis=0) <= MOST_UNCERTAINTY
    enough = calm.sum() >= min(LEAST_QUIET_ROUNDS, len(calm))
    quiet = _medians(before[calm], after[calm]) if enough else None
    return Pair(unit, _medians(before, after), quiet)
