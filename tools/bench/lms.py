"""The targets of LMS."""

import os
import shutil
import subprocess
from pathlib import Path

from hbsbench.analysis import stats
from hbsbench.analysis.signatures import Analysis, speedup
from hbsbench.base import console
from hbsbench.render import words
from hbsbench.render.document import Cells, Document
from hbsbench.running import selection
from hbsbench.running.measuring import measure
from hbsbench.running.processes import Plan
from hbsbench.toolchain import worker

from tools.bench import botan
from tools.bench.targets import AES_HASHES, judged, memory_row, report

SET, ITS_CODES = "lms-n32-h10-w4", "0603"
# These two have low trees, so that they are quick to measure, and nearly the same number of leaves.
LOW_TREES = ("lms-n32-h5-w4-l4", "xmssmt-20/4")
MOST_COST_OVER_XMSS = 1.1
MOST_MEMORY_KIB = 16 * 1024
WARM_UPS, REPEATS = 2, 9

PEER = Path(__file__).parents[2] / "tests" / "BouncyCastleLms.java"
JAR = Path.home() / ".m2/repository/org/bouncycastle/bcprov-jdk18on/1.87/bcprov-jdk18on-1.87.jar"


def _against_bouncy_castle(isa: str) -> list[Cells]:
    """Alternates with one Java process, once that has compiled its code."""
    (target,) = selection.targets([SET], ["sha256"], [isa])
    core = max(os.sched_getaffinity(0))
    ours, theirs = [], []
    with (
        subprocess.Popen(
            ["java", "-XX:+UseSerialGC", "-cp", JAR, PEER, "speed"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as java,
        console.progress("Timing Bouncy Castle and our code") as advance,
    ):
        assert java.stdin and java.stdout
        for done in range(WARM_UPS + REPEATS):
            print(ITS_CODES, file=java.stdin, flush=True)
            figures = map(float, java.stdout.readline().split())
            if done >= WARM_UPS:
                theirs.append(dict(zip(("keygen", "verify"), figures, strict=True)))
                ours.append(botan.our_seconds(core, target))
            advance((done + 1) / (WARM_UPS + REPEATS))

    only_sha_ni = target.kernels and target.kernels.chains == "shani"
    return [
        judged(
            f"SHA-256 {operation}, against Bouncy Castle",
            stats.ratio(
                *(stats.Observations.of([f[operation] for f in fs]) for fs in (theirs, ours))
            ),
            least=least,
        )
        for operation, least in (("keygen", 2 if only_sha_ni else 4), ("verify", 2))
    ]


def _memory() -> Cells:
    """The heap and the stack do not grow with the height, but the key and the signature do."""
    low, tall = selection.targets(["lms-n32-h5-w1-l8", "lms-n32-h25-w1-l8"], ["sha256"])
    taken = worker.ask("footprint", low.spec)
    used = taken["heap"] + taken["stack"] + tall.sizes.secret_key + tall.sizes.signature
    return memory_row("heap, stack, key and signature", used, MOST_MEMORY_KIB)


def bench() -> Document:
    widest = selection.usable_isas()[-1:]
    targets = selection.targets(LOW_TREES, ["sha256", "shake256", *AES_HASHES, "chacha12"], widest)
    analysis = Analysis(measure(targets, Plan(seconds=0, min_rounds=48, operations=("keygen",))))
    lms, xmss = (group.of("keygen") for group in analysis.groups)
    costs = []
    for key, row in lms.items():
        ours, theirs = row.series.work, xmss[key].series.work
        assert ours and theirs
        ratio = speedup(xmss[key], over=row).times(theirs.calls / ours.calls)
        what = f"{words.name(key)} keygen for each block, over XMSS's"
        costs.append(judged(what, ratio, most=MOST_COST_OVER_XMSS))

    peer = []
    note = "Bouncy Castle was not found, so two targets are left out; .ci/run installs it."
    if JAR.exists() and shutil.which("javac"):
        note = f"Bouncy Castle and we alternated {REPEATS} times with {SET}, by the wall clock."
        peer = _against_bouncy_castle(widest[0])
    return report(f"LMS: tuned on {widest[0]}", [peer, costs, [_memory()]], analysis, note)
