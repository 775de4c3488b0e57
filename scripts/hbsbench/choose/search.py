"""Finds the sets that meet a need, among named ones and among all of SLH-DSA's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from hbsbench.analysis.strength import FewTime, Strength
from hbsbench.choose import calibration, pareto, slhdsa, stateful
from hbsbench.choose.calibration import Calibration
from hbsbench.choose.catalogue import Entry
from hbsbench.choose.need import TRADED, Candidate, Need
from hbsbench.choose.space import Found, Space

CUSTOM_LOG2_SIGNATURES = 64


def predict(entry: Entry, timed: Calibration, message_bytes: int) -> dict[str, float]:
    if entry.target.trees:
        return stateful.predict(entry, timed, message_bytes)
    parameters = entry.facts.parameters
    return slhdsa.predict(slhdsa.Cycles(timed, parameters["n"], message_bytes), parameters)


def _smallest_slhdsa(entries: Sequence[Entry], need: Need) -> list[Entry]:
    """Gives a set with the least n that reaches the level, for each hash. A larger n adds bytes,
    chains and hashing to any set, and nothing to the security of its FORS."""
    able = [
        e for e in entries if not e.target.trees and e.facts.strength.most_bits >= need.security
    ]
    able.sort(key=lambda entry: -entry.facts.parameters["n"])
    return list({entry.target.hash: entry for entry in able}.values())


@dataclass(frozen=True)
class Answer:
    ranked: list[Candidate]
    """These meet the need, and no other beats them; or they are all the named ones that meet it.
    The best comes first."""
    pool: list[Candidate]
    """This adds the other named sets that meet it, and the best custom ones. It has that order."""
    too_slow: list[Candidate]
    """These named sets would meet it but for a limit on time."""


class Search:
    """It serves any need with the same signatures, security and message, and no larger size."""

    def __init__(
        self,
        entries: Sequence[Entry],
        need: Need,
        *,
        only_named: bool,
        afresh: bool = False,
        wait: bool = True,
    ) -> None:
        self._need, self._only_named = need, only_named
        secure = [
            e for e in entries if e.facts.strength.bits(need.log2_signatures) >= need.security
        ]
        secure = [e for e in secure if e.target.sizes.signature <= need.limit("size", 0)]
        bases = [] if only_named else _smallest_slhdsa(entries, need)
        self.calibrations = calibration.of([*secure, *bases], afresh=afresh, wait=wait)
        self._named = [self._candidate(entry) for entry in secure]
        self._spaces = [(self._candidate(base), self._space(base, entries)) for base in bases]

    def _candidate(self, entry: Entry) -> Candidate:
        target, facts, timed = entry.target, entry.facts, self.calibrations[entry.hashing]
        return Candidate(
            scheme=target.scheme,
            hash=target.hash,
            family=facts.family,
            status=facts.status,
            standard=target.standard,
            stateful=bool(target.trees),
            public_key_bytes=target.sizes.public_key,
            strength=facts.strength,
            security_bits=facts.strength.bits(self._need.log2_signatures),
            assumes_ideal_hash=facts.assumes_ideal_hash,
            cautions=facts.cautions,
            costs=predict(entry, timed, self._need.message_bytes),
            cycles_per_second=timed.cycles_per_second,
        )

    def _space(self, base: Entry, entries: Sequence[Entry]) -> tuple[int, Space]:
        n = base.facts.parameters["n"]
        named = [slhdsa.halves(e.facts.parameters) for e in entries if e.hashing == base.hashing]
        model = slhdsa.Cycles(self.calibrations[base.hashing], n, self._need.message_bytes)
        return n, Space(model, named)

    def answer(self, need: Need) -> Answer:
        pool = [candidate for candidate in self._named if candidate.fits(need)]
        for base, (n, space) in self._spaces:
            pool += (_custom(base, n, found) for found in space.search(need))
        pool.sort(key=lambda candidate: candidate.rank(need))
        too_slow = sorted((c for c in self._named if not c.fits(need)), key=lambda c: c.rank(need))
        if self._only_named or not pool:
            return Answer(pool, pool, too_slow)
        points = np.array([[candidate.costs[cost] for cost in TRADED] for candidate in pool])
        return Answer([pool[i] for i in np.union1d(pareto.unbeaten(points), [0])], pool, too_slow)


def _custom(base: Candidate, n: int, found: Found) -> Candidate:
    most_bits = base.strength.most_bits
    return replace(
        base,
        scheme=slhdsa.name(n, found.tree, found.fors),
        status="research",
        standard=None,
        strength=Strength(most_bits, CUSTOM_LOG2_SIGNATURES, FewTime(found.tree.h, *found.fors)),
        security_bits=min(most_bits, found.fors_bits),
        costs=found.costs,
    )
