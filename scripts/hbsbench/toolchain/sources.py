"""Reads the project's C sources, and the SIMD back ends that they are compiled for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from hbsbench.base import files, paths
from hbsbench.toolchain import active, standalone

INCLUDE = re.compile(r'^#\s*include "([^"]+)".*\n', re.M)
BACKENDS = "primitives/simd/backends.mk"
BITSLICE = "primitives/simd/bitslice.c"


@dataclass(frozen=True)
class Source:
    """A C file. A kernel also has the back end that it is compiled for."""

    path: str
    backend: str | None = None

    @property
    def for_arm(self) -> bool:
        return self.backend in backends("ARM_BACKENDS")

    @property
    def features(self) -> list[str]:
        """The instruction sets that it needs, as compilers name them."""
        flags = backend_flags(self.backend)
        if self.for_arm:
            return ["+crypto"] if flags else []
        if (plugin := plugin_at(self.path)) and not self.backend:
            return standalone.features(plugin)
        return [flag[2:] for flag in flags if re.fullmatch(r"-m[^=]+", flag)]


def plugin_path(plugin: str) -> str:
    """The path under which `text_of` knows a plug-in. No such file exists."""
    return f"plugin/{plugin}.c"


def plugin_at(path: str) -> active.Compiled | None:
    return next((p for name, p in active.plugins.items() if path == plugin_path(name)), None)


@cache
def _read(path: str) -> str:
    return files.read_text(paths.SOURCES / path)


def text_of(path: str) -> str:
    plugin = plugin_at(path)
    return standalone.text(plugin) if plugin else _read(path)


def resolve(include: str) -> str | None:
    """Gives the path of one of our headers, or None for a header of the other project."""
    return next((p for p in (include, f"include/{include}") if (paths.SOURCES / p).is_file()), None)


@cache
def _variables() -> dict[str, list[str]]:
    variables: dict[str, list[str]] = {}
    for name, value in re.findall(r"^(\w+) := (.*)", text_of(BACKENDS), re.M):
        variables[name] = re.sub(r"\$\((\w+)\)", lambda m: " ".join(variables[m[1]]), value).split()
    return variables


def backends(variable: str) -> list[str]:
    """Gives one of the lists in backends.mk."""
    return _variables()[variable]


def backend_flags(backend: str | None) -> list[str]:
    return _variables().get(f"FLAGS_{backend}", [])


def headers(roots: Iterable[str]) -> list[str]:
    """Lists our headers that these files include, each after those that it includes itself."""
    found: dict[str, None] = {}

    def visit(path: str) -> None:
        for header in filter(None, map(resolve, INCLUDE.findall(text_of(path)))):
            if header not in found:
                visit(header)
                found[header] = None

    for root in roots:
        visit(root)
    return list(found)


def with_instructions(code: str, features: list[str], gcc_only: str = "") -> str:
    """Enables instruction sets for a stretch of code, where compiler flags cannot be set. clang
    needs the system headers to be included before it."""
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

# lib/rules.mk says why the kernels need this.
KEEP_ORDER = """\
#if !defined(__clang__) && defined(__OPTIMIZE__)
#    pragma GCC optimize("no-tree-ter")
#endif
"""
