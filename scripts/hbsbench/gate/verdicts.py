"""The rule by which a change is judged, whatever measured it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from hbsbench.analysis.stats import Estimate

ALPHA = 0.05
"""This is the accepted probability that a comparison fails or passes wrongly."""

Verdict = Literal["ok", "faster", "slower", "undecided", "wrong", "new", "gone"]
FAILING: tuple[Verdict, ...] = ("slower", "wrong")


def judge(ratio: Estimate, threshold: float) -> Verdict:
    """Judges the ratio of candidate to baseline. A threshold of 0.02 allows 2% more."""
    if ratio.low > 1 + threshold:
        return "slower"
    if ratio.high > 1 + threshold:
        return "undecided"
    return "faster" if ratio.high < 1 and ratio.value < 1 - threshold else "ok"


@dataclass(frozen=True)
class Row:
    target: str
    what: str
    """This names the operation, and for exact counts also what was counted."""
    verdict: Verdict
    unit: str = ""
    base: float | None = None
    new: float | None = None
    ratio: Estimate | None = None
    reason: str = ""
    """This says why a row is wrong, or why it has no figures."""

    @property
    def name(self) -> str:
        return f"{self.target} {self.what}".strip()


@dataclass(frozen=True)
class Comparison:
    title: str
    rows: Sequence[Row]
    notes: Sequence[str] = field(default_factory=list)
    remedy: str = ""
    """This tells the user how to settle the rows that are undecided."""

    def having(self, *verdicts: Verdict) -> list[Row]:
        return [row for row in self.rows if row.verdict in verdicts]

    @property
    def exit_status(self) -> int:
        return 1 if self.having(*FAILING) else 3 if self.having("undecided") else 0


def decidable(rows: Sequence[Row]) -> str:
    """Says which thresholds the same measurements would have settled, if any."""
    ratios = [row.ratio for row in rows if row.verdict == "undecided"]
    ends = [(ratio.low, ratio.high) if ratio else (0, math.inf) for ratio in ratios]
    if not ends or math.isinf(highest := max(high for _, high in ends)):
        return ""
    passing = f"this run could have decided --threshold {math.ceil(1000 * (highest - 1)) / 10:g}"
    failing = math.ceil(1000 * (max(low for low, _ in ends) - 1) - 1) / 10
    return passing + (f" (a pass) or {failing:g} (a failure)" if failing > 0 else " (a pass)")
