"""Which of the project's C sources a target needs, and the vector unit of each."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from hbsbench.base import files, paths
from hbsbench.formats.results import Target
from hbsbench.toolchain import active, standalone

INCLUDE = re.compile(r'^#\s*include "([^"]+)".*\n', re.M)
UNITS = "primitives/simd/backends.mk"
BITSLICE = "primitives/simd/bitslice.c"
_SCHEME_SOURCES = {
    "sphincs256": ["sphincs-haraka/sphincs256/*.c", "primitives/digest/blake*.c"],
    "slhdsa": ["sphincs-haraka/slhdsa/*.c", "primitives/digest/[ds]*.c"],
    "xmss": ["xmss-haraka/*.c", "primitives/digest/[ds]*.c"],
}
_NARROW_UNITS = ("bitsliced", "scalar", "aesni", "bmi2", "shani", "armv8", "armsha")
_DIGESTS = {"sha256": "sha256", "sha512": "sha512", "shake128": "shake", "shake256": "shake"}


@dataclass(frozen=True)
class Source:
    path: str
    unit: str | None = None

    @property
    def for_arm(self) -> bool:
        return self.unit in _units()["ARM_BACKENDS"]

    @property
    def features(self) -> list[str]:
        """The instruction sets that it needs, as compilers name them."""
        if self.for_arm:
            return ["+crypto"] * (f"FLAGS_{self.unit}" in _units())
        if (plugin := plugin_at(self.path)) and not self.unit:
            return standalone.features(plugin)
        return [flag.removeprefix("-m") for flag in unit_flags(self.unit) if re.fullmatch(r"-m[^=]+", flag)]


def _path_of(plugin: str) -> str:
    """Under which its text is known. There is no such file."""
    return f"plugin/{plugin}.c"


def plugin_at(path: str) -> active.Compiled | None:
    return next((p for name, p in active.plugins.items() if path == _path_of(name)), None)


@cache
def _read(path: str) -> str:
    return files.read_text(paths.SOURCES / path)


def text_of(path: str) -> str:
    plugin = plugin_at(path)
    return standalone.text(plugin) if plugin else _read(path)


def resolve(include: str) -> str | None:
    """None for a header that the other project brings."""
    return next((p for p in (include, f"include/{include}") if (paths.SOURCES / p).is_file()), None)


def matching(*patterns: str) -> list[Source]:
    """Kernels are left out."""
    found = (path for pattern in patterns for path in sorted(paths.SOURCES.glob(pattern)))
    relative = (path.relative_to(paths.SOURCES).as_posix() for path in found)
    return [Source(path) for path in relative if "/kernel_" not in path]


@cache
def _units() -> dict[str, list[str]]:
    variables: dict[str, list[str]] = {}
    for name, value in re.findall(r"^(\w+) := (.*)", text_of(UNITS), re.M):
        variables[name] = re.sub(r"\$\((\w+)\)", lambda m: " ".join(variables[m[1]]), value).split()
    return variables


def unit_flags(unit: str | None) -> list[str]:
    return _units().get(f"FLAGS_{unit}", [])


def _plugin_kernels(plugin: active.Compiled | None) -> dict[str, Source]:
    if not (plugin and plugin.kind):
        return {}
    units = _units()[f"BACKENDS_{plugin.kind}"]
    return {f"hbs_{active.STEM}_{unit}": Source(_path_of(plugin.name), unit) for unit in units}


@cache
def kernels() -> dict[str, tuple[str, Source]]:
    """The C type and the source of each built-in kernel, by its symbol."""
    found = {}
    for file in sorted(paths.SOURCES.glob("[ps][rp]*/**/kernel_*.c")):
        path = file.relative_to(paths.SOURCES).as_posix()
        named = re.search(r"#define KERNEL_(HASH|DIGEST) (\w+)", text_of(path))
        c_type, stem = "hbs_prg", "prg"
        if named and named[1] == "HASH":
            c_type, stem = "hbs_kernel", named[2]
        elif named:
            c_type, stem = "hbs_digest_kernel", f"digest_{named[2]}"
        for unit in _units()[f"BACKENDS_{file.stem.split('_')[1]}"]:
            found[f"hbs_{stem}_{unit}"] = c_type, Source(path, unit)
    return found


def backend_hash(target: Target) -> str:
    """A standard set hashes with a digest. Its back end only settles the tier."""
    if target.plugin:
        return active.STEM
    return target.hash if not target.standard or target.hash == "sha256" else "shake256"


def hash_sources(target: Target) -> list[Source]:
    """Kernels are left out."""
    if target.plugin:
        return [Source(_path_of(target.hash))]
    return matching(f"primitives/hashes/{backend_hash(target)}/*.c")


def kernel_symbols(target: Target, *, wide: bool = True) -> set[str]:
    """Those that the target calls. Without `wide`, those of its single calls."""
    used = target.kernels
    assert used
    stem = f"digest_{_DIGESTS[target.hash]}" if target.standard else backend_hash(target)
    units = [(stem, used.narrow), ("digest_sha512", used.sha512_narrow)]
    units.append(("digest_sha256" if target.trees else "digest_shake", used.digest))
    if wide:
        units += [(stem, used.wide), ("prg", used.prg), ("digest_sha512", used.sha512_wide)]
    return {f"hbs_{name}_{unit}" for name, unit in units if unit}


def on_every_architecture(narrow: Collection[str]) -> set[str]:
    """The narrow kernels of the same functions, whichever machine has described these."""
    stems = {symbol.rpartition("_")[0] for symbol in narrow}
    return {f"{stem}_{unit}" for stem in stems for unit in _NARROW_UNITS}


def kernel_sources(target: Target, symbols: Collection[str]) -> list[Source]:
    plugin = active.plugins.get(target.hash)
    known = {symbol: source for symbol, (_, source) in kernels().items()} | _plugin_kernels(plugin)
    found = [source for symbol, source in known.items() if symbol in symbols]
    sliced = any(s.unit == "bitsliced" for s in found) or bool(plugin and plugin.kind == "aes")
    return found + matching(BITSLICE) * sliced


def scheme_sources(target: Target) -> list[Source]:
    return matching(*_SCHEME_SOURCES[target.family])


def headers(roots: Iterable[str]) -> list[str]:
    """All of ours that these files include, each after those that it includes itself."""
    found: dict[str, None] = {}

    def visit(path: str) -> None:
        for header in filter(None, map(resolve, INCLUDE.findall(text_of(path)))):
            if header not in found:
                visit(header)
                found[header] = None

    for root in roots:
        visit(root)
    return list(found)


def stubs(sources: Collection[Source], hashes: Iterable[str]) -> Iterator[str]:
    """Definitions for the entries of our tables that these sources lack, and never choose."""
    has = {source.path for source in sources}
    for symbol, (c_type, source) in kernels().items():
        listed = c_type != "hbs_digest_kernel" or "primitives/digest/select.c" in has
        folder = source.path.rpartition("/")[0]
        if (
            source not in sources
            and listed
            and (c_type != "hbs_kernel" or f"{folder}/hash.c" in has)
        ):
            yield f"const {c_type} {symbol} = {{0}};"
    plugin = next(filter(None, map(plugin_at, has)), None)
    for symbol, source in _plugin_kernels(plugin).items():
        if source not in sources:
            yield f"const hbs_kernel {symbol} = {{0}};"
    if "lib/handles.c" in has:
        if plugin:
            yield f"extern const hbs_hash_type hbs_hash_{active.STEM};"
        extra = f"&hbs_hash_{active.STEM}" if plugin else "NULL"
        yield f"const hbs_hash_type *hbs_extra_hash = {extra};"
    for name in hashes:
        if f"primitives/hashes/{name}/hash.c" not in has:
            yield f'const hbs_hash_type hbs_hash_{name} = {{.name = ""}};'
    for name, (folder, _) in _SCHEME_SOURCES.items():
        if "lib/handles.c" in has and folder.replace("*", "family") not in has:
            yield f"const hbs_scheme_type hbs_{name}_type = {{0}};"


def with_instructions(code: str, features: list[str], gcc_only: str = "") -> str:
    """Enables instruction sets for a stretch of code, where the compiler's flags cannot be set.
    System headers must have been included before it, for clang."""
    if not features:
        return code
    wanted = ",".join(features)
    for_clang = wanted.removeprefix("+")
    return f"""\
#if defined(__clang__)
#    pragma clang attribute push(__attribute__((target("{for_clang}"))), apply_to = function)
#else
#    pragma GCC push_options
#    pragma GCC target("{wanted}{gcc_only}")
#endif

{code}
#if defined(__clang__)
#    pragma clang attribute pop
#else
#    pragma GCC pop_options
#endif
"""


# Before version 16, clang declares the intrinsics only if its flags have enabled them.
ARM_INTRINSICS = """\
#if defined(__clang__) && !defined(__ARM_FEATURE_AES)
#    define __ARM_FEATURE_AES 1
#    define __ARM_FEATURE_SHA2 1
#endif
#include <arm_neon.h>
"""

# The Makefile says why.
KEEP_ORDER = """\
#if !defined(__clang__) && defined(__OPTIMIZE__)
#    pragma GCC optimize("no-tree-ter")
#endif
"""
