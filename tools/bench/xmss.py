"""The targets of XMSS."""

import shutil

from hbsbench.analysis.signatures import Analysis, speedup
from hbsbench.render import words
from hbsbench.render.document import Cells, Document
from hbsbench.running import selection
from hbsbench.running.measuring import measure
from hbsbench.running.processes import Plan
from hbsbench.toolchain import worker

from tools.bench import botan
from tools.bench.targets import AES_HASHES, judged, memory_row, report

LEAST_GAINS_ON_BOTAN = {"keygen": 12, "verify": 3}
LEAST_KEYGENS_PER_SIGN = 100
MOST_AES_LIMITS = 1.5
MOST_GROWTH = 70  # for 64 times the leaves
MOST_MEMORY_KIB, MOST_KEY_KIB = 16 * 1024, 8


def _memory() -> list[Cells]:
    """Measures the tallest tree with the fastest hash, and the sets with the largest keys."""
    (tallest,) = selection.targets(["xmss-20-masked"], ["haraka"])
    used = []
    for target in (
        tallest,
        *selection.targets(["XMSSMT-SHA2_60/12_512", "XMSSMT-SHAKE_60/12_512"]),
    ):
        taken = worker.ask("footprint", target.spec)
        used.append(
            taken["heap"] + taken["stack"] + target.sizes.secret_key + target.sizes.signature
        )
    return [
        memory_row("heap, stack, key and signature", max(used), MOST_MEMORY_KIB),
        memory_row("secret key at height 20, n = 32", tallest.sizes.secret_key, MOST_KEY_KIB),
    ]


def bench() -> Document:
    widest = selection.usable_isas()[-1:]
    targets = selection.targets(["xmss-10"], ["sha256", *AES_HASHES], widest)
    targets += selection.targets(["xmss-10-masked"], AES_HASHES, widest)
    targets += selection.targets(["xmss-16-masked"], ["haraka"], widest)
    analysis = Analysis(measure(targets, Plan(seconds=0, min_rounds=32)))
    short, tall = (group.of("keygen") for group in analysis.groups)

    limits = [
        judged(f"{words.name(key)} keygen, in AES limits", ratio, most=MOST_AES_LIMITS)
        for key, row in short.items()
        if (ratio := row.aes_limit_multiple)
    ]
    signing = speedup(analysis.groups[0].of("sign")["sha256"], over=short["sha256"])
    growth = speedup(short["haraka-masked"], over=tall["haraka-masked"])
    scaling = [
        judged("SHA-256 keygen over mean sign", signing, least=LEAST_KEYGENS_PER_SIGN),
        judged("Haraka masked keygen, 16 over 10", growth, most=MOST_GROWTH),
    ]
    peer, note = [], "Botan was not found, so two targets are left out: install Debian's botan."
    if shutil.which("botan"):
        note = f"Botan and we alternated {botan.REPEATS} times on one core, by the wall clock."
        peer = [
            judged(f"SHA-256 {op}, against Botan", ratio, least=LEAST_GAINS_ON_BOTAN[op])
            for op, ratio in botan.speedups(widest[0]).items()
        ]
    return report(f"XMSS: tuned on {widest[0]}", [peer, limits, scaling, _memory()], analysis, note)
