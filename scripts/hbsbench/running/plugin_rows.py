"""The rows of plug-ins in a run. One that fails anywhere loses all its rows."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from hbsbench.formats.results import Target
from hbsbench.toolchain import active, worker

Column = TypeVar("Column")
Entrant = tuple[Target, worker.Reply, Column]


def surviving(entrants: Sequence[Entrant[Column]]) -> list[Entrant[Column]]:
    """Of the worker's `run`. Refuses the plug-ins that failed."""
    for target, line, _ in entrants:
        if target.plugin and line.get("fault"):
            active.refuse(target.hash, f"in {target.scheme}, {line['fault']}")
    return [e for e in entrants if not (e[0].plugin and e[0].hash in active.refusals)]


def primitive_checks() -> dict[str, str]:
    return {
        name: "known-answer" if plugin.facts.known_answers else "none"
        for plugin in active.plugins.values()
        for name in plugin.primitives
    }


def surviving_primitives(
    lines: Mapping[str, list[worker.Reply]], columns: Iterable[Column]
) -> list[Column]:
    """The same for hbs-hashes. The "hash" lines that remain get their plug-ins' facts."""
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
