"""The gate on cycles: two builds as guests of one worker, launched again and again."""

import secrets
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from hbsbench.base import console
from hbsbench.base.errors import HbsError
from hbsbench.formats.results import OPERATIONS, Library, Machine, Result, Target, label
from hbsbench.gate import selecting, sequential
from hbsbench.gate.builds import Build
from hbsbench.gate.sequential import Pair, Trial, pair
from hbsbench.gate.verdicts import Comparison, Row, judge
from hbsbench.running import libraries
from hbsbench.running.libraries import External
from hbsbench.running.measuring import Plan, assemble, events_of
from hbsbench.toolchain import worker

LAUNCH_SECONDS = 0.08
ONE_TARGET_SECONDS, MANY_TARGETS_SECONDS = 50, 160


@dataclass
class Duel:
    name: str
    base: External
    new: External
    fault: str = ""
    """Of the new side."""
    copied: Sequence[tuple[Path, Path]] = ()
    """Files to copy anew before each launch, so that the code lands on other physical pages."""


@dataclass(frozen=True)
class Settings:
    threshold: float
    budget: float | None
    plan: Plan


class _Launcher:
    def __init__(self, plan: Plan, budget: float, advance: Callable[[float], None]) -> None:
        self._plan, self._budget, self._advance = plan, budget, advance
        self._spent = 0.0
        self.machine: Machine | None = None

    def _measure(self, duel: Duel) -> Result | None:
        for source, copy in duel.copied:
            Path(shutil.copy(source, copy.with_suffix(".next"))).replace(copy)
        guests = [duel.base, duel.new]
        order = slice(None, None, secrets.choice([1, -1]))
        plan = replace(self._plan, seed=secrets.randbits(32), window=sequential.WINDOW)
        with closing(events_of([], plan, guests[order])) as run:
            events = list(run)
        base_fault, new_fault = [e["fault"] for e in events if e["event"] == "target"][order]
        if base_fault and not new_fault:
            raise HbsError(f"the base of {duel.name} {base_fault}; choose another base")
        if new_fault:
            duel.fault = f"{duel.name} {new_fault}"
            return None
        names = [
            guest.target.model_copy(update={"name": n})
            for guest, n in zip(guests, "AB", strict=True)
        ]
        return assemble(events, names[order], plan)

    def __call__(self, duel: Duel) -> tuple[dict[str, Pair] | None, float]:
        start = time.monotonic()
        result = self._measure(duel)
        seconds = time.monotonic() - start
        self._spent += seconds
        self._advance(min(self._spent / self._budget, 1))
        if not result:
            return None, seconds
        self.machine = result.machine
        series = {(s.name, s.operation): s for s in result.series}
        unit = result.method.unit
        return {op: pair(series["A", op], series["B", op], unit) for op in OPERATIONS}, seconds


def _rows(trial: Trial[Duel], threshold: float) -> Iterator[Row]:
    duel = trial.subject
    if duel.fault:
        yield Row(duel.name, "", "wrong", reason=duel.fault)
        return
    for operation, track in trial.tracks.items():
        assert track.ratio
        yield Row(duel.name, operation, judge(track.ratio, threshold), *track.sides, track.ratio)


def _compare(title: str, duels: list[Duel], others: list[Row], settings: Settings) -> Comparison:
    sound = [duel for duel in duels if not duel.fault]
    budget = settings.budget or (ONE_TARGET_SECONDS if len(sound) == 1 else MANY_TARGETS_SECONDS)
    with console.progress(f"Measuring for at most {budget:g} seconds") as advance:
        launcher = _Launcher(settings.plan, budget, advance)
        trials = sequential.sample(sound, launcher, settings.threshold, budget)
    trials += [Trial(duel) for duel in duels if not any(duel is other for other in sound)]

    notes = []
    if launcher.machine:
        notes.append(
            f"Measured on {launcher.machine.description}, in {sum(t.launches for t in trials)} "
            f"launches and {sum(t.seconds for t in trials):.0f} seconds. "
            f"The threshold is {100 * settings.threshold:g}%, "
            "and the chance of a wrong verdict at most 5%."
        )
    rows = [row for trial in trials for row in _rows(trial, settings.threshold)]
    remedy = (
        f"give more than --seconds {budget:g}, fewer rows or a higher --threshold, or use --counts"
    )
    return Comparison(title, rows + others, notes, remedy)


def _disagreement(duel: Duel, plan: Plan) -> str:
    if worker.ask("agree", plan.patience, duel.new.argument, duel.base.argument)["agreed"]:
        return ""
    return f"{duel.name} makes no signature that the base accepts"


def guest(interface: str, target: Target, path: Path) -> External:
    """A target of ours, from a build of libhbs or of a plug-in."""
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
    copied = [(build.library, build.library.with_name("launched.so")) for build in (base, new)]
    duels = []
    with worker.using(new.worker):
        for spec, target in after.items():
            independent, fault = selecting.check(target)
            if spec not in before:
                others.append(Row(label(target), "", "wrong" if fault else "new", reason=fault))
                continue
            first, second = (guest("libhbs", target, build.library) for build in (base, new))
            duel = Duel(label(target), first, second)
            fault = fault if independent else _disagreement(duel, settings.plan)
            first, second = (guest("libhbs", target, copy) for _, copy in copied)
            duels.append(Duel(duel.name, first, second, fault, copied))
        return _compare(f"Cycles of {new.name} against {base.name}", duels, others, settings)


def of_libraries(
    base: libraries.Request, new: libraries.Request, ours: Sequence[Target], settings: Settings
) -> Comparison:
    before, after = (
        libraries.externals(side, ours, settings.plan.patience) for side in (base, new)
    )
    duels = [Duel(label(b.target), a, b) for a, b in zip(before, after, strict=False)]
    return of_duels(f"Cycles of {new.path.name} against {base.path.name}", duels, settings)


def of_duels(title: str, duels: list[Duel], settings: Settings) -> Comparison:
    for duel in duels:
        if disagreement := _disagreement(duel, settings.plan):
            _Launcher(settings.plan, 1, lambda _: None)(duel)  # which may find a plainer fault
            duel.fault = duel.fault or disagreement
    return _compare(title, duels, [], settings)
