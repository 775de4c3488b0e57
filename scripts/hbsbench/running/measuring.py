"""One measuring run: from targets, through the worker, to a result."""

import secrets
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from datetime import datetime, timezone
from itertools import islice
from typing import Any, NamedTuple

from hbsbench.base import console, files
from hbsbench.base.errors import CheckFailed, HbsError
from hbsbench.formats import supercop_method
from hbsbench.formats.results import (
    FORMAT,
    MIN_ROUNDS,
    OPERATIONS,
    USUAL_MESSAGE_BYTES,
    VERSION,
    Result,
    Target,
    Unit,
)
from hbsbench.running import estimates, plugin_rows
from hbsbench.running.libraries import External
from hbsbench.toolchain import active, worker

PATIENCE = 20.0
_UNCONVERTED = "Figures are timer ticks: nothing here converts them to cycles."
LEFT_OUT = "Left out: "  # starts the notice of a library that failed


@dataclass(frozen=True)
class Plan:
    """Rounds go on until both `min_rounds` and `seconds` are reached, or until `max_rounds`.
    SUPERCOP's method has its own passes and message lengths instead."""

    seconds: float
    min_rounds: int = MIN_ROUNDS
    max_rounds: int = 1000
    message_bytes: int = USUAL_MESSAGE_BYTES
    core: int | None = None
    try_perf: bool = True
    seed: int = field(default_factory=lambda: secrets.randbits(32))
    supercop: bool = False
    patience: float = PATIENCE
    """The seconds after which one call of a library has hung."""
    code_for: str | None = None
    window: int = 0
    """The most indices that a stateful library signs with one key, unless 0."""


class Sample(NamedTuple):
    """As in measure/timing/counter.h, where 0 is no figure."""

    ticks: int
    spin_ticks: int
    estimated_cycles: int
    core_cycles: int


Column = Sequence[Sample]
"""One task's samples, from every round."""


def events_of(
    targets: Sequence[Target], plan: Plan, externals: Sequence[External] = ()
) -> Generator[worker.Reply, None, None]:
    rounds = [supercop_method.PASSES] * 2 if plan.supercop else [plan.min_rounds, plan.max_rounds]
    options = [int(plan.supercop), int(plan.try_perf), -1 if plan.core is None else plan.core]
    options += [plan.seed, plan.message_bytes, *rounds]
    entrants = [t.spec for t in targets] + [external.argument for external in externals]
    return worker.replies("run", *options, plan.seconds, plan.patience, plan.window, *entrants)


def check_room(plan: Plan, columns: int) -> None:
    """What is measured must be readable afterwards. A sample has three numbers."""
    most = files.MOST_BYTES // (32 * columns)
    if plan.max_rounds > most and plan.min_rounds == plan.max_rounds:
        raise HbsError(f"the result file would be too large to read; give at most --rounds {most}")


def measure(targets: Sequence[Target], plan: Plan, externals: Sequence[External] = ()) -> Result:
    """A library that fails is left out, with a notice."""
    estimates.announce_run(targets, plan.min_rounds, plan.message_bytes, supercop=plan.supercop)
    count = len(targets) + len(externals)
    check_room(plan, count * (len(OPERATIONS) + 2))
    events = []
    with (
        console.progress(f"Measuring {count} target{'s' * (count > 1)}") as advance,
        closing(events_of(targets, plan, externals)) as run,
    ):
        for event in run:
            events.append(event)
            if event["event"] == "round":
                advance(event["progress"])
            elif event["event"] == "turn":
                turns = sum(line["event"] == "turn" for line in events)
                advance(turns / count / supercop_method.PASSES)
    return assemble(events, [*targets, *(external.target for external in externals)], plan)


def _choose_unit(counter: worker.Reply, samples: Sequence[Sample]) -> tuple[Unit, list[str]]:
    """The best unit in which every sample has a figure, so that a run never mixes two."""
    if all(sample.core_cycles for sample in samples):
        return "core-cycles", []
    notices = []
    if counter["perf"]:
        notices.append(
            "The cycle counter stood still or was shared with another program, so the timer "
            "was used instead."
        )
    if all(sample.estimated_cycles for sample in samples):
        return "estimated-cycles", notices
    if all(sample.ticks > counter["timer_overhead"] for sample in samples):
        return "ticks", [*notices, _UNCONVERTED]
    raise CheckFailed("the timer is too coarse to measure with; try another machine")


