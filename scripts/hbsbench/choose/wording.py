"""How a choice writes its names and figures."""

from hbsbench.analysis.strength import floored
from hbsbench.base import console
from hbsbench.choose.need import Candidate, Need

NOUNS = {
    "size": "a signature",
    "keygen": "key generation",
    "sign": "signing",
    "verify": "verification",
}
FLAGS = {
    "size": "--max-signature-bytes",
    "keygen": "--max-keygen-seconds",
    "sign": "--max-sign-seconds",
}


def short(value: float) -> str:
    """Gives three digits and a metric prefix, such as 41.2k. A model is good for no more."""
    value = float(f"{value:.3g}")
    for prefix, power in (("T", 1e12), ("G", 1e9), ("M", 1e6), ("k", 1e3)):
        if value >= power:
            scaled = value / power
            return f"{scaled:,.{(scaled < 100) + (scaled < 10)}f}{prefix}"
    return f"{value:.0f}"


def factor(ratio: float) -> str:
    return (
        f"×{ratio:.2f}"
        if 0.1 <= ratio < 10
        else f"×{short(ratio)}"
        if ratio > 1
        else f"1/{short(1 / ratio)}"
    )


def time(seconds: float) -> str:
    if seconds >= 120:
        return console.duration(seconds)
    for unit, length in (("seconds", 1), ("milliseconds", 1e-3)):
        if seconds >= length:
            return f"{seconds / length:.3g} {unit}"
    return f"{seconds * 1e6:.3g} microseconds"


def amount(cost: str, value: float) -> str:
    return f"{value:,.0f} bytes" if cost == "size" else time(value)


def power(log2: float) -> str:
    return f"2^{floored(log2)}"


def name(candidate: Candidate) -> str:
    if candidate.scheme == candidate.standard:
        return candidate.scheme
    return f"{candidate.scheme} with {candidate.hash}"


def wanted(need: Need) -> str:
    return f"2^{round(need.log2_signatures, 2):g} signatures at {need.security:g} bits"
