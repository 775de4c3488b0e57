"""Times the two builds of a case in one worker process, which is fitted to the time there is."""

import secrets
import shutil
import threading
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from hbsbench.base.console import Advance
from hbsbench.base.errors import CheckFailed
from hbsbench.formats.machine import Machine
from hbsbench.formats.results import (
    MIN_ROUNDS,
    OPERATIONS,
    ROUNDS_PER_WINDOW,
    WAIT_FACTOR,
    Operation,
)
from hbsbench.gate import pairs
from hbsbench.gate.cases import Case
from hbsbench.gate.pairs import Pair
from hbsbench.running import recording
from hbsbench.running.processes import Plan, Process, Run
from hbsbench.toolchain import worker

PROCESS_SECONDS = 0.08  # on a quiet core, unless its rounds take longer
GROWTH_STEP, MOST_GROWTH = 8, 4  # each further 8 processes of a case are longer by that again
PLANNED_PROCESSES = 24  # of each case, for which the time should suffice
WAITING_SHARE = 1 / 3  # of all the time
_SETTING_UP_ROUNDS = 2  # the check and the warm-up each cost about a round


@dataclass(frozen=True)
class Fit:
    """What one process is to do."""

    operations: Sequence[Operation]
    rounds: int
    window: int
    least_seconds: float
    slow: bool
    """Whether the worker is to spare its calls, as measure/cases/external.h describes."""
    seconds: float
    """This is an estimate, for a quiet core."""


def fitted(
    keygen: float,
    sign: float,
    stateful: bool,
    undecided: Sequence[Operation],
    share: float,
    earlier: int = 0,
) -> Fit:
    """Plans a process of about `share` seconds, from the seconds of the two builds together. Many
    short processes decide sooner than a few long ones, since each has a layout of its own. A case
    that many `earlier` ones have not decided gets longer ones, which lose less to setting up."""
    growth = min(1 + earlier // GROWTH_STEP, MOST_GROWTH)
    signs_window = stateful and "sign" in undecided
    usual_round = 2 * keygen + sign * (1 + signs_window * pairs.WINDOW // ROUNDS_PER_WINDOW)
    least = ROUNDS_PER_WINDOW if signs_window else pairs.LEAST_QUIET_ROUNDS
    slow = usual_round * (least + _SETTING_UP_ROUNDS) > share
    if slow and signs_window:  # a window has too many rounds to make a key in each
        apart = [name for name in undecided if (name == "keygen") == (undecided[0] == "keygen")]
        undecided, signs_window = apart, "sign" in apart

    window = pairs.WINDOW if sign * pairs.WINDOW <= share else ROUNDS_PER_WINDOW
    signatures = window // ROUNDS_PER_WINDOW if signs_window else "sign" in undecided
    one_round = keygen * ("keygen" in undecided) + sign * signatures if slow else usual_round
    fitting = int(share / max(one_round, 1e-6)) - _SETTING_UP_ROUNDS
    rounds = ROUNDS_PER_WINDOW if signs_window else min(max(fitting, 1), growth * MIN_ROUNDS)
    least_seconds = growth * PROCESS_SECONDS
    seconds = max(one_round * (rounds + _SETTING_UP_ROUNDS), least_seconds)
    return Fit(undecided, rounds, window, least_seconds, slow, seconds)


def _until(run: Run, seconds: float) -> Process | None:
    """Gives None if the process had to be stopped."""
    expired = threading.Event()

    def stop() -> None:
        expired.set()
        worker.stop_all()

    timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), stop)
    timer.start()
    try:
        return run.complete()[0]
    except CheckFailed:
        if expired.is_set():
            return None
        raise
    finally:
        timer.cancel()


def copy_anew(case: Case) -> None:
    for source, copy in case.copied:
        Path(shutil.copy(source, copy.with_suffix(".next"))).replace(copy)


class Runner:
    """Measures a case in one more process each time that it is called."""

    def __init__(self, plan: Plan, budget: float, cases: int, advance: Advance) -> None:
        self._plan, self._budget, self._advance = plan, budget, advance
        self._share = budget / max(cases, 1) / PLANNED_PROCESSES
        self._waited = 0.0
        self._processes: Counter[str] = Counter()
        self.machine: Machine | None = None

    def _plan_for(self, fit: Fit, earlier: int) -> Plan:
        """Waiting must leave time for enough processes, even if the core is never quiet. On a
        crowded machine, slicing adds more noise to a ratio than it removes. So once the first
        processes have left a case undecided, only every other one is sliced, while it may wait."""
        longest = (1 + WAIT_FACTOR) * fit.seconds
        affordable = longest <= WAITING_SHARE * self._share * PLANNED_PROCESSES
        may_wait = self._plan.wait and affordable and self._waited < WAITING_SHARE * self._budget
        sliced = earlier < GROWTH_STEP or (may_wait and earlier % 2 == 1)
        return replace(
            self._plan,
            seconds=fit.least_seconds,
            min_rounds=fit.rounds,
            processes=1,
            wait=may_wait and sliced,
            unsliced=not sliced,
            operations=fit.operations,
            seed=secrets.randbits(32),
            window=fit.window,
        )

    def _measure(
        self, case: Case, undecided: Sequence[Operation], left: float
    ) -> dict[Operation, Pair] | None:
        before, after = case.examinations
        stateful = bool(after.signatures_per_key or before.signatures_per_key)
        keygen = before.keygen_seconds + after.keygen_seconds
        sign = before.sign_seconds + after.sign_seconds
        earlier = self._processes[case.name]
        fit = fitted(keygen, sign, stateful, undecided, self._share, earlier)
        self._processes[case.name] += 1
        order = secrets.choice([1, -1])
        arguments = [side.argument for side in (case.base, case.new)[::order]]
        if fit.slow:
            arguments = [f"@slow,{argument}" for argument in arguments]

        copy_anew(case)
        process = _until(Run(arguments, self._plan_for(fit, earlier)), left)
        if not process:
            return None
        self.machine = Machine.model_validate(process.event("machine")["machine"])
        self._waited += process.event("end")["waited_seconds"]
        base, new = recording.cases_of([process])[0][::order]
        if new.fault:
            case.fault = f"{case.name} {new.fault}"
            return None
        if base.fault:
            raise case.base_has_failed(base.fault)
        return {
            name: pairs.pair(
                base.columns[task], new.columns[task], stateful_signing=stateful and name == "sign"
            )
            for task, name in enumerate(OPERATIONS)
            if name in fit.operations
        }

    def __call__(
        self, case: Case, undecided: Sequence[Operation], left: float
    ) -> tuple[dict[Operation, Pair] | None, float]:
        start = time.monotonic()
        found = self._measure(case, undecided, left)
        seconds = time.monotonic() - start
        self._advance(min(1 - (left - seconds) / self._budget, 1))
        return found, seconds
