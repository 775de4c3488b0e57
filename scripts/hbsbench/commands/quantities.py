"""Numbers of signatures, sizes and levels of security, as people write them."""

import math
import re
from collections.abc import Callable
from decimal import Decimal

import click

from hbsbench.commands import options

_POWER = re.compile(r"2 ?(?:\^|\*\*) ?\{?(\d{1,4}(?:\.\d{1,20})?)\}?", re.ASCII)
_GROUPED = re.compile(r"\d{1,3}([,_ '])\d{3}(?:\1\d{3}){0,30}", re.ASCII)
_DECIMAL = re.compile(r"(\d{1,80}(?:\.\d{1,20})?)(?:(?:e|[*x]10\^)\+?(\d{1,3}))?", re.ASCII)


def log2_count(text: str) -> float:
    """Reads a number of signatures, and gives its logarithm."""
    text = re.sub(r"^10\^", "1e", " ".join(text.lower().split()))
    if power := _POWER.fullmatch(text):
        return float(power[1])
    number = _DECIMAL.fullmatch(re.sub(r"\D", "", text) if _GROUPED.fullmatch(text) else text)
    exact = Decimal(f"{number[1]}e{number[2] or 0}") if number else None
    # 1.000 is a thousand in much of the world, so a point needs an exponent.
    if not number or exact is None or exact != int(exact) or ("." in text and not number[2]):
        raise click.BadParameter(
            f"{text!r} is no number of signatures; write it as 2^24, 16777216 or 1e6"
        )
    count = int(exact)
    if count == 0:
        raise click.BadParameter("a key must give at least one signature; give 1 or more")
    # A count just above a power of two must not round down to it.
    log2, below = math.log2(count), count.bit_length() - 1
    return log2 if count == 1 << below else max(log2, math.nextafter(below, math.inf))


def size(text: str) -> int:
    """Reads one number of bytes, so that commas can only group its digits."""
    text = text.strip()
    return options.size(re.sub(r"\D", "", text) if _GROUPED.fullmatch(text) else text)


def signatures(most_log2: int) -> Callable[[str], float]:
    """Makes the type of an option whose value is the logarithm of a count."""

    def count(text: str) -> float:
        log2 = log2_count(text)
        if log2 > most_log2:
            raise click.BadParameter(f"{text} is over the limit; give at most 2^{most_log2}")
        return log2

    return count


def level(most: int) -> Callable[[str], float]:
    """Makes the type of an option whose value is a level of security."""

    def bits(text: str) -> float:
        found = re.fullmatch(r"(\d{1,9}(?:\.\d{1,9})?)[ -]?(?:bits?)?", text.strip(), re.ASCII)
        if not found or not 1 <= float(found[1]) <= most:
            raise click.BadParameter(f"{text} is no level of security here; give 1 to {most} bits")
        return float(found[1])

    return bits
