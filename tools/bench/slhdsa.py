"""The targets of SLH-DSA."""

from hbsbench.analysis.signatures import Analysis, Group, speedup
from hbsbench.render.document import Cells, Document
from hbsbench.running import facts, openssl, selection
from hbsbench.running.measuring import measure
from hbsbench.running.processes import Plan
from hbsbench.toolchain import worker

from tools.bench.targets import judged, memory_row, report

LEAST_GAINS_ON_OPENSSL = {
    ("sha256", "sign"): 4.4,
    ("shake256", "sign"): 3,
    ("sha256", "verify"): 2,
    ("shake256", "verify"): 2,
}
MOST_AES_LIMITS = 2.5
MOST_COST_OF_A_CALL = 1.2
MOST_MEMORY_KIB, MOST_STACK_KIB = 1024, 128


def _against_openssl(group: Group) -> list[Cells]:
    return [
        judged(
            f"{row.series.standard} {operation}, against OpenSSL",
            speedup(group.of(operation)[name], over=row),
            least=least,
        )
        for (name, operation), least in LEAST_GAINS_ON_OPENSSL.items()
        for row in group.of(operation).values()
        if row.series.library and row.series.hash == name
    ]


def _memory() -> list[Cells]:
    """Takes the worst of every parameter set and hash, each on a thread with the smallest allowed
    stack. The `paper` engine needs no workspace, and recurses deepest in the tallest trees."""
    schemes = [f"slhdsa-{bits}{kind}" for bits in (128, 192, 256) for kind in "sf"]
    targets = selection.targets(schemes)
    targets += selection.targets(["slhdsa-256s"], ["haraka"], engines=["paper"])
    usage = [worker.ask("footprint", target.spec) for target in targets]
    return [
        memory_row("heap and stack", max(p["heap"] + p["stack"] for p in usage), MOST_MEMORY_KIB),
        memory_row("stack", max(p["stack"] for p in usage), MOST_STACK_KIB),
    ]


def any_parameters() -> Document:
    """Compares the cost of a hash call in signing, for trees of 32 leaves and every lg w."""
    names = [f"slhdsa-n16-h10-d2-a8-k12-lgw{lgw}" for lgw in range(1, 9)]
    targets = selection.targets(["slhdsa-128s", *names], ["sha256", "shake256", "haraka"])
    analysis = Analysis(measure(targets, Plan(seconds=10, processes=3, operations=["sign"])))
    calls = {(t.scheme, t.hash): facts.of(t).blocks["sign"] for t in targets}
    base, *others = analysis.groups
    sections = [
        [
            judged(
                f"{hash_}, lg w = {group.scheme[-1]}",
                speedup(base.of("sign")[hash_], over=group.of("sign")[hash_]).times(
                    calls[base.scheme, hash_] / calls[group.scheme, hash_]
                ),
                most=MOST_COST_OF_A_CALL,
            )
            for group in others
        ]
        for hash_ in base.variants
    ]
    return report("SLH-DSA: a hash call in signing, over one in 128s", sections, analysis)


def bench() -> Document:
    widest = selection.usable_isas()[-1:]
    targets = selection.targets(["slhdsa-128f"], ["sha256", "shake256", "haraka"], widest)
    externals = openssl.externals(targets)
    analysis = Analysis(measure(targets, Plan(seconds=10), externals))
    (group,) = analysis.groups

    ratio = group.of("sign")["haraka"].aes_limit_multiple
    limit = (
        [judged("Haraka 128f sign, in AES limits", ratio, most=MOST_AES_LIMITS)] if ratio else []
    )
    sections = [_against_openssl(group), limit, _memory()]
    notes = [] if externals else [openssl.ABSENT]
    return report(f"SLH-DSA: tuned on {widest[0]}", sections, analysis, *notes)
