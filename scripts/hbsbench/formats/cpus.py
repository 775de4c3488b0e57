"""Microarchitectures: which one a CPU has, and the three that users ask for by name."""

import os
import re
from collections.abc import Collection, Container
from dataclasses import dataclass

from hbsbench.base.errors import HbsError

_INTEL_FAMILY_6 = {
    "Haswell": (0x3C, 0x45, 0x46),
    "Haswell server": (0x3F,),
    "Broadwell": (0x3D, 0x47),
    "Broadwell server": (0x4F, 0x56),
    "Skylake": (0x4E, 0x5E),
    "Skylake server": (0x55,),
    "Kaby or Coffee Lake": (0x8E, 0x9E),
    "Comet Lake": (0xA5, 0xA6),
    "Cannon Lake": (0x66,),
    "Ice Lake": (0x7D, 0x7E),
    "Ice Lake server": (0x6A, 0x6C),
    "Tiger Lake": (0x8C, 0x8D),
    "Rocket Lake": (0xA7,),
    "Alder Lake": (0x97, 0x9A),
    "Alder Lake-N": (0xBE,),
    "Raptor Lake": (0xB7, 0xBA, 0xBF),
    "Meteor Lake": (0xAA, 0xAC),
    "Arrow Lake": (0xB5, 0xC5, 0xC6),
    "Lunar Lake": (0xBD,),
    "Panther Lake": (0xCC,),
    "Sapphire Rapids": (0x8F,),
    "Emerald Rapids": (0xCF,),
    "Granite Rapids": (0xAD, 0xAE),
    "Sierra Forest": (0xAF,),
    "Clearwater Forest": (0xDD,),
}

_MODELS: dict[tuple[str | None, int | None], dict[str, Container[int | None]]] = {
    ("GenuineIntel", 6): dict(_INTEL_FAMILY_6),
    ("AuthenticAMD", 0x17): {"Zen+": (0x08, 0x18), "Zen": range(0x30), "Zen 2": range(0x30, 0xB0)},
    ("AuthenticAMD", 0x19): {
        "Zen 3": {*range(0x10), *range(0x20, 0x60)},
        "Zen 4": {*range(0x10, 0x20), *range(0x60, 0xB0)},
    },
    ("AuthenticAMD", 0x1A): {
        "Zen 5": {*range(0x30), *range(0x40, 0x50), *range(0x60, 0x80), *range(0xD0, 0xD8)},
        "Zen 6": {*range(0x50, 0x60), *range(0x80, 0xB0), *range(0xC0, 0xD0), *range(0xD8, 0xF0)},
    },
}


def microarchitecture(
    vendor: str | None, family: int | None, model: int | None, stepping: int | None
) -> str | None:
    """Gives None for a CPU that is not known, and never guesses."""
    names = _MODELS.get((vendor, family), {})
    found = next((name for name, models in names.items() if model in models), None)
    if found == "Skylake server" and stepping and stepping >= 5:
        return "Cooper Lake" if stepping >= 10 else "Cascade Lake"
    return found


Caches = tuple[int | None, int | None]
"""The KiB of a core's L1 data cache and of its L2 cache."""

_SKYLAKE = {"avx2", "adx"}
_ICE_LAKE = {*_SKYLAKE, "avx512", "sha", "vaes"}
_ALDER_LAKE = {*_ICE_LAKE, "avx-vnni", "avx512-fp16"}
_ZEN = {*_SKYLAKE, "sha"}

