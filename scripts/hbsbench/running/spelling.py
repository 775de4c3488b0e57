"""Names as people type them, and what to say about one that is not ours."""

import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher

LONGEST = 63  # the worker reads no more of a name
MOST_SUGGESTIONS = 4
_SEPARATORS = r"[-_/^,\s\u2010-\u2015]"

# Well-known names that look like ours but mean something else, by a pattern of the squeezed name.
_RELATIONS = {
    "tier": {
        r"avx2|avx256": "AVX2 alone is no tier: aesni is AES-NI with AVX2, and vaes256 adds VAES",
        r"aes": "aesni is x86's AES-NI with AVX2, and armv8 has ARM's AES instructions",
        r"vaes(512)?": "vaes256 has VAES in 256-bit registers, and avx512 in 512-bit ones",
        r"avx512\w+": "avx512 is the one tier for AVX-512 F, DQ, BW and VL, with VAES",
        r"sha(ni)?": "SHA-NI is no tier: SHA-256 uses it in the tiers vaes256 and avx512",
        r"s?sse[\d.]*|avx": "no tier has only that: portable is plain C, and aesni needs AVX2",
        r"neon|arm(64)?|aarch64": "armv8 is the tier for NEON with the AES instructions",
        r"native|best|auto": "leave --isa out, and each hash takes its best tier",
    },
    "hash": {
        r"sha3(224|256|384|512)?|keccak.*": "SHA-3 is not built in; shake256 has the same "
        "permutation, and gives other bytes",
        r"sha2?512": "SHA-512 comes only with a set that prescribes it, such as XMSS-SHA2_10_512",
        r"shake128": "SHAKE128 comes only with a set that prescribes it, such as XMSS-SHAKE_10_256",
        r"chacha(8|20)": "only chacha12 is built in, which has another number of rounds",
        r"blake(256|512|2b)": "that is another function than blake2s or blake3, and can be "
        "measured as a plug-in; see `hbsbench new-hash`",
    },
    "scheme": {
        r"slhdsasha3.*": "FIPS 205 has no SHA-3 sets; its SLH-DSA-SHAKE sets have the same "
        "permutation",
        r"hss.*": "HSS is LMS with more than one level, as in lms-n32-h10-w4-l2",
    },
    "engine": {r"ref(erence)?": "paper is the plain engine, and tuned the fast one"},
}


def squeezed(name: str) -> str:
    """Removes what people write in different ways: capitals and separators."""
    return re.sub(_SEPARATORS, "", name).lower()


def readings(family: str, typed: str) -> list[str]:
    """Spells a name such as SLH_DSA_n16h22... as the worker may read it: with a hyphen before each
    field, and as it was typed. Gives none unless the name starts with the family's."""
    typed = typed.strip().removesuffix(",").lower()
    start = f"{_SEPARATORS}*".join([*family, ""])
    found = re.fullmatch(rf"{start}(.+)", typed[: 4 * LONGEST])
    if not found:
        return []
    fields = re.sub(rf"{_SEPARATORS}+|(?<=\d)(?=[a-z])", "-", found[1]).strip("-")
    names = dict.fromkeys([f"{family}-{fields}", typed])
    return [name for name in names if re.fullmatch(rf"[!-9;-~]{{1,{LONGEST}}}", name)]


def _sphincs_plus(name: str) -> str | None:
    pattern = r"sphincs(?:\+|plus)?(sha2|sha256|shake|shake256|haraka)?((?:128|192|256)[sf])(.*)"
    found = re.fullmatch(pattern, name)
    if not found:
        plus = name.startswith(("sphincs+", "sphincsplus"))
        return "SPHINCS+ became SLH-DSA, whose sets are slhdsa-128f and the like" if plus else None
    hash_, size, variant = found.groups()
    nearest = f"slhdsa-{size}"
    if hash_ == "haraka":
        nearest = f"--scheme {nearest} --hash haraka"
    elif hash_:
        nearest = f"SLH-DSA-{'SHAKE' if hash_.startswith('shake') else 'SHA2'}-{size}"
    if "robust" in variant:
        return f"hbsbench has no robust sets, which hash more; the nearest simple one is {nearest}"
    if hash_ == "haraka":
        return f"version 3.1 of that set is {nearest}"
    return f"FIPS 205 made that set into {nearest}, with the same sizes but other signatures"


def relation(kind: str, typed: str) -> str | None:
    """Says how a well-known name that is not ours relates to ours."""
    name = squeezed(typed)
    for pattern, text in _RELATIONS[kind].items():
        if re.fullmatch(pattern, name):
            return text
    return _sphincs_plus(name) if kind == "scheme" else None


def _slip_of_digits(typed: str, known: str) -> bool:
    """Digits carry the meaning of a name. One wrong digit, or two swapped, may be a slip."""
    ours, theirs = (re.sub(r"\D", "", name) for name in (known, typed))
    if len(ours) != len(theirs):
        return False
    wrong = sum(a != b for a, b in zip(ours, theirs, strict=True))
    return wrong <= 1 or (wrong == 2 and sorted(ours) == sorted(theirs))


def nearest(typed: str, known: Mapping[str, str]) -> list[str]:
    """Gives the names that the typed one starts, or else all that are equally near to it. It gives
    none if they are many. `known` maps squeezed names to names."""
    name = squeezed(typed)[:LONGEST]
    keys = [key for key in known if len(name) >= 3 and key.startswith(name)]
    keys = [key for key in keys if not any(key != k and key.startswith(k) for k in keys)]
    if not keys:
        likeness = {
            key: SequenceMatcher(None, name, key).ratio()
            for key in known
            if _slip_of_digits(name, key)
        }
        best = max([0.75, *likeness.values()])
        keys = [key for key, ratio in likeness.items() if ratio == best]
    found = list(dict.fromkeys(known[key] for key in keys))
    return found if len(found) <= MOST_SUGGESTIONS else []


def condensed(names: Sequence[str]) -> list[str]:
    """Writes many names as a few patterns with a shell's braces, which expand to exactly those."""
    rows = [tuple(re.split(r"([-_])", name)) for name in names]
    for place in range(2, max(map(len, rows), default=0), 2):
        choices: dict[tuple[tuple[str, ...], tuple[str, ...]], list[str]] = {}
        for row in rows:
            choices.setdefault((row[:place], row[place + 1 :]), []).extend(row[place : place + 1])
        rows = [
            (*before, *(parts if len(parts) < 2 else ["{" + ",".join(parts) + "}"]), *after)
            for (before, after), parts in choices.items()
        ]
    return ["".join(row) for row in rows]
