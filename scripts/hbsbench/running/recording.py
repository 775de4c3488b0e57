"""From the lines of a run's processes to a result file, with every sample in one unit."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timezone

from hbsbench.base.errors import CheckFailed
from hbsbench.formats.results import FORMAT, VERSION, Failure, Result, Samples, Unit
from hbsbench.running.processes import Plan, Process
from hbsbench.toolchain import active, worker

STALE_WIDTH = 0.92
"""A round was judged by too low a standard if the quiet width then known is below this share of
the width that the run found in the end."""
_UNCONVERTED = "Figures are timer ticks: nothing here converts them to cycles."


@dataclass(frozen=True)
class Sample:
    """These are the fields of hbs_sample in measure/timing/counter.h, where 0 is no figure."""

    ticks: float
    estimated_cycles: float
    core_cycles: float
    uncertain_ticks: float | None = None

    def times(self, factor: float) -> "Sample":
        return Sample(**{name: value and value * factor for name, value in vars(self).items()})

    def doubted(self) -> "Sample":
        return (
            self if self.uncertain_ticks is None else replace(self, uncertain_ticks=self.ticks / 2)
        )


Column = Sequence[Sample]
"""The samples of one task, from every round."""


@dataclass
class Case:
    """One benchmark case, over all processes."""

    lines: list[worker.Reply] = field(default_factory=list)
    """How each process described it."""
    rounds: list[list[Sample]] = field(default_factory=list)
    fault: str = ""
    untimed: set[int] = field(default_factory=set)
    """The tasks whose samples are empty."""

    @property
    def columns(self) -> list[Column]:
        return list(zip(*self.rounds, strict=True))

    @property
    def timed_columns(self) -> dict[int, Column]:
        return {task: one for task, one in enumerate(self.columns) if task not in self.untimed}


def cases_of(processes: Sequence[Process]) -> tuple[list[Case], list[Case]]:
    """Gives the cases that were asked for, and the AES peaks that every process measured."""
    width = processes[-1].event("end")["quiet_width"]
    named = [Case() for _ in processes[0].cases]
    peaks: dict[str, Case] = {}
    for process in processes:
        rounds = process.events("round")
        for i, line in enumerate(process.events("case")):
            is_named = i < len(process.cases)
            case = named[process.cases[i]] if is_named else peaks.setdefault(line["isa"], Case())
            case.fault = case.fault or line.get("fault", "")
            if case.fault:
                continue
            case.lines.append(line)
            # Each process chooses how often to call a primitive, and the first one's count stands.
            factor = case.lines[0].get("calls", 1) / line.get("calls", 1)
            for one in rounds:
                samples = [Sample(**sample).times(factor) for sample in one["samples"][i]]
                if one["quiet_width"] < STALE_WIDTH * width:
                    samples = [sample.doubted() for sample in samples]
                case.rounds.append(samples)
    return named, [peak for peak in peaks.values() if len(peak.lines) == len(processes)]


def _choose_unit(had_perf: bool, samples: Sequence[Sample]) -> tuple[Unit, list[str]]:
    """Takes the best unit in which every sample has a figure, so that a run never mixes two."""
    if all(sample.core_cycles for sample in samples):
        return "core-cycles", []
    notices = []
    if had_perf:
        notices.append(
            "The cycle counter stood still or was shared with another program, so the timer "
            "was used instead."
        )
    if all(sample.estimated_cycles for sample in samples):
        return "estimated-cycles", notices
    if all(sample.ticks for sample in samples):
        return "ticks", [*notices, _UNCONVERTED]
    raise CheckFailed("the timer is too coarse to measure with; try another machine")


def _perf_fault(counter: worker.Reply, unit: Unit) -> str | None:
    """A counter that worked at first, and not throughout, was taken by another program."""
    if unit == "core-cycles":
        return None
    return "multiplexed" if counter["perf"] else counter.get("perf_state") or None


class Recorder:
    def __init__(self, processes: Sequence[Process], kept: Iterable[Case], plan: Plan) -> None:
        self._machine = processes[0].event("machine")
        counter, end = processes[0].event("counter"), processes[-1].event("end")
        samples = [sample for case in kept for one in case.timed_columns.values() for sample in one]
        self._unit, self._notices = _choose_unit(counter["perf"], samples)
        self._supercop = plan.supercop
        if plan.supercop:  # it never converts its ticks
            self._notices = [notice for notice in self._notices if notice != _UNCONVERTED]
        core = self._machine["core"]
        if core < 0:
            self._notices.append("The worker could not be pinned to one core.")
        self._overhead: int = 0 if plan.supercop else counter["timer_overhead"]
        self._method = {
            "name": "supercop" if plan.supercop else "interleaved",
            "counter": "perf" if self._unit == "core-cycles" else counter["timer"],
            "perf_fault": _perf_fault(counter, self._unit),
            "unit": self._unit,
            "timer": counter["timer"],
            "ticks_per_second": end["ticks_per_second"],
            "timer_overhead": self._overhead,
            "calibration": None,
            "rounds": sum(len(process.events("round")) for process in processes),
            "processes": [
                {"rounds": len(process.events("round")), "layout": process.layout}
                for process in processes
            ],
            "waited_seconds": round(float(end["waited_seconds"]), 2),
            "core": core if core >= 0 else None,
            "seed": plan.seed,
            "code_for": plan.code_for,
            "cut_short": processes[-1].cut_short,
        }
        if all(sample.estimated_cycles for sample in samples):
            self._method["calibration"] = {
                "loop_cycles": counter["loop_cycles"],
                "quiet_width": float(end["quiet_width"]),
                "interruption_cycles": end["interruption_cycles"],
                "interrupt_share": float(end.get("interrupt_share", 0)),
            }

    def _value(self, sample: Sample) -> int:
        figures = {
            "core-cycles": sample.core_cycles,
            "estimated-cycles": sample.estimated_cycles,
            "ticks": sample.ticks,
        }
        return max(round(figures[self._unit]), 1)

    def samples(self, column: Column) -> Samples:
        """If most samples were watched, the others count as wholly uncertain."""
        values = list(map(self._value, column))
        shares = [
            1 if s.uncertain_ticks is None else min(s.uncertain_ticks / max(s.ticks, 1), 1)
            for s in column
        ]
        watched = sum(sample.uncertain_ticks is not None for sample in column) > len(column) / 2
        ticks = [max(round(sample.ticks), 1) + self._overhead for sample in column]
        uncertainty = [round(value * share) for value, share in zip(values, shares, strict=True)]
        return Samples(
            values=values,
            ticks=None if self._supercop and self._unit == "ticks" else ticks,
            uncertainty=uncertainty if watched else None,
        )

    def result(self, failures: Sequence[Failure] = (), **fields: object) -> Result:
        refused = [
            Failure(kind="plugin", name=name, reason=reason)
            for name, reason in active.refusals.items()
        ]
        return Result.model_validate(
            {
                "format": FORMAT,
                "version": VERSION,
                "kind": "measured",
                "created": datetime.now(timezone.utc).replace(microsecond=0),
                "machine": self._machine["machine"],
                "build": self._machine["build"],
                "method": self._method,
                "notices": self._notices,
                "failures": [*refused, *failures],
                **fields,
            }
        )
