"""The rows of plug-ins in a run. A plug-in that fails anywhere loses all its rows."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from hbsbench.formats.results import Target
from hbsbench.toolchain import active, worker

Column = TypeVar("Column")
Case = tuple[Target, worker.Reply, Column]


def surviving(cases: Sequence[Case[Column]]) -> list[Case[Column]]:
    """Refuses the plug-ins that failed in a run of signatures, and gives the remaining cases."""
    for target, line, _ in cases:
        if target.plugin and line.get("fault"):
            active.refuse(target.hash, f"in {target.scheme}, {line['fault']}")
    return [case for case in cases if not (case[0].plugin and case[0].hash in active.refusals)]


def primitive_checks() -> dict[str, str]:
    return {
        name: "known-answer" if plugin.facts.known_answers else "none"
        for plugin in active.plugins.values()
        for name in plugin.primitives
    }


def surviving_primitives(
    lines: Mapping[str, list[worker.Reply]], columns: Iterable[Column]
) -> list[Column]:
    """Does the same for a run of primitives, and adds each plug-in's facts to its "hash" lines."""
    for line in lines["fault"]:
        active.refuse(line["plugin"], line["fault"])
    owners = {name: p.facts for p in active.plugins.values() for name in p.primitives}
    lost = {f"{name}-{function}" for name in active.refusals for function in "fh"}
    kept = [
        pair for pair in zip(lines["hash"], columns, strict=True) if pair[0]["name"] not in lost
    ]
    if not kept:
        active.require_none_refused()
    lines["hash"][:] = [line | {"plugin": owners.get(line["name"])} for line, _ in kept]
    return [column for _, column in kept]
