"""The intervals, on seeded synthetic samples whose truth is known."""

import numpy as np
import pytest
from hbsbench.analysis import stats

TRIALS = 200


def skewed(random, rounds):
    """With a median of 1."""
    return np.exp(random.normal(0, 0.05, rounds))


def sticky(random, rounds):
    """Each round resembles the one before."""
    noise = random.normal(0, 0.05, rounds)
    for i in range(1, rounds):
        noise[i] += 0.5 * noise[i - 1]
    return np.exp(noise)


@pytest.mark.parametrize(("noise", "rounds"), [(skewed, 15), (skewed, 200), (sticky, 200)])
def test_interval_of_a_median_covers_the_truth_about_95_times_in_100(noise, rounds):
    random = np.random.RandomState(1)
    estimates = [stats.centre(1000 * noise(random, rounds)) for _ in range(TRIALS)]
    assert 0.88 <= np.mean([e.low <= 1000 <= e.high for e in estimates]) <= 0.99


def test_interval_of_a_ratio_covers_the_truth():
    random = np.random.RandomState(2)
    pairs = [(3 * skewed(random, 60), skewed(random, 60)) for _ in range(TRIALS)]
    estimates = [stats.ratio(a, b) for a, b in pairs]
    assert 0.9 <= np.mean([e.low <= 3 <= e.high for e in estimates]) <= 0.99


def test_noise_that_both_sides_share_cancels_in_a_ratio():
    drift = np.linspace(1, 1.5, 100)
    assert stats.centre(drift).margin > 0.02
    ratio = stats.ratio(3 * drift, drift)
    assert (ratio.low, ratio.value, ratio.high) == pytest.approx((3, 3, 3))


def test_a_mean_counts_every_sample():
    values = [100] * 15 + [900]
    assert stats.centre(values, "mean").value == 150
    assert stats.ratio(values, values, ("mean", "median")).value == 1.5


def test_outliers_move_nothing():
    values = [100] * 50
    values[7] = values[31] = 10**9
    assert stats.centre(values) == stats.Estimate(100, 100, 100)


def test_a_disturbed_peak_does_not_flatter_the_aes_limit():
    peak = [100, 150, 150, 150, 150] * 20
    assert stats.ratio_to_undisturbed([600] * 100, peak, scale=2).value == 3
    assert stats.disturbance(peak) == 0.5
