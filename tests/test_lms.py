"""LMS and HSS through the shared library: known answers, the research forms, and mixed levels."""

from hashlib import sha256
from itertools import product

import lms_model as model
import pytest
from libhbs import (
    BAD_SIGNATURE,
    ENGINES,
    ISAS,
    OK,
    Hash,
    Scheme,
    check_stateful_answers,
    lib,
    vectors,
)
from support import ROOT, slow_if

CASES = vectors("lms")["cases"]
SEED, MESSAGE = bytes(range(48)), b"firmware"
DIGESTS = {"sha256": model.sha256, "shake256": model.shake256}


def case_id(case):
    return f"{case['scheme']}-{case['hash']}"


def check_case(case, isa, engine, signatures):
    check_stateful_answers(Scheme(case["hash"], isa, engine, case["scheme"]), case, signatures)


@pytest.mark.parametrize("case", CASES, ids=case_id)
def test_known_answers_on_the_widest_tier(case):
    check_case(case, None, "tuned", case["signatures"])


@pytest.mark.slow
@pytest.mark.parametrize(("isa", "engine"), list(product(ISAS, ENGINES)), indirect=["isa"])
def test_known_answers_on_every_tier(isa, engine):
    for case in CASES:
        check_case(case, isa, engine, case["signatures"][1:2])


def test_the_model_gives_a_known_answer():
    case = CASES[0]
    expected = case["signatures"][1]
    public, signature = model.sign(
        model.levels_of(case["scheme"]),
        bytes.fromhex(case["seed"]),
        expected["index"],
        bytes.fromhex(expected["message"]),
    )
    assert public.hex() == case["public_key"]
    assert sha256(signature).hexdigest() == expected["signature_sha256"]


def check_against_model(name, hash_, index, **hashing):
    scheme = Scheme(hash_, name=name)
    seed = SEED[: scheme.size("seed")]
    public, key = scheme.keygen(seed, index)
    signature = scheme.sign_stateful(MESSAGE, key)[1]
    assert (public, signature) == model.sign(model.levels_of(name, **hashing), seed, index, MESSAGE)
    assert scheme.verify(signature, MESSAGE, public) == OK


@pytest.mark.parametrize(
    ("hash_", "n", "w"),
    [slow_if(w == 8, *rest, w) for *rest, w in product(DIGESTS, (24, 32), (1, 2, 4, 8))],
)
def test_every_one_time_set_follows_the_model(hash_, n, w):
    check_against_model(f"lms-n{n}-h5-w{w}", hash_, 13, digest=DIGESTS[hash_])


@pytest.mark.parametrize(
    ("name", "hash_", "number"),
    [
        ("lms-n32-h5-w2", "chacha12", 1),
        ("lms-n24-h5-w2-l2", "haraka", 2),
        ("lms-n32-h5-w1", "areion", 3),
        ("lms-n24-h5-w1", "simpira", 4),
    ],
)
def test_the_generic_form_follows_the_model(name, hash_, number):
    check_against_model(name, hash_, 30, number=number, fold=Hash(hash_).h)


def test_the_levels_of_a_signature_may_differ():
    levels = [
        model.Set(32, 5, 2),
        model.Set(24, 5, 1, model.shake256),
        model.Set(24, 5, 4),
    ]
    public, signature = model.sign(levels, SEED, 12345, MESSAGE)
    for engine in ENGINES:
        scheme = Scheme("sha256", None, engine, "lms-n32-h5-w2-l3")
        assert len(signature) != scheme.size("signature")
        assert scheme.verify(signature, MESSAGE, public) == OK
        assert scheme.verify(signature, b"other", public) == BAD_SIGNATURE
        assert scheme.verify(signature + b"\0", MESSAGE, public) == BAD_SIGNATURE


def test_a_standard_tree_cannot_vouch_for_a_research_one():
    levels = [model.Set(32, 5, 2, model.shake256), model.Set(32, 5, 1, model.shake256, number=0)]
    public, signature = model.sign(levels, SEED, 0, MESSAGE)
    scheme = Scheme("shake256", name="lms-n32-h5-w2-l2")
    assert scheme.verify(signature, MESSAGE, public) == BAD_SIGNATURE


@pytest.mark.parametrize("hash_", DIGESTS)
def test_every_set_has_its_standard_name_and_sizes(hash_):
    chains = {32: [265, 133, 67, 34], 24: [200, 101, 51, 26]}  # SP 800-208, section 4
    function = {"sha256": "SHA256", "shake256": "SHAKE"}[hash_]
    for n, h, w, levels in product(chains, range(5, 26, 5), (1, 2, 4, 8), range(1, 9)):
        standard = f"LMS_{function}_M{n}_H{h}/LMOTS_{function}_N{n}_W{w}"
        one_level = 12 + n * (1 + chains[n][w.bit_length() - 1] + h)
        for scheme in (
            Scheme(hash_, name=f"lms-n{n}-h{h}-w{w}-l{levels}"),
            Scheme(None, name=f"{standard}/L{levels}"),
        ):
            ending = f"/L{levels}" if levels > 1 else ""
            assert lib.hbs_scheme_standard(scheme.handle).decode() == standard + ending
            assert scheme.size("public_key") == 28 + n
            assert scheme.size("signature") == 4 + levels * one_level + (levels - 1) * (24 + n)


def test_a_stored_key_of_format_1_signs_on():
    stored = (ROOT / "tests" / "fixtures" / "lms-key-v1.bin").read_bytes()
    scheme = Scheme("sha256", name="lms-n24-h5-w4-l2")
    for index in (31, 32):
        status, signature, stored = scheme.sign_stateful(MESSAGE, stored)
        expected = model.sign(model.levels_of("lms-n24-h5-w4-l2"), SEED[:40], index, MESSAGE)
        assert (status, signature) == (OK, expected[1])
