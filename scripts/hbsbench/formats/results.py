"""The result file: one run on one machine, with every sample. See docs/results.md."""

import re
from pathlib import Path
from typing import Annotated, Final, Literal, get_args

from pydantic import (
    AwareDatetime,
    Field,
    model_validator,
)

from hbsbench.formats import documents
from hbsbench.formats.fields import Count, Mean, Model, Positive, Text
from hbsbench.formats.machine import Build, Machine
from hbsbench.formats.targets import (
    Description,
    Implementation,
    Plugin,
    Target,
)

FORMAT: Final = "hbsbench-result"
VERSION: Final = 2
MIN_ROUNDS = 10  # fewer give no 95% interval worth the name
FEWEST_KEPT_ROUNDS = 2  # of a run that was cut short; one round gives no interval at all
LEAST_PROCESSES = 3  # an interval over fewer would be too wide to be of use
WAIT_FACTOR = 9  # waiting for a quiet core adds at most this many times the time measured
ROUNDS_PER_WINDOW = 16  # stateful signing covers its window of indices in this many rounds
USUAL_MESSAGE_BYTES = 59  # as in SUPERCOP's tables

Operation = Literal["keygen", "sign", "verify"]
OPERATIONS: tuple[Operation, ...] = get_args(Operation)
Statistic = Literal["median", "mean", "stq2"]
Core = Literal["quiet", "shared", "unknown"]
PerfFault = Literal[
    "missing", "paranoid", "blocked", "stuck", "multiplexed", "other-core", "unsupported"
]
Unit = Literal["core-cycles", "estimated-cycles", "ticks"]


class Calibration(Model):
    loop_cycles: Positive
    """The known latency of the loop that read the core's clock."""
    quiet_width: Mean | None = None
    """The instructions a cycle that the probe sustained on the quiet core."""
    interruption_cycles: Count | None = None
    """The last process subtracted this many cycles for each interruption of an operation."""
    interrupt_share: Mean | None = None
    """It subtracted this share from long operations, for the system's own interrupts."""


class Process(Model):
    """One of the worker processes that took a run's rounds, one after another."""

    rounds: Positive
    layout: Count
    """The number of its link layout."""


class Method(Model):
    name: Literal["interleaved", "supercop", "supercop-import"]
    """supercop is our worker, sampling as SUPERCOP does. supercop-import is SUPERCOP itself."""
    counter: Text
    """The source of the samples: perf, or the name of the timer."""
    perf_fault: PerfFault | None = None
    """Why the core's cycle counter was not used, if it was tried. See docs/method.md."""
    unit: Unit
    timer: Text
    """The source of the ticks."""
    ticks_per_second: Positive
    timer_overhead: Count
    """The ticks of a sample that times nothing. Raw ticks include it."""
    calibration: Calibration | None
    rounds: Positive
    """The number of rounds, or of SUPERCOP's passes."""
    processes: list[Process] = []
    """Version 1, which had one process, and an import list none."""
    waited_seconds: Mean = 0
    """The time spent waiting for a quiet core."""
    core: Count | None
    """The core that the worker was pinned to."""
    seed: Count | None
    """The seed of the keys, the messages and the order within each round."""
    code_for: Text | None = None
    """The run used only the instructions of this other CPU."""
    cut_short: Literal["SIGINT", "SIGTERM", "SIGHUP"] | None = None
    """This signal ended the run, and these are the rounds that it had finished."""

    @model_validator(mode="after")
    def _check(self) -> "Method":
        least = FEWEST_KEPT_ROUNDS if self.cut_short else MIN_ROUNDS
        if self.name == "interleaved" and self.rounds < least:
            raise ValueError(f"rounds is {self.rounds}, and must be at least {least}")
        if self.processes and sum(process.rounds for process in self.processes) != self.rounds:
            raise ValueError(f"the rounds of the processes do not add up to {self.rounds}")
        counts_cycles = self.counter == "perf"
        if self.name != "supercop-import" and counts_cycles != (self.unit == "core-cycles"):
            raise ValueError(f"counter {self.counter} gives no {self.unit}")
        return self


