"""The classical security of a parameter set after a number of signatures. docs/slhdsa.md has the
formula."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

_CERTAIN_MEAN = 2.0**30  # from here on, the uses of a key scatter too little to matter


def floored(value: float, places: int = 2) -> str:
    """Writes a level or a capacity without rounding it up, which would promise too much."""
    return f"{math.floor(value * 10**places + 1e-9) / 10**places:g}"


def few_time_bits(
    log2_uses: float, leaf_bits: ArrayLike, openings: ArrayLike, revealed: int = 1
) -> NDArray[np.float64]:
    """Gives -log2 of the chance that one try forges a FORS or HORST signature, if the uses of each
    key follow a Poisson distribution of mean 2^log2_uses. The two arrays are broadcast."""
    mean = 2.0**log2_uses
    if mean > _CERTAIN_MEAN:
        uses, log_chance = np.array([mean]), np.zeros(1)
    else:
        # The terms are a smooth bump, which the openings shift upwards by at most their number.
        peak = mean + np.max(openings)
        stride = max(1, int(math.sqrt(mean) / 2))
        first = max(1, int(mean - 12 * math.sqrt(mean)))
        uses = np.arange(first, peak + 12 * math.sqrt(peak) + 12, stride)
        log_factorials = np.array([math.lgamma(r + 1) for r in uses])
        log_chance = uses * math.log(mean) - mean - log_factorials + math.log(stride)
    log_hidden = revealed * np.log1p(-np.exp2(-np.asarray(leaf_bits, dtype=float)))
    log_known = np.log(-np.expm1(log_hidden[..., None] * uses))
    terms = log_chance + np.asarray(openings)[..., None] * log_known
    return np.asarray(np.maximum(-np.logaddexp.reduce(terms, axis=-1) / math.log(2), 0))


@dataclass(frozen=True)
class FewTime:
    """The few-time keys of a stateless scheme, as scheme/facts.h describes them."""

    height: int
    leaf_bits: int
    openings: int
    revealed: int = 1

    def bits(self, log2_signatures: float) -> float:
        log2_uses = log2_signatures - self.height
        return float(few_time_bits(log2_uses, self.leaf_bits, self.openings, self.revealed))

    def capacity(self, bits: float) -> float | None:
        """Gives log2 of the signatures after which `bits` are left, or None if one is too many."""
        if self.bits(0) < bits:
            return None
        low, high = 0.0, self.height + self.leaf_bits + 16.0
        while high - low > 1e-7:
            middle = (low + high) / 2
            low, high = (middle, high) if self.bits(middle) >= bits else (low, middle)
        return low


@dataclass(frozen=True)
class Strength:
    most_bits: int
    """The level that the parameters and the hash allow."""
    designed_for: int
    """This is log2 of a stateful key's signatures, or of those that a stateless one is made for."""
    few_time: FewTime | None = None

    def bits(self, log2_signatures: float) -> float:
        """A stateful key has no security beyond its last signature: it could only sign by using a
        one-time key again."""
        if self.few_time:
            return min(self.most_bits, self.few_time.bits(log2_signatures))
        return self.most_bits if log2_signatures <= self.designed_for else 0

    def capacity(self, bits: float) -> float | None:
        """Gives log2 of the signatures that keep this level, or None if it is out of reach."""
        if bits > self.most_bits:
            return None
        return self.few_time.capacity(bits) if self.few_time else self.designed_for
