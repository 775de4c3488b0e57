"""Haraka v2's round constants, from the decimal places of pi."""

from itertools import count

GUARD_DIGITS = 10


def _arctan_of_inverse(x: int, one: int) -> int:
    total, power = 0, one // x
    for k in count():
        if not power:
            break
        total += (-1) ** k * (power // (2 * k + 1))
        power //= x * x
    return total


def haraka_constants(how_many: int) -> list[int]:
    """Computes pi by Machin's formula, and takes one bit from the parity of each decimal place."""
    places = 128 * how_many
    one = 10 ** (places + GUARD_DIGITS)
    pi = (16 * _arctan_of_inverse(5, one) - 4 * _arctan_of_inverse(239, one)) // 10**GUARD_DIGITS
    bits = 0
    for _ in range(places):  # from the last place, which is the highest bit
        pi, digit = divmod(pi, 10)
        bits = 2 * bits + digit % 2
    return [bits >> 128 * j & (1 << 128) - 1 for j in range(how_many)]
