"""The targets of the narrower tiers, which older CPUs get."""

from collections.abc import Iterable, Iterator

from hbsbench import selection
from hbsbench.analysis import Analysis, Group, speedup
from hbsbench.bench.targets import judged, report
from hbsbench.measuring import Plan, measure
from hbsbench.results import OPERATIONS
from hbsbench.tables import table6, words
from hbsbench.tables.document import Cells, Document

MOST_AES_LIMITS = 1.9
SCHEMES = (table6.SCHEME, "xmssmt-20/4", "slhdsa-128f")


def least_gains(fast: Group, slow: Group, names: Iterable[str]) -> Iterator[Cells]:
    """For each hash, the operation whose gain is the least sure."""
    for name in names:
        gains = {
            op: speedup(fast.of(op)[name].series, over=slow.of(op)[name].series)
            for op in OPERATIONS
        }
        op, gain = min(gains.items(), key=lambda item: item[1].low)
        yield judged(f"{words.name(fast.scheme)}, {words.name(name)}: {op}", gain, least=1)


def _lacking(tier: str) -> Document | None:
    if tier in selection.usable_isas():
        return None
    return Document([], [f"This CPU lacks the {tier} tier, so its targets are left out."])


def against_paper(seconds: float = 15) -> Document:
    if lacking := _lacking("aesni"):
        return lacking
    targets = selection.targets([table6.SCHEME], isas=["aesni"], engines=["tuned", "paper"])
    analysis = Analysis(measure(targets, Plan(seconds)))
    tuned, paper = analysis.groups
    ratio = tuned.of("sign")["haraka"].aes_limit_multiple
    limit = [judged("Haraka sign, in AES limits", ratio, most=MOST_AES_LIMITS)] if ratio else []
    return report(
        "On aesni: tuned against paper, in each hash's worst operation",
        [list(least_gains(tuned, paper, tuned.variants)), limit],
        analysis,
    )


def against_aesni(seconds: float = 15) -> Document:
    if lacking := _lacking("vaes256"):
        return lacking
    targets = selection.targets(SCHEMES, isas=["vaes256", "aesni"])
    kernels = {(t.hash, t.isa): t.kernels and t.kernels.wide for t in targets}
    targets = [t for t in targets if kernels[t.hash, "vaes256"] != kernels[t.hash, "aesni"]]
    analysis = Analysis(measure(targets, Plan(seconds)))
    pairs = zip(analysis.groups[::2], analysis.groups[1::2], strict=True)
    return report(
        "vaes256 against aesni, in each hash's worst operation",
        [list(least_gains(wide, slow, wide.variants)) for wide, slow in pairs],
        analysis,
        "Hashes that run the same kernels on both tiers are left out.",
    )
