"""The worker processes of one run: how many there are, and how they share its rounds and time."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace

from hbsbench.base import interrupts
from hbsbench.base.console import Advance, no_progress
from hbsbench.formats import supercop_method
from hbsbench.formats.results import (
    FEWEST_KEPT_ROUNDS,
    LEAST_PROCESSES,
    MIN_ROUNDS,
    OPERATIONS,
    USUAL_MESSAGE_BYTES,
    WAIT_FACTOR,
    Operation,
)
from hbsbench.toolchain import worker

TIMEOUT = 20.0
SHORTEST_RUN_SECONDS = 0.2  # a run of fixed rounds may wait as if it took at least this long
WAITING = "waiting for a quiet core (--no-wait measures at once)"


@dataclass(frozen=True)
class Plan:
    """Rounds go on until both `min_rounds` and `seconds` are reached, or until `max_rounds`.
    SUPERCOP's method has its own passes and message lengths instead."""

    seconds: float
    min_rounds: int = MIN_ROUNDS
    max_rounds: int = 1000
    processes: int = 8
    """The rounds are spread over this many processes, as far as they suffice."""
    wait: bool = True
    wait_factor: float = WAIT_FACTOR
    """Waiting for a quiet core may take this many times as long as measuring."""
    operations: Sequence[Operation] = OPERATIONS
    message_bytes: int = USUAL_MESSAGE_BYTES
    more_message_bytes: Sequence[int] = ()
    """Every target is measured with messages of these lengths too."""
    core: int | None = None
    try_perf: bool = True
    seed: int = field(default_factory=lambda: secrets.randbits(32))
    supercop: bool = False
    timeout: float = TIMEOUT
    """One call of an external library has hung after this many seconds."""
    code_for: str | None = None
    unsliced: bool = False
    """Whether external libraries run whole, so that nothing is known of their core."""
    window: int = 0
    """Unless 0, a stateful library signs at most this many indices with one key."""

    @property
    def lengths(self) -> list[int]:
        return [self.message_bytes, *self.more_message_bytes]

    @property
    def has_fixed_rounds(self) -> bool:
        return self.supercop or self.min_rounds == self.max_rounds


@dataclass(frozen=True)
class Process:
    """The lines that one worker printed."""

    layout: int
    cases: Sequence[int]
    """The numbers of its cases. The worker reports on these in order, and then on the AES peaks."""
    lines: Sequence[worker.Reply]
    """These end with one summary: a line for each case, and the line "end"."""
    cut_short: str | None = None
    """The name of the signal that ended the run in this process, or just after it."""

    def events(self, kind: str) -> list[worker.Reply]:
        return [line for line in self.lines if line["event"] == kind]

    def event(self, kind: str) -> worker.Reply:
        (line,) = self.events(kind)
        return line

    @property
    def faults(self) -> dict[int, str]:
        lines = zip(self.cases, self.events("case"), strict=False)
        return {number: line["fault"] for number, line in lines if line.get("fault")}


_NO_PROCESS = Process(0, [], [])


def _up_to_last_summary(lines: Sequence[worker.Reply]) -> list[worker.Reply]:
    """Leaves out the earlier summaries, and what a worker that was stopped printed after them."""
    kept: list[worker.Reply] = []
    summary: list[worker.Reply] = []
    pending: list[worker.Reply] = []
    for line in lines:
        pending.append(line)
        if line["event"] == "end":
            kept += (one for one in pending if one["event"] not in ("case", "end"))
            summary, pending = [one for one in pending if one["event"] in ("case", "end")], []
    return kept + summary


@dataclass(frozen=True)
class _Share:
    """What one process is to do."""

    seconds: float
    min_rounds: int
    max_rounds: int


