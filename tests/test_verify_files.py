"""`verify` reads keys and signatures as other programs write them, and as people pass them on.

In fixtures/verify, the SLH-DSA files come from OpenSSL 4.0.1, and the XMSS files from Botan 2.19.
"""

import base64
import random
import shutil
import subprocess
import textwrap
import tracemalloc
from pathlib import Path

import pytest
from asn1crypto import core, parser, x509
from hbsbench.base.errors import HbsError
from hbsbench.formats import encodings, keys
from libhbs import Scheme
from support import CLI, ROOT, hbsbench, refused, require

FOLDER = ROOT / "tests" / "fixtures" / "verify"
FILES = {path.name: path.read_bytes() for path in FOLDER.iterdir()}
MESSAGE = FILES["message"]
LMS, XMSS, XMSS_MT = "1.2.840.113549.1.9.16.3.17", "1.3.6.1.5.5.7.6.34", "1.3.6.1.5.5.7.6.35"


def sequence(*parts):
    return parser.emit(0, 1, 16, b"".join(parts))


def key_info(oid, key):
    return sequence(sequence(core.ObjectIdentifier(oid).dump()), core.OctetBitString(key).dump())


def armored(label, der):
    lines = textwrap.wrap(base64.b64encode(der).decode(), 64)
    return "\n".join([f"-----BEGIN {label}-----", *lines, f"-----END {label}-----\n"]).encode()


def signed_by(name, hash_="sha256"):
    scheme = Scheme(hash_, name=name)
    public, key = scheme.keygen(bytes(range(scheme.size("seed"))), 7)
    return public, scheme.sign_stateful(MESSAGE, key)[1]


@pytest.fixture
def verify(tmp_path):
    def run(key, signature, *flags, message=MESSAGE):
        for part, data in (("public-key", key), ("signature", signature), ("message", message)):
            (tmp_path / part).write_bytes(FILES.get(data, data))
            flags += (f"--{part}", tmp_path / part)
        return hbsbench("verify", *flags)

    return run


def assert_valid(done):
    assert (done.returncode, done.stdout, done.stderr) == (0, "valid\n", "")


# ---- The command ----


@pytest.mark.parametrize(
    ("key", "signature", "flags"),
    [
        ("slhdsa.pem", "slhdsa.sig", []),
        ("slhdsa.der", "slhdsa.sig", ["--scheme", "slhdsa-128f"]),
        ("slhdsa.raw", "slhdsa.sig", ["--scheme", "SLH-DSA-SHA2-128f"]),
        ("xmss.pem", "xmss.sig.b64", []),
        ("xmss.der", "xmss.sig", ["--scheme", "XMSS-SHA2_10_256"]),
        ("xmss.raw", "xmss.sig.b64", []),
    ],
)
def test_the_files_of_openssl_and_botan(verify, key, signature, flags):
    assert_valid(verify(key, signature, *flags))
    refused(verify(key, signature, *flags, message=b"other"), "does not match", status=1)


def test_lms_in_the_hss_encoding_and_the_bare_one(verify):
    public, signature = signed_by("lms-n24-h5-w4", "shake256")
    assert_valid(verify(public, signature))
    assert_valid(verify(public[4:], signature[4:]))
    assert_valid(verify(key_info(LMS, public), signature[4:], "--hash", "shake256"))
    for damaged in (signature[:-4], signature + bytes(4), b"\0\0\0\1" + signature[4:]):
        refused(verify(public, damaged), "bad signature", status=1)


@pytest.mark.parametrize(
    ("name", "hash_"), [("lms-n32-h5-w2-l3", "haraka"), ("xmssmt-20/4", "sha256")]
)
def test_a_raw_stateful_key_names_its_set(verify, name, hash_):
    assert_valid(verify(*signed_by(name, hash_)))


def test_the_algorithm_tells_xmss_from_xmss_mt(verify):
    public, signature = signed_by("xmssmt-20/4")
    assert_valid(verify(key_info(XMSS_MT, public), signature))
    refused(verify(key_info(XMSS, public), signature), "bad signature", status=1)


def test_a_key_of_hash_slh_dsa_names_its_digest(verify):
    key = key_info("2.16.840.1.101.3.4.3.36", FILES["slhdsa.raw"])
    assert_valid(verify(key, "prehash-sha256.sig"))
    refused(verify(key, "slhdsa.sig"), "SHA2-256 pre-hash", status=1)
    refused(verify(key, "slhdsa.sig", "--internal"), "is for SHA2-256")


def test_a_certificate_from_openssl(verify, tmp_path):
    """This OpenSSL need not know the key's algorithm, so ours takes the place of another."""
    require(shutil.which("openssl"), "the openssl program")
    request = "req -x509 -newkey ed25519 -nodes -subj /CN=test -keyout secret -outform DER"
    command = ["openssl", *request.split()]
    der = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
    refused(verify(der, "slhdsa.sig"), "its algorithm is ed25519")
    refused(verify((tmp_path / "secret").read_bytes(), "slhdsa.sig"), "private key")

    certificate = x509.Certificate.load(der)
    signed = certificate["tbs_certificate"]
    fields = signed.contents.replace(signed["subject_public_key_info"].dump(), FILES["slhdsa.der"])
    ours = sequence(sequence(fields), certificate.contents[len(signed.dump()) :])
    assert_valid(verify(ours, "slhdsa.sig"))
    chain = (tmp_path / "secret").read_bytes() + armored("CERTIFICATE", ours)
    assert_valid(verify(chain + armored("CERTIFICATE", der), "slhdsa.sig"))


