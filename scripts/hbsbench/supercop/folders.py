"""Makes the files of an exported implementation, and those of its primitive."""

import re
from importlib.metadata import version

from hbsbench.formats.targets import Target
from hbsbench.render.plugins import tag
from hbsbench.supercop import linking
from hbsbench.toolchain import sources, worker
from hbsbench.toolchain.sources import Source

NAMESPACE = "hbsbench_namespace.h"
_ENTRY_POINTS = ("supercop-glue/adapters.c", "supercop-glue/templates/sign.c")
STATEFUL_WARNING = (
    "INSECURE, FOR BENCHMARKING ONLY: every signature uses the same one-time key, since "
    "crypto_sign cannot return a new key. Signing costs what index 0 costs."
)
_PORTABLE_ABIS = ("amd64", "aarch64", "armeabi", "ppc64", "riscv64", "x86")
# The engines and tiers that tests/checks/constant_time.py covers, with every built-in hash.
_CONSTANT_TIME = {
    ("tuned", "portable"),
    ("tuned", "aesni"),
    ("tuned", "vaes256"),
    ("paper", "aesni"),
}


def _flat(path: str) -> str:
    return path.replace("/", "_")


def _copy(path: str) -> str:
    def rename(include: re.Match[str]) -> str:
        ours = sources.resolve(include[1])
        return include[0].replace(include[1], _flat(ours)) if ours else include[0]

    return sources.INCLUDE.sub(rename, sources.text_of(path))


def _translation_unit(source: Source) -> str:
    code = f'#include "{NAMESPACE}"\n\n{_copy(source.path)}'
    if not (source.backend or sources.plugin_at(source.path)):
        return code
    if source.backend:
        flags = sources.backend_flags(source.backend)
        macros = [f"HBS_UNIT {source.backend}", *(f[2:] for f in flags if f.startswith("-D"))]
        code = "".join(f"#define {macro}\n" for macro in macros) + code
    if not source.features:
        return sources.KEEP_ORDER + code
    # gcc gets the system headers after its pragma, or it would not inline them. A narrow back end
    # is kept from AVX-512's registers, which -march=native would give it.
    intrinsics = sources.ARM_INTRINSICS if source.for_arm else "#    include <immintrin.h>\n"
    early = f"#if defined(__clang__)\n{intrinsics}#    include <string.h>\n#endif\n"
    narrow = "" if source.for_arm or "avx512f" in source.features else ",no-avx512f"
    return sources.KEEP_ORDER + early + sources.with_instructions(code, source.features, narrow)


def _namespace(target: Target, code: str, kernels: set[str]) -> str:
    details = linking.details(target)
    # A name that ends in _ is only the start of one that a macro pastes together.
    names = set(re.findall(r"\bhbs_\w*[^\W_]\b", code)) | kernels
    names -= set(re.findall(r"#\s*define (hbs_\w+)", code))
    hash_ = "NULL" if target.scheme == target.standard else f'"{target.hash}"'
    return "\n".join(
        [
            "/* What this folder holds, and its symbols' names in SUPERCOP's namespace. */",
            f"#define HBS_FAMILIES(X) X({details['family']})",
            f"#define HBS_HASHES(X) X({details['hash_type']})",
            f'#define HBS_CHOSEN_SCHEME "{target.scheme}"',
            f"#define HBS_CHOSEN_HASH {hash_}",
            f'#define HBS_CHOSEN_ISA "{target.isa}"',
            f'#define HBS_CHOSEN_ENGINE "{target.engine}"',
            "",
            "#ifdef CRYPTO_NAMESPACE",
            *(f"#define {name} CRYPTO_NAMESPACE({name})" for name in sorted(names)),
            "#endif",
            "",
        ]
    )


def _api(target: Target) -> str:
    sizes = target.sizes
    return (
        f"#define CRYPTO_SECRETKEYBYTES {sizes.secret_key}\n"
        f"#define CRYPTO_PUBLICKEYBYTES {sizes.public_key}\n"
        f"#define CRYPTO_BYTES {sizes.signature}\n"
        "#define CRYPTO_DETERMINISTIC 1\n"
        f'#define CRYPTO_VERSION "hbsbench-{version("hbsbench")}"\n'
    )


def _goals(target: Target) -> dict[str, str]:
    """These empty files claim that no secret decides a branch or an address."""
    checked = not target.plugin and (target.engine, target.isa) in _CONSTANT_TIME
    return dict.fromkeys(("goal-constbranch", "goal-constindex") if checked else (), "")


def implementation(target: Target) -> dict[str, str]:
    """Gives the text of each file, by its name."""
    details = linking.details(target)
    kernels = {(use["function"], use["backend"]) for use in details["kernels"]}
    linked = linking.link(target, _ENTRY_POINTS, kernels, f"hbs_{details['family']}_family")
    needed = [*linked.sources, *map(Source, _ENTRY_POINTS)]

    code = {_flat(path): _copy(path) for path in sources.headers(s.path for s in needed)}
    for source in needed:
        name = _flat(source.path).replace(".c", f"_{source.backend}.c" if source.backend else ".c")
        code[name] = _translation_unit(source)
    code["hbsbench_absent.c"] = "\n".join(
        [
            "/* The kernels that hbsbench's tables list, but that this folder never calls. */",
            *(f'#include "{header}"' for header in (NAMESPACE, *map(_flat, linked.stub_headers))),
            *linked.stubs,
            "",
        ]
    )
    code[NAMESPACE] = _namespace(target, "".join(code.values()), linked.kernel_symbols)

    banner = "/* Written by `hbsbench supercop export`. */\n"
    if target.trees:
        banner += f"/* {STATEFUL_WARNING} */\n"
    portable = target.isa == "portable" and not any(source.features for source in needed)
    abis = _PORTABLE_ABIS if portable else ("aarch64" if target.isa == "armv8" else "amd64",)
    return {name: banner + text for name, text in code.items()} | {
        "api.h": _api(target),
        "architectures": "".join(f"{abi}\n" for abi in abis),
        "implementors": "the hbsbench project\n",
        "LICENSE": sources.text_of("LICENSE"),
        **_goals(target),
    }


def primitive(target: Target, checksums: worker.Reply) -> dict[str, str]:
    description = f"{target.scheme} with {target.hash}{tag(target.plugin)}, from hbsbench."
    if target.trees:
        description += f" {STATEFUL_WARNING}"
    return {
        "checksumsmall": checksums["small"] + "\n",
        "checksumbig": checksums["big"] + "\n",
        "description": description + "\n",
    }
