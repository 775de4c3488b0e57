"""The gate on the user's own libraries: two files, or two builds of the user's repository."""

import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from hbsbench.base import console, files, parallel
from hbsbench.base.errors import CheckFailed, HbsError
from hbsbench.formats.targets import Target
from hbsbench.gate import projects, timed
from hbsbench.gate.cases import Case
from hbsbench.gate.verdicts import Comparison, Row
from hbsbench.running import libraries, library_sets
from hbsbench.running.libraries import External, Offer, Request
from hbsbench.running.library_sets import XMSS_REFERENCE, ParameterSet

_OWN_FOLDER = (b"$ORIGIN", b"${ORIGIN}", b"@loader_path")


@dataclass(frozen=True)
class Versions:
    """Each library as the base has it, if there is a base, and as the candidate has it."""

    base_name: str
    name: str
    pairs: Sequence[tuple[Request | None, Request]]


def of_files(pairs: Sequence[tuple[Request | None, Request]]) -> Versions:
    def names(requests: Sequence[Request | None]) -> str:
        return files.printable(", ".join(one.path.name for one in requests if one))

    return Versions(names([base for base, _ in pairs]), names([new for _, new in pairs]), pairs)


@contextmanager
def built(
    top: Path, reference: str | None, command: str, timeout: float, requests: Sequence[Request]
) -> Iterator[Versions]:
    """The requests' paths start at the repository's root. A header outside it serves both."""
    made = []
    for request in requests:
        if not (path := projects.within(top, request.path)):
            raise HbsError(
                f"{request.path} lies outside the repository, so both builds would share it; give "
                "the path from the root to the file that --build makes"
            )
        made.append(path)

    def as_in(tree: projects.Tree, request: Request, path: Path) -> Request:
        apis = [tree.folder / (projects.within(top, api) or top / api) for api in request.apis]
        described = f"{path} of {tree.name}"
        return replace(request, path=tree.folder / path, apis=apis, described_as=described)

    with projects.built(top, reference, projects.Recipe(command, made, timeout)) as (base, new):
        pairs = [
            (as_in(base, *one) if base else None, as_in(new, *one))
            for one in zip(requests, made, strict=True)
        ]
        yield Versions(base.name if base else "", new.name, pairs)


@dataclass
class Matched:
    """The parameter sets of the libraries, each of them examined."""

    cases: list[Case] = field(default_factory=list)
    new: dict[str, External] = field(default_factory=dict)
    """Only the candidate has these."""
    gone: list[str] = field(default_factory=list)
    faults: dict[str, str] = field(default_factory=dict)
    """This says why a library failed as it loaded, or why one of the sets in `new` did."""


def identity(side: External) -> str | None:
    return side.target.library.interoperates if side.target.library else None


def _row_name(offer: Offer, one: ParameterSet) -> str:
    name = offer.row_name(one)
    return files.printable(f"{name} {one.name}" if one.interface == XMSS_REFERENCE else name)


def _paired_sets(
    base: Offer | None, new: Offer
) -> list[tuple[ParameterSet | None, ParameterSet | None]]:
    """A set that either build chooses is taken from both, so none escapes by changing its sizes."""
    offers = [base, new] if base else [new]
    libraries.check_choice(new.request, [one for offer in offers for one in offer.sets])
    chosen = [offer.chosen() for offer in offers]
    libraries.tell_of_the_rest(new, chosen[-1])
    if base and len(base.sets) == len(new.sets) == 1:  # its prefix may have changed
        return [(base.sets[0], new.sets[0])]
    before, after = (
        {one.name: one for one in offer.sets} if offer else {} for offer in (base, new)
    )
    names = dict.fromkeys(one.name for some in reversed(chosen) for one in some)
    return [(before.get(name), after.get(name)) for name in names]


def _case(name: str, base: External, new: External) -> Case:
    """A library that interoperates with a scheme of ours must go on doing so. One that begins to do
    so is right, even if its base rejects its signatures."""
    case = Case(name, base, new, vouched_for=bool(identity(new)))
    if identity(base) not in (None, identity(new)) and not case.examinations[1].fault:
        case.fault = f"{name} no longer interoperates with {identity(base)}"
    return case


def _add(found: Matched, base: Offer | None, new: Offer) -> None:
    for before, after in _paired_sets(base, new):
        if base and before and after:
            sides = [(base, before), (new, after)]
            examined = parallel.each(lambda side: Offer.examined(*side), sides, console.no_progress)
            found.cases.append(_case(_row_name(new, after), *examined))
        elif after:
            name = _row_name(new, after)
            found.new[name] = new.examined(after)
            if (examination := found.new[name].examination) and examination.fault:
                found.faults[name] = f"{name} {examination.fault}"
        elif base and before:
            found.gone.append(_row_name(base, before))


def matched(versions: Versions, ours: Sequence[Target], timeout: float) -> Matched:
    found = Matched()
    for base, new in versions.pairs:
        try:
            after = Offer(new, ours, timeout)
        except CheckFailed as fault:
            found.faults[new.name] = f"{new.name} {fault}"
            continue
        try:
            before = Offer(base, ours, timeout) if base else None
        except CheckFailed as fault:
            raise HbsError(f"the base of {new.name} {fault}; choose another base") from fault
        earlier = len(found.cases), len(found.faults)
        _add(found, before, after)
        if before and earlier == (len(found.cases), len(found.faults)):
            raise HbsError(
                f"the base of {new.name} has {libraries.names_of(before.sets)}, and the new build "
                f"{libraries.names_of(after.sets)}, so no row is in both; choose another base"
            )
    return found


def notes(sides: dict[str, External]) -> list[str]:
    sound = {
        name: side for name, side in sides.items() if side.examination and side.examination.specimen
    }
    said = [
        f"{name} interoperates with {identity(side)}."
        if identity(side)
        else f"The scheme of {name} is unknown: none of ours interoperates with it."
        for name, side in sound.items()
    ]
    return [" ".join(said)] if said else []


def _with_copies(case: Case, scratch: Path) -> Case:
    """Has each process load fresh copies, unless a library finds others by its own folder."""
    sources = [side.path for side in (case.base, case.new) if side.path]
    contents = (files.read(path, library_sets.MOST_FILE_BYTES) for path in sources)
    if len(sources) < 2 or any(mark in data for data in contents for mark in _OWN_FOLDER):
        return case
    old, new = scratch / "old.so", scratch / "new.so"
    copied = list(zip(sources, (old, new), strict=True))
    return replace(case, base=case.base.at(old), new=case.new.at(new), copied=copied)


def compare(versions: Versions, ours: Sequence[Target], settings: timed.Settings) -> Comparison:
    started = time.monotonic()
    found = matched(versions, ours, settings.plan.timeout)
    others = [Row(name, "", "wrong", reason=fault) for name, fault in found.faults.items()]
    others += [Row(name, "", "new") for name in found.new if name not in found.faults]
    others += [Row(name, "", "gone") for name in found.gone]
    title = f"Cycles of {versions.name} against {versions.base_name}"
    with tempfile.TemporaryDirectory(prefix="hbsbench-gate-") as scratch:
        cases = [_with_copies(case, Path(scratch)) for case in found.cases]
        comparison = timed.of_cases(title, cases, settings, others, started)
    identities = notes({case.name: case.new for case in cases if not case.fault} | found.new)
    return replace(comparison, notes=[*identities, *comparison.notes])
