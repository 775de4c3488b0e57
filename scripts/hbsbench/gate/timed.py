"""The gate on cycles times two builds side by side, in many short worker processes."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from hbsbench.base import console
from hbsbench.base.errors import HbsError
from hbsbench.formats.targets import Library, Target, label
from hbsbench.gate import cases as checking
from hbsbench.gate import runner, selecting, sequential
from hbsbench.gate.builds import Build
from hbsbench.gate.cases import Case as Case
from hbsbench.gate.sequential import Trial
from hbsbench.gate.verdicts import Comparison, Row, decidable, judge
from hbsbench.running import estimates
from hbsbench.running.libraries import External
from hbsbench.running.processes import Plan
from hbsbench.toolchain import worker

ONE_TARGET_SECONDS, MANY_TARGETS_SECONDS = 50, 160
TALL_KEYGEN_SECONDS = 0.5  # beyond this, verification by itself does without keys


@dataclass(frozen=True)
class Settings:
    threshold: float
    budget: float | None
    plan: Plan


def _rows(trial: Trial[Case], threshold: float) -> Iterator[Row]:
    name = trial.case.name
    for operation, track in trial.tracks.items():
        if track.ratio:
            yield Row(name, operation, judge(track.ratio, threshold), *track.figures, track.ratio)
        else:
            reason = f"{name} {operation} was not measured in time"
            yield Row(name, operation, "undecided", reason=reason)


def _core_note(trials: Sequence[Trial[Case]]) -> str:
    tracks = [track for trial in trials for track in trial.tracks.values() if track.pairs]
    if others := sum(not track.is_quiet for track in tracks):
        share = "every row" if others == len(tracks) else f"{others} of {len(tracks)} rows"
        return (
            f"The core was shared, or could not be watched, for {share}. The change holds, since "
            "both builds shared it alike, but the cycles may be too high."
        )
    return "Every row was measured on a quiet core."


def _remedy(rows: Sequence[Row], budget: float) -> str:
    others = f"give more than --seconds {budget:g}, or fewer rows, or use --counts"
    return f"{found}; or else {others}" if (found := decidable(rows)) else others


def of_cases(
    title: str,
    cases: Sequence[Case],
    settings: Settings,
    others: Sequence[Row] = (),
    started: float | None = None,
) -> Comparison:
    """The time since `started`, which went into checks, counts towards the budget."""
    started = started or time.monotonic()
    for case in cases:
        if not case.fault:
            runner.copy_anew(case)
            checking.check(case, settings.plan.timeout)
    sound = [case for case in cases if not case.fault]
    budget = settings.budget or (ONE_TARGET_SECONDS if len(sound) == 1 else MANY_TARGETS_SECONDS)
    with console.progress(f"Measuring for at most {budget:g} seconds") as advance:
        measure = runner.Runner(settings.plan, budget, len(sound), advance)
        left = budget - (time.monotonic() - started)
        operations = settings.plan.operations
        trials = sequential.sample(sound, measure, settings.threshold, left, operations)

    timed = [trial for trial in trials if not trial.case.fault]
    rows = [row for trial in timed for row in _rows(trial, settings.threshold)]
    rows += [Row(case.name, "", "wrong", reason=case.fault) for case in cases if case.fault]
    notes = []
    if measure.machine and any(trial.processes for trial in timed):
        count = sum(trial.processes for trial in timed)
        notes.append(
            f"Measured on {measure.machine.description}, in {count} "
            f"{'process' if count == 1 else 'processes'} and {time.monotonic() - started:.0f} "
            f"seconds. {_core_note(timed)} The threshold is {100 * settings.threshold:g}%, and the "
            "chance of a wrong verdict at most 5%."
        )
    return Comparison(title, [*rows, *others], notes, _remedy(rows, budget))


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
        lacks, has = (base, after) if after else (new, before)
        raise HbsError(
            f"{lacks.name} lacks {label(next(iter(has.values())))}, so the two builds have no row "
            "in common; choose other rows, or another --base"
        )
    started = time.monotonic()
    others = [Row(label(t), "", "gone") for spec, t in before.items() if spec not in after]
    copied = [(build.library, build.library.with_name("measured.so")) for build in (base, new)]
    cases, only_verifies = [], list(settings.plan.operations) == ["verify"]
    with worker.using(new.worker):
        for spec, target in after.items():
            independent, fault = selecting.check(target)
            name = label(target)
            if spec in before:
                spared = only_verifies and estimates.seconds(target, "keygen") > TALL_KEYGEN_SECONDS
                interface = "libhbs-verifier" if spared else "libhbs"
                first, second = (external(interface, target, copy) for _, copy in copied)
                cases.append(Case(name, first, second, fault, copied, vouched_for=independent))
            else:
                reason = fault or f"{name}, which {base.name} lacks"
                others.append(Row(name, "", "wrong" if fault else "new", reason=reason))
        title = f"Cycles of {new.name} against {base.name}"
        return of_cases(title, cases, settings, others, started)
