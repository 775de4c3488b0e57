"""Explains a need that nothing meets."""

import math
from collections.abc import Sequence
from dataclasses import replace

from hbsbench.base.errors import HbsError
from hbsbench.choose import wording
from hbsbench.choose.catalogue import Entry
from hbsbench.choose.need import Need
from hbsbench.choose.search import Search


def check_hashes(
    entries: Sequence[Entry], hashes: Sequence[str], need: Need, *, only_named: bool
) -> None:
    """Refuses a hash that cannot reach the level. Among named sets, the sets may be at fault."""
    for hash_ in hashes:
        own = [entry.facts for entry in entries if entry.target.hash == hash_]
        if not own and not only_named:
            raise HbsError(f"none of these families takes {hash_}; leave it out of --hash")
        levels = (f.hash_bits or math.inf if only_named else f.strength.most_bits for f in own)
        most = max(levels, default=math.inf)
        if most < need.security:
            raise HbsError(
                f"{hash_} reaches {most} bits at most here; use another hash, or --security {most}"
            )


def _too_weak(entries: Sequence[Entry], need: Need) -> str:
    def label(entry: Entry) -> str:
        return f"{entry.target.scheme} with {entry.target.hash}"

    start = f"no set gives {wording.wanted(need)}"
    quickest_first = sorted(entries, key=lambda entry: entry.facts.blocks["keygen"])
    capacities = [(e.facts.strength.capacity(need.security), label(e)) for e in quickest_first]
    if able := [(log2, name) for log2, name in capacities if log2 is not None]:
        log2, name = max(able, key=lambda pair: pair[0])
        return f"{start}; the nearest is {name}, which gives {wording.power(log2)}"
    best = max(entries, key=lambda entry: entry.facts.strength.bits(need.log2_signatures))
    bits = math.floor(best.facts.strength.bits(need.log2_signatures))
    return f"{start}; the strongest is {label(best)}, with {bits} bits"


def _flag(cost: str, value: float) -> str:
    """Rounds a time up by a tenth, since the next calibration may differ a little."""
    enough = f"{value:.0f}" if cost == "size" else f"{float(f'{1.1 * value:.2g}'):g}"
    return f"{wording.FLAGS[cost]} {enough}"


def explanation(entries: Sequence[Entry], need: Need, *, only_named: bool) -> str:
    """Lifts one limit at a time, and finds how far it must rise. The nearest comes first."""
    unlimited = replace(need, limits={})
    search = Search(entries, unlimited, only_named=only_named)
    pool = search.answer(unlimited).pool
    if not pool:
        return _too_weak(entries, need)
    start = f"no set gives {wording.wanted(need)} within these limits"
    ways = []
    for cost, limit in need.limits.items():
        others = {other: value for other, value in need.limits.items() if other != cost}
        for best in search.answer(replace(need, limits=others, minimise=cost)).ranked[:1]:
            ways.append((best.amount(cost) / limit, cost, best))
    if not ways:
        best = min(pool, key=lambda c: max(c.amount(k) / v for k, v in need.limits.items()))
        flags = (_flag(k, best.amount(k)) for k, v in need.limits.items() if best.amount(k) > v)
        return (
            f"{start}, and lifting one is not enough. {wording.name(best)} would fit "
            f"{' '.join(flags)}"
        )
    (_, cost, best), *rest = sorted(ways, key=lambda way: way[0])
    text = (
        f"{start}. The nearest is the limit for {wording.NOUNS[cost]}: {wording.name(best)} needs "
        f"{wording.amount(cost, best.amount(cost))}, and would fit {_flag(cost, best.amount(cost))}"
    )
    for _, cost, best in rest:
        text += f". Or else {wording.name(best)} would fit {_flag(cost, best.amount(cost))}"
    return text