class Recorder:
    """Turns the worker's samples into those of a result file, all in one unit."""

    def __init__(self, lines: dict[str, list[worker.Reply]], kept: Iterable[Column], plan: Plan):
        (self._machine,), (counter,), (end,) = lines["machine"], lines["counter"], lines["end"]
        if plan.supercop:
            counter = counter | {"timer_overhead": 0}
        samples = [sample for column in kept for sample in column]
        self._unit, self.notices = _choose_unit(counter, samples)
        if plan.supercop:  # which never converts its ticks
            self.notices = [notice for notice in self.notices if notice != _UNCONVERTED]
        self.notices += [f"{LEFT_OUT}{refusal}." for refusal in active.refusals.values()]
        core = self._machine["core"]
        if core < 0:
            self.notices.append("The worker could not be pinned to one core.")
        calibrated = all(sample.spin_ticks for sample in samples)
        self._method = {
            "name": "supercop" if plan.supercop else "interleaved",
            "counter": "perf" if self._unit == "core-cycles" else counter["timer"],
            "unit": self._unit,
            "timer": counter["timer"],
            "ticks_per_second": end["ticks_per_second"],
            "timer_overhead": counter["timer_overhead"],
            "calibration": {"loop_cycles": counter["spin_cycles"]} if calibrated else None,
            "rounds": len(lines["round"]),
            "core": core if core >= 0 else None,
            "seed": plan.seed,
            "code_for": plan.code_for,
        }

    def _value(self, sample: Sample) -> int:
        if self._unit == "ticks":
            return sample.ticks - int(self._method["timer_overhead"])
        return sample.core_cycles if self._unit == "core-cycles" else sample.estimated_cycles

    def samples(self, column: Column) -> dict[str, list[int]]:
        fields = {"values": list(map(self._value, column)), "ticks": [s.ticks for s in column]}
        if self._method["calibration"]:
            fields["calibration_ticks"] = [sample.spin_ticks for sample in column]
        if self._method["name"] == "supercop" and self._unit == "ticks":
            del fields["ticks"]
        return fields

    def result(self, **fields: object) -> Result:
        return Result.model_validate(
            {
                "format": FORMAT,
                "version": VERSION,
                "kind": "measured",
                "created": datetime.now(timezone.utc).replace(microsecond=0),
                "machine": self._machine["machine"],
                "build": self._machine["build"],
                "method": self._method,
                "notices": self.notices,
                **fields,
            }
        )


def sort_events(
    events: Iterable[worker.Reply],
) -> tuple[dict[str, list[worker.Reply]], Iterator[Column]]:
    """The worker's lines by their kind, and the columns of its rounds."""
    lines = defaultdict(list)
    for event in events:
        lines[event["event"]].append(event)
    rounds = [[Sample(*sample) for sample in line["samples"]] for line in lines["round"]]
    return lines, zip(*rounds, strict=True)


def _interleaved_series(
    line: worker.Reply, samples: Sequence[object], message_bytes: int
) -> list[dict[str, Any]]:
    """There is a column for each operation, and perhaps one more for a worst case."""
    works = line.get("work", [None] * len(samples))
    tasks = [{"work": work, "samples": column} for work, column in zip(works, samples, strict=True)]
    series = {
        operation: {"operation": operation, "message_bytes": message_bytes, "statistic": "median"}
        | task
        for operation, task in zip(OPERATIONS, tasks, strict=False)
    }
    if "window" in line:
        series["sign"] |= {"statistic": "mean", "window": line["window"]}
    if "worst_index" in line:
        series["sign"]["worst"] = {"index": line["worst_index"], **tasks[-1]}
    return list(series.values())


def _columns_of(line: worker.Reply, columns: Iterator[Column], plan: Plan) -> list[Column]:
    if plan.supercop:
        return supercop_method.pooled(columns)
    return list(islice(columns, len(line.get("work", OPERATIONS))))


def assemble(events: Iterable[worker.Reply], targets: Sequence[Target], plan: Plan) -> Result:
    """Makes a result of the lines that the worker's `run` printed."""
    lines, columns = sort_events(events)
    # The worker lists each target's tasks, then the AES peaks.
    entrants = [
        (target, line, _columns_of(line, columns, plan))
        for target, line in zip(targets, lines["target"], strict=True)
    ]
    peaks = list(columns)
    entrants = plugin_rows.surviving(entrants)
    faults = [
        f"{t.name} {files.printable(line['fault'])}" for t, line, _ in entrants if line.get("fault")
    ]
    entrants = [entrant for entrant in entrants if not entrant[1].get("fault")]
    if not entrants:
        faults += active.refusals.values()
        raise CheckFailed(f"nothing was measured: {'; '.join(faults)}")

    recorder = Recorder(lines, [*peaks, *(c for *_, own in entrants for c in own)], plan)
    recorder.notices += [f"{LEFT_OUT}{fault}." for fault in faults]
    series = []
    for target, line, own in entrants:
        samples = list(map(recorder.samples, own))
        operations = (
            supercop_method.series_of_pass(samples)
            if plan.supercop
            else _interleaved_series(line, samples, plan.message_bytes)
        )
        series += [{**dict(target), "check": line["check"], **entry} for entry in operations]
    aes_peaks = [
        {"isa": line["isa"], "aes_rounds": line["aes_rounds"], "samples": recorder.samples(column)}
        for line, column in zip(lines["aes_peak"], peaks, strict=True)
    ]
    return recorder.result(series=series, aes_peaks=aes_peaks)
