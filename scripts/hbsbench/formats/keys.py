"""Reads a public key: raw, or as a SubjectPublicKeyInfo or an X.509 certificate in DER or PEM."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product

from asn1crypto import core, keys, parser, x509

from hbsbench.formats import encodings

MOST_BYTES = 1 << 20


@dataclass(frozen=True)
class PublicKey:
    """The members after `raw` are what its algorithm identifier says, if it has one."""

    raw: bytes = b""
    algorithm: str | None = None
    """This is "SLH-DSA", "XMSS", "XMSS^MT" or "LMS"."""
    scheme: str | None = None
    """Only SLH-DSA names its set there. The others name it in the key's first bytes."""
    prehash: str | None = None
    """The digest of a HashSLH-DSA key."""


def _slhdsa_algorithms() -> dict[str, PublicKey]:
    """RFC 9909 numbers the pure sets from 20, and the same sets with a digest from 35."""
    digests = {"SHA2": ("SHA2-256", "SHA2-512"), "SHAKE": ("SHAKE-128", "SHAKE-256")}
    found = {}
    for number, (hash_, bits, speed) in enumerate(product(digests, (128, 192, 256), "sf")):
        pure = PublicKey(algorithm="SLH-DSA", scheme=f"SLH-DSA-{hash_}-{bits}{speed}")
        found[f"2.16.840.1.101.3.4.3.{20 + number}"] = pure
        found[f"2.16.840.1.101.3.4.3.{35 + number}"] = replace(
            pure, prehash=digests[hash_][bits > 128]
        )
    return found


_ALGORITHMS = {
    **_slhdsa_algorithms(),
    "1.2.840.113549.1.9.16.3.17": PublicKey(algorithm="LMS"),  # RFC 9708
    "1.3.6.1.5.5.7.6.34": PublicKey(algorithm="XMSS"),  # RFC 9802
    "1.3.6.1.5.5.7.6.35": PublicKey(algorithm="XMSS^MT"),
    "0.4.0.127.0.15.1.1.13.0": PublicKey(algorithm="XMSS"),  # its drafts, which Botan follows
    "0.4.0.127.0.15.1.1.14.0": PublicKey(algorithm="XMSS^MT"),
}
# Bouncy Castle takes these for sets that have no OID in the standard.
_BOUNCY_CASTLE_ONLY = ("1.3.6.1.4.1.22554.2.2", "1.3.6.1.4.1.22554.2.3")
_PUBLIC_LABELS = ("PUBLIC KEY", "CERTIFICATE", "X509 CERTIFICATE", "TRUSTED CERTIFICATE")
_PRIVATE = "it holds a private key; give its public key, which `openssl pkey -pubout` writes"
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError)  # asn1crypto raises all of these


def _elements(der: bytes) -> list[bytes]:
    """Splits a SEQUENCE. None that matters here has more than ten elements."""
    rest = core.Sequence.load(der).contents
    found: list[bytes] = []
    while rest and len(found) < 10:
        length = parser.peek(rest)
        found.append(rest[:length])
        rest = rest[length:]
    return found


def _key_info(der: bytes) -> tuple[str, bytes]:
    """Gives the OID and the bits of a SubjectPublicKeyInfo, which may be within a certificate."""
    if len(_elements(der)) == 3:
        der = x509.Certificate.load(der)["tbs_certificate"]["subject_public_key_info"].dump()
    algorithm, bits = _elements(der)
    oid = core.ObjectIdentifier.load(_elements(algorithm)[0])
    return oid.dotted, core.OctetBitString.load(bits).native


def _is_private(der: bytes) -> bool:
    """PKCS #8 starts with its version, and an algorithm identifier."""
    with suppress(*_MALFORMED):
        version, algorithm, *_ = _elements(der)
        return core.Integer.load(version).native in (0, 1) and bool(_elements(algorithm))
    return False


def _from_der(der: bytes) -> PublicKey | None:
    if _is_private(der):
        raise ValueError(_PRIVATE)
    try:
        oid, raw = _key_info(der)
    except _MALFORMED:
        return None
    if oid in _BOUNCY_CASTLE_ONLY:
        raise ValueError("it is in Bouncy Castle's own format for XMSS; use a set of RFC 8391")
    if oid not in _ALGORITHMS:
        name = keys.PublicKeyAlgorithmId.map(oid)
        raise ValueError(f"its algorithm is {name}; give a key of SLH-DSA, XMSS or LMS")
    # Botan and Bouncy Castle put the key into an OCTET STRING once more. Every key has a multiple
    # of 4 bytes, and that header has 2 or 3.
    if len(raw) % 4:
        with suppress(*_MALFORMED):
            raw = core.OctetString.load(raw, strict=True).native
    return replace(_ALGORITHMS[oid], raw=raw)


def _from_pem(text: str) -> PublicKey | None:
    """Takes the first public key or certificate, as openssl does."""
    labels = []
    for label, der in encodings.pem_blocks(text):
        if label in _PUBLIC_LABELS:
            if key := _from_der(der):
                return key
            raise ValueError(f"its {label} block is damaged; copy it again in full")
        labels.append(label)
    if any("PRIVATE" in label for label in labels):
        raise ValueError(_PRIVATE)
    if labels:
        raise ValueError(f"its PEM block is a {labels[0]}; give a PUBLIC KEY or a CERTIFICATE")
    return None


def parse(data: bytes, size: int | None = None) -> PublicKey:
    """`size` is that of a raw key, if the scheme is known. A ValueError says what is wrong."""
    if key := _from_pem(encodings.as_text(data) or ""):
        return key
    raw = encodings.decode(data, size)
    return _from_der(raw) or PublicKey(raw)
