"""Works out which C files an export or a drop-in must hold, as a linker would.

The build lists the symbols that each object of libhbs defines and needs. This module follows them
from a few entry points. It leaves out the other hashes and families, and the kernels that the
target never calls."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePosixPath

from hbsbench.base import files, paths
from hbsbench.base.errors import HbsError
from hbsbench.formats.targets import Target
from hbsbench.toolchain import active, sources, worker
from hbsbench.toolchain.sources import Source

# A kernel's file defines KERNEL_HASH or the like. That says which C type it has, from which header.
_KERNEL_TYPES = {
    "HASH": ("hbs_kernel", "primitives/simd/kernel.h"),
    "DIGEST": ("hbs_digest_kernel", "primitives/digest/digest.h"),
    "PRG": ("hbs_prg", "sphincs-haraka/sphincs256/prg.h"),
    "STEPS": ("lms_steps_kernel", "lms/steps.h"),
}


@dataclass(frozen=True)
class _Kernel:
    function: str
    c_type: str
    header: str
    source: Source

    @property
    def symbol(self) -> str:
        return f"hbs_{self.function}_{self.source.backend}"


@dataclass
class _Library:
    definers: dict[str, Source] = field(default_factory=dict)
    needs: dict[Source, set[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Linked:
    sources: list[Source]
    kernel_symbols: set[str]
    stubs: list[str]
    """Empty definitions of the kernels that a table lists but that the target never calls."""
    stub_headers: list[str]


@cache
def _library() -> _Library:
    listing = paths.worker().with_name("libhbs.symbols")
    if not listing.is_file():
        raise HbsError(f"{listing} is missing; {paths.REBUILD}")
    library = _Library()
    line = re.compile(r"^([^.\n]+)(?:\.(\w+))?\.o: _?(hbs_\w+) (\w)", re.M)
    for stem, backend, symbol, kind in line.findall(files.read_text(listing)):
        source = Source(f"{stem}.c", backend or None)
        needs = library.needs.setdefault(source, set())
        if kind == "U":
            needs.add(symbol)
        else:
            library.definers[symbol] = source
    return library


def _kernels_of(function: str, sort: str, path: str, kind: str) -> list[_Kernel]:
    backends = sources.backends(f"BACKENDS_{kind}")
    return [_Kernel(function, *_KERNEL_TYPES[sort], Source(path, backend)) for backend in backends]


@cache
def _built_in_kernels() -> list[_Kernel]:
    """Lists those of every architecture, although the build compiles only this machine's."""
    kernels = []
    for folder in sorted({PurePosixPath(source.path).parent for source in _library().needs}):
        for file in sorted((paths.SOURCES / folder).glob("kernel_*.c")):
            path = str(folder / file.name)
            named = re.search(r"#define KERNEL_([A-Z]+) (\w+)", sources.text_of(path))
            assert named, f"{path} does not name its kernel"
            kernels += _kernels_of(named[2], named[1], path, file.stem.split("_")[1])
    return kernels


@cache
def details(target: Target) -> worker.Reply:
    """Asks the worker for the family, the hash type and the kernels of a target on its tier."""
    return worker.ask("details", target.model_copy(update={"isa_chosen": False}).spec)


def _closure(symbols: set[str], left_out: Collection[str]) -> tuple[set[Source], set[str]]:
    """Gives the sources that define these symbols and all that those need, and every symbol met."""
    library = _library()
    found, pending = set(), list(symbols)
    while pending:
        symbol = pending.pop()
        source = library.definers.get(symbol)
        if source and symbol not in left_out:
            found.add(source)
            pending += library.needs[source] - symbols
            symbols = symbols | library.needs[source]
    return found, symbols


def link(
    target: Target, entry_points: Sequence[str], wanted: Collection[tuple[str, str]], *needed: str
) -> Linked:
    """Finds the sources behind the files `entry_points` and the symbols `needed`. Of the kernels,
    it takes only the `wanted` pairs of a function and a back end."""
    kernels, plugin_sources = _built_in_kernels(), []
    symbols = {*needed, f"hbs_hash_{details(target)['hash_type']}"}
    symbols.update(re.findall(r"\bhbs_\w+", "".join(map(sources.text_of, entry_points))))
    if plugin := active.plugins.get(target.hash):
        path = sources.plugin_path(plugin.name)
        plugin_sources = [Source(path)]
        if plugin.kind:
            own = _kernels_of(active.STEM, "HASH", path, plugin.kind)
            if plugin.facts.gives == "digest":
                own += _kernels_of(f"digest_{active.STEM}", "DIGEST", path, plugin.kind)
            kernels = [*kernels, *own]
            symbols.update(kernel.symbol for kernel in own)
        if plugin.kind == "aes":
            symbols.add("hbs_bitslice")

    # A plug-in's file makes two kernels at once.
    compiled = {k.source for k in kernels if (k.function, k.source.backend) in wanted}
    chosen = [kernel for kernel in kernels if kernel.source in compiled]
    symbols.update(kernel.symbol for kernel in chosen)
    in_tables = {kernel.symbol for kernel in kernels}
    in_tables.update(f"hbs_hash_{name}" for name in worker.info()["hashes"])
    in_tables.update(f"hbs_{name}_family" for name in worker.info()["families"])
    found, met = _closure(symbols, in_tables - symbols)

    listed = {kernel.function for kernel in kernels if kernel.symbol in met}
    absent = [kernel for kernel in kernels if kernel.function in listed and kernel not in chosen]
    plain = sorted((source for source in found if not source.backend), key=lambda s: s.path)
    return Linked(
        [*plain, *plugin_sources, *dict.fromkeys(kernel.source for kernel in chosen)],
        {kernel.symbol for kernel in chosen},
        [f"const {kernel.c_type} {kernel.symbol} = {{0}};" for kernel in absent],
        sorted({kernel.header for kernel in absent}),
    )
