"""Deciding rows from the launches of a worker, with as few launches as the noise allows."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import median, mode
from typing import Generic, TypeVar

import numpy as np
from scipy.stats import mstats, t

from hbsbench.analysis.stats import Estimate
from hbsbench.formats.results import OPERATIONS, Series
from hbsbench.gate.verdicts import ALPHA, judge

# A row is judged only after these many launches, and once more when the time is up.
LOOKS = (8, 12, 18, 27, 40, 60, 90, 135, 200, 300, 450)
TRIM = 0.2
FEWEST_LAUNCHES = 3
WINDOW = 64  # the indices that a stateful library signs in 16 rounds
ROUNDS_PER_REPEAT = 8  # 32 indices: a bottom tree, or a turn of the traversal at height 10

Subject = TypeVar("Subject")


@dataclass(frozen=True)
class Pair:
    """One operation in one launch."""

    unit: str
    base: float
    log_ratio: float


def pair(base: Series, new: Series, unit: str) -> Pair:
    """Both sides had the same inputs in each round, a moment apart. Stateful signing is dear at
    some indices only, which a median would miss. Its costs repeat, so a mean of the cheaper of
    two repeats sees those indices and few interrupts."""
    before, after = (np.asarray(series.samples.values, dtype=np.float64) for series in (base, new))
    if base.statistic == "mean":
        before, after = (
            side.reshape(-1, ROUNDS_PER_REPEAT).min(axis=0) for side in (before, after)
        )
        return Pair(unit, before.mean(), math.log(after.mean() / before.mean()))
    return Pair(unit, float(np.median(before)), float(np.median(np.log(after / before))))


def interval(log_ratios: Sequence[float], alphas: tuple[float, float]) -> Estimate:
    """Tukey and McLaughlin's, for the trimmed mean, so that a wild launch decides nothing. The
    alphas are the chances that its lower and its upper end are wrong."""
    count = len(log_ratios)
    centre = float(mstats.trimmed_mean(log_ratios, (TRIM, TRIM)))
    if count < FEWEST_LAUNCHES:
        return Estimate(math.exp(centre), 0, math.inf)
    kept = count - 2 * int(TRIM * count)
    spread = np.std(mstats.winsorize(np.asarray(log_ratios), (TRIM, TRIM)), ddof=1)
    error = spread * math.sqrt((count - 1) / (kept * (kept - 1)))
    below, above = np.minimum(t.isf(alphas, kept - 1) * error, 10)
    return Estimate(math.exp(centre), math.exp(centre - below), math.exp(centre + above))


@dataclass
class Track:
    """The launches of one operation, until it is decided."""

    pairs: list[Pair] = field(default_factory=list)
    ratio: Estimate | None = None
    decided: bool = False

    def look(self, alphas: tuple[float, float], threshold: float) -> None:
        if self.pairs and not self.decided:
            self.ratio = interval([p.log_ratio for p in self.pairs], alphas)
            self.decided = judge(self.ratio, threshold) != "undecided"

    @property
    def sides(self) -> tuple[str, float, float]:
        """A unit, base and new. The new side follows from the ratio, which knows the pairs. A
        launch may have lost the cycle counter, which changes its unit but not its ratio."""
        assert self.ratio
        unit = mode(p.unit for p in self.pairs)
        base = median(p.base for p in self.pairs if p.unit == unit)
        return unit, base, base * self.ratio.value


@dataclass
class Trial(Generic[Subject]):
    subject: Subject
    tracks: dict[str, Track] = field(default_factory=lambda: {op: Track() for op in OPERATIONS})
    launches: int = 0
    seconds: float = 0
    abandoned: bool = False

    @property
    def is_open(self) -> bool:
        undecided = not all(track.decided for track in self.tracks.values())
        return undecided and not self.abandoned and self.launches < LOOKS[-1]


def sample(
    subjects: Sequence[Subject],
    launch: Callable[[Subject], tuple[Mapping[str, Pair] | None, float]],
    threshold: float,
    budget: float,
) -> list[Trial[Subject]]:
    """`launch` gives a pair for each operation, or None to abandon the subject, and the seconds
    that it took. Any row can raise a false alarm, so the lower ends share their half of ALPHA
    among all rows and looks. A false pass needs the slow row itself to be misjudged, so the upper
    ends share theirs among the looks only."""
    trials = [Trial(subject) for subject in subjects]
    each_look = ALPHA / 2 / (len(LOOKS) + 1)
    alphas = each_look / (len(trials) * len(OPERATIONS) or 1), each_look
    while True:
        left = budget - sum(trial.seconds for trial in trials)
        fitting = [t for t in trials if t.is_open and t.seconds <= max(left, 0) * t.launches]
        if not fitting:
            break
        trial = min(fitting, key=lambda t: (min(t.launches, LOOKS[0]), t.seconds))
        pairs, seconds = launch(trial.subject)
        trial.launches += 1
        trial.seconds += seconds
        trial.abandoned = pairs is None
        for operation, found in (pairs or {}).items():
            track = trial.tracks[operation]
            track.pairs += [] if track.decided else [found]
            if trial.launches in LOOKS:
                track.look(alphas, threshold)
    for track in (track for trial in trials for track in trial.tracks.values()):
        track.look(alphas, threshold)
    return trials
