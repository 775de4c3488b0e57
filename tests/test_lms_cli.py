"""LMS in every command."""

import json
from hashlib import blake2s, sha256

import lms_model as model
import pytest
from libhbs import vectors
from support import hbsbench, refused, rows_of, succeeds

CASE = vectors("lms")["cases"][-1]
KAT = ["kat", "--seed", bytes(range(48)).hex(), "--message", ""]
RUN = ["run", "--rounds", "16", "--no-wait"]


def test_kat_at_an_index_beyond_32_bits():
    expected = CASE["signatures"][2]
    flags = ["--scheme", CASE["scheme"], "--seed", CASE["seed"], "--index", expected["index"]]
    answer = json.loads(succeeds("kat", *flags, "--message", expected["message"]))
    assert answer["public_key"] == CASE["public_key"]
    assert sha256(bytes.fromhex(answer["signature"])).hexdigest() == expected["signature_sha256"]


@pytest.mark.parametrize(
    ("flags", "phrase"),
    [
        (["--scheme", "lms-n32-h5-w4", "--index", 32], "takes 0 to 31"),
        (["--scheme", "lms-n32-h10-w4-l8", "--index", 2**63], f"takes 0 to {2**63 - 1}"),
        (["--scheme", "lms-n24-h5-w4"], "needs 40"),
        (["--scheme", "lms-n32-h12-w4"], "h = 5, 10, 15, 20 or 25"),
        (["--scheme", "lms-n32-h5-w4-l9"], "l = 1 to 8"),
        (["--scheme", "lms-n32-h5-w4", "--hash", "openssl-sha256"], "use sha256"),
    ],
)
def test_what_kat_refuses(flags, phrase):
    refused(hbsbench(*KAT, *flags), phrase)


def test_info_shows_the_standard_names():
    text = succeeds("info", "--scheme", "lms-n32-h10-w4", "--hash", "sha256", COLUMNS="200")
    assert "LMS_SHA256_M32_H10" in text
    assert "LMOTS_SHA256_N32_W4" in text
    flags = ["--scheme", "LMS_SHAKE_M24_H25/LMOTS_SHAKE_N24_W8/L8", "--format", "json"]
    (facts,) = json.loads(succeeds("info", *flags))
    assert (facts["public_key_bytes"], facts["security_bits"]) == (52, 192)


@pytest.mark.slow
def test_a_run_signs_the_whole_life_of_a_small_key(tmp_path):
    output = tmp_path / "run.json"
    flags = ["--scheme", "lms-n32-h5-w4,lms-n24-h5-w2-l2", "--hash", "sha256", "--phases"]
    succeeds(*RUN, *flags, "--output", output)
    series = json.loads(output.read_text())["series"]
    signing = {(s["scheme"], s["hash"]): s for s in series if s["statistic"] == "mean"}
    assert signing["lms-n32-h5-w4", "sha256"]["window"]["signatures"] == 32
    assert signing["lms-n24-h5-w2-l2", "sha256"]["window"]["signatures"] == 1024
    assert all(series[0]["phases"][phase] > 0 for phase in ("chains", "trees", "prg"))
    assert series[0]["work"]["blocks"] == 32 * (67 * 16 + 35) + 31 * 2


def test_the_tallest_set_is_verified_without_its_key():
    flags = ["--scheme", "lms-n32-h25-w4-l8", "--hash", "haraka", "--operation", "verify"]
    (row,) = rows_of(succeeds(*RUN, *flags, "--format", "csv"))
    assert (row["operation"], int(row["cycles"]) > 0) == ("verify", True)


@pytest.mark.slow
def test_the_digest_form_follows_the_model():
    def digest(data, n):
        return blake2s(data).digest()[:n]

    for name in ("lms-n32-h5-w1-l2", "lms-n24-h5-w4"):
        levels = model.levels_of(name, digest=digest, number=8)
        seed = bytes(range(16 + levels[0].n))
        flags = ["--scheme", name, "--hash", "blake2s", "--seed", seed.hex(), "--index", 9]
        answer = json.loads(succeeds("kat", *flags, "--message", "00"))
        expected = [part.hex() for part in model.sign(levels, seed, 9, b"\0")]
        assert [answer["public_key"], answer["signature"]] == expected
