"""From a stored run back to what it measured. Nothing else ever stands in for a row."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from hbsbench.base import files
from hbsbench.base.errors import HbsError
from hbsbench.formats.machine import Build, Machine
from hbsbench.formats.results import MIN_ROUNDS, OPERATIONS, Result, Series
from hbsbench.formats.targets import Plugin, Target
from hbsbench.running import libraries, library_sets, openssl, selection
from hbsbench.running.libraries import External
from hbsbench.running.processes import Plan
from hbsbench.toolchain import active, compiling, shipped

NOTHING = "so nothing was measured"


def plan_of(result: Result, plan: Plan) -> Plan:
    """Gives the plan the run's seed, rounds, method, operations and message lengths."""
    method, rounds = result.method, max(result.method.rounds, MIN_ROUNDS)
    seed = plan.seed if method.seed is None else method.seed
    plan = replace(plan, seed=seed, min_rounds=rounds, max_rounds=rounds, code_for=method.code_for)
    if not result.series:
        return plan
    measured = {series.operation for series in result.series}
    plan = replace(plan, operations=[name for name in OPERATIONS if name in measured])
    if not result.is_interleaved:
        return replace(plan, supercop=True)
    first, *more = dict.fromkeys(series.message_bytes for series in result.series)
    return replace(plan, message_bytes=first, more_message_bytes=more)


def _candidates(kind: str, name: str, folders: Sequence[Path]) -> list[Path]:
    found = [path for folder in folders if (path := folder / Path(name).name).is_file()]
    if not found:
        raise HbsError(f"the {kind} {name} is gone, {NOTHING}; give its folder with --search")
    return found


def _changed(kind: str, path: Path) -> HbsError:
    return HbsError(
        f"the {kind} {path} has changed since that run, {NOTHING}; give the folder of the earlier "
        "one with --search, or measure this one with `hbsbench run`"
    )


def _stored_plugins(result: Result) -> dict[str, Plugin]:
    found = {series.hash: series.plugin for series in result.series if series.plugin}
    return found | {one.family: one.plugin for one in result.hashes if one.plugin}


def _own_plugin(stored: Plugin, folders: Sequence[Path], flags: Sequence[str]) -> active.Compiled:
    """Flags can make a compiler run any program, so those of a result file are only shown."""
    candidates = _candidates("plug-in", stored.file, folders)
    if files.printable(shlex.join(["-O2", *flags])) != stored.flags:
        wanted = stored.flags.removeprefix("-O2").strip()
        remedy = f"give --plugin-flags={shlex.quote(wanted)}" if wanted else "leave them out"
        raise HbsError(f"{stored.file} was compiled with other flags, {NOTHING}; {remedy}")
    for path in candidates:
        compiled = compiling.compiled(path, flags)
        if stored.sha256 in (compiled.facts.sha256, files.digest(files.read(path))):
            return compiled
    raise _changed("plug-in", candidates[0])


def own_plugins(
    result: Result, folders: Sequence[Path], flags: Sequence[str]
) -> list[active.Compiled]:
    stored = _stored_plugins(result).values()
    return [_own_plugin(plugin, folders, flags) for plugin in stored if not plugin.shipped]


def load_plugins(result: Result) -> None:
    """Adds the shipped ones to the user's. Those belong to the build, so only their outputs must be
    the same."""
    active.require_none_refused()
    for name, stored in _stored_plugins(result).items():
        shipped.load(name)
        if name not in active.plugins:
            raise HbsError(f"this hbsbench has no hash {name}, {NOTHING}; use the run's version")
        if stored.outputs not in (None, active.plugins[name].facts.outputs):
            raise _changed("plug-in", active.plugins[name].source)


def targets(result: Result) -> list[Target]:
    ours = {series.spec: series for series in result.series if not series.name}
    return [
        selection.one(s.scheme, s.hash, [] if s.isa_chosen else [s.isa], [s.engine])
        for s in ours.values()
    ]


def _again(
    row: Series, ours: Sequence[Target], folders: Sequence[Path], timeout: float
) -> External:
    stored = row.library
    assert stored and row.name
    if stored.interface == "EVP":
        found = [one for one in openssl.externals(ours) if one.target.standard == row.standard]
        if not found:
            raise HbsError(f"{row.name} is gone, {NOTHING}; set {openssl.VARIABLE}")
        if found[0].target.library != stored:
            raise HbsError(f"{row.name} has changed, {NOTHING}; set {openssl.VARIABLE} to that one")
        return found[0]

    candidates = _candidates("library", stored.file, folders)
    digests = (files.digest(files.read(path, library_sets.MOST_FILE_BYTES)) for path in candidates)
    same = [
        path for path, digest in zip(candidates, digests, strict=True) if digest == stored.sha256
    ]
    if not same:
        raise _changed("library", candidates[0])
    chosen = [stored.algorithm] if stored.algorithm else []
    sizes = row.sizes if row.sizes.secret_key else None
    request = libraries.Request(row.name, same[0], sizes=sizes, algorithms=chosen)
    found = libraries.externals(request, ours, timeout)
    found = [one for one in found if one.target.scheme == row.scheme] or found
    if len(found) > 1:
        raise HbsError(
            f"the result does not say which set of {stored.file} it measured, {NOTHING}; choose "
            "one with `hbsbench run --library-algorithm`"
        )
    return replace(found[0], target=found[0].target.model_copy(update={"name": row.name}))


def externals(
    result: Result, ours: Sequence[Target], folders: Sequence[Path], timeout: float
) -> list[External]:
    rows = {(series.name, series.spec): series for series in result.series if series.library}
    return [_again(row, ours, folders, timeout) for row in rows.values()]


def _traits(machine: Machine, build: Build) -> dict[str, object]:
    return {
        "CPU": machine.description,
        "system": f"{machine.system} on {machine.architecture}",
        "virtual machine": machine.virtual,
        "usable instructions": ", ".join(machine.features),
        "turbo": machine.turbo,
        "governor": machine.governor,
        "version": build.version,
        "commit": build.commit,
        "compiler": build.compiler,
        "compiler flags": build.flags,
    }


def differences(stored: Result, new: Result) -> Iterator[tuple[str, str, str]]:
    """Gives each trait of the machine, the build or the counter that differs, with both values."""
    assert stored.build and new.build
    before, after = (
        _traits(run.machine, build) | {"unit": run.method.unit}
        for run, build in ((stored, stored.build), (new, new.build))
    )
    tiers = {series.spec: series.isa for series in new.series}
    for series in stored.series:
        before[f"tier of {series.hash}"] = series.isa
        after[f"tier of {series.hash}"] = tiers.get(series.spec, series.isa)
    spelt: dict[object, str] = {None: "unknown", True: "yes", False: "no"}
    for name, value in before.items():
        if value != after[name]:
            yield name, spelt.get(value, str(value)), spelt.get(after[name], str(after[name]))