def test_keys_that_do_not_fit(verify):
    public, signature = signed_by("lms-n32-h5-w4-l2")
    refused(verify("slhdsa.raw", "slhdsa.sig"), "32 bytes", "give --scheme")
    refused(
        verify("slhdsa.pem", "slhdsa.sig", "--scheme", "SLH-DSA-SHAKE-128f"),
        "a key of SLH-DSA-SHA2-128f, not of SLH-DSA-SHAKE-128f",
    )
    refused(verify(public, signature, "--scheme", "lms-n32-h5-w4"), "of lms-n32-h5-w4-l2 with")
    refused(verify(public, signature, "--hash", "haraka"), "leave --hash out")
    unknown = public[:7] + b"\x63" + public[8:]
    refused(verify(unknown, signature, "--scheme", "lms-n32-h5-w4-l2"), "00000002 00000063")
    refused(verify(key_info(LMS, unknown), signature), "no LMS key of a known set")
    refused(verify(FILES["slhdsa.pem"][:-30], "slhdsa.sig"), "cut short")
    refused(verify(bytes((1 << 20) + 1), "slhdsa.sig"), "over the limit of 1 MiB")


def test_standard_input():
    def run(*flags):
        command = [CLI, "verify", "--public-key", FOLDER / "xmss.pem", "--signature", "-", *flags]
        return subprocess.run(
            command, input=FILES["xmss.sig.b64"].decode(), capture_output=True, text=True
        )

    assert_valid(run("--message", FOLDER / "message"))
    refused(run("--message", "-"), "only once")


# ---- The readers ----


def wrapped(text, width, end="\n", indent=""):
    return "".join(f"{indent}{line}{end}" for line in textwrap.wrap(text, width))


def openssl_dump(data):
    def line(at):
        part = data[at : at + 16]
        digits = "-".join(filter(None, (part[:8].hex(" "), part[8:].hex(" "))))
        return f"{at:04x} - {digits:50}{''.join(chr(c) if 31 < c < 127 else '.' for c in part)}\n"

    return "".join(map(line, range(0, len(data), 16)))


SPELLINGS = {
    "base64": lambda data: base64.b64encode(data).decode(),
    "wrapped base64": lambda data: wrapped(base64.b64encode(data).decode(), 76, "\r\n"),
    "URL-safe base64": lambda data: base64.urlsafe_b64encode(data).decode().rstrip("="),
    "hex": lambda data: data.hex().upper() + "\n",
    "hex in words": lambda data: data.hex(" ", -4),
    "openssl pkey -text": lambda data: (
        "SLH-DSA-SHA2-128f Public-Key:\npub:\n" + wrapped(data.hex(":"), 45, indent="    ")
    ),
    "openssl dgst -hex": lambda data: f"SHA2-256(Prüfung (1).txt)= {data.hex()}\n",
    "openssl pkeyutl -hexdump": openssl_dump,
    "xxd": lambda data: "".join(
        f"{at:08x}: {data[at : at + 16].hex(' ', -2):41}{'a' * len(data[at : at + 16])}\n"
        for at in range(0, len(data), 16)
    ),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_spelling_gives_the_same_bytes(spelling, encoding):
    rng = random.Random(2016)
    for data in (FILES["xmss.sig"], *(rng.randbytes(length) for length in range(32, 68))):
        assert encodings.decode(SPELLINGS[spelling](data).encode(encoding)) == data
    text = SPELLINGS[spelling](FILES["slhdsa.der"])
    assert keys.parse(text.encode(encoding)).raw == FILES["slhdsa.raw"]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", " ").encode(),
        lambda text: text.replace("\n", "\n\n").encode("utf-8-sig"),
        lambda text: textwrap.indent(text, "\t ").rstrip().encode(),
        lambda text: f"Schlüssel: für Jörg\n{text}-- \nGrüße".encode("latin-1"),
    ],
)
def test_nothing_around_a_pem_block_matters(change):
    expected = keys.PublicKey(FILES["xmss.raw"], "XMSS")
    assert keys.parse(change(FILES["xmss.pem"].decode())) == expected


def test_raw_data_stay_raw():
    rng = random.Random(2016)
    for length in (32, 48, 52, 56, 60, 64, 68):
        for start in (
            b"",
            b"\0",
            b"\x30",
            bytes([0x30, length - 2]),
            bytes([4, length - 2]),
            b"\xff\xfe",
        ):
            raw = start + rng.randbytes(length - len(start))
            assert keys.parse(raw) == keys.PublicKey(raw)
            assert keys.parse(key_info(LMS, raw)).raw == raw
    assert encodings.decode(b"ab" * 16, 32) == b"ab" * 16


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("00" * 31 + "0", "63 hex digits are an odd number"),
        ("00" * 31 + "é0", "'é' at place 63 is not hex"),
        ("Here is my key!", "neither hex nor base64"),
    ],
)
def test_text_without_bytes_is_explained(text, phrase):
    with pytest.raises(ValueError, match=phrase):
        encodings.decode(text.encode())


def test_a_damaged_key_is_refused_or_read():
    rng, outcomes = random.Random(2016), set()
    for _ in range(2000):
        data = bytearray(FILES[rng.choice(["slhdsa.der", "xmss.der", "xmss.pem"])])
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(data))
            data[at : at + rng.randrange(3)] = rng.randbytes(rng.randrange(3))
        try:
            outcomes.add(type(keys.parse(bytes(data)).raw))
        except ValueError as error:
            assert "; " in str(error) and "\n" not in str(error)
            outcomes.add(ValueError)
    assert outcomes == {bytes, ValueError}


def test_reading_takes_the_memory_of_the_file_and_stops_at_the_limit():
    tracemalloc.start()
    assert encodings.read(FOLDER / "message", 1 << 30) == MESSAGE
    with pytest.raises(HbsError, match="over the limit of 1 MiB"):
        encodings.read(Path("/dev/zero"), 1 << 20)
    _, most = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert most < 8 << 20
