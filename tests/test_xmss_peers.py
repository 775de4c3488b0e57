"""Botan and Bouncy Castle verify our signatures, and we verify theirs."""

import base64
import shutil
import subprocess
from pathlib import Path

import pytest
from libhbs import BAD_SIGNATURE, OK, Scheme
from support import ROOT, require

MESSAGE = b"interoperable"
# One version, because the XMSS classes have moved between versions.
JAR = Path.home() / ".m2/repository/org/bouncycastle/bcprov-jdk18on/1.87/bcprov-jdk18on-1.87.jar"


def signed_at(name, index):
    scheme = Scheme(None, name=name)
    public, key = scheme.keygen(bytes(range(scheme.size("seed"))), index)
    return scheme, public, scheme.sign_stateful(MESSAGE, key)[1]


def assert_we_accept(scheme, signature, public):
    assert scheme.verify(signature, MESSAGE, public) == OK
    assert scheme.verify(signature, b"other", public) == BAD_SIGNATURE


@pytest.mark.parametrize(
    "name",
    [
        "XMSS-SHA2_10_256",
        *(
            pytest.param(name, marks=pytest.mark.slow)
            for name in ("XMSS-SHA2_10_512", "XMSS-SHAKE_10_256", "XMSS-SHAKE_10_512")
        ),
    ],
)
def test_botan(tmp_path, name):
    require(shutil.which("botan"), "Botan (Debian's botan)")

    def botan(*arguments):
        return subprocess.run(["botan", *arguments], cwd=tmp_path, stdout=subprocess.PIPE).stdout

    scheme, public, signature = signed_at(name, 1023)  # the last, which the vectors lack
    (tmp_path / "message").write_bytes(MESSAGE)
    (tmp_path / "secret").write_bytes(botan("keygen", "--algo=XMSS", f"--params={name}"))
    theirs = botan("pkcs8", "--pub-out", "--der-out", "secret")  # ends with the raw key
    their_signature = base64.b64decode(botan("sign", "secret", "message"))
    assert_we_accept(scheme, their_signature, theirs[-len(public) :])

    (tmp_path / "public").write_bytes(theirs[: -len(public)] + public)
    (tmp_path / "signature").write_bytes(base64.b64encode(signature))
    assert botan("verify", "public", "message", "signature") == b"Signature is valid\n"
    assert botan("verify", "public", "secret", "signature") == b"Signature is invalid\n"


@pytest.mark.slow
def test_bouncy_castle():
    require(
        JAR.exists() and shutil.which("javac"),
        "a JDK, and `mvn dependency:get -Dartifact=org.bouncycastle:bcprov-jdk18on:1.87`",
    )
    indices = {  # docs/xmss.md says why no 192-bit set is here
        "XMSS-SHA2_10_256": 1023,
        "XMSSMT-SHA2_20/4_256": 2**20 - 1,
        "XMSSMT-SHA2_20/4_512": 32,
        "XMSSMT-SHAKE_20/4_256": 1024,
        "XMSSMT-SHAKE_20/4_512": 5,
        "XMSSMT-SHA2_40/8_256": 2**39 + 1,
        "XMSSMT-SHAKE256_60/12_256": 2**59,
    }
    ours = {name: signed_at(name, index) for name, index in indices.items()}
    questions = "".join(
        f"{name.split('-')[0]} {public.hex()} {signature.hex()} {MESSAGE.hex()}\n"
        for name, (_, public, signature) in ours.items()
    )
    command = ["java", "-cp", JAR, ROOT / "tests" / "BouncyCastlePeer.java"]
    answers = subprocess.check_output(command, input=questions, text=True).splitlines()
    for (name, (scheme, *_)), answer in zip(ours.items(), answers, strict=True):
        valid, forged, public, signature = answer.split()
        assert (valid, forged) == ("true", "false"), name
        assert_we_accept(scheme, bytes.fromhex(signature), bytes.fromhex(public))
