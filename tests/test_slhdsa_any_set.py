"""SLH-DSA with any parameters, and every interface of FIPS 205, through the shared library."""

import hashlib
import random

import pytest
from libhbs import BAD_SIGNATURE, ENGINES, OK, Options, Scheme, call, lib, vectors
from slhdsa_model import Generic, Model, Sha2, Shake, Sponge
from support import slow_if
from test_slhdsa import case_id, check_case

ARGUMENT, LENGTH, NO_HEDGING, NO_INTERFACE, UNKNOWN_PREHASH = -2, -3, -22, -23, -24
FORMS = [
    ("sha256", "", Sha2, []),
    ("shake256", "", Shake, []),
    ("haraka", "", Sponge, ["haraka"]),
    ("haraka", "-generic", Generic, ["haraka"]),
]


def name_of(n, d, height, k, a, lg_w):
    return f"slhdsa-n{n}-h{d * height}-d{d}-a{a}-k{k}-lgw{lg_w}"


CASES = vectors("slhdsa-any-set")["cases"]
TALL = [case for case in CASES if "-h17-" in case["scheme"]]
LIGHT = [case for case in CASES if case not in TALL]
EVERYWHERE = [
    *(pytest.param(case, id=case_id(case), marks=pytest.mark.slow) for case in LIGHT),
    *(pytest.param(case, id=case_id(case), marks=pytest.mark.exhaustive) for case in TALL),
]


@pytest.mark.parametrize("case", [slow_if(c in TALL, c, id=case_id(c)) for c in CASES])
def test_known_answers_on_the_widest_tier(case):
    check_case(case, None, "tuned")


@pytest.mark.parametrize("case", EVERYWHERE)
def test_known_answers_on_every_tier(case, isa):
    check_case(case, isa, "tuned")


@pytest.mark.parametrize("case", EVERYWHERE)
def test_known_answers_in_the_paper_engine(case):
    check_case(case, None, "paper")


def check_against_model(parameters, form, seed, engines=ENGINES, *, wanted=lambda place: True):
    """Signs a message whose digest picks a place that is wanted."""
    hash_name, suffix, model_form, arguments = form
    draw = random.Random(seed)
    key_seed = draw.randbytes(3 * parameters[0])
    model = Model(parameters, model_form, key_seed, *arguments)
    schemes = [Scheme(hash_name, None, engine, name_of(*parameters) + suffix) for engine in engines]
    (public, secret), *others = (scheme.keygen(key_seed) for scheme in schemes)
    assert all(keys == (public, secret) for keys in others)
    root = public[model.n :]

    def place_of(message):
        r = model.form.randomizer(model.prf_key, message)
        return model.selection(model.form.digest(r, root, message))[0]

    message = next(m for m in iter(lambda: draw.randbytes(20), None) if wanted(place_of(m)))
    (signature,) = {scheme.sign(message, secret) for scheme in schemes}
    assert model.made(signature, message, root)
    damaged = bytearray(signature)
    damaged[draw.randrange(model.n, len(damaged))] ^= 1
    for scheme in schemes:
        assert scheme.verify(signature, message, public) == OK
        assert scheme.verify(bytes(damaged), message, public) == BAD_SIGNATURE


