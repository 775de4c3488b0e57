"""Telling the user how long XMSS will take, from the time of a few leaves on this machine."""

from collections.abc import Sequence

from hbsbench.base import console
from hbsbench.base.errors import CheckFailed
from hbsbench.formats import supercop_method
from hbsbench.formats.results import ROUNDS_PER_WINDOW
from hbsbench.formats.targets import Target, Trees
from hbsbench.toolchain import worker

TALL = 16  # a tree this high always gets an estimate
LONG_SECONDS = 90


def is_tall(target: Target) -> bool:
    return bool(target.trees and target.trees.tree_height >= TALL)


def _duration(seconds: float) -> str:
    for unit, length in (("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:.0f} {unit}"
    return f"{max(seconds, 2):.0f} seconds"


def _seconds(target: Target, leaves: float, message_bytes: float = 0) -> float:
    try:
        pace = worker.ask("pace", target.spec)
    except CheckFailed:
        if target.plugin:  # left for the run to report, so that the other rows survive
            return 0
        raise
    return float(leaves * pace["seconds_per_leaf"] + message_bytes * pace["seconds_per_byte"])


def keygen_leaves(trees: Trees, index: int = 0) -> int:
    """A tree in each layer, and below the top as much of the next as the index has used."""
    tree = 1 << trees.tree_height
    used = [index >> trees.tree_height * layer & tree - 1 for layer in range(trees.layers - 1)]
    return trees.layers * tree + sum(used)


def _run_seconds(target: Target, rounds: int, message_bytes: int) -> float:
    """This roughly follows the rounds of measure/cases/stateful.c. Each signature is also
    verified."""
    trees = target.trees
    assert trees
    signatures = (rounds + 1) * max(1024, 1 << trees.tree_height) / ROUNDS_PER_WINDOW
    signing = max(trees.tree_height - 6, 0) / 2 + 1 + (trees.layers > 1)
    leaves = (rounds + 2) * keygen_leaves(trees) + signatures * (signing + 0.8 * trees.layers)
    return _seconds(target, leaves, 2 * signatures * message_bytes)


def _supercop_seconds(target: Target) -> float:
    """Each pass makes 17 keys, and signs and verifies 17 messages of each length."""
    assert target.trees
    calls = supercop_method.PASSES * (supercop_method.TIMINGS + 1)
    signing = len(supercop_method.LENGTHS) * (3 + 0.5 * target.trees.layers)
    leaves = keygen_leaves(target.trees) + signing
    return _seconds(target, calls * leaves, 2 * calls * sum(supercop_method.LENGTHS))


def announce_run(
    targets: Sequence[Target], min_rounds: int, message_bytes: int, *, supercop: bool
) -> None:
    rounds = -(-min_rounds // ROUNDS_PER_WINDOW) * ROUNDS_PER_WINDOW
    seconds = sum(
        _supercop_seconds(t) if supercop else _run_seconds(t, rounds, message_bytes)
        for t in targets
        if t.trees
    )
    if seconds > LONG_SECONDS or any(map(is_tall, targets)):
        extent = f"{supercop_method.PASSES} passes" if supercop else f"{rounds} rounds"
        console.tell(f"Estimate: about {_duration(seconds)} for {extent}.")


def announce_keygen(target: Target, index: int) -> None:
    assert target.trees
    seconds = _seconds(target, keygen_leaves(target.trees, index))
    console.tell(f"Estimate: about {_duration(seconds)} to make the key.")
