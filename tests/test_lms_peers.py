"""pyhsslms and Bouncy Castle verify our signatures, and we verify theirs."""

import shutil
import subprocess
from itertools import product

import lms_model as model
import pyhsslms
import pytest
from hbsbench.formats import keys
from libhbs import Scheme
from support import ROOT, require, slow_if, succeeds
from test_xmss_peers import JAR, MESSAGE, assert_we_accept

DIGESTS = {"sha256": model.sha256, "shake256": model.shake256}
ONE_TIME_SETS = list(product(DIGESTS, (24, 32), (1, 2, 4, 8)))


def signed_at(name, hash_, index):
    scheme = Scheme(hash_, name=name)
    public, key = scheme.keygen(bytes(range(scheme.size("seed"))), index)
    return scheme, public, scheme.sign_stateful(MESSAGE, key)[1]


@pytest.mark.parametrize(
    ("hash_", "n", "w", "levels"),
    [slow_if(w != 2, *rest, w, 1 + (w < 4)) for *rest, w in ONE_TIME_SETS],
)
def test_pyhsslms(hash_, n, w, levels):
    scheme, public, signature = signed_at(f"lms-n{n}-h5-w{w}-l{levels}", hash_, 32**levels - 1)
    verifier = pyhsslms.HssPublicKey.deserialize(public)
    assert verifier.verify(MESSAGE, signature)
    assert not verifier.verify(b"other", signature)

    theirs = pyhsslms.HssPrivateKey(levels, lms_type=public[4:8], lmots_type=public[8:12])
    theirs.sign(MESSAGE)
    assert_we_accept(scheme, theirs.sign(MESSAGE), theirs.publicKey().serialize())


@pytest.mark.slow
def test_bouncy_castle(tmp_path):
    require(
        JAR.exists() and shutil.which("javac"),
        "a JDK, and `mvn dependency:get -Dartifact=org.bouncycastle:bcprov-jdk18on:1.87`",
    )
    cases = [(f"lms-n{n}-h5-w{w}", hash_, 31) for hash_, n, w in ONE_TIME_SETS]
    cases += [("lms-n32-h5-w2-l8", "sha256", 2**40 - 1), ("lms-n24-h10-w1-l2", "sha256", 1024)]
    schemes, questions = [], ""
    for name, hash_, index in cases:
        scheme, public, signature = signed_at(name, hash_, index)
        top, *others = model.levels_of(name, digest=DIGESTS[hash_])
        levels = [top, *(model.Set(top.n, 5, 1 << i % 3, top.digest) for i in range(len(others)))]
        codes = bytes(code[-1] for level in levels for code in level.codes)
        schemes.append(scheme)
        questions += f"{public.hex()} {signature.hex()} {MESSAGE.hex()} {codes.hex()}\n"

    command = ["java", "-cp", JAR, ROOT / "tests" / "BouncyCastleLms.java"]
    answers = subprocess.check_output(command, input=questions, text=True).splitlines()
    for case, scheme, answer in zip(cases, schemes, answers, strict=True):
        valid, forged, key_info, signature = answer.split()
        assert (valid, forged) == ("true", "false"), case
        assert_we_accept(scheme, bytes.fromhex(signature), keys.parse(key_info.encode()).raw)

    flags = []
    for part, text in {"public-key": key_info, "signature": signature}.items():
        (tmp_path / part).write_bytes(bytes.fromhex(text))
        flags += [f"--{part}", tmp_path / part]
    (tmp_path / "message").write_bytes(MESSAGE)
    assert succeeds("verify", *flags, "--message", tmp_path / "message") == "valid\n"
