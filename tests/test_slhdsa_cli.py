"""SLH-DSA through the commands."""

import json
from hashlib import sha256

import pytest
from hbsbench.analysis.signatures import Analysis
from hbsbench.formats.results import Result
from hbsbench.render import schemes
from libhbs import Options, Scheme, vectors
from support import QUICK, hbsbench, made_up_result, refused, rows_of, succeeds
from test_slhdsa_any_set import DIGESTS

CASES = [case for case in vectors("slhdsa")["cases"] if case["scheme"].endswith("128f")]
NAME = "SLH-DSA-SHA2-128f"


def test_list_has_every_name():
    names = json.loads(succeeds("list", "--format", "json"))["schemes"]
    assert sum(name.lower().startswith("slh") for name in names) == 36
    assert {"slhdsa-256s", "slhdsa-192f-generic", "SLH-DSA-SHAKE-128s"} < set(names)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["scheme"])
def test_kat_gives_the_known_answer(case):
    flags = [f"--{key}={case[key]}" for key in ("scheme", "hash", "seed", "message") if key in case]
    answer = json.loads(succeeds("kat", *flags))
    assert (answer["public_key"], answer["verified"]) == (case["public_key"], True)
    assert sha256(bytes.fromhex(answer["signature"])).hexdigest() == case["signature_sha256"]


def test_verify_takes_a_context_and_names_each_fault(tmp_path):
    scheme = Scheme(None, name=NAME)
    public, secret = scheme.keygen(bytes(range(48)))
    signature = scheme.sign(b"text", secret, b"\xc0\xff")

    def verify(*flags, key=public, signed=signature, name=NAME):
        for flag, data in {"public-key": key, "signature": signed, "message": b"text"}.items():
            (tmp_path / flag).write_bytes(data)
            flags += (f"--{flag}", tmp_path / flag)
        return hbsbench("verify", "--scheme", name, *flags)

    assert verify("--context", "c0ff", name="slhdsa-128f").stdout == "valid\n"
    refused(verify("--context", "c0"), "bad signature", "context", status=1)
    refused(verify("--context", "c0ff", signed=signature + b"\0"), "17089 bytes", status=1)
    refused(verify("--context", "00" * 256), "256 bytes", "at most 255")
    refused(verify("--context", "00", "--hash", "haraka", name="slhdsa-128f"), "takes no context")
    refused(verify(key=public + b"\xff"), "33 bytes", "32 bytes")
    refused(verify(name="SLH-DSA-SHA2-129f"), "unknown scheme", "did you mean SLH-DSA-SHA2-")


SMALL = "slhdsa-n16-h4-d2-a4-k5-lgw3"
KAT = ["kat", "--seed", bytes(range(48)).hex(), "--message", b"text".hex()]


@pytest.mark.parametrize(
    ("flags", "options", "signed"),
    [
        (["--context", "c0ff"], {"context": b"\xc0\xff"}, b"text"),
        (["--internal"], {"internal": True}, b"text"),
        (["--prehash", "sha-256"], {"prehash": "SHA2-256"}, DIGESTS["SHA2-256"][1]),
        *(
            (["--prehash", name, "--context", "01"], {"prehash": name, "context": b"\1"}, digest)
            for name, (_, digest) in DIGESTS.items()
        ),
    ],
)
def test_kat_and_verify_reach_each_interface(tmp_path, flags, options, signed):
    scheme = Scheme("sha256", name=SMALL)
    public, secret = scheme.keygen(bytes(range(48)))
    _, signature = scheme.sign_with(Options.of(**options, randomness=b"r" * 16), signed, secret)
    answer = json.loads(succeeds(*KAT, "--scheme", SMALL, "--randomness", "72" * 16, *flags))
    assert (answer["signature"], answer["verified"]) == (signature.hex(), True)

    verify = ["verify", "--scheme", SMALL]
    for flag, data in {"public-key": public, "signature": signature, "message": b"text"}.items():
        (tmp_path / flag).write_bytes(data)
        verify += [f"--{flag}", tmp_path / flag]
    assert succeeds(*verify, *flags) == "valid\n"
    refused(hbsbench(*verify), "bad signature", status=1)


