"""The gate on exact counts, and the file that stores them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Final, Literal

from pydantic import Field

from hbsbench.analysis.stats import Estimate
from hbsbench.base import console, files, parallel
from hbsbench.base.errors import HbsError
from hbsbench.formats import documents
from hbsbench.formats.fields import Count, Model, Positive, Text
from hbsbench.formats.results import OPERATIONS, Operation
from hbsbench.formats.targets import Target, label
from hbsbench.gate import callgrind, selecting
from hbsbench.gate.builds import Build
from hbsbench.gate.selecting import Selection
from hbsbench.gate.verdicts import Comparison, Row, judge
from hbsbench.toolchain import worker

FORMAT: Final = "hbsbench-counts"
VERSION: Final = 1
OF_A_LIBRARY = "the library's own"  # its compiler and its flags, which we do not know
_NAMES = {"f": "F", "h": "H", "blocks": "blocks", "aes_rounds": "AES rounds"}


class Counts(Model):
    f: Count
    h: Count
    blocks: Count
    aes_rounds: Count
    instructions: Positive | None = None

    @property
    def is_empty(self) -> bool:
        """A library has only instructions, and none where they do not repeat."""
        return not (self.f or self.h or self.blocks or self.instructions)


class Baseline(Model):
    format: Literal["hbsbench-counts"]
    version: Literal[1]
    compiler: Text
    flags: Text
    selection: Selection
    targets: dict[Text, dict[Operation, Counts]]
    interoperates: dict[Text, Text] = Field(default_factory=dict)
    """This holds the scheme of ours that each library interoperated with, if any did."""


@dataclass(frozen=True)
class Tally:
    """The counts of the candidate, and those of the base if one was built."""

    name: str
    counts: Baseline
    faults: dict[str, str]
    """This says why a target failed its checks, if any did."""
    base_name: str = ""
    base: Baseline | None = None


def load(path: Path) -> Baseline:
    remedy = "make one with `hbsbench gate --counts --baseline FILE --accept`"
    return documents.load(path, Baseline, FORMAT, VERSION, "baseline of counts", remedy)


def save(path: Path, baseline: Baseline) -> None:
    files.write(path, baseline.model_dump_json(indent=1, exclude_defaults=True) + "\n")


def check_nothing_is_lost(path: Path, before: Baseline, after: Baseline) -> None:
    def kept(baseline: Baseline) -> set[str]:
        counted = (
            n for n, ops in baseline.targets.items() if any(c.instructions for c in ops.values())
        )
        return {*baseline.targets, *(f"the instructions of {name}" for name in counted)}

    if lost := sorted(kept(before) - kept(after)):
        more = f" and {len(lost) - 1} more" if len(lost) > 1 else ""
        raise HbsError(f"{path} would lose {lost[0]}{more}; count all that it has, or give --force")


def with_defaults(chosen: Selection, build: Build) -> Selection:
    """Fills in the defaults. The tier is one that Valgrind runs, so a baseline suits other CPUs."""
    with worker.using(build.worker):
        usable = [isa for isa in callgrind.ISAS if isa in worker.info()["machine"]["isas"]]
    return chosen.model_copy(
        update={
            "schemes": chosen.schemes or selecting.COUNTED_SCHEMES,
            "isas": chosen.isas or tuple(usable[-1:]),
        }
    )


def take(
    build: Build, chosen: Selection, targets: Sequence[Target], *, instructions: bool
) -> tuple[Baseline, dict[str, str]]:
    """Counts each target. The second value says why a target failed its checks, if any did."""

    def count(target: Target) -> dict[Operation, Counts] | str:
        with worker.using(build.worker):
            if fault := selecting.check(target)[1]:
                return fault
            calls = list(worker.replies("count", target.spec))
        if instructions and target.isa in callgrind.ISAS:
            totals = callgrind.instructions(build.worker, target)
            calls = [c | {"instructions": n} for c, n in zip(calls, totals, strict=True)]
        return dict(zip(OPERATIONS, map(Counts.model_validate, calls), strict=True))

    with worker.using(build.worker), console.progress(f"Counting {build.name}") as advance:
        if not any(build.folder.glob("measure/**/command_counts.c")):
            raise HbsError(f"{build.name} is too old to count; choose a later --base")
        found = dict(zip(map(label, targets), parallel.each(count, targets, advance), strict=True))
        tools = {key: worker.info()["build"][key] for key in ("compiler", "flags")}
    sound = {name: counts for name, counts in found.items() if not isinstance(counts, str)}
    baseline = Baseline(format=FORMAT, version=VERSION, selection=chosen, targets=sound, **tools)
    return baseline, {name: fault for name, fault in found.items() if isinstance(fault, str)}


def _row(name: str, what: str, unit: str, base: int, new: int, threshold: float) -> Row:
    exact = Estimate.exact(new / base if base else float("inf"))
    return Row(name, f"{what} {unit}", judge(exact, threshold), unit, base, new, exact)


def _rows(
    name: str, operation: str, base: Counts, new: Counts, threshold: float | None
) -> Iterator[Row]:
    """A single extra call fails. Instructions may grow by the threshold; None leaves them out."""
    for kind, unit in _NAMES.items():
        before, after = getattr(base, kind), getattr(new, kind)
        if before or after:
            yield _row(name, operation, unit, before, after, 0)
    if threshold is not None and base.instructions and new.instructions:
        yield _row(name, operation, "instructions", base.instructions, new.instructions, threshold)
    elif base.is_empty or new.is_empty:
        reason = f"the instructions of {name} {operation} differ from run to run"
        yield Row(name, f"{operation} instructions", "undecided", reason=reason)


def _notes(base: Baseline, new: Baseline, rows: Sequence[Row], threshold: float) -> Iterator[str]:
    if new.compiler == OF_A_LIBRARY:
        yield (
            "The counts are exact, for seeded inputs, and leave out the C library. "
            f"The threshold is {100 * threshold:g}%."
        )
        return
    yield (
        "The counts are exact, for seeded inputs. One more call fails, as do "
        f"{100 * threshold:g}% more instructions."
    )
    counted = {row.target for row in rows if row.unit == "instructions"}
    if (base.compiler, base.flags) != (new.compiler, new.flags):
        compilers = f"{base.compiler} and {new.compiler}"
        differs = "different flags" if base.compiler == new.compiler else compilers
        yield f"Instructions are not compared, since the builds used {differs}."
    elif lacking := len(new.targets.keys() & base.targets.keys() - counted):
        yield (
            f"Instructions are not compared for {console.plural(lacking, 'target')}: both builds "
            f"need Valgrind, and the tier {' or '.join(callgrind.ISAS)}."
        )


def lost_identities(base: Baseline, new: Baseline) -> dict[str, str]:
    return {
        name: f"{name} no longer interoperates with {scheme}"
        for name, scheme in base.interoperates.items()
        if name in new.targets and new.interoperates.get(name) != scheme
    }


def compare(
    title: str,
    base: Baseline,
    new: Baseline,
    faults: dict[str, str],
    threshold: float,
    operations: Sequence[Operation] = OPERATIONS,
) -> Comparison:
    alike = (base.compiler, base.flags) == (new.compiler, new.flags)
    faults = faults | lost_identities(base, new)
    rows = [Row(name, "", "wrong", reason=fault) for name, fault in faults.items()]
    for name, counts in new.targets.items():
        for operation in operations:
            before, after = base.targets.get(name, {}).get(operation), counts.get(operation)
            if before and after and name not in faults:
                rows += _rows(name, operation, before, after, threshold if alike else None)
    if not rows:
        lacking = ", ".join(list(new.targets)[:3])
        why = f", since the base lacks {lacking}" if lacking else ""
        raise HbsError(
            f"the two builds have no row in common{why}; choose other rows or a later base, or "
            "--accept anew"
        )
    rows += [Row(name, "", "new") for name in new.targets if name not in base.targets]
    rows += [Row(name, "", "gone") for name in base.targets if name not in {*new.targets, *faults}]
    remedy = "take all its randomness from randombytes, or leave --counts out to gate its cycles"
    return Comparison(title, rows, list(_notes(base, new, rows, threshold)), remedy)
