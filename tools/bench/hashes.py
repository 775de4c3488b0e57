"""Haraka, Areion and Simpira against their AES bounds."""

from hbsbench.formats.jobs import COPY, Job, Mode
from hbsbench.papers import measuring, primitives
from hbsbench.papers.figures import Figures
from hbsbench.render.document import Document, Table
from hbsbench.running.processes import Plan

from tools.bench.targets import AES_HASHES, HEADER, judged

# The mode, the parallel inputs, and the most that a call may take as a multiple of its bound.
TARGETS: tuple[tuple[Mode, int, float], ...] = (("throughput", 8, 1.5), ("latency", 1, 2.0))


def bench() -> Document:
    if "aesni" not in primitives.isas():
        return Document([], ["The primitives' targets need the aesni tier, which this CPU lacks."])
    limits = {
        Job(f"{name}{bits}{use}", mode, bits // 8, inputs): most
        for mode, inputs, most in TARGETS
        for name in AES_HASHES
        for bits in (256, 512)
        for use in ("", "-dm", "-inverse")
    }
    figures = Figures(measuring.measure([*limits, COPY], ["aesni"], Plan(seconds=15)))
    sections = [
        [
            judged(f"{job.name}, {mode}, P = {inputs}", multiple, most=most)
            for job in limits
            if job.mode == mode and (multiple := figures[job].multiple)
        ]
        for mode, inputs, most in TARGETS
    ]
    table = Table("Primitives, as multiples of their AES bounds", HEADER, sections, text_columns=1)
    return Document([table], figures.notes(figures.found(limits)))
