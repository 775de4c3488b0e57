"""XMSS through the commands."""

import json
from hashlib import sha256

import pytest
from hbsbench.base.errors import CheckFailed
from hbsbench.formats.targets import Trees
from hbsbench.running import estimates, selection
from libhbs import vectors
from support import QUICK, hbsbench, refused, rows_of, succeeds

from tools.bench.botan import parse_speed

CASES = {(case["scheme"], case.get("hash")): case for case in vectors("xmss")["cases"]}
KAT = ["kat", "--seed", "00" * 96, "--message", ""]


@pytest.mark.parametrize(
    ("flags", "key"),
    [
        (["--scheme", "xmss-sha2_10_256"], ("XMSS-SHA2_10_256", None)),
        (["--scheme", "xmssmt-60/12"], ("XMSSMT-SHA2_60/12_256", None)),
        (["--scheme", "xmssmt-20/4", "--hash", "shake256"], ("XMSSMT-SHAKE256_20/4_256", None)),
        (
            ["--scheme", "xmssmt-20/4-masked", "--hash", "areion", "--engine", "paper"],
            ("xmssmt-20/4-masked", "areion"),
        ),
    ],
)
def test_kat_at_an_index(flags, key):
    case = CASES[key]
    expected = case["signatures"][-1]
    inputs = [
        "--seed",
        case["seed"],
        "--message",
        expected["message"],
        "--index",
        expected["index"],
    ]
    answer = json.loads(succeeds("kat", *flags, *inputs))
    assert (answer["public_key"], answer["verified"]) == (case["public_key"], True)
    assert sha256(bytes.fromhex(answer["signature"])).hexdigest() == expected["signature_sha256"]


@pytest.mark.parametrize("index", [2**59, 2**60 - 1])
def test_kat_reaches_far_indices_and_the_last(index):
    answer = json.loads(succeeds(*KAT, "--scheme", "xmssmt-60/12", "--index", index))
    assert (int(answer["signature"][:16], 16), answer["verified"]) == (index, True)


def test_a_tall_tree_gets_an_estimate_and_then_progress():
    done = hbsbench(*KAT, "--scheme", "xmss-16-masked", "--hash", "haraka", "--index", 65535)
    assert json.loads(done.stdout)["verified"]
    first, *rest = done.stderr.splitlines()
    assert first.startswith("Estimate: about ")
    assert rest[-2:] == ["Making the key: 75%", "Making the key: 100%"]


def test_the_leaves_of_a_key():
    assert estimates.keygen_leaves(Trees(height=20, layers=1), 12345) == 2**20
    assert estimates.keygen_leaves(Trees(height=20, layers=4), 2**20 - 1) == 4 * 32 + 3 * 31


def test_verify(tmp_path):
    scheme = ["--scheme", "xmssmt-20/4", "--hash", "haraka"]
    answer = json.loads(succeeds(*KAT, *scheme, "--index", 77))

    def verify(flags=scheme, **changes):
        parts = {
            "public_key": answer["public_key"],
            "signature": answer["signature"],
            "message": "",
        }
        for part, text in (parts | changes).items():
            (tmp_path / part).write_bytes(bytes.fromhex(text))
            flags = [*flags, "--" + part.replace("_", "-"), tmp_path / part]
        return hbsbench("verify", *flags)

    assert verify().stdout == "valid\n"
    refused(verify(message="00"), "does not match", status=1)
    refused(verify(signature=answer["signature"] + "00"), "9252 bytes", status=1)
    refused(verify(signature="ff" + answer["signature"][2:]), "bad signature", status=1)
    refused(verify(public_key=answer["public_key"][:-2]), "67 bytes")
    refused(verify(public_key="00000099" + answer["public_key"][8:]), "unknown OID 0x00000099")
    refused(verify(["--scheme", "XMSSMT-SHA2_20/4_256"]), "a key of xmssmt-20/4 with haraka")


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        ([*KAT, "--scheme", "xmss-10", "--index", 1024], "takes 0 to 1023"),
        ([*KAT, "--scheme", "xmssmt-60/12", "--index", 2**64], "past the last"),
        ([*KAT, "--scheme", "xmss-10", "--index", -1], "--index"),
        ([*KAT, "--scheme", "XMSS-SHA2_10_192"], "needs 72"),
        ([*KAT, "--scheme", "XMSS-SHA2_10_256", "--hash", "sha256"], "leave --hash out"),
        ([*KAT, "--scheme", "xmss-10-masked", "--hash", "sha256"], "no masked form"),
        ([*KAT, "--scheme", "xmss-10-masked"], "give --hash"),
        (["run", "--scheme", "xmss-10-masked", "--hash", "haraka,shake256"], "no masked form"),
        (["run", "--scheme", "xmss-10,XMSS-SHA2_10_256", "--hash", "haraka"], "leave --hash out"),
        (["run", "--scheme", "XMSS-SHA2_10_265"], "did you mean XMSS-SHA2_10_256?"),
    ],
    ids=lambda value: value if isinstance(value, str) else value[0],
)
def test_a_mistake_gets_one_line(arguments, phrase):
    refused(hbsbench(*arguments), phrase)


