"""The layout of samples under SUPERCOP's method, whether SUPERCOP or our worker took them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, TypeVar

from hbsbench.formats.results import USUAL_MESSAGE_BYTES, Operation

PASSES = 3
TIMINGS = 16  # in each pass, of each operation and length
LONGEST = 100_000

Sample = TypeVar("Sample")


def _lengths() -> Iterator[int]:
    length = 0
    while length <= LONGEST:
        yield length
        length += 1 + length // 4


LENGTHS = tuple(_lengths())


def pooled(columns: Iterator[Sequence[Sample]]) -> list[Sequence[Sample]]:
    """Takes one target's columns, each of which has a timing from every pass. Gives the samples of
    key generation, then those of signing and verifying at each length, in time order."""
    return [
        [sample for one_pass in zip(*islice(columns, TIMINGS), strict=True) for sample in one_pass]
        for _ in range(1 + 2 * len(LENGTHS))
    ]


def series(operation: Operation, by_length: Mapping[int, object]) -> dict[str, Any]:
    """Gives the fields of a Series. Tables show the usual message length, or else the nearest."""
    shown = min(by_length, key=lambda length: abs(length - USUAL_MESSAGE_BYTES))
    others = sorted(set(by_length) - {shown})
    return {
        "operation": operation,
        "statistic": "stq2",
        "message_bytes": shown,
        "samples": by_length[shown],
        "other_lengths": [{"message_bytes": n, "samples": by_length[n]} for n in others],
    }


def series_of_pass(samples: Sequence[object]) -> list[dict[str, Any]]:
    """Makes the three series from samples in the order that `pooled` gives."""
    return [
        series("keygen", {USUAL_MESSAGE_BYTES: samples[0]}),
        series("sign", dict(zip(LENGTHS, samples[1::2], strict=True))),
        series("verify", dict(zip(LENGTHS, samples[2::2], strict=True))),
    ]
