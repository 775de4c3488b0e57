"""The targets of the narrower tiers, which older CPUs get."""

from hbsbench.analysis.signatures import Analysis, speedup
from hbsbench.formats.results import OPERATIONS
from hbsbench.render import table6, words
from hbsbench.render.document import Cells, Document
from hbsbench.running import selection
from hbsbench.running.measuring import measure
from hbsbench.running.processes import Plan

from tools.bench.targets import judged, report

MOST_AES_LIMITS = 1.9
SCHEMES = (table6.SCHEME, "xmssmt-20/4", "slhdsa-128f")

Setting = tuple[str, str, str]
"""A setting is a scheme, an engine and a tier."""


def least_gains(analysis: Analysis, fast: Setting, slow: Setting) -> list[Cells]:
    """Shows for each hash an operation that surely loses, or else the least certain gain."""
    ahead, behind = analysis.group(*fast), analysis.group(*slow)
    assert ahead
    assert behind
    rows = []
    for name in ahead.variants:
        gains = {op: speedup(ahead.of(op)[name], over=behind.of(op)[name]) for op in OPERATIONS}
        op, gain = min(gains.items(), key=lambda item: (item[1].high >= 1, item[1].low))
        rows.append(judged(f"{words.name(ahead.scheme)}, {words.name(name)}: {op}", gain, least=1))
    return rows


def _lacking(tier: str) -> Document | None:
    if tier in selection.usable_isas():
        return None
    return Document([], [f"This CPU lacks the {tier} tier, so its targets are left out."])


def against_paper(seconds: float = 15) -> Document:
    if lacking := _lacking("aesni"):
        return lacking
    targets = selection.targets([table6.SCHEME], isas=["aesni"], engines=["tuned", "paper"])
    analysis = Analysis(measure(targets, Plan(seconds)))
    tuned, paper = (table6.SCHEME, "tuned", "aesni"), (table6.SCHEME, "paper", "aesni")
    group = analysis.group(*tuned)
    ratio = group and group.of("sign")["haraka"].aes_limit_multiple
    limit = [judged("Haraka sign, in AES limits", ratio, most=MOST_AES_LIMITS)] if ratio else []
    return report(
        "On aesni: each hash's least gain of tuned over paper, and the AES limit",
        [least_gains(analysis, tuned, paper), limit],
        analysis,
    )


def against_aesni(seconds: float = 15) -> Document:
    if lacking := _lacking("vaes256"):
        return lacking
    targets = selection.targets(SCHEMES, isas=["vaes256", "aesni"])
    wide = {(t.scheme, t.hash, t.isa): t.kernels and t.kernels.wide for t in targets}
    targets = [
        t for t in targets if wide[t.scheme, t.hash, "vaes256"] != wide[t.scheme, t.hash, "aesni"]
    ]
    analysis = Analysis(measure(targets, Plan(seconds)))
    return report(
        "Each hash's least gain of vaes256 over aesni",
        [least_gains(analysis, (s, "tuned", "vaes256"), (s, "tuned", "aesni")) for s in SCHEMES],
        analysis,
        "Hashes that run the same kernels on both tiers are left out.",
    )
