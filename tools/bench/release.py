"""The targets against the first release, which the gate builds and times beside this tree."""

from collections.abc import Sequence
from statistics import geometric_mean

from hbsbench.analysis.stats import Estimate
from hbsbench.formats.results import Operation
from hbsbench.gate import builds, runner, selecting, timed
from hbsbench.render.document import Cells, Document, Table
from hbsbench.running.processes import Plan

from tools.bench import messages
from tools.bench.targets import HEADER, judged

RELEASE = "1c02882"
SECONDS = 60
MOST_BLAKE_TIME = 0.8

# Each target has its schemes, its hashes, its operation, and the most of the release's time.
TARGETS: dict[str, tuple[Sequence[str], Sequence[str], Operation, float]] = {
    "verification, the geometric mean of nine rows": (
        ["slhdsa-128f", "slhdsa-128s", "xmss-10"],
        ["sha256", "shake256", "haraka"],
        "verify",
        0.85,
    ),
    "SPHINCS-256 signing with Haraka": (["sphincs256"], ["haraka"], "sign", 0.92),
    "slhdsa-128f signing with SHAKE256": (["slhdsa-128f"], ["shake256"], "sign", 0.9),
}


def mean_of(ratios: Sequence[Estimate]) -> Estimate:
    """The interval is that of all rows being off in the same direction."""
    ends = zip(*((ratio.value, ratio.low, ratio.high) for ratio in ratios), strict=True)
    return Estimate(*map(geometric_mean, ends))


def bench() -> Document:
    rows: list[Cells] = []
    notes = []
    with builds.built(RELEASE) as (base, new):
        assert base
        for what, (schemes, hashes, operation, most) in TARGETS.items():
            plan = Plan(runner.PROCESS_SECONDS, operations=[operation])
            chosen = selecting.Selection(schemes=tuple(schemes), hashes=tuple(hashes))
            found = timed.of_builds(base, new, chosen, timed.Settings(most - 1, SECONDS, plan))
            ratios = [row.ratio for row in found.rows if row.ratio]
            if len(ratios) == len(schemes) * len(hashes):
                rows.append(judged(what, mean_of(ratios), most=most))
            notes += [row.reason for row in found.rows if row.reason]
            notes += [note.partition(" The threshold")[0] for note in found.notes]
        blake = messages.blake512_ratio(new.library, over=base.library)
    rows.append(judged("BLAKE-512 of 1 MiB", blake, most=MOST_BLAKE_TIME))
    return Document([Table(f"Our time over that of {RELEASE}", HEADER, [rows], 1)], notes)