def _fixed_shares(plan: Plan, multiple: int) -> list[_Share]:
    if plan.supercop:
        return [_Share(0, 1, 1)] * supercop_method.PASSES
    groups = -(-plan.min_rounds // multiple)
    count = min(plan.processes, max(groups if multiple > 1 else groups // LEAST_PROCESSES, 1))
    rounds = [multiple * ((groups + i) // count) for i in range(count)]
    return [_Share(0, n, n) for n in rounds]


class Run:
    """Starts processes one after another on one core, each with the next link layout. A case that
    has failed is left out of later processes."""

    def __init__(
        self, arguments: Sequence[str], plan: Plan, advance: Advance = no_progress
    ) -> None:
        self.processes: list[Process] = []
        self._arguments, self._plan, self._advance = dict(enumerate(arguments)), plan, advance
        self._latest = _NO_PROCESS
        self._rounds, self._seconds, self._done = 0, 0.0, 0.0
        self._carried = {
            "core": -1 if plan.core is None else plan.core,
            "quiet_width": 0.0,
            "measured_seconds": 0.0,
            "waited_seconds": 0.0,
        }
        self._wait_factor = plan.wait_factor if plan.wait and not plan.supercop else 0
        planned = SHORTEST_RUN_SECONDS if plan.has_fixed_rounds else plan.seconds
        self._wait_seconds = self._wait_factor * planned

    def _start(self, share: _Share, part: float) -> None:
        """`part` is the share of the run's progress that this process makes."""
        plan, number = self._plan, len(self.processes)
        program = worker.current()
        layout = number % program.layouts
        options = self._carried | {
            "supercop": int(plan.supercop),
            "perf": int(plan.try_perf),
            "seed": plan.seed + (number << 32),
            "operations": sum(1 << OPERATIONS.index(operation) for operation in plan.operations),
            "message_bytes": plan.message_bytes,
            "timeout": plan.timeout,
            "unsliced": int(plan.unsliced),
            "window": plan.window,
            "wait_factor": self._wait_factor,
            "wait_seconds": self._wait_seconds,
            "case_seconds": share.seconds / share.max_rounds / len(self._arguments),
            **vars(share),
        }
        lines, done = [], self._done
        command = ["run", *worker.options(options), "--", *self._arguments.values()]
        try:
            with (
                worker.using(program.in_layout(layout)),
                closing(worker.replies(*command)) as replies,
            ):
                for line in replies:
                    lines.append(line)
                    if "progress" in line:
                        self._done = min(done + part * line["progress"], 1)
                    self._advance(self._done, WAITING if line["event"] == "waiting" else "")
        finally:
            process = self._latest = Process(
                layout, list(self._arguments), _up_to_last_summary(lines)
            )
        self.processes.append(process)
        self._latest = _NO_PROCESS
        rounds, end = process.events("round"), process.event("end")
        for failed in process.faults:
            del self._arguments[failed]
        self._rounds += len(rounds)
        self._seconds += end["seconds"]
        self._carried = {
            "core": process.event("machine")["core"],
            "quiet_width": end["quiet_width"],
            "measured_seconds": end["measured_seconds"],
            "waited_seconds": end["waited_seconds"],
        }

    def _may_wait(self) -> bool:
        limit = max(self._wait_seconds, self._wait_factor * self._carried["measured_seconds"])
        return self._carried["waited_seconds"] < limit

    def _keep_finished_rounds(self, multiple: int) -> bool:
        """Takes the whole windows of the process that was stopped, or all its rounds if the run has
        no other. Returns whether the run has enough for a result."""
        rounds = self._latest.events("round")
        whole = len(rounds) - len(rounds) % multiple
        if count := whole or (0 if self.processes else len(rounds)):
            others = [line for line in self._latest.lines if line["event"] != "round"]
            self.processes.append(replace(self._latest, lines=others + rounds[:count]))
        return self._rounds + count >= (1 if self._plan.supercop else FEWEST_KEPT_ROUNDS)

    def complete(self, multiple: int = 1, lacks_quiet: Callable[[], bool] = bool) -> list[Process]:
        """Each process takes a multiple of `multiple` rounds. While a row lacks quiet samples, more
        processes follow, and their whole time counts as waiting. While signals are deferred, one
        that comes gives the rounds so far."""
        try:
            self._start_all(multiple, lacks_quiet)
        except interrupts.WorkerInterrupted as interrupted:
            if not (interrupts.are_deferred() and self._keep_finished_rounds(multiple)):
                raise
            interrupts.hold(interrupted.signal)
            self.processes[-1] = replace(self.processes[-1], cut_short=interrupted.signal.name)
        return self.processes

    def _start_all(self, multiple: int, lacks_quiet: Callable[[], bool]) -> None:
        plan = self._plan
        if plan.has_fixed_rounds:
            shares = _fixed_shares(plan, multiple)
            for share in shares:
                if self._arguments:
                    self._start(share, 1 / len(shares))
            return

        least = -(-plan.min_rounds // min(plan.processes, LEAST_PROCESSES))
        most = max(plan.max_rounds // plan.processes, least)
        for left in range(plan.processes, 0, -1):
            seconds = max(plan.seconds - self._seconds, 0)
            if not self._arguments or (not seconds and self._rounds >= plan.min_rounds):
                break
            self._start(_Share(seconds / left, least, most), (1 - self._done) / left)
        while (
            self._arguments
            and len(self.processes) < 2 * plan.processes
            and self._may_wait()
            and lacks_quiet()
        ):
            before = self._seconds
            self._start(_Share(plan.seconds / plan.processes, least, most), 0)
            self._carried["waited_seconds"] += self._seconds - before
        self._advance(1, "")
