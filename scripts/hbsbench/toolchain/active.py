"""The plug-ins that this command uses, and those that it has refused."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from hbsbench.base import files
from hbsbench.base.errors import CheckFailed
from hbsbench.formats.targets import Plugin
from hbsbench.toolchain import worker

LIBRARY = "hbs-plugin.so"
STEM = "user"  # of every plug-in's symbols
_LIST, _TIMEOUT = "HBSBENCH_PLUGINS", "HBSBENCH_PLUGIN_TIMEOUT"
DEFAULT_SCHEMES = ("sphincs256", "xmssmt-20/4", "slhdsa-128f-generic")


@dataclass(frozen=True)
class Compiled:
    name: str
    source: Path
    flags: tuple[str, ...]
    kind: str | None
    """This is the kind of its vector round, aes or words, or None if it has no such round."""
    library: Path
    facts: Plugin

    @property
    def primitives(self) -> list[str]:
        return [f"{self.name}-f", f"{self.name}-h"]


plugins: dict[str, Compiled] = {}
refusals: dict[str, str] = {}
"""This says why each plug-in was refused. A refused plug-in is removed from `plugins`."""


def refuse(name: str, fault: str) -> None:
    refusals.setdefault(name, f"the plug-in {name} is refused: {files.printable(fault)}")
    plugins.pop(name, None)


def facts_of(name: str) -> Plugin | None:
    return plugins[name].facts if name in plugins else None


@contextmanager
def using(compiled: Sequence[Compiled], timeout: float) -> Iterator[None]:
    """Within the block, every worker knows the plug-ins that pass their checks. A call that takes
    longer than `timeout` seconds counts as hung. Blocks must not be nested."""
    try:
        os.environ[_TIMEOUT] = repr(timeout)
        for plugin in compiled:
            plugins[plugin.name] = plugin
            if fault := worker.ask("vet", plugin.library)["fault"]:
                refuse(plugin.name, fault)
        os.environ[_LIST] = "\n".join(f"{name}={p.library}" for name, p in plugins.items())
        yield
    finally:
        plugins.clear()
        refusals.clear()
        for variable in (_LIST, _TIMEOUT):
            os.environ.pop(variable, None)


def require_none_refused() -> None:
    if refusals:
        raise CheckFailed("; ".join(refusals.values()))
