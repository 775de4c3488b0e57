"""The named sets that take part in a choice."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from hbsbench.base.errors import HbsError
from hbsbench.formats.targets import Target
from hbsbench.running import facts, selection, spelling
from hbsbench.toolchain import worker

FAMILIES = ("slhdsa", "xmss", "lms")
STANDARD_HASHES = ("sha256", "shake256")
_TREE_SIZES = ("h", "d", "L")


@dataclass(frozen=True)
class Entry:
    target: Target
    facts: facts.Facts

    @property
    def hashing(self) -> tuple[object, ...]:
        """Sets with the same value here have the same parts, and share a calibration."""
        target, parameters = self.target, self.facts.parameters
        kept = {key: value for key, value in parameters.items() if key not in _TREE_SIZES}
        sizes = sorted(kept.items()) if target.trees else parameters["n"]
        return self.facts.family, target.hash, target.form, target.masked, str(sizes)


def families(typed: Sequence[str]) -> list[str]:
    known = [name for name in FAMILIES if name in worker.info()["families"]]
    aliases = {"hss": "lms", "xmssmt": "xmss"}
    names = [aliases.get(name, name) for name in map(spelling.squeezed, typed)]
    for name, given in zip(names, typed, strict=True):
        if name not in known:
            raise HbsError(f"choose has no family {given!r}; use {', '.join(known)}")
    return list(dict.fromkeys(names)) or known


def _names_of(family: str) -> list[str]:
    """A pattern that ends in an optional number, as LMS's levels do, adds a name for each number
    that the worker takes. SLH-DSA's generic names only repeat the others with slower hashing."""
    description = worker.info()["families"][family]
    listed = [name for name in description["schemes"] if not name.endswith("-generic")]
    names = list(listed)
    if optional := re.search(r"\[(-[a-z])[A-Z]\]$", description["pattern"] or ""):
        for number in count(2):
            if not selection.knows_scheme(f"{listed[0]}{optional[1]}{number}"):
                break
            names += [f"{name}{optional[1]}{number}" for name in listed]
    return names


def _entries(targets: Sequence[Target]) -> list[Entry]:
    """A standard set may have come under two names, and keeps the first."""
    distinct: dict[object, Target] = {}
    for target in targets:
        distinct.setdefault(target.standard or (target.scheme, target.hash), target)
    kept = list(distinct.values())
    return [Entry(*pair) for pair in zip(kept, facts.of_all(kept), strict=True)]


def of_families(names: Sequence[str], hashes: Sequence[str]) -> list[Entry]:
    """With both standard hashes come the sets that prescribe their relatives, such as SHA-512."""
    fixed = worker.info()["standards"]
    schemes = [scheme for family in names for scheme in _names_of(family)]
    pairs = [(s, h) for s in schemes for h in ([""] if s in fixed else hashes)]
    everything = set(STANDARD_HASHES) <= set(hashes)
    return _entries([t for t in selection.existing(pairs) if everything or t.hash in hashes])


def of_schemes(typed: Sequence[str], names: Sequence[str], hashes: Sequence[str]) -> list[Entry]:
    """A name that fixes its hash keeps it. Any other is tried with each of the hashes."""
    schemes = [selection.scheme_name(name) for name in typed]
    pairs = [(s, h) for s in schemes for h in ([""] if selection.fixes_hash(s) else hashes)]
    targets = selection.existing(pairs)
    for scheme in schemes:
        if all(target.scheme != scheme for target in targets):
            selection.targets([scheme], hashes)  # this raises the error that says why
    entries = _entries(targets)
    for entry in entries:
        if entry.facts.family not in FAMILIES:
            raise HbsError(f"choose has no model of {entry.target.scheme}; measure it with `run`")
        if entry.facts.family not in names:
            raise HbsError(f"{entry.target.scheme} is outside --family; leave one of them out")
    return entries
