"""What the worker says about a parameter set by formula, without measuring it."""

from collections.abc import Sequence
from dataclasses import dataclass

from hbsbench.analysis.strength import FewTime, Strength, floored
from hbsbench.formats.targets import Target
from hbsbench.toolchain import worker

TOP_LEVEL = 256  # a hash that claims this much limits no set, since longer values take another hash
_PARTS = ("leaf", "node", "one_time_sign", "one_time_verify")


@dataclass(frozen=True)
class Facts:
    family: str
    status: str
    """This is standard, draft or research."""
    source: str | None
    """The document that defines the set."""
    parameters: dict[str, int]
    strength: Strength
    hash_bits: int
    """The level that the hash's designers claim, or 0 for a plug-in that states none."""
    cautions: tuple[str, ...]
    """Sentences on why the level may not hold."""
    calls: dict[str, float]
    """The mean calls of the specification's functions in each operation."""
    blocks: dict[str, float]
    """The same work in the unit of a measured row, which is nearly proportional to time."""
    parts: dict[str, dict[str, float]]
    """How often each operation of a stateful scheme needs each of its parts."""
    most_context_bytes: int
    randomness_bytes: int

    @property
    def assumes_ideal_hash(self) -> bool:
        return not self.hash_bits


def _from_reply(reply: worker.Reply) -> Facts:
    most_bits, hash_bits = reply["most_bits"], reply["hash_bits"]
    if 0 < hash_bits < TOP_LEVEL:
        most_bits = min(most_bits, hash_bits)
    few_time = FewTime(**reply["few_time"]) if "few_time" in reply else None
    copied = ("family", "status", "source", "parameters", "calls", "blocks")
    return Facts(
        **{key: reply[key] for key in (*copied, "most_context_bytes", "randomness_bytes")},
        strength=Strength(most_bits, reply["log2_signatures"], few_time),
        parts={name: reply[name] for name in _PARTS if name in reply},
        hash_bits=hash_bits,
        cautions=tuple(filter(None, (reply["hash_caution"], reply["set_caution"]))),
    )


def of_all(targets: Sequence[Target]) -> list[Facts]:
    """The tier changes none of the facts, and so need not run here."""
    specs = [target.model_copy(update={"isa_chosen": True}).spec for target in targets]
    return [_from_reply(reply) for reply in worker.replies("details", *specs)] if specs else []


def of(target: Target) -> Facts:
    return of_all([target])[0]


def security_notices(targets: Sequence[Target]) -> list[str]:
    """Says what each stateless set with parameters of the user's own is good for, since its name
    does not."""
    custom = [t for t in targets if not t.trees and t.scheme not in worker.info()["schemes"]]
    hashes: dict[tuple[str, str], dict[str, None]] = {}
    for target, facts in zip(custom, of_all(custom), strict=True):
        strength = facts.strength
        capacity, last = strength.capacity(strength.most_bits), strength.designed_for
        if capacity is None:
            reach = f"is weak: it has {strength.bits(0):.0f} bits of security after one signature"
        elif capacity >= last:
            reach = f"has {strength.most_bits} bits of security for 2^{last} signatures"
        else:
            reach = (
                f"has {strength.most_bits} bits of security for up to 2^{floored(capacity, 1)} "
                f"signatures, and {strength.bits(last):.0f} after 2^{last}"
            )
        hashes.setdefault((target.scheme, reach), {})[target.hash] = None
    return [f"{name} with {' or '.join(some)} {reach}." for (name, reach), some in hashes.items()]
