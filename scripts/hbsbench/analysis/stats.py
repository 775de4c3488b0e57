"""Centres and their ratios, with 95% intervals. docs/method.md gives the reasons."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from hbsbench.formats.results import Statistic

Values = NDArray[np.float64]
Numbers = NDArray[np.int64]

RESAMPLES = 1000
RESAMPLES_AT_ONCE = 50  # bounds the memory
CONSECUTIVE_BATCHES = 5


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    @classmethod
    def exact(cls, value: float) -> "Estimate":
        return cls(value, value, value)

    @property
    def margin(self) -> float:
        """The longer side of the interval, as a fraction of the value."""
        return max(self.high - self.value, self.value - self.low) / self.value

    def times(self, factor: float) -> "Estimate":
        return Estimate(self.value * factor, self.low * factor, self.high * factor)


@dataclass(frozen=True, eq=False)
class Observations:
    """The values from which one figure follows, in time order."""

    values: Values
    statistic: Statistic
    rounds: Numbers
    """The round in which each value was measured."""
    batches: Numbers
    """The batch of each value. An interval follows from how much the batches differ."""
    independent: bool = False
    """Whether the batches are separate processes, and not just stretches of one."""
    method_error: float = 0
    """A share of the figure that all batches may be off by alike."""

    @classmethod
    def of(cls, values: Sequence[float], statistic: Statistic = "median") -> "Observations":
        """Takes the values as the rounds of one process."""
        rounds = np.arange(len(values))
        batches = rounds * CONSECUTIVE_BATCHES // len(values)
        return cls(np.asarray(values, dtype=np.float64), statistic, rounds, batches)

    @property
    def point(self) -> float:
        return float(_centre(self.values, self.statistic))

    @cached_property
    def bootstrapped(self) -> Estimate:
        """The narrower interval by which runs are judged if nothing is known of their core."""
        return _bootstrap(lambda a: _centre(a, self.statistic), self)

    def logs_by_batch(self) -> dict[int, float]:
        return {
            int(batch): math.log(_centre(self.values[self.batches == batch], self.statistic))
            for batch in np.unique(self.batches)
        }


def _stabilised_quartile(values: Values, number: int) -> Values:
    """SUPERCOP takes each of n samples 8 times, and then the mean of the 2n around the quartile."""
    n = values.shape[-1]
    repeated = np.repeat(np.sort(values), 8, axis=-1)
    return np.asarray(repeated[..., (2 * number - 1) * n : (2 * number + 1) * n].mean(axis=-1))


def stabilised_quartiles(values: Sequence[float] | Values) -> list[float]:
    array = np.asarray(values, dtype=np.float64)
    return [float(_stabilised_quartile(array, number)) for number in (1, 2, 3)]


def _centre(values: Values, statistic: Statistic) -> Values:
    if statistic == "stq2":
        return _stabilised_quartile(values, 2)
    return np.asarray((np.mean if statistic == "mean" else np.median)(values, axis=-1))


def _bootstrap(statistic: Callable[..., Values], *series: Observations) -> Estimate:
    """A circular block bootstrap over rounds, where `statistic` reduces the last axis. Whole blocks
    keep the likeness of neighbouring rounds, and drawing the same rounds from every series cancels
    the noise that they share. SUPERCOP's samples come in three passes, and share no rounds."""
    arrays = [one.values for one in series]
    in_passes = series[0].statistic == "stq2"
    paired = not in_passes and all(np.array_equal(one.rounds, series[0].rounds) for one in series)
    # Unlike Generator, RandomState gives the same numbers in every version of NumPy.
    random = np.random.RandomState(0)

    def draw(rounds: int) -> Numbers:
        block = max(1, rounds // 3 if in_passes else int(rounds**0.5 / 2))
        shape = (RESAMPLES_AT_ONCE, -(-rounds // block), 1)
        starts = random.randint(rounds, size=shape, dtype=np.int64)
        return (starts + np.arange(block)).reshape(RESAMPLES_AT_ONCE, -1)[:, :rounds] % rounds

    resampled = []
    for _ in range(RESAMPLES // RESAMPLES_AT_ONCE):
        shared = draw(len(arrays[0])) if paired else None
        resampled.append(
            statistic(*(a[draw(len(a)) if shared is None else shared] for a in arrays))
        )
    low, high = np.quantile(np.concatenate(resampled), [0.025, 0.975])
    value = float(statistic(*arrays))
    return Estimate(value, min(float(low), value), max(float(high), value))


def _interval(
    statistic: Callable[..., Values], logs: Sequence[float], *series: Observations
) -> Estimate:
    """Student's interval over the logarithms of the batches' figures. Batches of one process are
    alike, so there the bootstrap's interval counts too, wherever it is wider."""
    value = float(statistic(*(one.values for one in series)))
    count, reach = len(logs), 0.0
    if count > 1:
        reach = float(stdtrit(count - 1, 0.975) * np.std(logs, ddof=1)) / math.sqrt(count)
    factor = math.exp(math.hypot(reach, max(one.method_error for one in series)))
    low, high = value / factor, value * factor
    if count > 2 and all(one.independent for one in series):
        return Estimate(value, low, high)
    resampled = series[0].bootstrapped if len(series) == 1 else _bootstrap(statistic, *series)
    return Estimate(value, min(low, resampled.low), max(high, resampled.high))


def centre(observed: Observations) -> Estimate:
    logs = list(observed.logs_by_batch().values())
    return _interval(lambda a: _centre(a, observed.statistic), logs, observed)


def ratio(numerator: Observations, denominator: Observations) -> Estimate:
    """The ratio of the centres of two series from the same run."""
    above, below = numerator.logs_by_batch(), denominator.logs_by_batch()
    if (
        numerator.independent
        and len(above.keys() & below.keys()) < max(len(above), len(below)) / 2 + 1
    ):
        # The two were quiet in different processes, so there are too few pairs.
        error, freedom = log_difference_error(numerator, denominator)
        factor = math.exp(math.hypot(stdtrit(freedom, 0.975) * error, numerator.method_error))
        return Estimate(1, 1 / factor, factor).times(numerator.point / denominator.point)
    return _interval(
        lambda a, b: _centre(a, numerator.statistic) / _centre(b, denominator.statistic),
        [above[batch] - below[batch] for batch in above if batch in below],
        numerator,
        denominator,
    )


def log_difference_error(first: Observations, second: Observations) -> tuple[float, float]:
    """Gives Welch's standard error of the logarithm of the ratio of two figures from separate
    processes, and its degrees of freedom."""
    logs = [list(one.logs_by_batch().values()) for one in (first, second)]
    variances = np.array([np.var(one, ddof=1) / len(one) for one in logs])
    if not variances.any():
        return 0, 1
    freedom = variances.sum() ** 2 / sum(variances**2 / [len(one) - 1 for one in logs])
    return math.sqrt(variances.sum()), float(freedom)


def undisturbed(observed: Observations) -> float:
    """The 5th percentile, which is what a sample takes when nothing gets in its way."""
    return float(np.quantile(observed.values, 0.05))


def disturbance(observed: Observations) -> float:
    """Gives how far the median lies above the undisturbed samples, as a fraction."""
    return float(np.median(observed.values)) / undisturbed(observed) - 1
