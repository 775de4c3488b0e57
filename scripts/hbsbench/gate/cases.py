"""A case is one target in both builds. Before it is timed, the candidate must prove right."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from hbsbench.base import console, parallel
from hbsbench.base.errors import HbsError
from hbsbench.running import library_checks
from hbsbench.running.libraries import External
from hbsbench.running.library_checks import Examination
from hbsbench.toolchain import worker


@dataclass
class Case:
    name: str
    base: External
    new: External
    fault: str = ""
    """Why the candidate build failed its checks; empty if it passed."""
    copied: Sequence[tuple[Path, Path]] = ()
    """These files are copied anew for each process, so that the code lands on other physical
    pages."""
    vouched_for: bool = False
    """Whether something other than the base has shown the candidate's signatures to be right."""

    @property
    def examinations(self) -> tuple[Examination, Examination]:
        assert self.base.examination and self.new.examination
        return self.base.examination, self.new.examination

    def base_has_failed(self, fault: str) -> HbsError:
        return HbsError(f"the base of {self.name} {fault}; choose another base")


def check(case: Case, timeout: float) -> None:
    """Examines both builds unless that is done, and sets the case's fault if it has one."""
    program = worker.current()

    def examined(side: External) -> External:
        with worker.using(program):
            found = side.examination or library_checks.examine(side.argument, timeout)
        return replace(side, examination=found)

    case.base, case.new = parallel.each(examined, [case.base, case.new], console.no_progress)
    before, after = case.examinations
    if before.has_hung and after.has_hung:  # the change is not to blame
        raise HbsError(f"both builds of {case.name} {after.fault}")
    if after.fault:
        case.fault = f"{case.name} {after.fault}"
    elif before.fault:
        raise case.base_has_failed(before.fault)
    elif not (case.vouched_for or library_checks.accepts(case.base.argument, after, timeout)):
        case.fault = f"{case.name} makes no signature that the base accepts"
