"""The gate on cycles times two builds side by side, in many short worker processes."""

import secrets
import shutil
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from hbsbench.analysis import samples
from hbsbench.base import console
from hbsbench.base.console import Advance
from hbsbench.base.errors import HbsError
from hbsbench.formats.machine import Machine
from hbsbench.formats.results import OPERATIONS, Result
from hbsbench.formats.targets import Library, Target, label
from hbsbench.gate import selecting, sequential
from hbsbench.gate.builds import Build
from hbsbench.gate.sequential import Pair, Trial, pair
from hbsbench.gate.verdicts import Comparison, Row, judge
from hbsbench.running import libraries
from hbsbench.running.libraries import External
from hbsbench.running.measuring import assemble, round_multiple
from hbsbench.running.processes import Plan, Run
from hbsbench.toolchain import worker

PROCESS_SECONDS = 0.08
ONE_TARGET_SECONDS, MANY_TARGETS_SECONDS = 50, 160


@dataclass
class Case:
    """One target in the baseline build and in the candidate."""

    name: str
    base: External
    new: External
    fault: str = ""
    """Why the candidate build failed its checks; empty if it passed."""
    copied: Sequence[tuple[Path, Path]] = ()
    """These files are copied anew for each process, so that the code lands on other physical
    pages."""


@dataclass(frozen=True)
class Settings:
    threshold: float
    budget: float | None
    plan: Plan


class _Runner:
    """Measures a pair of builds in one more process each time that it is called."""

    def __init__(self, plan: Plan, budget: float, advance: Advance) -> None:
        self._plan, self._budget, self._advance = plan, budget, advance
        self._spent = 0.0
        self.machine: Machine | None = None

    def _measure(self, case: Case) -> Result | None:
        for source, copy in case.copied:
            Path(shutil.copy(source, copy.with_suffix(".next"))).replace(copy)
        named = [("base", case.base), ("new", case.new)][:: secrets.choice([1, -1])]
        plan = replace(self._plan, seed=secrets.randbits(32), window=sequential.WINDOW, processes=1)
        targets = [library.target.model_copy(update={"name": name}) for name, library in named]
        run = Run([library.argument for _, library in named], plan)
        (process,) = run.complete(round_multiple(targets))
        faults = {named[number][0]: fault for number, fault in process.faults.items()}
        if "new" in faults:
            case.fault = f"{case.name} {faults['new']}"
            return None
        if faults:
            raise HbsError(f"the base of {case.name} {faults['base']}; choose another base")
        return assemble([process], targets, plan)

    def __call__(self, case: Case) -> tuple[dict[str, Pair] | None, float]:
        start = time.monotonic()
        result = self._measure(case)
        seconds = time.monotonic() - start
        self._spent += seconds
        self._advance(min(self._spent / self._budget, 1))
        if not result:
            return None, seconds
        self.machine = result.machine
        read = {
            (s.name, s.operation): samples.read(result.method, s.samples, s.statistic)
            for s in result.series
        }
        unit = result.method.unit
        return {op: pair(read["base", op], read["new", op], unit) for op in OPERATIONS}, seconds


def _rows(trial: Trial[Case], threshold: float) -> Iterator[Row]:
    case = trial.case
    if case.fault:
        yield Row(case.name, "", "wrong", reason=case.fault)
        return
    for operation, track in trial.tracks.items():
        assert track.ratio
        yield Row(case.name, operation, judge(track.ratio, threshold), *track.figures, track.ratio)


def _compare(title: str, cases: list[Case], others: list[Row], settings: Settings) -> Comparison:
    sound = [case for case in cases if not case.fault]
    budget = settings.budget or (ONE_TARGET_SECONDS if len(sound) == 1 else MANY_TARGETS_SECONDS)
    with console.progress(f"Measuring for at most {budget:g} seconds") as advance:
        runner = _Runner(settings.plan, budget, advance)
        trials = sequential.sample(sound, runner, settings.threshold, budget)
    trials += [Trial(case) for case in cases if not any(case is other for other in sound)]

    notes = []
    if runner.machine:
        notes.append(
            f"Measured on {runner.machine.description}, in {sum(t.processes for t in trials)} "
            f"processes and {sum(t.seconds for t in trials):.0f} seconds. "
            f"The threshold is {100 * settings.threshold:g}%, "
            "and the chance of a wrong verdict at most 5%."
        )
    rows = [row for trial in trials for row in _rows(trial, settings.threshold)]
    remedy = (
        f"give more than --seconds {budget:g}, fewer rows or a higher --threshold, or use --counts"
    )
    return Comparison(title, rows + others, notes, remedy)


def _disagreement(case: Case, plan: Plan) -> str:
    if worker.ask("agree", plan.timeout, case.new.argument, case.base.argument)["agreed"]:
        return ""
    return f"{case.name} makes no signature that the base accepts"


def external(interface: str, target: Target, path: Path) -> External:
    """Makes an external library of a target of ours, from a build of libhbs or of a plug-in."""
    library = Library(interface=interface, file=path.name)
    return External(
        target.model_copy(update={"library": library}), f"@{interface},{target.spec},{path}"
    )


def of_builds(
    base: Build, new: Build, chosen: selecting.Selection, settings: Settings
) -> Comparison:
    before, after = ({t.spec: t for t in some} for some in selecting.targets(chosen, [base, new]))
    if not before.keys() & after.keys():
        raise HbsError(f"{base.name} and {new.name} have no row in common; choose other rows")
    others = [Row(label(t), "", "gone") for spec, t in before.items() if spec not in after]
    copied = [(build.library, build.library.with_name("measured.so")) for build in (base, new)]
    cases = []
    with worker.using(new.worker):
        for spec, target in after.items():
            independent, fault = selecting.check(target)
            if spec not in before:
                others.append(Row(label(target), "", "wrong" if fault else "new", reason=fault))
                continue
            first, second = (external("libhbs", target, build.library) for build in (base, new))
            case = Case(label(target), first, second)
            fault = fault if independent else _disagreement(case, settings.plan)
            first, second = (external("libhbs", target, copy) for _, copy in copied)
            cases.append(Case(case.name, first, second, fault, copied))
        return _compare(f"Cycles of {new.name} against {base.name}", cases, others, settings)


def of_libraries(
    base: libraries.Request, new: libraries.Request, ours: Sequence[Target], settings: Settings
) -> Comparison:
    before, after = (
        libraries.externals(request, ours, settings.plan.timeout) for request in (base, new)
    )
    cases = [Case(label(b.target), a, b) for a, b in zip(before, after, strict=False)]
    return of_cases(f"Cycles of {new.path.name} against {base.path.name}", cases, settings)


def of_cases(title: str, cases: list[Case], settings: Settings) -> Comparison:
    for case in cases:
        if disagreement := _disagreement(case, settings.plan):
            _Runner(settings.plan, 1, console.no_progress)(case)  # this may find a plainer fault
            case.fault = case.fault or disagreement
    return _compare(title, cases, [], settings)
