"""Centres and their ratios, with 95% intervals. docs/method.md gives the reasons."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hbsbench.formats.results import Statistic

Values = NDArray[np.float64]

RESAMPLES = 1000
RESAMPLES_AT_ONCE = 50  # bounds the memory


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


def _bootstrap(
    statistic: Callable[..., Values], *series: Sequence[float], in_passes: bool = False
) -> Estimate:
    """A circular block bootstrap over rounds. Whole blocks keep the likeness of neighbouring
    rounds, and drawing the same rounds from every series cancels the noise that they share.
    SUPERCOP's samples come in three passes, far apart, and its series share nothing.
    `statistic` reduces the last axis."""
    arrays = [np.asarray(values, dtype=np.float64) for values in series]
    # Unlike Generator, RandomState gives the same numbers in every version of NumPy.
    random = np.random.RandomState(0)

    def draw(rounds: int) -> NDArray[np.int64]:
        block = max(1, rounds // 3 if in_passes else int(rounds**0.5 / 2))
        shape = (RESAMPLES_AT_ONCE, -(-rounds // block), 1)
        starts = random.randint(rounds, size=shape, dtype=np.int64)
        return (starts + np.arange(block)).reshape(RESAMPLES_AT_ONCE, -1)[:, :rounds] % rounds

    resampled = []
    for _ in range(RESAMPLES // RESAMPLES_AT_ONCE):
        shared = None if in_passes else draw(len(arrays[0]))
        resampled.append(
            statistic(*(a[draw(len(a)) if shared is None else shared] for a in arrays))
        )
    low, high = np.quantile(np.concatenate(resampled), [0.025, 0.975])
    value = float(statistic(*arrays))
    return Estimate(value, min(float(low), value), max(float(high), value))


def _undisturbed(values: Values) -> Values:
    return np.asarray(np.quantile(values, 0.05, axis=-1))


def _stabilised_quartile(values: Values, number: int) -> Values:
    """SUPERCOP's: with each of n samples taken 8 times, the mean of the 2n around the quartile."""
    n = values.shape[-1]
    repeated = np.repeat(np.sort(values), 8, axis=-1)
    return np.asarray(repeated[..., (2 * number - 1) * n : (2 * number + 1) * n].mean(axis=-1))


def stabilised_quartiles(values: Sequence[float]) -> list[float]:
    array = np.asarray(values, dtype=np.float64)
    return [float(_stabilised_quartile(array, number)) for number in (1, 2, 3)]


def _centre(values: Values, statistic: Statistic) -> Values:
    if statistic == "stq2":
        return _stabilised_quartile(values, 2)
    return np.asarray((np.mean if statistic == "mean" else np.median)(values, axis=-1))


def point(values: Sequence[float], statistic: Statistic) -> float:
    return float(_centre(np.asarray(values, dtype=np.float64), statistic))


def centre(values: Sequence[float], statistic: Statistic = "median") -> Estimate:
    return _bootstrap(lambda a: _centre(a, statistic), values, in_passes=statistic == "stq2")


def ratio(
    numerator: Sequence[float],
    denominator: Sequence[float],
    statistics: tuple[Statistic, Statistic] = ("median", "median"),
) -> Estimate:
    """Of the centres of two series from the same run."""
    above, below = statistics
    return _bootstrap(
        lambda a, b: _centre(a, above) / _centre(b, below),
        numerator,
        denominator,
        in_passes=above == "stq2",
    )


def undisturbed(values: Sequence[float]) -> float:
    """The 5th percentile: what a sample takes when nothing gets in its way."""
    return float(_undisturbed(np.asarray(values, dtype=np.float64)))


def ratio_to_undisturbed(
    values: Sequence[float], limit: Sequence[float], scale: float, statistic: Statistic = "median"
) -> Estimate:
    """The centre of `values` over `scale` times the undisturbed `limit`."""
    return _bootstrap(lambda a, b: _centre(a, statistic) / (scale * _undisturbed(b)), values, limit)


def disturbance(values: Sequence[float]) -> float:
    """How far the median lies above the undisturbed samples, as a fraction."""
    return float(np.median(values)) / undisturbed(values) - 1
