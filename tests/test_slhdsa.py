"""SLH-DSA through the shared library: known answers, and the research forms against a model."""

from hashlib import sha256, shake_256

import pytest
from libhbs import ENGINES, OK, Scheme, lib, vectors
from slhdsa_model import PARAMETER_SETS, Generic, Model, Shake, Sponge
from support import slow_if

CASES = vectors("slhdsa")["cases"]
MESSAGE = b"a message that takes more than one block of the sponge"


def case_id(case):
    return f"{case['scheme']}-{case.get('hash', '')}".rstrip("-")


def cases(*endings):
    return [pytest.param(c, id=case_id(c)) for c in CASES if c["scheme"].endswith(endings)]


def check_case(case, isa, engine):
    scheme = Scheme(case.get("hash"), isa, engine, case["scheme"])
    message = bytes.fromhex(case["message"])
    public, secret = scheme.keygen(bytes.fromhex(case["seed"]))
    assert public.hex() == case["public_key"]
    signature = scheme.sign(message, secret)
    assert len(signature) == case["signature_bytes"]
    assert sha256(signature).hexdigest() == case["signature_sha256"]
    assert scheme.verify(signature, message, public) == OK


@pytest.mark.parametrize("case", cases("f"))
def test_known_answers_of_the_f_sets_on_every_tier(case, isa):
    check_case(case, isa, "tuned")


@pytest.mark.parametrize("case", cases("f"))
def test_known_answers_of_the_f_sets_in_the_paper_engine(case):
    check_case(case, None, "paper")


@pytest.mark.parametrize("case", cases("s"))
def test_known_answers_of_the_s_sets_on_the_widest_tier(case):
    check_case(case, None, "tuned")


@pytest.mark.slow
@pytest.mark.parametrize("case", cases("s"))
def test_known_answers_of_the_s_sets_on_every_tier(case, isa):
    check_case(case, isa, "tuned")


@pytest.mark.slow
@pytest.mark.parametrize("case", cases("s"))
def test_known_answers_of_the_s_sets_in_the_paper_engine(case):
    check_case(case, None, "paper")


@pytest.mark.parametrize("set_name", PARAMETER_SETS)
@pytest.mark.parametrize(("hash_name", "family"), [("sha256", "SHA2"), ("shake256", "SHAKE")])
def test_a_parameter_set_with_a_standard_hash_is_the_standard_set(set_name, hash_name, family):
    def standard(name):
        return lib.hbs_scheme_standard(Scheme(hash_name, name=name).handle)

    assert standard(f"SLHDSA-{set_name}") == f"SLH-DSA-{family}-{set_name}".encode()
    assert standard(f"slhdsa-{set_name}-generic") is None


def seed_for(set_name):
    return shake_256(set_name.encode()).digest(3 * PARAMETER_SETS[set_name][0])


def signed(name, hash_name, isa=None, engine=None):
    scheme = Scheme(hash_name, isa, engine, name)
    public, secret = scheme.keygen(seed_for(name.split("-")[1]))
    signature = scheme.sign(MESSAGE, secret)
    assert scheme.verify(signature, MESSAGE, public) == OK
    return public, signature


@pytest.mark.parametrize(
    ("hash_name", "form", "lowest_bit_first"),
    [("shake256", [Shake], False), ("haraka", [Sponge, "haraka"], True)],
)
def test_fors_indices_are_read_in_the_order_of_the_form(hash_name, form, lowest_bit_first):
    """These two have known answers, so this vouches for the model as well."""
    public, signature = signed("slhdsa-128f", hash_name)
    model = Model("128f", form[0], seed_for("128f"), *form[1:])
    model.form.lowest_bit_first = lowest_bit_first
    assert model.made(signature, MESSAGE, public[16:])
    model.form.lowest_bit_first = not lowest_bit_first
    assert not model.made(signature, MESSAGE, public[16:])


RESEARCH = [("", "areion", Sponge), ("", "simpira", Sponge), ("", "chacha12", Generic)]
RESEARCH += [("-generic", name, Generic) for name in ("haraka", "simpira", "sha256")]


@pytest.mark.parametrize(("suffix", "hash_name", "form"), RESEARCH)
@pytest.mark.parametrize("set_name", [slow_if(s != "128f", s) for s in ("128f", "192f", "256f")])
def test_research_forms_agree_with_the_model(set_name, suffix, hash_name, form):
    public, signature = signed(f"slhdsa-{set_name}{suffix}", hash_name)
    model = Model(set_name, form, seed_for(set_name), hash_name)
    assert model.made(signature, MESSAGE, public[model.n :])
    if set_name == "128f":
        assert model.public_key() == public


@pytest.mark.parametrize(
    ("name", "hash_name"),
    [
        ("slhdsa-128f", "areion"),
        ("slhdsa-128f", "chacha12"),
        ("slhdsa-192f-generic", "haraka"),
        *(slow_if(True, f"slhdsa-{set_name}", "simpira") for set_name in ("128f", "192f")),
        slow_if(True, "slhdsa-256f", "areion"),
        slow_if(True, "slhdsa-192f", "chacha12"),
        slow_if(True, "slhdsa-128f-generic", "shake256"),
    ],
)
def test_research_forms_agree_across_tiers_and_engines(name, hash_name, isa):
    for engine in ENGINES[: 1 if isa == "portable" else None]:  # bitsliced single calls are slow
        assert signed(name, hash_name, isa, engine) == signed(name, hash_name)


def test_chacha12_always_takes_the_generic_form():
    assert signed("slhdsa-128f", "chacha12") == signed("slhdsa-128f-generic", "chacha12")
    assert signed("slhdsa-128f", "haraka") != signed("slhdsa-128f-generic", "haraka")