@pytest.mark.parametrize(
    ("flags", "phrase"),
    [
        ([SMALL, "--prehash", "SHA2-256", "--internal"], "leave out --internal or --prehash"),
        ([SMALL, "--context", "00", "--internal"], "leave out --internal or --context"),
        ([SMALL, "--context", "00" * 256], "at most 255"),
        ([SMALL, "--prehash", "MD5"], "use SHA2-256, "),
        ([SMALL, "--randomness", "00"], "needs 16"),
        ([SMALL, "--randomness", ""], "needs 16"),
        ([SMALL, "--hash", "haraka", "--prehash", "SHA2-256"], "leave --prehash out"),
        (["xmss-10", "--internal"], "leave --internal out"),
        (["xmss-10", "--context", "00"], "leave --context out"),
        (["sphincs256", "--randomness", "00" * 32], "leave --randomness out"),
    ],
)
def test_an_interface_that_does_not_apply_is_refused(flags, phrase):
    refused(hbsbench(*KAT, "--scheme", *flags), phrase)


def test_a_set_whose_signing_would_outlast_supercop_is_not_exported(tmp_path):
    (tmp_path / "crypto_sign").mkdir()
    (tmp_path / "do-part").touch()
    done = hbsbench("supercop", "export", tmp_path, "--scheme", "SLH-DSA-SHA2-128-24")
    refused(done, "would time out")


@pytest.mark.parametrize(
    ("scheme", "hash_name", "remedy"),
    [
        (NAME, "haraka", "slhdsa-128f"),
        ("slhdsa-128f", "openssl-sha256", "use sha256"),
        (SMALL, "openssl-sha256", "use sha256"),
    ],
)
def test_a_hash_that_does_not_apply_is_refused(scheme, hash_name, remedy):
    refused(hbsbench("run", "--scheme", scheme, "--hash", hash_name), remedy)


def test_run_labels_checks_and_counts_each_form(tmp_path):
    result, hashes = tmp_path / "run.json", "sha256,haraka,simpira,chacha12"
    flags = ["--scheme", "slhdsa-128f", "--hash", hashes, "--output", result, *QUICK]
    rows = rows_of(succeeds("run", *flags, "--format", "csv", HBSBENCH_LIBCRYPTO=""))
    facts = {
        row["hash"]: (row["standard"], row["research"], row["check"], int(row["hash_calls"]))
        for row in rows
        if row["operation"] == "keygen"
    }
    # 8 leaves of 35 chains with 16 calls each and a T of 560 bytes, and 7 nodes above them.
    assert facts == {
        "sha256": (NAME, "no", "known-answer", 8 * (560 + 10) + 7),
        "haraka": ("", "no", "known-answer", 8 * (560 + 19) + 7 * 3),
        "simpira": ("", "yes", "self-checked", 8 * (560 + 19) + 7 * 3),
        "chacha12": ("", "yes", "self-checked", 8 * (560 * 2 + 19) + 7 * 2),
    }

    succeeds("tables", result, "--out", tmp_path)
    text = (tmp_path / "run.md").read_text()
    for phrase in ("Haraka†", r"Simpira\*", r"ChaCha12 generic\*", "FIPS 205 left out", "17,088"):
        assert phrase in text
    assert "†" not in (tmp_path / "run.tex").read_text()


def test_the_three_schemes_stand_side_by_side_with_the_hashes_that_they_share():
    document = made_up_result(wobble=0)
    haraka = [series for series in document["series"] if series["hash"] == "haraka"]
    document["series"] += [s | {"scheme": "slhdsa-128f", "form": "sponge"} for s in haraka]
    assert schemes.tables(Analysis(Result.model_validate(document))) == []

    for series in haraka:
        window = {"signatures": 1024, "per_round": 64}
        worst = {"index": 0, "work": series["work"], "samples": series["samples"]}
        stateful = {"statistic": "mean", "window": window, "worst": worst}
        xmss = {"scheme": "xmss-10", "trees": {"height": 10, "layers": 1}}
        document["series"].append(
            series | xmss | (stateful if series["operation"] == "sign" else {})
        )
    (table,) = schemes.tables(Analysis(Result.model_validate(document)))
    (rows,) = table.sections
    assert [row[1] for row in rows] == ["SPHINCS-256", "slhdsa-128f†", "xmss-10*"]
    assert rows[0] == [
        "Haraka",
        "SPHINCS-256",
        "aesni",
        "unknown",
        "1,000,000",
        "20,000,000",
        "400,000",
        "1,056",
        "41,000",
    ]
