"""The three files of `verify`, and the scheme that they belong to."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from hbsbench.base.errors import CheckFailed, HbsError
from hbsbench.commands.interfaces import Interface
from hbsbench.formats import encodings, keys
from hbsbench.formats.encodings import name_of
from hbsbench.formats.keys import PublicKey
from hbsbench.formats.targets import Target
from hbsbench.running import selection
from hbsbench.toolchain import shipped, worker

MOST_SIGNATURE_BYTES = 4 << 20
MOST_MESSAGE_BYTES = 1 << 30

# HSS with one level puts these before the key and the signature of bare LMS.
ONE_LEVEL, NO_SIGNED_KEYS = (1).to_bytes(4, "big"), bytes(4)

TargetFinder = Callable[[str, str | None], Target]
"""Gives the target of a scheme and a hash, on the tier and engine that the user chose."""


@dataclass(frozen=True)
class SignedFiles:
    target: Target
    key: bytes
    signature: bytes
    message: bytes
    prehash: str | None
    """The digest that the key is meant for, if it is one of HashSLH-DSA."""

    def suited(self, interface: Interface) -> Interface:
        """A key of HashSLH-DSA may be used only with its own digest."""
        if self.prehash and (interface.internal or interface.prehash not in (None, self.prehash)):
            flag = "--internal" if interface.internal else "--prehash"
            raise HbsError(f"this key of HashSLH-DSA is for {self.prehash}; leave {flag} out")
        return replace(interface, prehash=self.prehash or interface.prehash)

    @property
    def wrong_length(self) -> str | None:
        """The lower levels of HSS may have other sets, so any length may be right there."""
        length, size = len(self.signature), self.target.sizes.signature
        varies = self.target.family == "lms" and not _is_one_level(self.target)
        return None if varies or length == size else f"it has {length} bytes, not {size}"

    def refuse_key(self, path: Path, hash_: str | None) -> HbsError:
        """Explains why the key is not one of the target."""
        return _mismatch(path, PublicKey(self.key), self.target, hash_)


def _algorithm(target: Target) -> str:
    if target.family == "xmss" and target.trees:
        return "XMSS^MT" if target.trees.layers > 1 else "XMSS"
    return {"slhdsa": "SLH-DSA", "lms": "LMS"}.get(target.family, target.family)


def _is_one_level(target: Target) -> bool:
    return bool(target.family == "lms" and target.trees and target.trees.layers == 1)


def _key_for(target: Target, key: PublicKey) -> bytes | None:
    """Gives the key as the target takes it, unless its algorithm or its length rules that out."""
    if key.algorithm not in (None, _algorithm(target)) or key.scheme not in (None, target.standard):
        return None
    forms = [key.raw, ONE_LEVEL + key.raw] if _is_one_level(target) else [key.raw]
    return next((form for form in forms if len(form) == target.sizes.public_key), None)


def _signature_for(target: Target, signature: bytes) -> bytes:
    bare = _is_one_level(target) and len(NO_SIGNED_KEYS + signature) == target.sizes.signature
    return NO_SIGNED_KEYS + signature if bare else signature


def _shipped_hash(key: bytes) -> str | None:
    """A private OID or type code is 0xE0 and then the number of its hash."""
    numbers = [key[at + 1] for at in (0, 4) if len(key) > 8 and key[at] == 0xE0]
    return shipped.with_number(numbers[0]) if numbers else None


def _owners(key: PublicKey, hash_: str | None) -> list[Target]:
    """Finds the sets that the key says it belongs to. That of a user's plug-in needs its hash."""
    if key.scheme:
        return [target for target in selection.targets([key.scheme]) if _key_for(target, key)]
    found = []
    named = selection.canonical("hash", hash_ or _shipped_hash(key.raw) or "sha256")
    for start in (key.raw, ONE_LEVEL + key.raw):
        for owner in worker.replies("owners", named, start[:16].hex()):
            target = selection.one(owner["scheme"], owner["hash"])
            if _key_for(target, key) == start:
                found.append(target)
    return found


def _title(target: Target) -> str:
    return target.scheme + ("" if target.scheme == target.standard else f" with {target.hash}")


def _mismatch(path: Path, key: PublicKey, target: Target, hash_: str | None) -> HbsError:
    name, size = name_of(path), target.sizes.public_key
    owner = " or ".join(map(_title, _owners(key, hash_)))
    if not owner and key.algorithm not in (None, _algorithm(target)):
        owner = str(key.algorithm)
    if owner:
        return HbsError(
            f"{name} is a key of {owner}, not of {_title(target)}; leave --scheme and --hash out, "
            "or change them"
        )
    if len(key.raw) != size:
        return HbsError(
            f"{name} holds {len(key.raw)} bytes; give a {target.scheme} public key of {size} "
            "bytes, raw or as PEM, DER, base64 or hex"
        )
    what = f"OID 0x{key.raw[:4].hex()}"
    if target.family == "lms":
        what = f"levels and type codes {key.raw[:12].hex(' ', 4)}"
    return HbsError(
        f"{name} has the unknown {what}; give an {_algorithm(target)} public key, and for a "
        "plug-in's key --plugin too"
    )


def _identify(path: Path, key: PublicKey, signature: bytes, hash_: str | None) -> Target:
    """XMSS and XMSS^MT share their OIDs, so the signature's length may have to decide."""
    owners = _owners(key, hash_)
    if not owners and key.algorithm:
        raise HbsError(
            f"{name_of(path)} holds no {key.algorithm} key of a known set; for a plug-in's key, "
            "give --plugin"
        )
    if not owners:
        raise HbsError(
            f"the {len(key.raw)} bytes of {name_of(path)} do not name their scheme; give --scheme, "
            "or the key as PEM or DER"
        )
    return min(owners, key=lambda owner: abs(owner.sizes.signature - len(signature)))


def _read_key(path: Path, size: int | None) -> PublicKey:
    try:
        return keys.parse(encodings.read(path, keys.MOST_BYTES), size)
    except ValueError as error:
        raise HbsError(f"{name_of(path)}: {error}") from error


def _read_signature(path: Path, size: int | None) -> bytes:
    try:
        return encodings.decode(encodings.read(path, MOST_SIGNATURE_BYTES), size)
    except ValueError as error:
        raise CheckFailed(f"{name_of(path)}: {error}") from error


def read(
    find: TargetFinder, scheme: str | None, hash_: str | None, paths: tuple[Path, Path, Path]
) -> SignedFiles:
    """The paths are those of the public key, the signature and the message."""
    if paths.count(encodings.STANDARD_INPUT) > 1:
        raise HbsError("standard input can be read only once; give - for one of the files")
    key_path, signature_path, message_path = paths
    target = None if scheme is None else find(scheme, hash_)
    key = _read_key(key_path, target.sizes.public_key if target else None)
    signature = _read_signature(signature_path, target.sizes.signature if target else None)
    if not target:
        owner = _identify(key_path, key, signature, hash_)
        if hash_ and selection.canonical("hash", hash_) != owner.hash:
            raise HbsError(f"{name_of(key_path)} is a key of {_title(owner)}; leave --hash out")
        target = find(owner.scheme, None if selection.fixes_hash(owner.scheme) else owner.hash)
    raw = _key_for(target, key)
    if raw is None:
        raise _mismatch(key_path, key, target, hash_)
    message = encodings.read(message_path, MOST_MESSAGE_BYTES)
    return SignedFiles(target, raw, _signature_for(target, signature), message, key.prehash)
