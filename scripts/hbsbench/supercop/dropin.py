"""Makes one C file of a hash's narrow kernels, to replace `hash.c` in the reference code.

Each source becomes a section. The headers that do not depend on the vector type come once, at the
top. The others are repeated in each section that needs them. A section's own names therefore get a
suffix if an earlier section has used them, and its macros are undefined at its end."""

import re
from collections.abc import Sequence
from itertools import product

from hbsbench.formats.targets import Target
from hbsbench.supercop import linking
from hbsbench.toolchain import sources
from hbsbench.toolchain.sources import INCLUDE, Source

_SINGLE_CALL_ROLES = ("narrow", "digest")
_SYSTEM_INCLUDE = re.compile(r"^#\s*include <(.+)>\n", re.M)
_TOP_LEVEL_NAME = re.compile(
    r"""^(?:__attribute__\(\(\w+\)\)\ )?(?:static|HBS_INLINE)\b[^;={(\[]*?(\w+)\s*[(\[=;]
      | ^typedef\b[^;{(]*?(\w+)(?:\ __attribute__[^;]*)?;
      | ^(?:typedef\ |static\ |const\ )*(?:struct|union|enum)\ (\w+)\ ?\{
      | ^typedef\b[^\n]*\}\ ?(\w+);
      | ^\}\ (\w+)[;\[]""",
    re.M | re.X,
)
_ENUM = re.compile(r"^(?:typedef )?enum (?:\w+ )?\{(.*?)\}", re.M | re.S)

# common.h comes once for all sections, so this does for one section what HBS_SMALL_CODE would do.
_SMALL_CODE = """\
#pragma push_macro("HBS_INLINE")
#pragma push_macro("HBS_UNROLL")
#undef HBS_INLINE
#undef HBS_UNROLL
#define HBS_INLINE static inline
#define HBS_UNROLL
{}#pragma pop_macro("HBS_INLINE")
#pragma pop_macro("HBS_UNROLL")
"""


def _is_shared(header: str) -> bool:
    included = [header, *sources.headers([header])]
    guarded = re.search(r"^#ifndef HBS_\w*H$", sources.text_of(header), re.M)
    return bool(guarded) and not re.search(r"\bvec\b(?!/)", _code(included))


def _code(paths: Sequence[str]) -> str:
    return re.sub(r"/\*.*?\*/", "", "".join(map(sources.text_of, paths)), flags=re.S)


def _inline(path: str) -> str:
    def expand(include: re.Match[str]) -> str:
        header = sources.resolve(include[1])
        if not header:
            return include[0]
        return "" if _is_shared(header) else _inline(header)

    code = INCLUDE.sub(expand, sources.text_of(path))
    # A plug-in's system headers may depend on a condition, so they stay where they are.
    return code if sources.plugin_at(path) else _SYSTEM_INCLUDE.sub("", code)


def _own_names(code: str) -> set[str]:
    code = re.sub(r"/\*.*?\*/", "", code, flags=re.S)
    names = {name for groups in _TOP_LEVEL_NAME.findall(code) for name in groups if name}
    for members in _ENUM.findall(code):
        names |= set(re.findall(r"(?:^|,)\s*([A-Za-z_]\w*)", members))
    return names


def _section(source: Source, number: int, taken: set[str]) -> str:
    code = _inline(source.path)
    if source.backend:
        code = f"#define HBS_UNIT {source.backend}\n{code}"
    names = _own_names(code)
    if clashes := names & taken:
        code = re.sub(rf"(?<![.\w])(?<!->)({'|'.join(sorted(clashes))})\b", rf"\1_{number}", code)
    taken |= names
    macros = dict.fromkeys(re.findall(r"^#\s*define (\w+)", code, re.M))
    code += "".join(f"#undef {macro}\n" for macro in macros)
    if "-DHBS_SMALL_CODE" in sources.backend_flags(source.backend):
        code = _SMALL_CODE.format(code)
    if source.features:
        architecture = "HBS_ARM" if source.for_arm else "HBS_X86"
        code = f"#if {architecture}\n{sources.with_instructions(code, source.features)}#endif\n"
    variant = f", for {source.backend}" if source.backend else ""
    return f"\n/* ==== {source.path}{variant} ==== */\n{code}"


def _banner(target: Target) -> str:
    what = "the XMSS reference's sets with n = 32" if target.trees else "the SPHINCS-256 reference"
    if target.masked:
        what += ", masked"
    licence = sources.text_of("LICENSE").strip().replace("\n", "\n * ").replace(" \n", "\n")
    return (
        f"/* hash.c with {target.hash}, for {what}.\n"
        " * Written by `hbsbench dropin`. It needs no compiler flags, and chooses its\n"
        " * instructions at run time. This is a benchmark: do not protect anything with it.\n"
        f" *\n * {licence} */\n"
    )


def hash_c(target: Target) -> str:
    """The file serves the target's scheme and hash on every tier and architecture."""
    details = linking.details(target)
    hooks = Source(f"supercop-glue/templates/dropin_{details['family']}.c")
    functions = {use["function"] for use in details["kernels"] if use["role"] in _SINGLE_CALL_ROLES}
    kernels = set(product(functions, sources.backends("NARROW_BACKENDS")))
    linked = linking.link(target, [hooks.path, "supercop-glue/templates/dropin.h"], kernels)
    needed = linked.sources

    paths = [source.path for source in (*needed, hooks)]
    headers = sources.headers(paths)
    ours = [path for path in paths + headers if not sources.plugin_at(path)]
    system = set(_SYSTEM_INCLUDE.findall(_code(ours)))
    system -= {"immintrin.h", "cpuid.h", "arm_neon.h", "sys/auxv.h"}
    shared = "\n".join(_inline(header) for header in headers if _is_shared(header))
    taken = _own_names(shared)
    code = "".join(
        [
            sources.KEEP_ORDER,
            '#pragma GCC diagnostic ignored "-Wunused-function"\n',
            '#pragma GCC diagnostic ignored "-Wunused-const-variable"\n\n',
            *(f"#include <{header}>\n" for header in sorted(system)),
            "#if defined(__x86_64__)\n#include <cpuid.h>\n#include <immintrin.h>\n",
            f"#elif defined(__aarch64__)\n{sources.ARM_INTRINSICS}",
            "#if defined(__linux__)\n#include <sys/auxv.h>\n#endif\n#endif\n\n",
            f"#define HBS_CHOSEN_HASH_TYPE hbs_hash_{details['hash_type']}\n",
            f"#define HBS_CHOSEN_MASKED {int(target.masked)}\n\n",
            shared,
            *(_section(source, number, taken) for number, source in enumerate(needed, 1)),
            "\n/* ==== The kernels that tables list, but that are never called ==== */\n",
            *(f"{stub}\n" for stub in linked.stubs),
            _section(hooks, 0, taken),
        ]
    )
    # The symbols get another prefix, so that a program can link libhbs too.
    return _banner(target) + re.sub(r"\bhbs_", "hbsd_", code)
