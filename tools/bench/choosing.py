"""How well `hbsbench choose` predicts, and where its ranking differs from one by hash calls."""

import random
from collections.abc import Sequence
from statistics import median

from hbsbench.analysis.signatures import Analysis, Row
from hbsbench.choose import calibration, catalogue, search, slhdsa, wording
from hbsbench.choose.need import Need
from hbsbench.choose.space import Space
from hbsbench.formats.results import OPERATIONS
from hbsbench.render import words
from hbsbench.render.document import Cells, Document, Table
from hbsbench.running.measuring import measure
from hbsbench.running.processes import Plan

SEED = 1
HASHES = ("sha256", "shake256", "haraka")
STATELESS_SETS, STATEFUL_SETS = 32, 8
MOST_SIGNING_CALLS = 400_000
MOST_STATEFUL_CALLS = {"keygen": 700_000, "sign": 9_000, "verify": 10_000}
MOST_MEDIAN_ERROR, MOST_ERROR = 0.05, 0.15


class HashCalls:
    """The model of the field's search tools, in which every call costs the same."""

    cycles_per_second = 1.0

    def __init__(self, n: int) -> None:
        self.n = n

    def hypertree(self, tree: slhdsa.Hypertree) -> slhdsa.Costs:
        h, d, lgw = tree
        chains = slhdsa.chains_of(self.n, lgw)
        keygen = ((chains << lgw) + 2 << h // d) - 1
        verify = d * (chains * (2**lgw - 1) / 2 + 1) + h
        return slhdsa.Costs(self.n * (1 + h + d * chains), verify, d * keygen, keygen)

    def fors(self, fors: slhdsa.Fors) -> slhdsa.Costs:
        a, k = fors
        return slhdsa.Costs(self.n * k * (a + 1), k * (a + 1) + 1, k * ((3 << a) - 1) + 1, 0)


def _drawn_sets() -> list[str]:
    """Draws among the sets that are quick enough to be measured many times."""
    draw = random.Random(SEED)
    trees, forests = list(slhdsa.hypertrees()), list(slhdsa.forests())
    names: list[str] = []
    while len(names) < STATELESS_SETS:
        n, tree, fors = draw.choice([16, 24, 32]), draw.choice(trees), draw.choice(forests)
        if HashCalls(n).hypertree(tree).sign + HashCalls(n).fors(fors).sign <= MOST_SIGNING_CALLS:
            names.append(slhdsa.name(n, tree, fors))
    for family in ("xmss", "lms"):
        quick = [
            entry.target.scheme
            for entry in catalogue.of_families([family], ["sha256"])
            if entry.target.scheme != entry.target.standard
            and all(entry.facts.blocks[key] <= most for key, most in MOST_STATEFUL_CALLS.items())
        ]
        names += draw.sample(quick, min(len(quick), STATELESS_SETS + STATEFUL_SETS - len(names)))
    return names


def _error_row(label: str, errors: Sequence[tuple[float, Row]]) -> Cells:
    worst, row = max(errors, key=lambda pair: abs(pair[0]))
    typical = median(abs(error) for error, _ in errors)
    met = typical < MOST_MEDIAN_ERROR and abs(worst) < MOST_ERROR
    where = f"{row.series.scheme} {row.series.hash} {row.section}"
    return [
        label,
        where,
        str(len(errors)),
        f"{typical:.1%}",
        f"{worst:+.1%}",
        "met" if met else "missed",
    ]


def accuracy() -> Document:
    entries = catalogue.of_schemes(_drawn_sets(), catalogue.FAMILIES, HASHES)
    timed = calibration.of(entries, afresh=True)
    modelled = {
        (entry.target.scheme, entry.target.hash): search.predict(entry, timed[entry.hashing], 59)
        for entry in entries
    }
    errors = []
    for stateful, rounds in ((False, 15), (True, 48)):
        targets = [entry.target for entry in entries if bool(entry.target.trees) == stateful]
        analysis = Analysis(measure(targets, Plan(0, rounds, rounds, processes=3, wait_factor=1)))
        errors += [
            (modelled[row.series.scheme, row.series.hash][row.section] / row.cycles.value - 1, row)
            for row in analysis.rows
            if row.section in OPERATIONS
        ]
    quiet = [(error, row) for error, row in errors if row.sampled.core == "quiet"]
    groups: list[dict[str, list[tuple[float, Row]]]] = [
        {"all": errors, "quiet rows": quiet},
        {name: [e for e in errors if e[1].section == name] for name in OPERATIONS},
        {name: [e for e in errors if e[1].series.hash == name] for name in HASHES},
        {name: [e for e in errors if e[1].series.family == name] for name in catalogue.FAMILIES},
    ]
    sections = [[_error_row(*item) for item in group.items() if item[1]] for group in groups]
    header = [[""], ["the worst row"], ["rows"], ["median"], ["worst"], [""]]
    table = Table("The error of modelled against measured cycles", header, sections)
    targets_ = f"The targets are {MOST_MEDIAN_ERROR:.0%} and {MOST_ERROR:.0%}."
    return Document([table], [f"{words.where(analysis.result)}.", targets_])


def _disagreement(label: str, need: Need, hash_: str) -> Cells:
    """Both searches have the same candidates: the limits on time are applied in cycles."""
    (entry,) = catalogue.of_schemes(["slhdsa-128s"], ["slhdsa"], [hash_])
    cycles, calls = slhdsa.Cycles(calibration.of([entry])[entry.hashing], 16, 59), HashCalls(16)

    class ByCalls:
        n, cycles_per_second = 16, cycles.cycles_per_second

        def hypertree(self, tree: slhdsa.Hypertree) -> slhdsa.Costs:
            goal = {need.minimise: getattr(calls.hypertree(tree), need.minimise)}
            return cycles.hypertree(tree)._replace(**goal)

        def fors(self, fors: slhdsa.Fors) -> slhdsa.Costs:
            return cycles.fors(fors)._replace(
                **{need.minimise: getattr(calls.fors(fors), need.minimise)}
            )

    names, costs = [], []
    for model in (ByCalls(), cycles):
        best = min(Space(model).search(need), key=lambda f: [f.costs[key] for key in need.ranking])
        names.append(slhdsa.name(16, best.tree, best.fors).removeprefix("slhdsa-n16-"))
        costs.append(
            slhdsa.predict(cycles, best.tree._asdict() | best.fors._asdict())[need.minimise]
        )
    return [label, hash_, *names, *map(wording.short, costs), f"{costs[0] / costs[1] - 1:.0%}"]


def ranking() -> Document:
    needs = {
        "2^24, 4k, verify": Need(24, limits={"size": 4096}),
        "2^24, 8k, verify": Need(24, limits={"size": 8192, "sign": 10}),
        "2^40, 8k, verify": Need(40, limits={"size": 8192, "sign": 10}),
        "2^64, 16k, verify": Need(64, limits={"size": 16384, "sign": 1}),
        "2^20, 8k, sign": Need(20, minimise="sign", limits={"size": 8192}),
        "2^64, 32k, sign": Need(64, minimise="sign", limits={"size": 32768}),
    }
    sections = [
        [_disagreement(label, need, hash_) for hash_ in HASHES] for label, need in needs.items()
    ]
    header = [["need"], ["hash"], ["best by", "hash calls"], ["best by", "cycles"]]
    header += [["cycles of", "the first"], ["of the", "second"], ["loss"]]
    return Document([Table("SLH-DSA at 128 bits, in modelled cycles", header, sections, 4)])
