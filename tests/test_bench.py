"""How `make bench` judges a ratio. No test depends on what the ratio is."""

import pytest
from hbsbench import selection
from hbsbench.bench import tiers
from hbsbench.bench.targets import judged
from hbsbench.stats import Estimate


@pytest.mark.parametrize(
    ("low", "high", "verdict"), [(1.0, 1.2, "met"), (0.9, 1.2, "unclear"), (0.8, 0.9, "missed")]
)
def test_a_verdict_needs_the_whole_interval(low, high, verdict):
    assert judged("", Estimate((low + high) / 2, low, high), least=1)[-1] == verdict


def test_a_missing_tier_is_named(monkeypatch):
    monkeypatch.setattr(selection, "usable_isas", lambda: ["portable"])
    assert "aesni" in tiers.against_paper().notes[0]
    assert "vaes256" in tiers.against_aesni().notes[0]