@pytest.mark.parametrize("seed", [slow_if(seed >= 32, seed) for seed in range(96)])
def test_both_engines_agree_with_the_model_on_drawn_sets(seed):
    """Each lg w meets each form."""
    draw, lg_w, form = random.Random(seed), seed % 8 + 1, FORMS[seed // 8 % 4]
    slow_model = form[2] is Sponge and lg_w > 5
    n = 16 if slow_model else draw.choice([16, 24, 32])
    layers = 1 if slow_model else draw.choice([1, 1, 2, 3])
    height = draw.randint(1, min(7, 10 - lg_w))
    check_against_model(
        (n, layers, height, draw.randint(1, 40), draw.randint(1, 8), lg_w), form, seed
    )


@pytest.mark.parametrize("form", FORMS, ids=lambda form: form[0] + form[1])
@pytest.mark.parametrize(
    "parameters",
    [
        pytest.param((24, 1, 2, 1, 3, 4), id="one FORS tree"),
        pytest.param((16, 1, 1, 3, 1, 2), id="fewer FORS leaves than lanes"),
        pytest.param((32, 1, 1, 64, 9, 1), id="most chains and FORS trees"),
        pytest.param((16, 2, 3, 5, 7, 3), id="no part of the digest ends on a byte"),
        pytest.param((16, 1, 11, 2, 2, 2), id="a tree in parts"),
    ],
)
def test_sets_at_the_edges(parameters, form):
    check_against_model(parameters, form, 1)


@pytest.mark.parametrize("form", FORMS[:2], ids=lambda form: form[0])
def test_a_tree_index_keeps_all_64_bits(form):
    check_against_model((16, 17, 4, 3, 4, 2), form, 2, wanted=lambda place: place[1] >> 63)


@pytest.mark.parametrize(
    ("form", "engines"),
    [(FORMS[2], ["tuned"]), slow_if(True, FORMS[2], ["paper"]), slow_if(True, FORMS[0], ["tuned"])],
)
def test_a_leaf_index_keeps_more_than_16_bits(form, engines):
    check_against_model((16, 1, 17, 2, 17, 1), form, 3, engines, wanted=lambda p: p[2] >> 16)


@pytest.mark.slow
@pytest.mark.parametrize("form", FORMS[:3], ids=lambda form: form[0])
def test_a_digest_of_more_than_one_block(form):
    check_against_model((16, 1, 1, 64, 18 if form[2] is Shake else 10, 4), form, 4, ["tuned"])


# ---- Names ----


@pytest.mark.parametrize(
    ("name", "standard", "draft"),
    [
        ("slhdsa-n16-h63-d7-a12-k14-lgw4", b"SLH-DSA-SHA2-128s", 0),
        ("SLHDSA-LGW2-K6-A24-D1-H22-N16", b"SLH-DSA-SHA2-128-24", 1),
        ("slhdsa-256-24", b"SLH-DSA-SHA2-256-24", 1),
        ("slhdsa-n16-h63-d7-a12-k15-lgw4", None, 0),
        ("slhdsa-n16-h63-d7-a12-k14-lgw4-generic", None, 0),
    ],
)
def test_a_custom_name_with_a_standard_sets_values_is_that_set(name, standard, draft):
    handle = Scheme("sha256", name=name).handle
    assert (lib.hbs_scheme_standard(handle), call("scheme_is_draft", handle)) == (standard, draft)
    assert lib.hbs_scheme_refusal(name.encode()) is None


def test_the_library_names_the_rule_that_a_name_breaks():
    assert lib.hbs_scheme_refusal(b"slhdsa-n16-h22-d3-a24-k6-lgw2") == b"d must divide h"
    assert lib.hbs_scheme_refusal(b"slhdsa-129f") is None


# ---- Interfaces ----

SMALL = (24, 2, 2, 3, 3, 4)
SEED = bytes(range(72))
NIST_ARCS = bytes.fromhex("06096086480165030402")
DIGESTS = {
    "SHA2-224": (4, hashlib.sha224(b"text").digest()),
    "SHA2-256": (1, hashlib.sha256(b"text").digest()),
    "SHA2-384": (2, hashlib.sha384(b"text").digest()),
    "SHA2-512": (3, hashlib.sha512(b"text").digest()),
    "SHA2-512/224": (5, hashlib.new("sha512_224", b"text").digest()),
    "SHA2-512/256": (6, hashlib.new("sha512_256", b"text").digest()),
    "SHA3-224": (7, hashlib.sha3_224(b"text").digest()),
    "SHA3-256": (8, hashlib.sha3_256(b"text").digest()),
    "SHA3-384": (9, hashlib.sha3_384(b"text").digest()),
    "SHA3-512": (10, hashlib.sha3_512(b"text").digest()),
    "SHAKE-128": (11, hashlib.shake_128(b"text").digest(32)),
    "SHAKE-256": (12, hashlib.shake_256(b"text").digest(64)),
}
INTERFACES = [
    ({"context": b"c" * 255}, b"\0\xff" + b"c" * 255, b"text"),
    ({"internal": True}, b"", b"text"),
    ({"internal": True, "randomness": b"r" * 24}, b"", b""),
    *(
        ({"prehash": name, "context": b"ab"}, b"\1\2ab" + NIST_ARCS + bytes([arc]), digest)
        for name, (arc, digest) in DIGESTS.items()
    ),
]


@pytest.mark.parametrize("form", [FORMS[0], FORMS[1], FORMS[3]], ids=lambda form: form[0])
def test_each_interface_signs_what_the_standard_says(form):
    scheme = Scheme(form[0], name=name_of(*SMALL) + form[1])
    public, secret = scheme.keygen(SEED)
    for options, prefix, message in INTERFACES:
        model = Model(SMALL, form[2], SEED, *form[3])
        model.form.prefix, model.form.randomness = prefix, options.get("randomness", SEED[48:])
        status, signature = scheme.sign_with(Options.of(**options), message, secret)
        assert status == OK
        assert model.made(signature, message, public[24:]), options
        assert scheme.verify_with(Options.of(**options), signature, message, public) == OK
        assert scheme.verify(signature, message, public) == BAD_SIGNATURE


def test_the_library_lists_the_twelve_digests():
    names = [lib.hbs_prehash_name(i) for i in range(13)]
    assert names.pop() is None
    lengths = {name.decode(): call("prehash_bytes", name) for name in names}
    assert lengths == {name: len(digest) for name, (_, digest) in DIGESTS.items()}


@pytest.mark.parametrize(
    ("name", "hash_name", "options", "status"),
    [
        ("slhdsa-128f", "sha256", {"prehash": "SHA2-256", "internal": True}, ARGUMENT),
        ("slhdsa-128f", "sha256", {"context": b"c", "internal": True}, ARGUMENT),
        ("slhdsa-128f", "sha256", {"prehash": "SHA2-384"}, LENGTH),
        ("slhdsa-128f", "sha256", {"prehash": "MD5"}, UNKNOWN_PREHASH),
        ("slhdsa-128f", "sha256", {"randomness": bytes(17)}, LENGTH),
        ("slhdsa-128f", "haraka", {"prehash": "SHA2-256"}, NO_INTERFACE),
        ("sphincs256", "haraka", {"internal": True}, NO_INTERFACE),
        ("sphincs256", "haraka", {"randomness": bytes(32)}, NO_HEDGING),
    ],
)
def test_options_that_do_not_apply_write_nothing(name, hash_name, options, status):
    scheme = Scheme(hash_name, name=name)
    result = scheme.sign_with(Options.of(**options), bytes(32), bytes(scheme.size("secret_key")))
    assert result == (status, bytes(scheme.size("signature")))
