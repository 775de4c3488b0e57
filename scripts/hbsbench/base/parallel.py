"""Spreads work that is not timed over all cores."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def each(
    work: Callable[[Item], Outcome], items: Sequence[Item], advance: Callable[[float], None]
) -> list[Outcome]:
    """`advance` is given the fraction done. After an error or Ctrl-C, no more work is started."""
    outcomes = []
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        for outcome in pool.map(work, items):
            outcomes.append(outcome)
            advance(len(outcomes) / len(items))
    finally:
        pool.shutdown(cancel_futures=True)
    return outcomes
