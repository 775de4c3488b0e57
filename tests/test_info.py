"""`hbsbench info`, and the formulas behind it."""

import json
import math

import click
import pytest
from hbsbench.analysis.strength import FewTime
from hbsbench.commands.quantities import log2_count
from hbsbench.running import facts, selection
from support import QUICK, hbsbench, refused, rows_of, succeeds


def info(schemes, *flags):
    return json.loads(succeeds("info", "--scheme", schemes, *flags, "--format", "json"))


def test_each_set_is_judged_at_the_signatures_that_it_was_made_for():
    entries = info("SLH-DSA-SHA2-128s,slhdsa-128f,slhdsa-128-24,slhdsa-n16-h22-d1-a24-k7-lgw2")
    assert [round(entry["fors_bits"], 2) for entry in entries] == [133.75, 131.36, 128.63, 0]
    assert [round(entry["security_bits"]) for entry in entries] == [128, 128, 128, 0]
    assert [entry["status"] for entry in entries] == ["standard", "standard", "draft", "research"]
    assert [entry["signature_bytes"] for entry in entries] == [7856, 17088, 3856, 4256]
    assert "log2_signatures" not in entries[0]


def test_the_drafts_have_their_published_sizes_and_work():
    entries = info("SLH-DSA-SHAKE-128-24,SLH-DSA-SHA2-192-24,slhdsa-256-24", "--security", "112")
    assert [entry["signature_bytes"] for entry in entries] == [3856, 7752, 14944]
    assert [round(entry["hash_calls"]["sign"] / 1e9, 2) for entry in entries] == [1.45, 2.03, 2.33]
    assert round(entries[0]["log2_signatures"], 2) == 27.25


@pytest.mark.parametrize("uses", [2.0**-40, 0.01, 1, 37.5, 5000])
@pytest.mark.parametrize(("a", "k"), [(1, 3), (6, 33), (14, 64), (26, 1)])
def test_the_security_of_fors_is_the_plain_sum(uses, a, k):
    chance = sum(
        math.exp(r * math.log(uses) - uses - math.lgamma(r + 1)) * (1 - (1 - 2**-a) ** r) ** k
        for r in range(1, 8000)
    )
    found = FewTime(50, a, k).bits(50 + math.log2(uses))
    assert found == pytest.approx(-math.log2(chance), abs=1e-6)


def test_a_stateful_key_has_its_level_up_to_its_capacity():
    for signatures, bits in (("2^20", 192), ("1,048,577", 0)):
        (entry,) = info("XMSS-SHA2_20_192", "--signatures", signatures, "--security", "192")
        assert (entry["security_bits"], entry["log2_signatures"]) == (bits, 20)
    assert info("XMSS-SHA2_20_192", "--security", "193")[0]["log2_signatures"] is None


def test_the_sponge_caps_the_level():
    sponge, generic = info("slhdsa-256f,slhdsa-256f-generic", "--hash", "haraka")
    assert (sponge["security_bits"], round(generic["security_bits"])) == (128, 256)


def test_every_listed_set_is_described():
    schemes = json.loads(succeeds("list", "--format", "json"))["schemes"]
    entries = info(",".join(schemes))
    assert [entry["scheme"] for entry in entries] == schemes
    for entry in entries:
        assert entry["security_bits"] >= 128, entry
        assert min(entry["hash_calls"].values()) > 0, entry
        assert bool(entry["source"]) == (entry["status"] != "research"), entry


def test_the_formulas_give_what_a_run_counts():
    flags = ["--scheme", "sphincs256,xmssmt-20/4,slhdsa-n16-h6-d2-a5-k9-lgw3", "--hash", "haraka"]
    rows = rows_of(succeeds("run", *flags, *QUICK, "--format", "csv"))
    formulas = {e["scheme"]: e["hash_blocks"] for e in info(*flags[1:])}
    counted = [row for row in rows if row["operation"] in ("keygen", "sign", "verify")]
    assert len(counted) == 9
    for row in counted:
        expected = formulas[row["scheme"]][row["operation"]]
        assert float(row["hash_calls"]) == pytest.approx(expected, rel=0.08), row


def test_the_table_says_it_in_words():
    text = succeeds("info", "--scheme", "slhdsa-128-24", "--security", "112")
    for phrase in ("draft, in SP 800-230", "signature 3,856", "2^27.25 signatures at 112 bits"):
        assert phrase in text


def test_a_custom_set_has_its_security_beside_it():
    names = ["slhdsa-n16-h4-d2-a4-k5-lgw3", "slhdsa-n16-h22-d2-a24-k6-lgw2", "slhdsa-128f"]
    weak, limited = facts.security_notices(selection.targets(names, ["sha256"]))
    assert "is weak: it has 23 bits of security after one signature" in weak
    assert "128 bits of security for up to 2^24.1 signatures, and 0 after 2^64" in limited


@pytest.mark.parametrize(
    ("text", "log2"),
    [
        *((text, 24) for text in ("2^24", "2**24", "16777216", "16,777,216", "16 777 216")),
        ("2^27.25", 27.25),
        ("1e6", math.log2(1e6)),
        ("10^6", math.log2(1e6)),
        ("2.5E6", math.log2(2.5e6)),
        ("1", 0),
    ],
)
def test_a_count_is_read_as_people_write_it(text, log2):
    assert log2_count(text) == log2


def test_a_count_just_above_a_power_stays_above_it():
    assert log2_count(str(2**64 + 1)) > 64


@pytest.mark.parametrize(
    "text", ["0", "0e5", "-1", "1.000", "1,00", "1.5e0", "2^", "nan", "1M", ""]
)
def test_what_is_no_count_is_refused(text):
    with pytest.raises(click.BadParameter):
        log2_count(text)


@pytest.mark.parametrize(
    ("flags", "phrase"),
    [
        ([], "--scheme"),
        (["--scheme", "slhdsa-128s", "--signatures", "0"], "at least one"),
        (["--scheme", "slhdsa-128s", "--security", "nan"], "no level of security"),
        (["--scheme", "slhdsa-n16-h22-d3-a24-k6-lgw2"], "d must divide h"),
    ],
)
def test_a_mistake_gets_one_line(flags, phrase):
    refused(hbsbench("info", *flags), phrase)


@pytest.mark.parametrize(
    ("scheme", "hash_", "phrases"),
    [
        ("xmss-10-masked", "haraka", ["preimage attack", "multi-target"]),
        ("slhdsa-256f", "chacha12", ["only 32 bytes"]),
        ("xmss-10", "sha256", []),
    ],
)
def test_a_level_comes_with_its_cautions(scheme, hash_, phrases):
    (entry,) = info(scheme, "--hash", hash_)
    text = " ".join(succeeds("info", "--scheme", scheme, "--hash", hash_).split())
    assert len(entry["cautions"]) == len(phrases)
    assert all(phrase in text for phrase in phrases)
