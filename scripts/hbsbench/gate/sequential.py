"""Deciding rows from short worker processes, with as few processes as the noise allows."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import median, mode
from typing import Generic, TypeVar

import numpy as np
from scipy.special import stdtrit

from hbsbench.analysis.stats import Estimate
from hbsbench.formats.results import OPERATIONS, Operation
from hbsbench.gate.pairs import Pair
from hbsbench.gate.verdicts import ALPHA, judge

# These are the numbers of processes after which a row gets an interim test. It gets a last test
# when the time is up.
INTERIM_TESTS = (8, 12, 18, 27, 45, 80, 150, 300)
LAST_TESTS_SHARE = 1 / 3  # of the error rate, since nothing follows if that test decides nothing
TRIM = 0.2
FEWEST_PROCESSES = 3

Case = TypeVar("Case")


def interval(log_ratios: Sequence[float], alphas: tuple[float, float]) -> Estimate:
    """Gives Tukey and McLaughlin's interval of the trimmed mean, so that one outlier decides
    nothing. The alphas are the chances that its lower and its upper end are wrong."""
    count = len(log_ratios)
    cut = int(TRIM * count)
    middle = np.sort(log_ratios)[cut : count - cut]
    centre, kept = float(middle.mean()), len(middle)
    if count < FEWEST_PROCESSES:
        return Estimate(math.exp(centre), 0, math.inf)
    spread = np.std(np.clip(log_ratios, middle[0], middle[-1]), ddof=1)  # Winsorised
    error = spread * math.sqrt((count - 1) / (kept * (kept - 1)))
    below, above = np.minimum(-stdtrit(kept - 1, alphas) * error, 10)
    return Estimate(math.exp(centre), math.exp(centre - below), math.exp(centre + above))


@dataclass
class Track:
    """The pairs of one operation, collected until it is decided."""

    pairs: list[Pair] = field(default_factory=list)
    ratio: Estimate | None = None
    decided: bool = False

    @property
    def is_open(self) -> bool:
        return not self.decided and len(self.pairs) < INTERIM_TESTS[-1]

    @property
    def is_quiet(self) -> bool:
        quiet = sum(one.quiet is not None for one in self.pairs)
        return quiet >= min(FEWEST_PROCESSES, len(self.pairs))

    def test(self, alphas: tuple[float, float], threshold: float) -> None:
        """Quiet rounds are the sharper ones, but they may be few. So they and all rounds each give
        an interval at half of the error rate, and the narrower one counts."""
        if self.decided or not self.pairs:
            return
        choices = [[one.whole.log_ratio for one in self.pairs]]
        quiet = [one.quiet.log_ratio for one in self.pairs if one.quiet]
        if len(quiet) >= FEWEST_PROCESSES and quiet != choices[0]:
            choices.append(quiet)
        shared = alphas[0] / len(choices), alphas[1] / len(choices)
        intervals = (interval(log_ratios, shared) for log_ratios in choices)
        self.ratio = min(intervals, key=lambda found: found.high / found.value)
        self.decided = judge(self.ratio, threshold) != "undecided"

    @property
    def figures(self) -> tuple[str, float, float]:
        """Gives the unit, the baseline and the candidate. The last follows from the paired ratio. A
        process may have lost the cycle counter, which changes its unit but not its ratio."""
        assert self.ratio
        counted = [one for one in self.pairs if one.quiet or not self.is_quiet]
        unit = mode(one.unit for one in counted)
        base = median((one.quiet or one.whole).base for one in counted if one.unit == unit)
        return unit, base, base * self.ratio.value


@dataclass
class Trial(Generic[Case]):
    case: Case
    tracks: dict[Operation, Track]
    processes: int = 0
    seconds: float = 0
    abandoned: bool = False

    @property
    def undecided(self) -> list[Operation]:
        """Gives the operations that need more processes, from the one that has had the fewest."""
        left = [name for name, track in self.tracks.items() if track.is_open]
        return [] if self.abandoned else sorted(left, key=lambda name: len(self.tracks[name].pairs))


Measure = Callable[
    [Case, Sequence[Operation], float], tuple[Mapping[Operation, Pair] | None, float]
]
"""It takes a case, its undecided operations and the seconds that are left. It gives pairs for some
of them, or None to abandon the case, and the seconds that it took."""


def sample(
    cases: Sequence[Case],
    measure: Measure[Case],
    threshold: float,
    budget: float,
    operations: Sequence[Operation] = OPERATIONS,
) -> list[Trial[Case]]:
    """Any row can raise a false alarm, so the lower ends share their half of ALPHA among all rows
    and interim tests. A false pass needs the slow row itself to be misjudged, so the upper ends
    share theirs among the tests only."""
    trials = [Trial(case, {name: Track() for name in operations}) for case in cases]
    rows = len(trials) * len(operations) or 1
    interim = ALPHA / 2 * (1 - LAST_TESTS_SHARE) / len(INTERIM_TESTS)
    last = ALPHA / 2 * LAST_TESTS_SHARE
    while (left := budget - sum(trial.seconds for trial in trials)) > 0:
        fitting = [t for t in trials if t.undecided and t.seconds <= left * t.processes]
        if not fitting:
            break
        trial = min(fitting, key=lambda t: (min(t.processes, INTERIM_TESTS[0]), t.seconds))
        pairs, seconds = measure(trial.case, trial.undecided, left)
        trial.processes += pairs is not None
        trial.seconds += seconds
        trial.abandoned = pairs is None
        for operation, found in (pairs or {}).items():
            track = trial.tracks[operation]
            track.pairs.append(found)
            if len(track.pairs) in INTERIM_TESTS:
                track.test((interim / rows, interim), threshold)
    for track in (track for trial in trials for track in trial.tracks.values()):
        track.test((last / rows, last), threshold)
    return trials