class Samples(Model):
    """The lists are in time order, with an entry for each round, or for each of SUPERCOP's timings.
    analysis/samples.py is the one place that reads them."""

    values: list[Positive]
    """The samples in the method's unit."""
    ticks: list[Positive] | None = None
    """The timer's ticks without any waiting, and with `timer_overhead`. SUPERCOP's method leaves
    them out where they are the values."""
    uncertainty: list[Count] | None = None
    """By how much a busy sibling thread or a preemption may have moved each value. It is absent if
    the core could not be watched."""
    calibration_ticks: list[Positive] | None = None
    """Only version 1 has these: the ticks of the calibration loop after each sample."""


class Work(Model):
    """The fewest calls that give the right bytes, as a mean over the operations counted."""

    f: Mean
    h: Mean
    blocks: Mean = 0
    """A standard set has no calls of F and H, and counts blocks of SHA-2 or SHAKE."""
    aes_rounds: Mean

    @property
    def calls(self) -> float:
        return self.f + self.h + self.blocks


class Trial(Implementation):
    verdict: Literal["ok", "unknown", "wrong-checksum", "test-failed", "build-failed"]
    """unknown means that it passed the tests, but had no checksums to match."""
    selection_cycles: Count | None = None
    exit_status: Count | None = None


class Supercop(Model):
    """The run that a result was imported from."""

    version: Text
    cpuid: Text | None = None
    trials: list[Trial]


class Window(Model):
    """The indices that stateful signing covered: from 0, then again with a new key."""

    signatures: Positive
    per_round: Positive
    """Each was timed by itself, and a round's sample is their mean."""
    upper_layers: Annotated[float, Field(ge=0, le=1)] | None = None
    """The share of the hash calls that is above the bottom layer."""


class Worst(Model):
    """The signature with the most hash calls in the whole life of a key."""

    index: Annotated[int, Field(ge=0, lt=2**64, strict=True)]
    work: Work
    samples: Samples


class Length(Model):
    message_bytes: Count
    samples: Samples


class Phases(Model):
    """How many timer samples fell in each part of an operation, in a pass of their own."""

    chains: Count
    trees: Count
    prg: Count
    message: Count
    rest: Count

    @model_validator(mode="after")
    def _check(self) -> "Phases":
        if not self.total:
            raise ValueError("phases needs at least 1 sample")
        return self

    @property
    def total(self) -> int:
        return sum(count for _, count in self)

    @property
    def shares(self) -> dict[str, float]:
        return {phase: count / self.total for phase, count in self}


class Series(Target):
    """One operation of one target."""

    operation: Operation
    message_bytes: Count
    statistic: Statistic
    check: Literal["known-answer", "self-checked", "interoperates", "round-trip", "checksum"]
    work: Work | None = None
    samples: Samples
    other_lengths: list[Length] = []
    """SUPERCOP's method measures these message lengths too."""
    single_leaf: bool = False
    """The signatures that were verified came from a few real leaves, without key generation."""
    window: Window | None = None
    worst: Worst | None = None
    phases: Phases | None = None
    phases_core: Core = "unknown"
    """What the core was like while the phases were sampled."""

    description: Description | None = None

    @property
    def described(self) -> Description:
        return self.description or super().described

    @model_validator(mode="after")
    def _check_state(self) -> "Series":
        stateful = bool(self.trees) and self.operation == "sign" and self.statistic != "stq2"
        if {self.statistic == "mean", bool(self.window)} != {stateful} or (
            bool(self.worst) != (stateful and not self.library)
        ):
            raise ValueError("only stateful signing has a mean, a window and a worst case")
        return self


class AesPeak(Model):
    """A loop of independent AES rounds in a tier's registers, timed in the same rounds."""

    isa: Text
    aes_rounds: Positive
    """The rounds in each sample, counted in 16-byte blocks."""
    samples: Samples


class HashSeries(Model):
    """One primitive by itself, on inputs of one length. See docs/papers.md."""

    name: Text
    family: Text
    """The hash that it belongs to."""
    isa: Text
    """It is `library` where a library chose its own instructions."""
    library: Text | None = None
    plugin: Plugin | None = None
    mode: Literal["latency", "throughput"]
    input_bytes: Count
    ad_bytes: Count
    inputs: Positive
    """The number of inputs that each call takes in parallel."""
    calls: Positive
    """The number of calls in each sample."""
    aes_rounds: Count = 0
    """The AES rounds of one call."""
    aes_depth: Mean = 0
    """In a latency row, this many of those rounds must run one after another."""
    check: Literal["known-answer", "model-checked", "none"]
    samples: Samples


