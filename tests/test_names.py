"""Names as people type them, and what is said about those that are not ours."""

import json
import subprocess

import pytest
from hbsbench.base.errors import HbsError
from hbsbench.running import selection, spelling
from hbsbench.supercop import names as supercop_names
from hbsbench.toolchain import worker
from support import hbsbench, refused, succeeds

CUSTOM = "slhdsa-n16-h20-d2-a18-k8-lgw4"


@pytest.mark.parametrize(
    ("kind", "typed", "name"),
    [
        ("scheme", "slh_dsa_shake_128f", "SLH-DSA-SHAKE-128f"),
        ("scheme", "SLHDSASHA2128S", "SLH-DSA-SHA2-128s"),
        ("scheme", "SLH\u2011DSA\u2011SHA2\u2011128\u201124", "SLH-DSA-SHA2-128-24"),
        ("scheme", "SPHINCS-256", "sphincs256"),
        ("scheme", " sphincs256, ", "sphincs256"),
        ("scheme", "XMSS^MT-20/4", "xmssmt-20/4"),
        ("scheme", "xmssmt_sha2_20_4_256", "XMSSMT-SHA2_20/4_256"),
        ("scheme", "SLH_DSA_N16_H20_D2_A18_K8_LGW4,", CUSTOM),
        ("scheme", "slhdsan16h20d2a18k8lgw4generic", f"{CUSTOM}-generic"),
        ("scheme", "slhdsa-lgw4-k8-a18-d2-h20-n016", CUSTOM),
        ("scheme", "slhdsa-n16-h66-d22-a6-k33-lgw4", "slhdsa-128f"),
        ("hash", "SHA-256", "sha256"),
        ("hash", "sha2_256", "sha256"),
        ("hash", "ChaCha-12", "chacha12"),
        ("tier", "AES-NI", "aesni"),
        ("tier", "AVX-512", "avx512"),
        ("engine", "Paper", "paper"),
    ],
)
def test_a_name_is_taken_as_it_is_typed(kind, typed, name):
    assert selection.canonical(kind, typed) == name


def test_no_two_names_differ_only_in_their_separators():
    schemes = worker.info()["schemes"]
    assert len(set(map(spelling.squeezed, schemes))) == len(schemes)


def test_a_trailing_comma_is_no_name():
    (target,) = selection.targets(["sphincs256", ""], ["haraka", " "])
    assert (target.scheme, target.hash) == ("sphincs256", "haraka")


@pytest.mark.parametrize(
    ("kind", "typed", "said", "unsaid"),
    [
        ("scheme", "SPHINCS+-SHA2-128f-simple", "into SLH-DSA-SHA2-128f, with the same", "128s"),
        ("scheme", "sphincs-shake256-192s-robust", "no robust sets", "did you mean"),
        ("scheme", "SPHINCS+-Haraka-128f", "--scheme slhdsa-128f --hash haraka", "did you mean"),
        ("scheme", "SPHINCS+", "became SLH-DSA", "sphincs256"),
        ("scheme", "SLH-DSA-SHA3-128f", "no SHA-3 sets", "SHA2"),
        ("scheme", "SLH-DSA-SHA2-129f", "SLH-DSA-SHA2-128f or SLH-DSA-SHA2-192f?", "128s"),
        ("scheme", "slhdsa-128", "slhdsa-128s or slhdsa-128f or slhdsa-128-24?", "generic"),
        ("scheme", "SLH-DSA", "that is a family", "did you mean"),
        ("scheme", "xmss-25", "xmss-20", "xmss-10"),
        ("scheme", "dilithium2", "see `hbsbench list`", "did you mean"),
        ("scheme", "slhdsa-n16:haraka", "see `hbsbench list`", "did you mean"),
        ("tier", "avx2", "aesni is AES-NI with AVX2", "avx512"),
        ("tier", "neon", "armv8", "did you mean"),
        ("hash", "SHA3-256", "SHA-3 is not built in", "did you mean"),
        ("hash", "sha512", "XMSS-SHA2_10_512", "did you mean"),
        ("hash", "chacha20", "another number of rounds", "did you mean"),
        ("hash", "sha1", "use chacha12", "did you mean"),
    ],
)
def test_a_suggestion_does_not_mislead(kind, typed, said, unsaid):
    with pytest.raises(HbsError) as error:
        selection.canonical(kind, typed)
    hint = str(error.value).partition("; ")[2]
    assert said in hint
    assert unsaid not in hint


@pytest.mark.parametrize(
    ("fields", "rule"),
    [
        ("n20-h22-d1-a24-k6-lgw2", "n must be 16, 24 or 32"),
        ("n16-h0-d1-a24-k6-lgw2", "h must be from 1 to 68"),
        ("n16-h70-d7-a24-k6-lgw2", "h must be from 1 to 68"),
        ("n16-h18446744073709551638-d1-a24-k6-lgw2", "h must be from 1 to 68"),
        ("n16-h22-d0-a24-k6-lgw2", "d must divide h"),
        ("n16-h22-d3-a24-k6-lgw2", "d must divide h"),
        ("n16-h26-d1-a24-k6-lgw2", "h/d must be at most 25"),
        ("n16-h68-d34-a24-k6-lgw2", "bits, which must be at most 64"),
        ("n16-h22-d1-a27-k6-lgw2", "a must be from 1 to 26"),
        ("n16-h22-d1-a24-k65-lgw2", "k must be from 1 to 64"),
        ("n16-h22-d1-a24-k0-lgw2", "k must be from 1 to 64"),
        ("n16-h22-d1-a24-k6-lgw9", "lgw must be from 1 to 8"),
        ("n16-h22-d1-a24-lgw2", "k is missing"),
        ("n16-h22-d1-a24-k6-k6-lgw2", "k is repeated"),
        ("n16-h22-d1-a24-k6-w16", "not a known letter"),
        ("n16-h22-d1-a24-k6-lgw2.5", "not a known letter"),
    ],
)
def test_a_set_outside_the_limits_gets_its_rule(fields, rule):
    refused(hbsbench("run", "--scheme", f"slhdsa-{fields}"), f"slhdsa-{fields}", rule)


def test_the_patterns_of_list_expand_to_every_name():
    schemes = json.loads(succeeds("list", "--format", "json"))["schemes"]
    patterns = spelling.condensed(schemes)
    expanded = subprocess.check_output(["bash", "-c", f"echo {' '.join(patterns)}"], text=True)
    assert sorted(expanded.split()) == sorted(schemes)
    shown = succeeds("list").split()
    assert {"SLH-DSA-{SHA2,SHAKE}-{128,192,256}-24", "slhdsa-nN-hH-dD-aA-kK-lgwW[-generic]"} < {
        *shown
    }


@pytest.mark.parametrize(
    ("scheme", "hash_"),
    [(CUSTOM, "sha256"), (f"{CUSTOM}-generic", "haraka"), ("xmss-10", "areion")],
)
def test_a_name_comes_back_from_supercop(scheme, hash_):
    primitive = supercop_names.primitive(selection.one(scheme, hash_), separate=False)
    assert supercop_names.scheme_and_hash(primitive) == (scheme, hash_)
