"""The flags with which `kat` and `verify` choose among the interfaces of FIPS 205."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

import click

from hbsbench.base.errors import HbsError
from hbsbench.commands import options
from hbsbench.formats.targets import Target
from hbsbench.running import facts, spelling
from hbsbench.toolchain import worker


def _digest(name: str, message: bytes) -> bytes:
    """The name is ACVP's. FIPS 205 takes twice as many bits of a SHAKE as its number says."""
    if name == "SHAKE-128":
        return hashlib.shake_128(message).digest(32)
    if name == "SHAKE-256":
        return hashlib.shake_256(message).digest(64)
    in_hashlib = name.replace("SHA2-", "sha").replace("-", "_").replace("/", "_").lower()
    return hashlib.new(in_hashlib, message).digest()


@dataclass(frozen=True)
class Interface:
    context: bytes = b""
    prehash: str | None = None
    internal: bool = False

    @property
    def name(self) -> str:
        """Writes the interface for the worker."""
        return self.prehash or ("internal" if self.internal else "pure")

    @property
    def inputs(self) -> str:
        """Names what a signature must match, for a message."""
        more = ["context"] if self.context else []
        if self.prehash or self.internal:
            more.append(f"{self.prehash} pre-hash" if self.prehash else "internal interface")
        *first, last = ["key", "message", *more]
        return f"{', '.join(first)} and {last}"

    def signed(self, message: bytes) -> bytes:
        """Gives what the C API takes as the message."""
        return _digest(self.prehash, message) if self.prehash else message

    def check(self, target: Target, randomness: bytes | None = None) -> None:
        known, subject = facts.of(target), f"{target.scheme} with {target.hash}"
        most = known.most_context_bytes
        for given, lack, flag in (
            (self.context and not most, "takes no context", "--context"),
            (self.prehash and not most, "has no pre-hash interface", "--prehash"),
            (self.internal and not most, "has no separate internal interface", "--internal"),
            (randomness is not None and not known.randomness_bytes, "never hedges", "--randomness"),
        ):
            if given:
                raise HbsError(f"{subject} {lack}; leave {flag} out")
        if len(self.context) > most:
            raise HbsError(f"the context has {len(self.context)} bytes; give at most {most}")
        if randomness is not None and len(randomness) != known.randomness_bytes:
            raise HbsError(
                f"the randomness has {len(randomness)} bytes; {target.scheme} needs "
                f"{known.randomness_bytes}, which is {2 * known.randomness_bytes} hex digits"
            )


def optional_hex(context: click.Context, option: click.Parameter, text: str | None) -> bytes | None:
    return None if text is None else options.hexadecimal(context, option, text)


def _prehash(_context: click.Context, _option: click.Parameter, typed: str | None) -> str | None:
    """Takes SHA-256 for SHA2-256 too."""
    if typed is None:
        return None
    names: list[str] = worker.info()["prehashes"]
    for name in names:
        if spelling.squeezed(typed) in map(spelling.squeezed, (name, name.replace("SHA2-", "SHA"))):
            return name
    raise HbsError(f"unknown pre-hash digest {typed!r}; use {', '.join(names)}")


def flags(command: Callable[..., None]) -> Callable[..., None]:
    """Adds three flags to a command, and gives it one argument, `interface`."""

    @click.option(
        "--context",
        default="",
        metavar="HEX",
        callback=options.hexadecimal,
        help="SLH-DSA's context string, of up to 255 bytes. [default: empty]",
    )
    @click.option(
        "--prehash",
        metavar="DIGEST",
        callback=_prehash,
        help="Use HashSLH-DSA with this digest of the message, such as SHA2-256, SHA2-512/224, "
        "SHA3-384 or SHAKE-128.",
    )
    @click.option(
        "--internal", is_flag=True, help="Use SLH-DSA's internal interface, which adds no prefix."
    )
    @wraps(command)
    def with_interface(context: bytes, prehash: str | None, internal: bool, **others: Any) -> None:
        if internal and (prehash or context):
            raise HbsError(
                "the internal interface signs the message as it is, with no pre-hash or context; "
                f"leave out --internal or {'--prehash' if prehash else '--context'}"
            )
        command(interface=Interface(context, prehash, internal), **others)

    return with_interface