class Failure(Model):
    """Code that was to be measured, and failed its checks, crashed or hung."""

    kind: Literal["library", "plugin", "implementation"]
    name: Text
    """The name of a library's row, a plug-in's hash, or SUPERCOP's path below crypto_sign."""
    reason: Text
    """This is for people to read, and nothing depends on its wording."""


class Result(Model):
    """An hbsbench result file."""

    format: Literal["hbsbench-result"]
    version: Literal[1, 2]
    kind: Literal["measured"]
    created: AwareDatetime
    machine: Machine
    build: Build | None = None
    """The build of hbsbench's worker. An import has none."""
    supercop: Supercop | None = None
    method: Method
    notices: list[Text]
    """Sentences about what did not go as planned, other than failures."""
    failures: list[Failure] = []
    """Version 1 has these among its notices."""
    series: list[Series]
    aes_peaks: list[AesPeak]
    hashes: list[HashSeries] = []

    @model_validator(mode="after")
    def _check_consistency(self) -> "Result":
        if not (self.series or self.hashes):
            raise ValueError("series or hashes needs at least 1 entry")
        for field, (samples, statistic) in self.sampled().items():
            self._check_samples(field, samples, statistic)

        if len({(s.spec, s.name, s.operation, s.message_bytes) for s in self.series}) < len(
            self.series
        ):
            raise ValueError("series lists an operation of a target twice")
        if any((s.statistic == "stq2") == self.is_interleaved for s in self.series):
            raise ValueError(f"series has a statistic that is not the {self.method.name} method's")
        imported = self.method.name == "supercop-import"
        if (bool(self.supercop), bool(self.build)) != (imported, not imported):
            raise ValueError("an import has the field supercop, and any other result has build")
        return self

    def sampled(self) -> dict[str, tuple[Samples, Statistic]]:
        """Gives all samples with their statistic, by their place in the file."""
        found: dict[str, tuple[Samples, Statistic]] = {}
        for i, series in enumerate(self.series):
            found[f"series.{i}"] = series.samples, series.statistic
            if series.worst:
                found[f"series.{i}.worst"] = series.worst.samples, "median"
            for j, length in enumerate(series.other_lengths):
                found[f"series.{i}.other_lengths.{j}"] = length.samples, series.statistic
        found |= {f"hashes.{i}": (one.samples, "median") for i, one in enumerate(self.hashes)}
        found |= {f"aes_peaks.{i}": (one.samples, "median") for i, one in enumerate(self.aes_peaks)}
        return found

    @property
    def messages(self) -> list[str]:
        """The notices and the failures, as sentences."""
        found = [*self.notices, *(f"Left out: {failure.reason}." for failure in self.failures)]
        if sets := ", ".join(dict.fromkeys(s.scheme for s in self.series if s.single_leaf)):
            found.append(
                f"No whole key was generated for {sets}: the signatures that were verified come "
                "from a few real leaves with arbitrary siblings. Verifying them is the same work."
            )
        if signal := self.method.cut_short:
            found.append(f"This run was cut short by {signal}, and holds only its finished rounds.")
        return found

    def _check_samples(self, field: str, samples: Samples, statistic: Statistic) -> None:
        if statistic == "mean" and any(p.rounds % ROUNDS_PER_WINDOW for p in self.method.processes):
            raise ValueError(f"{field} is stateful, so each process must have whole windows")
        wanted = len(samples.values) or 1 if statistic == "stq2" else self.method.rounds
        for name, values in samples:
            if values is not None and len(values) != wanted:
                raise ValueError(f"{field}.samples.{name} has {len(values)} entries, not {wanted}")

    @property
    def is_interleaved(self) -> bool:
        return self.method.name == "interleaved"


def dumps(result: Result) -> str:
    """Writes indented JSON, with each list of samples on one line."""
    text = result.model_dump_json(indent=1, exclude_defaults=True)
    return re.sub(r"\[\n[\d,\s]+\]", lambda match: "".join(match[0].split()), text) + "\n"


def load(path: Path) -> Result:
    return documents.load(
        path, Result, FORMAT, VERSION, "result file", "make one with `hbsbench run --output`"
    )
