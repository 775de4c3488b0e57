"""XMSS through the shared library: known answers, a key's whole life, and the names of the sets."""

from ctypes import byref, c_int, c_uint32, c_void_p
from hashlib import sha256

import pytest
from libhbs import (
    ENGINES,
    ISAS,
    KEY_USED_UP,
    OK,
    UNKNOWN_OID,
    Scheme,
    call,
    check_stateful_answers,
    lib,
    vectors,
)
from support import ROOT

CASES = vectors("xmss")["cases"]
SINGLE_TREES = ["10", "16", "20"]
MULTI_TREES = ["20/2", "20/4", "40/2", "40/4", "40/8", "60/3", "60/6", "60/12"]
FAMILIES = [
    "SHA2_256",
    "SHA2_512",
    "SHAKE_256",
    "SHAKE_512",
    "SHA2_192",
    "SHAKE256_256",
    "SHAKE256_192",
]


def case_id(case):
    return f"{case['scheme']}-{case.get('hash', '')}"


def check_case(case, isa, engine):
    scheme = Scheme(case.get("hash"), isa, engine, case["scheme"])
    assert scheme.size("signature") == case["signature_bytes"]
    check_stateful_answers(scheme, case, case["signatures"])


@pytest.mark.parametrize("case", CASES, ids=case_id)
def test_known_answers_on_the_widest_tier(case):
    check_case(case, None, "tuned")


def placed(case, isa, engine):
    """The paper engine makes single calls. Those of bitsliced AES take minutes over these trees,
    and avx512 has the same single calls as vaes256."""
    costly = engine == "paper" and (isa == "avx512" or (isa == "portable" and "hash" in case))
    mark = pytest.mark.exhaustive if costly else pytest.mark.slow
    return pytest.param(case, isa, engine, marks=mark, id=f"{isa}-{case_id(case)}-{engine}")


@pytest.mark.parametrize(
    ("case", "isa", "engine"),
    [placed(case, isa, engine) for isa in ISAS for case in CASES for engine in ENGINES],
    indirect=["isa"],
)
def test_known_answers_on_every_tier_and_engine(case, isa, engine):
    check_case(case, isa, engine)


def test_a_key_signs_its_whole_life_through_a_file_and_then_refuses(tmp_path):
    scheme, stored = Scheme(None, name="XMSS-SHA2_10_256"), tmp_path / "key"
    seed = sha256(b"life").digest() * 3
    public, key = scheme.keygen(seed)
    stored.write_bytes(key)
    for index in range(1024):
        message = b"message %d" % index
        status, signature, key = scheme.sign_stateful(message, stored.read_bytes())
        stored.write_bytes(key)
        assert (status, signature[:4]) == (OK, index.to_bytes(4, "big"))
        assert scheme.verify(signature, message, public) == OK

    reloaded = Scheme(None, name="XMSS-SHA2_10_256")
    assert reloaded.sign_stateful(b"", stored.read_bytes()) == (KEY_USED_UP, bytes(2500), key)
    assert key[24:88] == bytes(64)  # SK_SEED and SK_PRF are gone


def check_life(name, first, count):
    scheme = Scheme("haraka", name=name)
    public, key = scheme.keygen(bytes(range(96)), first)
    for _ in range(count):
        status, signature, key = scheme.sign_stateful(b"", key)
        assert (status, scheme.verify(signature, b"", public)) == (OK, OK)
    return scheme.sign_stateful(b"", key)[0]


@pytest.mark.parametrize(("name", "first"), [("xmssmt-20/4", 31000), ("xmssmt-20/2", 0)])
def test_a_key_crosses_the_tree_boundaries_of_its_lower_layers(name, first):
    assert check_life(name, first, 2100) == OK


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "first", "count"),
    [("xmss-16-masked", 0, 2**16), ("xmss-20-masked", 2**20 - 40000, 40000)],
)
def test_tall_trees_sign_to_their_end(name, first, count):
    assert check_life(name, first, count) == KEY_USED_UP


def test_a_stored_key_of_format_1_still_signs():
    """It was made at index 1020 from this case's seed."""
    (case,) = (c for c in CASES if (c["scheme"], c.get("hash")) == ("xmssmt-20/4", "haraka"))
    (expected,) = (entry for entry in case["signatures"] if entry["index"] == 1024)
    key = (ROOT / "tests" / "fixtures" / "xmssmt-key-v1.bin").read_bytes()
    assert key[:24].hex() == b"HBSX".hex() + "00000001" + "00000001" + "e0021404" + f"{1020:016x}"
    scheme = Scheme("haraka", name="xmssmt-20/4")
    for _ in range(5):
        _, signature, key = scheme.sign_stateful(bytes.fromhex(expected["message"]), key)
    assert sha256(signature).hexdigest() == expected["signature_sha256"]


def by_oid(oid, multi_tree):
    handle = c_void_p()
    status = call("scheme_new_xmss", byref(handle), c_uint32(oid), c_int(multi_tree), None, None)
    return status or (lib.hbs_scheme_standard(handle), lib.hbs_scheme_oid(handle))


@pytest.mark.parametrize(("kind", "trees"), [("XMSS", SINGLE_TREES), ("XMSSMT", MULTI_TREES)])
def test_every_standard_name_maps_to_its_oid_and_back(kind, trees):
    names = [f"{kind}-" + family.replace("_", f"_{tree}_") for family in FAMILIES for tree in trees]
    for oid, name in enumerate(names, 1):
        assert lib.hbs_scheme_oid(Scheme(None, name=name.lower()).handle) == oid
        assert by_oid(oid, kind == "XMSSMT") == (name.encode(), oid)
    assert by_oid(0, kind == "XMSSMT") == by_oid(len(names) + 1, kind == "XMSSMT") == UNKNOWN_OID


def test_oids_that_are_easily_confused():
    assert by_oid(0x07, False) == (b"XMSS-SHAKE_10_256", 0x07)
    assert by_oid(0x10, False) == (b"XMSS-SHAKE256_10_256", 0x10)
    assert by_oid(0x07, True) == (b"XMSSMT-SHA2_60/6_256", 0x07)
    assert by_oid(0xE0820A01, False) == (None, 0xE0820A01)
    assert by_oid(0xE0820A01, True) == UNKNOWN_OID
    for hash_, standard in [
        ("sha256", b"XMSSMT-SHA2_40/8_256"),
        ("shake256", b"XMSSMT-SHAKE256_40/8_256"),
    ]:
        assert lib.hbs_scheme_standard(Scheme(hash_, name="xmssmt-40/8").handle) == standard
