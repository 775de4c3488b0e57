"""Deciding rows from short worker processes, with as few processes as the noise allows."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import median, mode
from typing import Generic, TypeVar

import numpy as np
from scipy.stats import mstats, t

from hbsbench.analysis.samples import Sampled
from hbsbench.analysis.stats import Estimate
from hbsbench.formats.results import OPERATIONS
from hbsbench.gate.verdicts import ALPHA, judge

# These are the numbers of processes after which a row gets an interim test. It gets a last test
# when the time is up.
INTERIM_TESTS = (8, 12, 18, 27, 40, 60, 90, 135, 200, 300, 450)
TRIM = 0.2
FEWEST_PROCESSES = 3
WINDOW = 64  # the indices that a stateful library signs in 16 rounds
ROUNDS_PER_REPEAT = 8  # 32 indices: a bottom tree, or a turn of the traversal at height 10

Case = TypeVar("Case")


@dataclass(frozen=True)
class Pair:
    """The figures of one operation in one process."""

    unit: str
    base: float
    log_ratio: float


def pair(base: Sampled, new: Sampled, unit: str) -> Pair:
    """The baseline and the candidate had the same inputs in each round, a moment apart, so rounds
    that count for both are compared. Stateful signing is costly at some indices only, which a
    median would miss. Indices i and i + 32 do the same work, so the faster of the two samples is
    used."""
    before, after = base.cycles, new.cycles
    if before.statistic == "mean":
        first, second = (
            one.values.reshape(-1, ROUNDS_PER_REPEAT).min(axis=0).mean() for one in (before, after)
        )
        return Pair(unit, first, math.log(second / first))
    _, here, there = np.intersect1d(before.rounds, after.rounds, return_indices=True)
    ratios = after.values[there] / before.values[here] if len(here) else after.point / before.point
    return Pair(unit, before.point, float(np.median(np.log(ratios))))


def interval(log_ratios: Sequence[float], alphas: tuple[float, float]) -> Estimate:
    """Gives Tukey and McLaughlin's interval of the trimmed mean, so that one outlier decides
    nothing. The alphas are the chances that its lower and its upper end are wrong."""
    count = len(log_ratios)
    centre = float(mstats.trimmed_mean(log_ratios, (TRIM, TRIM)))
    if count < FEWEST_PROCESSES:
        return Estimate(math.exp(centre), 0, math.inf)
    kept = count - 2 * int(TRIM * count)
    spread = np.std(mstats.winsorize(np.asarray(log_ratios), (TRIM, TRIM)), ddof=1)
    error = spread * math.sqrt((count - 1) / (kept * (kept - 1)))
    below, above = np.minimum(t.isf(alphas, kept - 1) * error, 10)
    return Estimate(math.exp(centre), math.exp(centre - below), math.exp(centre + above))


@dataclass
class Track:
    """The pairs of one operation, collected until it is decided."""

    pairs: list[Pair] = field(default_factory=list)
    ratio: Estimate | None = None
    decided: bool = False

    def test(self, alphas: tuple[float, float], threshold: float) -> None:
        if self.pairs and not self.decided:
            self.ratio = interval([p.log_ratio for p in self.pairs], alphas)
            self.decided = judge(self.ratio, threshold) != "undecided"

    @property
    def figures(self) -> tuple[str, float, float]:
        """Gives the unit, the baseline and the candidate. The last follows from the paired ratio. A
        process may have lost the cycle counter, which changes its unit but not its ratio."""
        assert self.ratio
        unit = mode(p.unit for p in self.pairs)
        base = median(p.base for p in self.pairs if p.unit == unit)
        return unit, base, base * self.ratio.value


@dataclass
class Trial(Generic[Case]):
    case: Case
    tracks: dict[str, Track] = field(default_factory=lambda: {op: Track() for op in OPERATIONS})
    processes: int = 0
    seconds: float = 0
    abandoned: bool = False

    @property
    def is_open(self) -> bool:
        undecided = not all(track.decided for track in self.tracks.values())
        return undecided and not self.abandoned and self.processes < INTERIM_TESTS[-1]


def sample(
    cases: Sequence[Case],
    measure: Callable[[Case], tuple[Mapping[str, Pair] | None, float]],
    threshold: float,
    budget: float,
) -> list[Trial[Case]]:
    """`measure` gives a pair for each operation, or None to abandon the case, and the seconds that
    it took. Any row can raise a false alarm, so the lower ends share their half of ALPHA among all
    rows and interim tests. A false pass needs the slow row itself to be misjudged, so the upper
    ends share theirs among the tests only."""
    trials = [Trial(case) for case in cases]
    each_test = ALPHA / 2 / (len(INTERIM_TESTS) + 1)
    alphas = each_test / (len(trials) * len(OPERATIONS) or 1), each_test
    while True:
        left = budget - sum(trial.seconds for trial in trials)
        fitting = [t for t in trials if t.is_open and t.seconds <= max(left, 0) * t.processes]
        if not fitting:
            break
        trial = min(fitting, key=lambda t: (min(t.processes, INTERIM_TESTS[0]), t.seconds))
        pairs, seconds = measure(trial.case)
        trial.processes += 1
        trial.seconds += seconds
        trial.abandoned = pairs is None
        for operation, found in (pairs or {}).items():
            track = trial.tracks[operation]
            track.pairs += [] if track.decided else [found]
            if trial.processes in INTERIM_TESTS:
                track.test(alphas, threshold)
    for track in (track for trial in trials for track in trial.tracks.values()):
        track.test(alphas, threshold)
    return trials
