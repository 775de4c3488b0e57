"""SLH-DSA against OpenSSL 3.5 or later: signatures cross both ways, and it gets its rows."""

import subprocess
from hashlib import shake_256

import pytest
from hbsbench.running import openssl
from libhbs import BAD_SIGNATURE, HEDGED, OK, Scheme
from slhdsa_model import PARAMETER_SETS
from support import QUICK, hbsbench, refused, require, rows_of, slow_if, succeeds

MESSAGE = b"signed by one, verified by the other"
CONTEXTS = [b"", bytes(range(255))]


@pytest.fixture(scope="module")
def libcrypto():
    found = openssl.find()
    require(found, f"OpenSSL 3.5 or later (conda-forge's openssl); set {openssl.VARIABLE}")
    return found


@pytest.fixture
def program(libcrypto, tmp_path):
    folders = libcrypto.path.resolve().parents
    path = next(filter(lambda p: p.exists(), (f / "bin" / "openssl" for f in folders)), None)
    require(path, "the openssl program that belongs to that libcrypto")
    return lambda *arguments: subprocess.run([path, *arguments], cwd=tmp_path, capture_output=True)


@pytest.mark.parametrize("family", ["SHA2", "SHAKE"])
@pytest.mark.parametrize("set_name", [slow_if(s.endswith("s"), s) for s in PARAMETER_SETS])
def test_hedged_signatures_cross_both_ways(program, tmp_path, family, set_name):
    name = f"SLH-DSA-{family}-{set_name}"
    scheme = Scheme(None, name=name)
    seed = shake_256(name.encode()).digest(scheme.size("seed"))
    public, secret = scheme.keygen(seed)
    made = program(
        "genpkey", "-algorithm", name, "-pkeyopt", f"hexseed:{seed.hex()}", "-out", "key"
    )
    assert made.returncode == 0, made.stderr
    (tmp_path / "message").write_bytes(MESSAGE)

    def pkeyutl(context, *arguments):
        option = ["-pkeyopt", f"hexcontext-string:{context.hex()}"] if context else []
        return program("pkeyutl", "-inkey", "key", "-in", "message", *option, *arguments)

    for context, other in zip(CONTEXTS, reversed(CONTEXTS), strict=True):
        theirs = pkeyutl(context, "-sign").stdout
        assert scheme.verify(theirs, MESSAGE, public, context) == OK
        assert scheme.verify(theirs, MESSAGE, public, other) == BAD_SIGNATURE
        (tmp_path / "ours").write_bytes(scheme.sign(MESSAGE, secret, context, HEDGED))
        assert pkeyutl(context, "-verify", "-sigfile", "ours").returncode == 0
        assert pkeyutl(other, "-verify", "-sigfile", "ours").returncode != 0


RUN = ["run", "--scheme", "slhdsa-128f", "--hash", "sha256,haraka", "--format", "csv", *QUICK]


def test_openssl_is_a_row_beside_a_standard_set(libcrypto):
    theirs = [row for row in rows_of(succeeds(*RUN)) if row["engine"] == "external"]
    assert [row["operation"] for row in theirs] == ["keygen", "sign", "verify"]
    assert {(row["name"], row["standard"], row["speedup_over"]) for row in theirs} == {
        (f"{libcrypto.version} SHA2", "SLH-DSA-SHA2-128f", "sha256")
    }


def test_an_empty_variable_leaves_openssl_out():
    assert {row["engine"] for row in rows_of(succeeds(*RUN, HBSBENCH_LIBCRYPTO=""))} == {"tuned"}


def test_a_file_that_is_no_libcrypto_is_refused():
    refused(hbsbench(*RUN, HBSBENCH_LIBCRYPTO=__file__), "HBSBENCH_LIBCRYPTO", "3.5")
