"""Measures the best sets, as far as that takes seconds."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from hbsbench.analysis.signatures import Analysis, Row
from hbsbench.choose.need import Candidate, Need
from hbsbench.formats.results import OPERATIONS, Operation, Result
from hbsbench.formats.targets import Target
from hbsbench.running import estimates, measuring, selection
from hbsbench.running.processes import Plan
from hbsbench.toolchain import active

SECONDS_EACH = 0.5
MOST_SECONDS_EACH = 20


@dataclass
class Confirmation:
    rows: dict[tuple[str, str], dict[str, Row]] = field(default_factory=dict)
    """The measured operations of each candidate, by its key."""
    results: list[Result] = field(default_factory=list)


def _affordable(target: Target, plan: Plan) -> tuple[Operation, ...]:
    """A run has ten rounds at least, and stateful signing covers a whole tree. Verification needs
    no key, and is always quick."""
    for operations in (OPERATIONS, ("keygen", "verify"), ("sign", "verify")):
        if estimates.run_seconds(target, replace(plan, operations=operations)) <= MOST_SECONDS_EACH:
            return operations
    return ("verify",)


def confirm(candidates: Sequence[Candidate], need: Need, *, wait: bool) -> Confirmation:
    """Sets with the same operations are measured side by side, in one run."""
    plan = Plan(0, wait=wait, message_bytes=need.message_bytes)
    runs: dict[tuple[Operation, ...], list[Target]] = {}
    for candidate in candidates:
        target = selection.one(candidate.scheme, candidate.hash)
        runs.setdefault(_affordable(target, plan), []).append(target)

    confirmation = Confirmation({candidate.key: {} for candidate in candidates})
    for operations, targets in runs.items():
        seconds = SECONDS_EACH * len(targets)
        result = measuring.measure(targets, replace(plan, operations=operations, seconds=seconds))
        active.require_none_refused()
        confirmation.results.append(result)
        for row in Analysis(result).rows:
            if row.section in operations:
                confirmation.rows[row.series.scheme, row.series.hash][row.section] = row
    return confirmation
