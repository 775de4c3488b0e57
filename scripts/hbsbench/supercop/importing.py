"""Turns the records of a SUPERCOP run into a result."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from hbsbench.base.console import plural
from hbsbench.base.errors import HbsError
from hbsbench.formats import documents, results, supercop_method
from hbsbench.formats.results import OPERATIONS, Failure, Result, Samples
from hbsbench.formats.targets import EXTERNAL, UNKNOWN, Target
from hbsbench.supercop import data, names
from hbsbench.supercop.data import Block, Heading, Outcome

# Any other counter ticks at a fixed rate, or cannot be told from one that does.
_CORE_CYCLE_COUNTERS = re.compile(r"pmc|perf_?event|rdcycle|arm32-(cortex|1176)")
_ARCHITECTURES = {"amd64": "x86_64"}
_EXITS = {
    111: "failed a check",
    124: "timed out",
    132: "met an illegal instruction",
    139: "crashed",
}


@dataclass(frozen=True)
class Choices:
    primitives: Collection[str] = ()
    part: int | None = None
    cpu_name: str | None = None
    keep_host: bool = False


class Part(NamedTuple):
    """All figures of one result must agree in these fields."""

    version: str
    host: str
    abi: str
    cpuid: str | None
    counter: str

    def __str__(self) -> str:
        return f"{self.host} {self.abi} {self.counter} {self.version}"


def _part_of(block: Block) -> Part:
    counter = block.facts.get("cpucycles_implementation", UNKNOWN)
    return Part(*block.heading[:3], block.facts.get("cpuid"), counter)


def _choose_part(path: Path, blocks: Sequence[Block], number: int | None) -> Part:
    parts = list(dict.fromkeys(map(_part_of, blocks)))
    if (number or len(parts)) > len(parts) or (not number and len(parts) > 1):
        listed = "; ".join(f"{i}: {part}" for i, part in enumerate(parts[:20], 1))
        raise HbsError(
            f"{path} holds {plural(len(parts), 'run')} by machine, ABI, counter and "
            f"version ({listed}); choose one with --part N"
        )
    return parts[(number or 1) - 1]


def _machine(part: Part, name: str | None) -> dict[str, object]:
    """On x86, SUPERCOP's cpuid word starts with the vendor and the signature of CPUID's leaf 1."""
    machine: dict[str, object] = {
        "cpu": name or (part.cpuid or "").rstrip("_") or "unnamed CPU",
        "architecture": _ARCHITECTURES.get(part.abi, part.abi),
        "features": [],
        "isas": [],
    }
    if found := re.match(r"([A-Za-z_]{12})-([0-9a-f]{8})-", part.cpuid or ""):
        signature = int(found[2], 16)
        family = signature >> 8 & 15
        machine |= {
            "cpu": name or found[1],
            "vendor": found[1],
            "family": family + (signature >> 20 & 255 if family == 15 else 0),
            "model": signature >> 4 & 15 | (signature >> 12 & 0xF0 if family >= 6 else 0),
            "stepping": signature & 15,
        }
    return machine


def _implementation(heading: Heading, path: str, compiler: str) -> dict[str, object]:
    place = {"primitive": heading.primitive, "security": heading.security}
    return {**place, "path": path, "compiler": compiler}


def _short(path: str) -> str:
    return path.removeprefix("crypto_sign/")


def _target(block: Block) -> dict[str, Any]:
    primitive = block.heading.primitive
    if ours := names.our_target(primitive, block.path):
        target = dict(ours)
    else:
        known = names.scheme_and_hash(primitive) if primitive.startswith("sphincs256") else None
        scheme, hash_ = known or (primitive, UNKNOWN)
        target = {"scheme": scheme, "hash": hash_, "isa": UNKNOWN, "engine": EXTERNAL}
        target["name"] = _short(block.path)
    facts = {
        "public_key": "publickeybytes",
        "secret_key": "secretkeybytes",
        "signature": "outputbytes",
    }
    winner = _implementation(block.heading, block.path, block.compiler)
    return target | {
        "sizes": {size: int(block.facts[key]) for size, key in facts.items() if key in block.facts},
        "supercop": winner | {"version": block.version, "compiler_version": block.compiler_version},
    }


def _plugin_notices(blocks: Sequence[Block]) -> list[str]:
    ours = filter(None, (names.our_target(b.heading.primitive, b.path) for b in blocks))
    return [
        f"{name} is no built-in hash, and is taken for an exported plug-in. SUPERCOP does not "
        "record its form: without a vector round, its figures are an upper bound on its cost."
        for name in dict.fromkeys(target.hash for target in ours if names.is_plugin(target))
    ]


def _tell_apart(targets: list[dict[str, Any]]) -> None:
    """A primitive may have been measured twice, and a target under two primitives."""
    rows: Counter[object] = Counter()
    for target in targets:
        row = target["name"] or Target.model_validate(target).spec
        rows[row] += 1
        if rows[row] > 1:
            target["name"] = f"{_short(target['supercop']['path'])} ({rows[row]})"


def _flaw(block: Block) -> str | None:
    if block.call_failed:
        return "a call failed while it was timed"
    if any(min(samples) <= 0 for samples in block.samples.values()):
        return "the counter was too coarse for it"
    return None


def _is_whole(block: Block) -> bool:
    counts = set(block.passes.values())
    lengths = Counter(operation for operation, _ in block.samples)
    return (
        len(counts) == 1
        and lengths["sign"] == lengths["verify"]
        and min(counts) >= supercop_method.PASSES
    )


def _series(block: Block, target: dict[str, Any], outcome: Outcome | None) -> list[dict[str, Any]]:
    by_operation: dict[str, dict[int, Samples]] = defaultdict(dict)
    for (operation, length), values in block.samples.items():
        by_operation[operation][length] = Samples(values=values.tolist())
    check = "checksum" if outcome and outcome.verdict == "ok" else "round-trip"
    return [
        {**target, "check": check, **supercop_method.series(operation, by_operation[operation])}
        for operation in OPERATIONS
        if operation in by_operation
    ]


def _failure(outcome: Outcome) -> str | None:
    status = outcome.exit_status or 0
    return {
        "build-failed": "failed to build",
        "wrong-checksum": "failed its checksum",
        "test-failed": _EXITS.get(status, f"failed with exit status {status}"),
    }.get(outcome.verdict)


Trials = dict[tuple[Heading, str, str], Outcome]


def _failures(trials: Trials) -> list[str]:
    """Includes the compilers' messages, which may name the user's folders and are never stored."""
    return [
        f"{_short(path)} {failure} under {compiler}" + (f": {o.message}" if o.message else "")
        for (_, path, compiler), o in trials.items()
        if (failure := _failure(o))
    ]


def _summary(trials: Trials) -> list[str]:
    failed = [
        (_short(path), failure) for (_, path, _), o in trials.items() if (failure := _failure(o))
    ]
    kinds = [" ".join(pair) for pair in dict.fromkeys(failed)]
    more = ", and others" if len(kinds) > 8 else ""
    text = f"{len(failed)} of SUPERCOP's {len(trials)} trials failed: {', '.join(kinds[:8])}{more}."
    return [text[:2000]] if failed else []


def _result(
    part: Part, blocks: list[Block], trials: Trials, choices: Choices, notices: list[str]
) -> Result:
    targets = list(map(_target, blocks))
    _tell_apart(targets)
    rate = next(
        (b.facts["cpucycles_persecond"] for b in blocks if "cpucycles_persecond" in b.facts), None
    )
    date = datetime.strptime(max(block.heading.date for block in blocks), "%Y%m%d")
    return Result.model_validate(
        {
            "format": results.FORMAT,
            "version": results.VERSION,
            "kind": "measured",
            "created": date.replace(tzinfo=timezone.utc),
            "machine": _machine(part, choices.cpu_name)
            | {"host": part.host if choices.keep_host else None},
            "supercop": {
                "version": part.version,
                "cpuid": part.cpuid,
                "trials": [
                    _implementation(*key) | {k: v for k, v in o._asdict().items() if k != "message"}
                    for key, o in trials.items()
                ],
            },
            "method": {
                "name": "supercop-import",
                "counter": part.counter,
                "unit": "core-cycles" if _CORE_CYCLE_COUNTERS.search(part.counter) else "ticks",
                "timer": part.counter,
                "ticks_per_second": int(rate) if rate else None,
                "timer_overhead": 0,
                "calibration": None,
                "rounds": max(max(block.passes.values()) for block in blocks),
                "core": None,
                "seed": None,
            },
            "notices": notices + _plugin_notices(blocks) + _summary(trials),
            "series": [
                entry
                for b, target in zip(blocks, targets, strict=True)
                for entry in _series(b, target, trials.get((b.heading, b.path, b.compiler)))
            ],
            "aes_peaks": [],
        }
    )


def import_run(path: Path, choices: Choices) -> tuple[Result, list[str]]:
    """Gives the result, and a line for each trial that failed."""
    reader, cut = data.read(path, choices.primitives)
    measured = [block for block in reader.blocks.values() if block.samples]
    usable = [block for block in measured if not _flaw(block)]
    if not usable:
        reasons = [f"{_short(b.path)}: {_flaw(b)}" for b in measured] + _failures(reader.trials)
        why = f" ({len(reasons)} failed, first {reasons[0]})" if reasons else ""
        of = f" of {', '.join(choices.primitives)}" if choices.primitives else ""
        raise HbsError(
            f"{path} has no signature results{of}{why}; give the bench/HOST/data that "
            "`./do-part crypto_sign PRIMITIVE` writes"
        )

    part = _choose_part(path, usable, choices.part)
    blocks = [block for block in usable if _part_of(block) == part]
    trials = {key: outcome for key, outcome in reader.trials.items() if key[0][:3] == part[:3]}
    notices, failures = [], []
    if cut:
        notices.append("SUPERCOP's file was cut short, and only its whole records were read.")
    if reader.damaged:
        notices.append(f"Left out: {plural(reader.damaged, 'damaged record')}.")
    for block in (block for block in measured if _part_of(block) == part):
        if flaw := _flaw(block):
            name = _short(block.path)
            failures.append(
                Failure(kind="implementation", name=name, reason=f"{name}, since {flaw}")
            )
        elif not _is_whole(block):
            notices.append(f"The samples of {_short(block.path)} were cut short of three passes.")
    try:
        result = _result(part, blocks, trials, choices, notices)
        return result.model_copy(update={"failures": failures}), _failures(trials)
    except ValueError as error:
        reason = documents.explain(error) if isinstance(error, ValidationError) else error
        raise HbsError(f"{path} has a damaged record ({reason}); copy it again") from error
