"""The labels of the hashes in published tables, and in files that do not store their own.

The worker describes today's schemes and hashes, and a result file keeps that description. So a new
hash or family needs no entry here."""

LABELS = {
    "sphincs256": "SPHINCS-256",
    "chacha12": "ChaCha12",
    "haraka": "Haraka",
    "areion": "Areion",
    "simpira": "Simpira",
    "sha256": "SHA-256",
    "shake256": "SHAKE256",
    "sha512": "SHA-512",
    "shake128": "SHAKE128",
}
_OPENSSL = "openssl-"


def of(name: str, labels: dict[str, str] = LABELS) -> str:
    """A name without a label, such as a plug-in's, stands for itself."""
    if name.startswith(_OPENSSL):
        return f"OpenSSL {of(name.removeprefix(_OPENSSL), labels)}"
    return labels.get(name, name)
