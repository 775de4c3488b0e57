"""`run --operation`, `--message-bytes` with several sizes, and `--seed`."""

import json

import click
import pytest
from hbsbench.commands import options
from support import QUICK, hbsbench, refused, rows_of, slow_if, succeeds


def run(scheme, *flags, form="csv"):
    text = succeeds("run", "--scheme", scheme, "--hash", "haraka", *QUICK, *flags, "--format", form)
    return rows_of(text) if form == "csv" else json.loads(text)


@pytest.mark.parametrize("scheme", ["sphincs256", slow_if(True, "xmssmt-20/4-masked")])
def test_only_the_named_operations_are_measured_and_do_the_same_work(scheme):
    whole = {row["operation"]: int(row["hash_calls"]) for row in run(scheme)}
    for named in ("keygen", "sign", "verify", "Verify,keygen,", "keygen,sign", "sign,verify"):
        found = {r["operation"]: int(r["hash_calls"]) for r in run(scheme, "--operation", named)}
        assert found == pytest.approx(
            {k: n for k, n in whole.items() if k in named.lower()}, rel=0.1
        )


@pytest.mark.parametrize("scheme", ["xmss-20", "xmssmt-60/3-masked"])
def test_a_tall_set_is_verified_without_its_key_and_the_result_says_so(scheme):
    flags = ["--operation", "verify", "--message-bytes", "0,59"]
    result = run(scheme, *flags, form="json")
    assert [(s["operation"], s["single_leaf"]) for s in result["series"]] == [("verify", True)] * 2
    assert result["method"]["rounds"] == 10
    table = succeeds("run", "--scheme", scheme, "--hash", "haraka", *QUICK, *flags)
    assert f"No whole key was generated for {scheme}" in " ".join(table.split())


def test_each_message_length_has_its_own_rows_and_speedups():
    flags = [
        "--hash",
        "chacha12",
        "--operation",
        "verify",
        "--message-bytes",
        "59,1k",
        "--message-bytes",
        "1M",
    ]
    rows = run("sphincs256", *flags)
    assert [(r["message_bytes"], r["hash"], bool(r["speedup"])) for r in rows] == [
        (length, hash_, hash_ == "haraka")
        for length in ("59", "1024", "1048576")
        for hash_ in ("haraka", "chacha12")
    ]


def test_a_seed_fixes_the_inputs():
    """The work of verification depends on the key and the message."""
    works = [
        run("slhdsa-128f", "--operation", "verify", "--seed", seed, form="json")
        for seed in (7, 7, 8)
    ]
    first, again, other = (result["series"][0]["work"] for result in works)
    assert (works[0]["method"]["seed"], first) == (7, again)
    assert first != other


@pytest.mark.parametrize(
    ("text", "expected"),
    {
        "59": 59,
        "0": 0,
        "1_000": 1000,
        "4k": 4096,
        "4 KiB": 4096,
        "4KB": 4096,
        "1.5k": 1536,
        "1M": 2**20,
        "2MiB": 2**21,
        "7B": 7,
    }.items(),
)
def test_sizes(text, expected):
    assert options.size(text) == expected


@pytest.mark.parametrize("text", ["", "k", "-1", "0.5", "1e3", "1G", "4 kilo", "9" * 30])
def test_what_is_no_size(text):
    with pytest.raises(click.BadParameter):
        options.size(text)


@pytest.mark.parametrize(
    ("flags", "phrase"),
    [
        (["--operation", "signing"], "use keygen, sign, verify"),
        (["--message-bytes", "257M"], "over the limit"),
        (["--message-bytes", "1,000"], "commas separate sizes"),
        (["--seed", "-1"], "--seed"),
    ],
)
def test_bad_flags(flags, phrase):
    refused(hbsbench("run", "--scheme", "sphincs256", *flags), phrase)
