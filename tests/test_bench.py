"""How `make bench` judges a ratio. No test depends on what the ratio is."""

import os
import time

import pytest
from hbsbench.analysis.signatures import Analysis
from hbsbench.analysis.stats import Estimate
from hbsbench.formats import results
from hbsbench.running import selection
from hbsbench.toolchain import worker
from support import ROOT

from tools.bench import botan, messages, release, scaling, tiers
from tools.bench.targets import judged


@pytest.mark.parametrize(
    ("low", "high", "verdict"), [(1.0, 1.2, "met"), (0.9, 1.2, "unclear"), (0.8, 0.9, "missed")]
)
def test_a_verdict_needs_the_whole_interval(low, high, verdict):
    assert judged("", Estimate((low + high) / 2, low, high), least=1)[-1] == verdict


def test_the_footprint_covers_key_generation():
    (target,) = selection.targets(["xmssmt-20/4-masked"], ["haraka"])
    assert worker.ask("footprint", target.spec)["heap"] == 32 * 67 * 32  # a row of chain ends


def test_a_missing_tier_is_named(monkeypatch):
    monkeypatch.setattr(selection, "usable_isas", lambda: ["portable"])
    assert "aesni" in tiers.against_paper().notes[0]
    assert "vaes256" in tiers.against_aesni().notes[0]


def test_botan_is_set_against_the_tier_that_is_named(monkeypatch):
    """SHA-256's widest tier would be wrong: on a Skylake server it is wider than the table's."""
    timed = set()

    def ours(core, target):
        timed.add(target.isa)
        return {"keygen": 1.0, "verify": 0.5}

    monkeypatch.setattr(botan, "our_seconds", ours)
    monkeypatch.setattr(botan, "_theirs", lambda core: {"keygen": 3.0, "verify": 1.0})
    speedups = botan.speedups("portable")
    assert (timed, speedups["keygen"].value, speedups["verify"].value) == ({"portable"}, 3, 2)


def test_our_half_of_the_botan_benchmark_gives_seconds():
    (target,) = selection.targets(["XMSSMT-SHA2_20/4_256"])
    start = time.monotonic()
    seconds = botan.our_seconds(max(os.sched_getaffinity(0)), target)
    assert 0 < seconds["verify"] < seconds["keygen"] < time.monotonic() - start


def test_a_sure_loss_is_not_hidden_by_a_wider_interval(monkeypatch):
    analysis = Analysis(results.load(ROOT / "tests/fixtures/result-v1.json"))
    group = analysis.groups[0]
    setting = group.scheme, group.engine, group.isas[0]
    gains = {"keygen": (0.94, 0.93, 0.96), "sign": (1.1, 0.9, 1.4), "verify": (2, 1.9, 2.1)}
    monkeypatch.setattr(tiers, "speedup", lambda of, over: Estimate(*gains[of.section]))
    rows = tiers.least_gains(analysis, setting, setting)
    assert {(row[0].rpartition(" ")[2], row[-1]) for row in rows} == {("keygen", "missed")}


def test_a_mean_of_ratios_is_geometric_at_both_ends():
    mean = release.mean_of([Estimate(1, 0.5, 2), Estimate(4, 2, 8)])
    assert (mean.value, mean.low, mean.high) == pytest.approx((2, 1, 4))


def test_a_long_message_is_timed_with_signatures_that_verify(monkeypatch):
    def timed(*works):
        for work in works:
            work()
        return [[5.0] * 10, [2.0] * 10, [1.5] * 10]

    monkeypatch.setattr(messages, "_alternating", timed)
    assert messages.over_openssl("lms-n32-h5-w4", "sha256", "sha256").value == 2


def test_the_larger_result_of_the_scaling_benchmark_can_be_read(tmp_path):
    (tmp_path / "large").write_text(scaling.repeated(2))
    (tmp_path / "usual").write_text(scaling.repeated(1))
    large, usual = (results.load(tmp_path / name) for name in ("large", "usual"))
    assert large.series[0].samples.values == 2 * usual.series[0].samples.values