# Each row has microarchitectures, the most extensions that they can have, and their caches.
_TRAITS: dict[str | None, list[tuple[tuple[str, ...], set[str], set[Caches]]]] = {
    "GenuineIntel": [
        (("Haswell", "Haswell server"), {"avx2"}, {(32, 256)}),
        (
            ("Broadwell", "Broadwell server", "Skylake", "Kaby or Coffee Lake", "Comet Lake"),
            _SKYLAKE,
            {(32, 256)},
        ),
        (("Skylake server", "Cascade Lake", "Cooper Lake"), {*_SKYLAKE, "avx512"}, {(32, 1024)}),
        (("Cannon Lake",), {*_SKYLAKE, "avx512", "sha"}, {(32, 256)}),
        (("Ice Lake", "Rocket Lake"), _ICE_LAKE, {(48, 512)}),
        (("Ice Lake server", "Tiger Lake"), _ICE_LAKE, {(48, 1280)}),
        (("Alder Lake",), _ALDER_LAKE, {(48, 1280), (32, 2048)}),
        (("Raptor Lake",), _ALDER_LAKE, {(48, 2048), (48, 1280), (32, 2048)}),
        (
            ("Sapphire Rapids", "Emerald Rapids", "Granite Rapids"),
            {*_ALDER_LAKE, "amx"},
            {(48, 2048)},
        ),
    ],
    "AuthenticAMD": [
        (("Zen", "Zen+", "Zen 2"), _ZEN, {(32, 512)}),
        (("Zen 3",), {*_ZEN, "vaes"}, {(32, 512)}),
        (("Zen 4",), _ICE_LAKE, {(32, 1024)}),
        (("Zen 5",), {*_ICE_LAKE, "avx-vnni"}, {(48, 1024)}),
    ],
}


@dataclass(frozen=True)
class Identity:
    name: str | None
    masked: bool = False
    consistent_with: tuple[str, ...] = ()
    """If the model number is masked, these microarchitectures fit the features and caches."""


def identify(
    vendor: str | None, named: str | None, extensions: Collection[str], caches: Caches
) -> Identity:
    """Holds the name from the model number against the core's traits. A hypervisor may hide an
    extension or make cache sizes up, so only an extension too many, or the caches of another real
    core, contradict a name."""
    traits = _TRAITS.get(vendor, [])
    shown = set(extensions) & set().union(*(most for _, most, _ in traits))
    possible = [(names, sizes) for names, most, sizes in traits if shown <= most]
    fitting = [names for names, sizes in possible if caches in sizes]
    consistent = tuple(name for names in fitting or [n for n, _ in possible] for name in names)
    if named in consistent or not any(named in names for names, *_ in traits):
        return Identity(named)
    return Identity(None, masked=True, consistent_with=consistent)


@dataclass(frozen=True)
class Design:
    """One of the CPUs that users ask for by name."""

    title: str
    isa: str
    lacks: tuple[str, ...]
    """The features that it lacks, as HBSBENCH_DISABLE names them."""
    members: tuple[str, ...]
    """The microarchitectures whose cores are this one."""
    llvm_name: str
    aes_latency: int
    aes_per_cycle: int
    """This counts 128-bit instructions. Both AES figures are from the Haraka and Areion papers."""


_NEWER = ("vaes", "sha", "avx512")
DESIGNS = {
    "haswell": Design("Haswell", "aesni", _NEWER, ("Haswell", "Haswell server"), "haswell", 7, 1),
    "skylake": Design("Skylake", "aesni", _NEWER, ("Skylake",), "skylake", 4, 1),
    "icelake": Design(
        "Ice Lake", "avx512", (), ("Ice Lake", "Ice Lake server"), "icelake-client", 3, 2
    ),
}


def design_named(name: str) -> Design:
    design = DESIGNS.get(re.sub(r"[\s_-]", "", name.lower()))
    if not design:
        raise HbsError(f"unknown CPU {name!r}; use {', '.join(DESIGNS)}")
    return design


def design_of(microarchitecture: str | None) -> Design | None:
    return next((d for d in DESIGNS.values() if microarchitecture in d.members), None)


def variables(design: Design) -> dict[str, str]:
    """These variables keep our code, glibc's copying and OpenSSL from instructions that the CPU
    lacks."""
    if not design.lacks:
        return {}
    return {
        "HBSBENCH_DISABLE": ",".join(
            filter(None, [os.environ.get("HBSBENCH_DISABLE"), *design.lacks])
        ),
        "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX512F,-AVX512VL,-AVX512BW,-AVX512DQ,-AVX512CD",
        "OPENSSL_ia32cap": ":~0x600e0230000",  # SHA, AVX-512, VAES and VPCLMULQDQ in CPUID's leaf 7
    }
