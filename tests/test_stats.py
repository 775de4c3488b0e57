"""The intervals, on seeded synthetic samples whose truth is known."""

from dataclasses import replace

import numpy as np
import pytest
from hbsbench.analysis import samples, stats
from hbsbench.analysis.stats import Estimate, Observations
from hbsbench.formats.results import Method, Samples
from hbsbench.render import words
from support import made_up_result

TRIALS = 200


def noise(random, rounds, likeness=0.0):
    """Its median is 1, and each round has this correlation with the one before."""
    logs = random.normal(0, 0.05, rounds)
    for i in range(1, rounds):
        logs[i] = likeness * logs[i - 1] + (1 - likeness**2) ** 0.5 * logs[i]
    return np.exp(logs)


def coverage(estimates, truth):
    return np.mean([e.low <= truth <= e.high for e in estimates])


def read(values, processes=(), uncertainty=None, statistic="median"):
    facts = {"counter": "perf", "unit": "core-cycles", "rounds": len(values)}
    facts["processes"] = [{"rounds": n, "layout": i} for i, n in enumerate(processes)]
    method = Method.model_validate(made_up_result()["method"] | facts)
    stored = Samples(values=[round(value) for value in values], uncertainty=uncertainty)
    return samples.read(method, stored, statistic)


@pytest.mark.parametrize(("likeness", "rounds"), [(0, 15), (0.5, 200), (0.9, 96), (0.9, 1000)])
def test_one_process_covers_the_truth_though_its_rounds_are_alike(likeness, rounds):
    random = np.random.RandomState(1)
    trials = TRIALS if rounds < 1000 else TRIALS // 4
    estimates = [
        stats.centre(read(1e6 * noise(random, rounds, likeness)).cycles) for _ in range(trials)
    ]
    assert coverage(estimates, 1e6) >= (0.8 if rounds == 96 else 0.9)
    assert np.median([e.margin for e in estimates]) < 0.06


@pytest.mark.parametrize("likeness", [0, 0.9])
@pytest.mark.parametrize("processes", [3, 8])
def test_processes_cover_the_truth_though_each_has_a_bias_of_its_own(processes, likeness):
    random = np.random.RandomState(2)

    def run(scale):
        biased = (noise(random, 12, likeness) * noise(random, 1) for _ in range(processes))
        return read(scale * np.concatenate(list(biased)), [12] * processes).cycles

    assert 0.9 <= coverage([stats.centre(run(1e6)) for _ in range(TRIALS)], 1e6) <= 0.99
    assert 0.9 <= coverage([stats.ratio(run(3e6), run(1e6)) for _ in range(TRIALS)], 3) <= 0.99


def test_a_ratio_covers_the_truth_if_its_rows_were_quiet_in_different_processes():
    random = np.random.RandomState(3)

    def run(scale, quiet):
        values = scale * np.repeat(noise(random, 6), 4)
        return read(values, [4] * 6, [0 if i // 4 in quiet else 10**6 for i in range(24)]).cycles

    ratios = [stats.ratio(run(3e6, range(3)), run(1e6, range(3, 6))) for _ in range(TRIALS)]
    assert coverage(ratios, 3) >= 0.9


def test_noise_that_both_sides_share_cancels_in_a_ratio():
    drift = Observations.of(np.linspace(1, 1.5, 100))
    assert stats.centre(drift).margin > 0.02
    ratio = stats.ratio(replace(drift, values=3 * drift.values), drift)
    assert (ratio.low, ratio.value, ratio.high) == pytest.approx((3, 3, 3))


def test_a_mean_counts_every_sample():
    values = [100] * 15 + [900]
    assert stats.centre(Observations.of(values, "mean")).value == 150
    assert stats.ratio(Observations.of(values, "mean"), Observations.of(values)).value == 1.5


def test_outliers_move_nothing():
    values = [100] * 50
    values[7] = values[31] = 10**9
    assert stats.centre(Observations.of(values)) == Estimate(100, 100, 100)


def test_a_disturbed_peak_does_not_flatter_the_aes_limit():
    peak = read([100, 150, 150, 150, 150] * 20)
    assert (peak.undisturbed, stats.disturbance(peak.cycles)) == (100, 0.5)


@pytest.mark.parametrize(
    ("quiet", "core", "figure"),
    [
        ([0, 1, 4, 5, 8], "quiet", 1000),
        ([0, 1, 4, 8], "shared", 2000),  # too few
        ([0, 1, 2, 3, 4], "shared", 2000),  # from too few processes
    ],
)
def test_a_row_is_quiet_with_enough_quiet_samples_and_then_keeps_only_those(quiet, core, figure):
    values = [1000 if i in quiet else 2000 for i in range(12)]
    found = read(values, [4] * 3, [15 if i in quiet else 31 for i in range(12)])
    assert (found.core, found.cycles.point, found.count) == (core, figure, 12)


def test_stateful_signing_keeps_or_drops_whole_windows():
    window = [100] * 15 + [1700]
    uncertainty = [0] * 16 + [0] * 15 + [900]
    found = read(window + [2 * n for n in window], [16, 16], uncertainty, "mean")
    assert (found.core, found.cycles.point) == ("quiet", 200)


@pytest.mark.parametrize(
    ("margin", "figure", "plus_minus"),
    [
        (0, "48,990,000", "±0.1%"),
        (0.0004, "48,990,000", "±0.1%"),
        (0.0071, "49,000,000", "±0.8%"),
        (0.3, "49,000,000", "±30.0%"),
    ],
)
def test_a_table_shows_only_the_digits_that_are_known(margin, figure, plus_minus):
    estimate = Estimate(1, 1 - margin, 1 + margin).times(48_987_654)
    assert (words.figure(estimate), words.margin(estimate)) == (figure, plus_minus)


def test_a_ratio_and_its_interval_claim_no_more_than_is_known():
    assert words.factor(Estimate(3.456, 3.2, 3.7)) == "×3.5"
    assert words.interval(Estimate(0.111, 0.1109, 0.1111)) == "0.11–0.12"
