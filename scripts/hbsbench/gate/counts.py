"""The gate on exact counts, and the file that stores them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Final, Literal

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
_NAMES = {"f": "F", "h": "H", "blocks": "blocks", "aes_rounds": "AES rounds"}


class Counts(Model):
    f: Count
    h: Count
    blocks: Count
    aes_rounds: Count
    instructions: Positive | None = None


class Baseline(Model):
    format: Literal["hbsbench-counts"]
    version: Literal[1]
    compiler: Text
    flags: Text
    selection: Selection
    targets: dict[Text, dict[Operation, Counts]]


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
    for field, unit in _NAMES.items():
        before, after = getattr(base, field), getattr(new, field)
        if before or after:
            yield _row(name, operation, unit, before, after, 0)
    if threshold is not None and base.instructions and new.instructions:
        yield _row(name, operation, "instructions", base.instructions, new.instructions, threshold)


def compare(
    title: str, base: Baseline, new: Baseline, faults: dict[str, str], threshold: float
) -> Comparison:
    alike = (base.compiler, base.flags) == (new.compiler, new.flags)
    rows = [Row(name, "", "wrong", reason=fault) for name, fault in faults.items()]
    for name, operations in new.targets.items():
        for operation, counts in operations.items():
            if before := base.targets.get(name, {}).get(operation):
                rows += _rows(name, operation, before, counts, threshold if alike else None)
    if not rows:
        raise HbsError("the two builds have no row in common; choose other rows, or --accept anew")
    rows += [Row(name, "", "new") for name in new.targets if name not in base.targets]
    rows += [Row(name, "", "gone") for name in base.targets if name not in {*new.targets, *faults}]

    notes = [
        "The counts are exact, for seeded inputs. One more call fails, as do "
        f"{100 * threshold:g}% more instructions."
    ]
    counted = {row.target for row in rows if row.unit == "instructions"}
    if not alike:
        compilers = f"{base.compiler} and {new.compiler}"
        differs = "different flags" if base.compiler == new.compiler else compilers
        notes.append(f"Instructions are not compared, since the builds used {differs}.")
    elif lacking := len(new.targets.keys() & base.targets.keys() - counted):
        notes.append(
            f"Instructions are not compared for {console.plural(lacking, 'target')}: both builds "
            f"need Valgrind, and the tier {' or '.join(callgrind.ISAS)}."
        )
    return Comparison(title, rows, notes)
