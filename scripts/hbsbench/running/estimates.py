"""Telling the user how long the work will take, from its hash calls and their pace here."""

from collections.abc import Sequence

from hbsbench.base import console
from hbsbench.base.errors import CheckFailed
from hbsbench.formats import supercop_method
from hbsbench.formats.results import LEAST_PROCESSES, ROUNDS_PER_WINDOW, Operation
from hbsbench.formats.targets import Target, Trees
from hbsbench.running import facts
from hbsbench.running.processes import Plan
from hbsbench.toolchain import worker

TALL = 16  # a tree this high always gets an estimate
TALL_CALLS = 2**23  # as in measure/cases/target.c
LONG_SECONDS = 30
SLOW_PACE = {"seconds_per_call": 300e-9, "seconds_per_byte": 10e-9}
"""Only work that would be long at this pace is worth timing a few calls for."""


def is_tall(target: Target) -> bool:
    return bool(target.trees and target.trees.tree_height >= TALL)


def _pace(target: Target) -> worker.Reply:
    try:
        return worker.ask("pace", target.spec)
    except CheckFailed:
        if target.plugin:  # left for the run to report, so that the other rows survive
            return dict.fromkeys([*SLOW_PACE, "seconds_per_leaf"], 0)
        raise


def _seconds(pace: worker.Reply, calls: float, message_bytes: float) -> float:
    return float(calls * pace["seconds_per_call"] + message_bytes * pace["seconds_per_byte"])


def seconds(target: Target, operation: Operation, message_bytes: int = 0) -> float:
    return _seconds(_pace(target), facts.of(target).blocks[operation], message_bytes)


def keygen_leaves(trees: Trees, index: int = 0) -> int:
    """A tree in each layer, and below the top as much of the next as the index has used."""
    tree = 1 << trees.tree_height
    used = [index >> trees.tree_height * layer & tree - 1 for layer in range(trees.layers - 1)]
    return trees.layers * tree + sum(used)


def _calls_in_a_round(target: Target, calls: dict[str, float], plan: Plan) -> dict[str, float]:
    """Gives how often each operation runs. This roughly follows measure/cases/target.c."""
    if plan.supercop:
        timings = supercop_method.TIMINGS + 1
        signing = dict.fromkeys(["sign", "verify"], timings * len(supercop_method.LENGTHS))
        return {"keygen": timings, **signing}
    timed, tall = plan.operations, calls["keygen"] + calls["sign"] > TALL_CALLS
    needs_key = "verify" in timed and ("sign" in timed or not tall)
    signatures = float("sign" in timed or needs_key)
    if target.trees and "sign" in timed:
        window = min(max(1024, 2**target.trees.tree_height), 2**target.trees.height)
        signatures = window / ROUNDS_PER_WINDOW
    keys = float("keygen" in timed or needs_key)
    if "keygen" in timed and not (tall or target.trees):
        keys += 1
    return {"keygen": keys, "sign": signatures, "verify": signatures + 2}


def _work(target: Target, calls: dict[str, float], plan: Plan, rounds: int) -> tuple[float, float]:
    """Gives the hash calls and the message bytes of a run. Each process also warms up, and may make
    a key to sign with."""
    times = _calls_in_a_round(target, calls, plan)
    processes = 0 if plan.supercop else min(plan.processes, rounds // LEAST_PROCESSES)
    if target.trees and "sign" in plan.operations:
        processes = min(processes, rounds // ROUNDS_PER_WINDOW)
    lengths = supercop_method.LENGTHS if plan.supercop else plan.lengths
    rounds = (rounds + processes) * len(plan.lengths)
    keys = (
        processes
        * len(plan.lengths)
        * ("sign" in plan.operations)
        * (bool(target.trees) + (not times["keygen"]))
    )
    return (
        rounds * sum(times[name] * calls[name] for name in times) + keys * calls["keygen"],
        rounds * (2 * times["sign"] + times["verify"]) * sum(lengths) / len(lengths),
    )


def run_seconds(target: Target, plan: Plan) -> float:
    """Gives the time of the fewest rounds that a run of this target alone can have."""
    rounds = max(plan.min_rounds, ROUNDS_PER_WINDOW if target.trees else 0)
    return _seconds(_pace(target), *_work(target, facts.of(target).blocks, plan, rounds))


def announce_run(targets: Sequence[Target], plan: Plan, multiple: int) -> float:
    """Prints the time of a run's fewest rounds if that is long, and gives it, or else 0."""
    rounds = supercop_method.PASSES if plan.supercop else -(-plan.min_rounds // multiple) * multiple
    known = zip(targets, facts.of_all(targets), strict=True)
    works = [(target, _work(target, about.blocks, plan, rounds)) for target, about in known]
    if sum(_seconds(SLOW_PACE, *work) for _, work in works) < LONG_SECONDS:
        return 0
    total = sum(_seconds(_pace(target), *work) for target, work in works)
    if total < LONG_SECONDS:
        return 0
    total = total if plan.has_fixed_rounds else max(total, plan.seconds)
    extent = f"{rounds} {'passes' if plan.supercop else 'rounds'}"
    quicker = (
        ""
        if list(plan.operations) == ["verify"] or plan.supercop
        else " --operation verify is quickest."
    )
    console.tell(f"Estimate: about {console.duration(total)} for {extent}.{quicker}")
    return total


def announce_keygen(target: Target, index: int) -> None:
    assert target.trees
    total = keygen_leaves(target.trees, index) * _pace(target)["seconds_per_leaf"]
    console.tell(f"Estimate: about {console.duration(total)} to make the key.")
