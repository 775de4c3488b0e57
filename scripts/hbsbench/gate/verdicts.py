"""The rule by which a change is judged, whatever measured it."""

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
    """This says why the candidate failed its checks, and is empty if it passed."""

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
