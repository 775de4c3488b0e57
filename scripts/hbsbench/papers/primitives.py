"""The primitives that the worker has, single calls of them, and the check before timing."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from hbsbench.base import files, paths
from hbsbench.base.errors import CheckFailed, HbsError
from hbsbench.toolchain import worker

ANSWERS = Path(__file__).with_name("answers.json")


@dataclass(frozen=True)
class Primitive:
    name: str
    undoes: str | None
    least: int
    most: int
    step: int
    key_bytes: int
    aead: bool
    from_library: bool
    present: bool

    def takes(self, length: int) -> bool:
        return self.least <= length <= self.most and length % self.step == 0

    @property
    def lengths(self) -> str:
        if self.least == self.most:
            return f"{self.least} bytes"
        steps = f", in steps of {self.step}" if self.step > 1 else ""
        return f"{self.least} to {self.most:,} bytes{steps}"

    @property
    def remedy(self) -> str:
        """Says how to get a primitive that is not present."""
        if self.name == "blake3":
            return "install libblake3"
        return f"install OpenSSL's headers, and {paths.REBUILD}"


@dataclass(frozen=True)
class Call:
    name: str
    data: bytes
    """This holds all the inputs, one after another."""
    message_bytes: int
    key: bytes = b""
    nonce: bytes = b""
    ad: bytes = b""
    inputs: int = 1


@cache
def _listing() -> list[worker.Reply]:
    return list(worker.replies("primitives"))


def isas() -> list[str]:
    """Lists the tiers that run here, with the fastest last."""
    return list(_listing()[0]["isas"])


@cache
def catalogue() -> dict[str, Primitive]:
    return {line["name"]: Primitive(**line) for line in _listing()[1:]}


def select(patterns: Sequence[str]) -> list[Primitive]:
    """Finds primitives by names in any letter case, or by patterns such as areion*."""
    chosen: dict[str, Primitive] = {}
    for pattern in patterns:
        typed = pattern.strip().lower()
        found = [p for name, p in catalogue().items() if fnmatchcase(name, typed)]
        if not found:
            nearest = get_close_matches(typed, catalogue(), n=1, cutoff=0.5)
            hint = f"did you mean {nearest[0]}?" if nearest else "see `hbsbench hashes --list`"
            raise HbsError(f"unknown primitive {pattern!r}; {hint}")
        if not any(p.present for p in found):
            raise HbsError(f"{found[0].name} needs a library that is not here; {found[0].remedy}")
        chosen |= {p.name: p for p in found if p.present}
    return list(chosen.values())


def call(calls: Sequence[Call], isa: str) -> list[bytes | None]:
    """Gives the output of each call, or None where an AEAD rejects its input."""
    arguments = [
        field.hex() if isinstance(field, bytes) else field
        for c in calls
        for field in (c.name, isa, c.message_bytes, c.key, c.nonce, c.ad, c.inputs, c.data)
    ]
    lines = worker.replies("call", *arguments)
    return [bytes.fromhex(line["out"]) if line["accepted"] else None for line in lines]


def standard_call(primitive: Primitive) -> Call:
    """Makes a call that enters every loop of a mode, with a partial block where one is allowed."""

    def counting(start: int, length: int) -> bytes:
        return bytes((start + i) % 256 for i in range(length))

    length = min(primitive.most, 333 // primitive.step * primitive.step)
    plain = Call(primitive.name, counting(0, length), length, counting(0x40, primitive.key_bytes))
    return (
        replace(plain, nonce=counting(0x80, 16), ad=counting(9, 167)) if primitive.aead else plain
    )


def fingerprint(output: bytes) -> str:
    return hashlib.sha256(output).hexdigest()[:16]


def check(names: Sequence[str], isa: str) -> dict[str, str]:
    """Demands each primitive's stored answer to the standard call, and that each inverse undoes it.
    Returns the source of each answer, which tests/test_papers_primitives.py verifies."""
    answers = json.loads(files.read(ANSWERS))
    forward = {name: catalogue()[name].undoes or name for name in names}
    calls = {name: standard_call(catalogue()[name]) for name in forward.values()}
    outputs = dict(zip(calls, call(list(calls.values()), isa), strict=True))
    wrong = [name for name, out in outputs.items() if fingerprint(out or b"") != answers[name][1]]

    inverses = [
        replace(calls[undone], name=name, data=outputs[undone] or b"")
        for name, undone in forward.items()
        if name != undone and undone not in wrong
    ]
    for inverse, out in zip(inverses, call(inverses, isa), strict=True):
        if out != calls[forward[inverse.name]].data:
            wrong.append(inverse.name)
    if wrong:
        raise CheckFailed(f"{wrong[0]} ({isa}) fails its known answer, so nothing was measured")
    return {name: answers[undone][0] for name, undone in forward.items()}
