"""The plug-ins that this command uses, and those that it has refused."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from hbsbench.base import files
from hbsbench.base.errors import CheckFailed
from hbsbench.formats.targets import Plugin
from hbsbench.toolchain import worker

LIBRARY = "hbs-plugin.so"
STEM = "user"  # of every plug-in's symbols
_LIST, _TIMEOUT = "HBSBENCH_PLUGINS", "HBSBENCH_PLUGIN_TIMEOUT"


@dataclass(frozen=True)
class Compiled:
    name: str
    source: Path
    flags: tuple[str, ...]
    kind: str | None
    """This is the kind of its vector code, aes or words, or None if it has no such code."""
    library: Path
    facts: Plugin
    lacks_f: bool = False

    @property
    def primitives(self) -> list[str]:
        return [f"{self.name}-{function}" for function in ("h" if self.lacks_f else "fh")]


plugins: dict[str, Compiled] = {}
refusals: dict[str, str] = {}
"""This says why each plug-in was refused. A refused plug-in is removed from `plugins`."""


def refuse(name: str, fault: str) -> None:
    refusals.setdefault(name, f"the plug-in {name} is refused: {files.printable(fault)}")
    plugins.pop(name, None)


def facts_of(name: str) -> Plugin | None:
    return plugins[name].facts if name in plugins else None


def given() -> list[str]:
    """Names the user's plug-ins. Unlike the shipped ones, they join every selection of hashes."""
    return [name for name, plugin in plugins.items() if not plugin.facts.shipped]


def default_schemes(compiled: Sequence[Compiled]) -> list[str]:
    """Gives a set of each family that all these plug-ins serve. Those with only F and H are fairly
    compared in the generic form of SLH-DSA."""
    slhdsa = "slhdsa-128f" if any(p.facts.gives for p in compiled) else "slhdsa-128f-generic"
    return [*([] if any(p.lacks_f for p in compiled) else ["sphincs256"]), "xmssmt-20/4", slhdsa]


def timeout_variables() -> dict[str, str]:
    """Gives what a worker on another machine needs in its environment."""
    return {_TIMEOUT: os.environ[_TIMEOUT]} if _TIMEOUT in os.environ else {}


def add(plugin: Compiled) -> None:
    """From now on, every worker knows the plug-in, if it passes its checks."""
    reply = worker.ask("vet", plugin.library)
    if reply["fault"]:
        refuse(plugin.name, reply["fault"])
    else:
        outputs = reply.get("outputs") and files.digest(bytes.fromhex(reply["outputs"]))
        facts = plugin.facts.model_copy(update={"outputs": outputs})
        plugins[plugin.name] = replace(plugin, facts=facts)
    os.environ[_LIST] = "\n".join(f"{name}={p.library}" for name, p in plugins.items())


def _forget() -> None:
    plugins.clear()
    refusals.clear()
    for variable in (_LIST, _TIMEOUT):
        os.environ.pop(variable, None)


@contextmanager
def using(compiled: Sequence[Compiled], timeout: float) -> Iterator[None]:
    """Adds the plug-ins for the length of the block. A call that takes longer than `timeout`
    seconds counts as hung. Blocks must not be nested."""
    _forget()
    try:
        os.environ[_TIMEOUT] = repr(timeout)
        for plugin in compiled:
            add(plugin)
        yield
    finally:
        _forget()


def require_none_refused() -> None:
    if refusals:
        raise CheckFailed("; ".join(refusals.values()))
