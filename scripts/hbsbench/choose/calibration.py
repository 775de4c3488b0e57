"""Times the parts of each kind of hashing on this machine, and keeps the figures in a cache."""

import json
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
from pydantic import ValidationError

from hbsbench.analysis.samples import LEAST_QUIET_SAMPLES, MOST_UNCERTAINTY
from hbsbench.base import console, files, paths
from hbsbench.base.errors import CheckFailed, HbsError
from hbsbench.choose.catalogue import Entry
from hbsbench.formats.fields import Mean, Model, Positive
from hbsbench.formats.results import Unit
from hbsbench.running.processes import Plan, Process, Run
from hbsbench.running.recording import Sample
from hbsbench.toolchain import active, worker

ROUNDS = 9
WAIT_FACTOR = 1
LEAST_QUIET_SHARE = 0.9  # of the parts
SHORT_MESSAGE_BYTES, LONG_MESSAGE_BYTES = 59, 16 * 1024  # as in scheme/parts.h
WIPED_BYTES = 48 * 1024  # by the part "wipe", and of the stack after each operation with a secret
_UNITS: dict[Unit, str] = {
    "core-cycles": "core_cycles",
    "estimated-cycles": "estimated_cycles",
    "ticks": "ticks",
}


class Calibration(Model):
    unit: Unit
    cycles_per_second: Mean
    quiet: bool
    secret_key_bytes: Positive
    """The size of the key whose checksum was timed."""
    parts: dict[str, list[Mean]]
    """The cycles of each part, by its size. A size below its first costs nothing."""

    def one(self, name: str) -> float:
        return self.parts[name][0]

    def message(self, length: int) -> float:
        short, long = self.parts["message"]
        share = (length - SHORT_MESSAGE_BYTES) / (LONG_MESSAGE_BYTES - SHORT_MESSAGE_BYTES)
        return short + max(share, 0) * (long - short)

    def writing(self, count: float, *, cold: bool = False) -> float:
        """Gives the cost of wiping or copying that many bytes, in the L2 cache or beyond it."""
        return self.parts["wipe"][cold] * count / WIPED_BYTES


def _is_quiet(sample: Sample) -> bool:
    return (sample.uncertain_ticks or 0) <= MOST_UNCERTAINTY * sample.ticks


def _summary(entry: Entry, processes: Sequence[Process], number: int) -> Calibration:
    """A part without enough quiet samples gets its lower quartile, since noise only ever adds."""
    taken: dict[tuple[str, int], list[Sample]] = defaultdict(list)
    for process in processes:
        place = list(process.cases).index(number)
        tasks = [
            (part["name"], size, times)
            for part in process.events("case")[place]["parts"]
            for size, times in enumerate(part["times"], part["first"])
        ]
        for one in process.events("round"):
            for (name, size, times), sample in zip(tasks, one["samples"][place], strict=True):
                taken[name, size].append(Sample(**sample).times(1 / times))

    everything = [sample for samples in taken.values() for sample in samples]
    usable = (u for u, field in _UNITS.items() if all(getattr(s, field) for s in everything))
    unit = next(usable, None)
    if not unit:
        raise CheckFailed("the timer is too coarse to calibrate with; try another machine")
    parts: dict[str, list[float]] = {}
    quiet_parts = 0
    for (name, size), samples in taken.items():
        quiet = list(filter(_is_quiet, samples))
        enough = len(quiet) >= LEAST_QUIET_SAMPLES
        values = [getattr(sample, _UNITS[unit]) for sample in (quiet if enough else samples)]
        parts.setdefault(name, [0.0] * size).append(
            float(np.quantile(values, 0.5 if enough else 0.25))
        )
        quiet_parts += enough
    per_tick = np.median([getattr(s, _UNITS[unit]) / s.ticks for s in everything if s.ticks])
    return Calibration(
        unit=unit,
        cycles_per_second=float(per_tick * processes[-1].event("end")["ticks_per_second"]),
        quiet=quiet_parts >= LEAST_QUIET_SHARE * len(taken),
        secret_key_bytes=entry.target.sizes.secret_key,
        parts=parts,
    )


def _measured(entries: Sequence[Entry], *, wait: bool) -> list[Calibration]:
    plan = Plan(0, ROUNDS, ROUNDS, processes=3, wait=wait, wait_factor=WAIT_FACTOR)
    description = f"Calibrating {console.plural(len(entries), 'kind')} of hashing"
    with console.progress(description) as advance:
        arguments = [f"parts:{entry.target.spec}" for entry in entries]
        processes = Run(arguments, plan, lambda done, delay="": advance(done)).complete()
    for process in processes:
        for number, fault in process.faults.items():
            target = entries[number].target
            active.refuse(target.hash, f"in {target.scheme}, {fault}")
    active.require_none_refused()
    return [_summary(entry, processes, number) for number, entry in enumerate(entries)]


@cache
def _build() -> str:
    return files.digest(files.read(paths.worker()))


def _path(entry: Entry) -> Path:
    """The name covers the CPU, the worker's code, a plug-in's code and the kernels in use."""
    target = entry.target.model_dump(include={"isa", "kernels", "plugin"})
    identity = json.dumps([worker.info()["machine"], _build(), entry.hashing, target])
    return paths.cache() / "calibration" / f"{files.digest(identity.encode())[:32]}.json"


def _cached(entry: Entry) -> Calibration | None:
    with suppress(HbsError, ValidationError):  # it is only a cache
        return Calibration.model_validate_json(files.read(_path(entry)))
    return None


def of(
    entries: Sequence[Entry], *, afresh: bool = False, wait: bool = True
) -> dict[object, Calibration]:
    """Gives a calibration for each entry's `hashing`. Even one from a shared core is kept, so that
    two answers can be compared."""
    kinds = list({entry.hashing: entry for entry in reversed(entries)}.values())
    known: dict[object, Calibration] = {
        entry.hashing: found for entry in kinds if not afresh and (found := _cached(entry))
    }
    if missing := [entry for entry in kinds if entry.hashing not in known]:
        for entry, calibration in zip(missing, _measured(missing, wait=wait), strict=True):
            known[entry.hashing] = calibration
            with suppress(HbsError):
                files.write(_path(entry), calibration.model_dump_json(), durable=False)
    if not afresh and len({calibration.unit for calibration in known.values()}) > 1:
        return of(entries, afresh=True, wait=wait)  # the counter has changed
    return known
