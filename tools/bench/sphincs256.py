"""The targets of SPHINCS-256."""

from collections.abc import Iterator

from hbsbench.analysis.signatures import Analysis, Group, speedup
from hbsbench.formats.results import OPERATIONS
from hbsbench.render import table6, words
from hbsbench.render.document import Cells, Document
from hbsbench.running import selection
from hbsbench.running.measuring import measure
from hbsbench.running.processes import Plan
from hbsbench.toolchain import worker

from tools.bench.targets import AES_HASHES, judged, memory_row, report

MOST_AES_LIMITS = 1.55
LEAST_GAIN = 3.0
# Haraka's speed-up over ChaCha12 with the two original signers, measured on Zen 5.
ORIGINAL_SPEEDUPS = {"keygen": 3.1, "sign": 2.8, "verify": 3.7}
TOLERANCE = 0.2
MOST_MEMORY_KIB, MOST_STACK_KIB = 4096, 128


def _speed(paper: Group, tuned: Group) -> Iterator[list[Cells]]:
    yield [
        judged(f"{words.name(name)} sign, over the AES limit", ratio, most=MOST_AES_LIMITS)
        for name in AES_HASHES
        if (ratio := tuned.of("sign")[name].aes_limit_multiple)
    ]
    yield [
        judged(
            f"{words.name(name)} {op}, tuned against paper",
            speedup(tuned.of(op)[name], over=paper.of(op)[name]),
            least=LEAST_GAIN,
        )
        for name in table6.HASHES
        for op in OPERATIONS
    ]
    yield [
        judged(
            f"paper {op}, Haraka against ChaCha12",
            ratio,
            ORIGINAL_SPEEDUPS[op] * (1 - TOLERANCE),
            ORIGINAL_SPEEDUPS[op] * (1 + TOLERANCE),
        )
        for op in OPERATIONS
        if (ratio := paper.of(op)[table6.NEW].speedup)
    ]


def _memory(engine: str) -> list[Cells]:
    """Takes the worst of every hash and tier, each on a thread with the smallest allowed stack."""
    targets = selection.targets([table6.SCHEME], isas=selection.usable_isas(), engines=[engine])
    usage = [worker.ask("footprint", target.spec) for target in targets]
    return [
        memory_row(
            f"{engine} heap and stack", max(p["heap"] + p["stack"] for p in usage), MOST_MEMORY_KIB
        ),
        memory_row(f"{engine} stack", max(p["stack"] for p in usage), MOST_STACK_KIB),
    ]


def bench() -> Document:
    usable = selection.usable_isas()
    targets = selection.targets([table6.SCHEME], table6.HASHES, [table6.isa_for(usable)], ["paper"])
    targets += selection.targets([table6.SCHEME], [table6.BASE, *AES_HASHES], usable[-1:])
    analysis = Analysis(measure(targets, Plan(seconds=30)))
    paper, tuned = analysis.groups

    return report(
        f"SPHINCS-256: tuned on {tuned.isas[0]}, and paper on {paper.isas[0]}",
        [*_speed(paper, tuned), _memory("tuned") + _memory("paper")],
        analysis,
    )
