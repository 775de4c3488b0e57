"""What the user asks for, and a set that may meet it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from hbsbench.analysis.strength import Strength
from hbsbench.formats.results import USUAL_MESSAGE_BYTES

COSTS = ("size", "verify", "sign", "keygen")
"""Sets that tie in what is minimised are ranked by these, in this order."""
TRADED = ("size", "sign", "verify")


@dataclass(frozen=True)
class Need:
    log2_signatures: float
    security: float = 128
    minimise: str = "verify"
    limits: Mapping[str, float] = field(default_factory=dict)
    """The most bytes for the size, and the most seconds for keygen and sign."""
    message_bytes: int = USUAL_MESSAGE_BYTES

    @property
    def ranking(self) -> list[str]:
        return list(dict.fromkeys([self.minimise, *COSTS]))

    def limit(self, cost: str, cycles_per_second: float) -> float:
        """Gives a limit in the unit of its cost."""
        return self.limits.get(cost, math.inf) * (1 if cost == "size" else cycles_per_second)


@dataclass(frozen=True)
class Candidate:
    scheme: str
    hash: str
    family: str
    status: str
    standard: str | None
    stateful: bool
    public_key_bytes: int
    strength: Strength
    security_bits: float
    """This holds after the signatures that are needed."""
    assumes_ideal_hash: bool
    cautions: tuple[str, ...]
    costs: Mapping[str, float]
    """The size of a signature in bytes, and the modelled cycles of each operation."""
    cycles_per_second: float

    @property
    def key(self) -> tuple[str, str]:
        return self.scheme, self.hash

    def amount(self, cost: str) -> float:
        """Gives a cost in the unit of its limit: bytes or seconds."""
        return self.costs[cost] / (1 if cost == "size" else self.cycles_per_second)

    def fits(self, need: Need) -> bool:
        return all(self.costs[cost] <= need.limit(cost, self.cycles_per_second) for cost in COSTS)

    def rank(self, need: Need) -> list[float]:
        return [self.costs[cost] for cost in need.ranking]