def test_a_standard_hash_can_be_the_baseline_of_a_masked_form():
    targets = selection.targets(["xmss-10", "xmss-10-masked"], ["sha256", "haraka"])
    assert [(target.scheme, target.hash) for target in targets] == [
        ("xmss-10", "sha256"),
        ("xmss-10", "haraka"),
        ("xmss-10-masked", "haraka"),
    ]


def test_run_covers_whole_windows_and_the_worst_case(tmp_path):
    """32 rounds and the warm-up take a height-10 key through two lives, and into a third."""
    schemes, output = "xmss-10-masked,xmssmt-40/8-masked", tmp_path / "run.json"
    flags = ["--hash", "haraka", *QUICK, "--rounds", 20, "--format", "csv", "--output", output]
    rows = rows_of(succeeds("run", "--scheme", schemes, *flags))
    assert [(row["operation"], row["statistic"], row["window"]) for row in rows] == 2 * [
        ("keygen", "median", ""),
        ("sign", "mean", "1024"),
        ("verify", "median", ""),
    ]
    assert {(row["samples"], row["research"]) for row in rows} == {("32", "yes")}
    assert [row["check"] for row in rows[::3]] == ["known-answer", "self-checked"]
    assert int(rows[0]["hash_calls"]) == 1024 * (67 + 67 * 15 * 2 + 66 * 3) + 1023 * 3

    single, multi = json.loads(output.read_text())["series"][1::3]
    values = single["samples"]["values"]
    kept = (values, values[:16], values[16:])  # if only one window was quiet, it alone counts
    assert int(rows[1]["cycles"]) in [round(sum(part) / len(part)) for part in kept]
    assert single["window"] == {"signatures": 1024, "per_round": 64, "upper_layers": 0}
    assert 0.02 < multi["window"]["upper_layers"] < 0.05
    assert (multi["worst"]["index"] + 1) % 2**30 == 0  # where nearly every layer ends a tree
    assert multi["worst"]["work"]["f"] > 5 * multi["work"]["f"]


def test_a_standard_set_is_counted_in_blocks():
    flags = ["--scheme", "XMSSMT-SHA2_20/4_256", *QUICK, "--format", "json"]
    keygen = json.loads(succeeds("run", *flags))["series"][0]
    assert (keygen["standard"], keygen["hash"]) == ("XMSSMT-SHA2_20/4_256", "sha256")
    trees = 4 * (32 * (67 * 2 + 67 * 15 * 4 + 66 * 6) + 31 * 6)
    assert 0 < keygen["work"]["blocks"] - trees < 3 * 67 * (2 + 15 * 4)  # three WOTS+ signatures


@pytest.mark.slow
def test_xmss_command(tmp_path):
    text = succeeds("xmss", *QUICK, cwd=tmp_path)
    assert max(map(len, text.splitlines())) <= 80
    for phrase in ("Haraka masked*", "SHA-256  ", "worst", "9,251", "research construction"):
        assert phrase in text
    written = (tmp_path / "paper-tables" / "local").iterdir()
    assert {path.suffix for path in written} == {".csv", ".md", ".pdf", ".svg", ".tex"}


def test_reading_botans_figures():
    output = (
        "XMSS-SHA2_10_256 1 keygen/sec; 625.19 ms/op 1622982153 cycles/op (1 op in 625 ms)\n"
        "XMSS-SHA2_10_256  2335 verify/sec; 0.43 ms/op 1110813 cycles/op (700 ops in 301 ms)\n"
    )
    assert parse_speed(output) == pytest.approx({"keygen": 0.625, "verify": 0.00043})
    with pytest.raises(CheckFailed):
        parse_speed("Unknown algorithm")
