"""Hashes of any length as plug-ins: the shipped ones, the tutorial's, and AES permutations."""

import ctypes
import hashlib
import json
import random
import re

import libhbs
import lms_model
import pytest
from hbsbench.formats import results
from hbsbench.running import selection
from hbsbench.toolchain import active, compiling, shipped, worker
from plugin_support import EXAMPLES, GIMLI, plugin_cache, saved, signature
from support import BUILD, QUICK, ROOT, compile_c, hbsbench, refused, require, slow_if, succeeds

pytestmark = pytest.mark.usefixtures(plugin_cache.__name__)
slow = pytest.mark.slow
CASES = json.loads((ROOT / "tests" / "vectors" / "slhdsa-digest-form.json").read_text())["cases"]
SHIPPED = [slow_if(name != "ascon", name) for name in shipped.labels()]


def extended(digest):
    """Makes an extendable-output function of a 32-byte digest, by the documented rule."""

    def xof(data, length):
        first = digest(data)
        blocks = (digest(first + i.to_bytes(4, "big")) for i in range(-(-length // 32)))
        return (first if length <= 32 else b"".join(blocks))[:length]

    return xof


def independent(name):
    if name == "blake2s":
        return extended(lambda data: hashlib.blake2s(data).digest())
    try:
        from blake3 import blake3
        from Crypto.Hash import AsconXOF128, TurboSHAKE256
    except ImportError:
        require(False, "the packages blake3 and pycryptodome")
    return {
        "ascon": lambda data, length: AsconXOF128.new(data=data).read(length),
        "blake3": lambda data, length: blake3(data).digest(length),
        "turboshake256": lambda data, length: TurboSHAKE256.new(data=data).read(length),
    }[name]


@pytest.fixture(scope="session")
def xof_of(tmp_path_factory):
    """Gives the digest of a compiled plug-in, as the schemes call it."""
    made = tmp_path_factory.mktemp("xof") / "xof.so"
    source = ROOT / "tests" / "peers" / "plugin_xof.c"
    compile_c(f"-I{ROOT}", "-shared", "-fPIC", source, BUILD / "libhbs.a", "-o", made)
    call = ctypes.CDLL(str(made)).xof

    def of(plugin):
        entry = ctypes.CDLL(str(plugin.library)).hbs_entry_of_user

        def xof(data, length, *, best=True, step=2**30):
            out, size = ctypes.create_string_buffer(length + 1), ctypes.c_size_t
            call(entry, best, out, size(length), data, size(len(data)), size(step))
            assert out.raw[length] == 0
            return out.raw[:length]

        return xof

    return of


@pytest.fixture
def no_plugins():
    with active.using([], 20):
        yield


def loaded(name):
    shipped.load(name)
    return active.plugins[name]


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_hash_equals_its_package(no_plugins, xof_of, name):
    ours, theirs, draw = xof_of(loaded(name)), independent(name), random.Random(18)
    data = draw.randbytes(40_000)
    for size in range(3001):
        how = {"best": size % 2, "step": draw.choice([1, 7, 64, 200, 5000])}
        assert ours(data[:size], 32, **how) == theirs(data[:size], 32), size
        assert ours(data[: 3000 - size], size, **how) == theirs(data[: 3000 - size], size), size
    for size in range(3071, len(data), 1024):  # BLAKE3's tree takes every shape
        for more in range(3):
            assert ours(data[: size + more], 131) == theirs(data[: size + more], 131), size + more


def check_vectors(name, hash_, isa):
    for case in (case for case in CASES if case["hash"] == name):
        for target in selection.targets([case["scheme"]], [hash_], [isa], libhbs.ENGINES):
            inputs = [bytes.fromhex(case[part]) for part in ("seed", "message")]
            *_, answer = worker.replies("kat", target.spec, 0, inputs=inputs)
            assert (answer["public_key"], answer["verified"]) == (case["public_key"], True)
            digest = hashlib.sha256(bytes.fromhex(answer["signature"])).hexdigest()
            assert digest == case["signature_sha256"], target.spec


@pytest.mark.parametrize("name", SHIPPED)
def test_the_digest_forms_vectors(no_plugins, name, isa):
    assert sum(case["hash"] == name for case in CASES) == 2
    check_vectors(name, name, isa)


@pytest.mark.parametrize("name", SHIPPED)
def test_the_stateful_schemes_take_a_shipped_hash(no_plugins, name):
    """LMS's values miss the word boundaries, and XMSS's prefixes end with a block."""
    number = 5 + ["ascon", "turboshake256", "blake3", "blake2s"].index(name)
    for scheme in ("lms-n24-h5-w2", "lms-n32-h5-w1"):
        levels = lms_model.levels_of(scheme, digest=independent(name), number=number)
        seed = bytes(range(16 + levels[0].n))
        expected = [part.hex() for part in lms_model.sign(levels, seed, 3, b"abc")]
        for target in selection.targets([scheme], [name], engines=libhbs.ENGINES):
            *_, answer = worker.replies("kat", target.spec, 3, inputs=[seed, b"abc"])
            assert [answer["public_key"], answer["signature"]] == expected, target.spec
    both = selection.targets(["xmssmt-20/4"], [name], engines=libhbs.ENGINES)
    assert len(set(map(signature, both))) == 1


@slow
def test_a_plain_digest_that_wraps_a_library(tmp_path):
    require(worker.info()["openssl"], "libssl-dev")
    source = saved(
        tmp_path,
        '#define HBS_PLUGIN_VERSION 2\n#define HBS_PLUGIN_NAME "wrapped"\n'
        '#define HBS_PLUGIN_DIGEST\n#include "hbs_plugin.h"\n#include <openssl/evp.h>\n'
        "static void plugin_digest(uint8_t out[32], const uint8_t *in, size_t length) {\n"
        "    EVP_Digest(in, length, out, NULL, EVP_blake2s256(), NULL);\n}\n",
    )
    with active.using([compiling.compiled(source, ["-lcrypto"])], 20):
        check_vectors("blake2s", "wrapped", "portable")


@slow
@pytest.mark.parametrize(
    ("file", "name", "schemes"),
    [
        ("shake256.c", "shake256", ["slhdsa-n24-h6-d2-a4-k60-lgw3", "slhdsa-n32-h4-d2-a3-k9-lgw4"]),
        ("haraka.c", "haraka", ["slhdsa-192f", "xmssmt-20/4-masked", "slhdsa-128f-generic"]),
    ],
)
def test_an_example_signs_the_bytes_of_the_built_in_hash(file, name, schemes):
    with active.using([compiling.compiled(EXAMPLES / file)], 20):
        active.require_none_refused()
        for scheme in ["sphincs256", "xmssmt-20/4", "slhdsa-128f", *schemes]:
            (built_in,) = selection.targets([scheme], [name])
            ours = selection.targets([scheme], [f"{name}-plugin"], selection.usable_isas())
            ours += selection.targets([scheme], [f"{name}-plugin"], engines=["paper"])
            assert set(map(signature, ours)) == {signature(built_in)}, scheme


def test_a_users_hash_takes_a_shipped_ones_name_but_not_its_number_or_answers(no_plugins, tmp_path):
    def oid(name):
        (target,) = selection.targets(["xmssmt-20/4"], [name])
        seed = bytes(target.sizes.seed)
        *_, answer = worker.replies("kat", target.spec, 0, inputs=[seed, b""])
        (stateless,) = selection.targets(["slhdsa-128f"], [name])
        return answer["public_key"][:8], worker.ask("check", stateless.spec)["check"]

    assert oid("Ascon-XOF128") == ("e0051404", "known-answer")
    assert "ascon" not in {target.hash for target in selection.targets(["xmssmt-20/4"])}
    plain = saved(tmp_path, GIMLI["plain"].replace('"gimli"', '"ascon"'))
    active.add(compiling.compiled(plain))
    assert oid("ascon") == ("e0001404", "self-checked")


def test_the_tutorials_function_is_gimli_and_is_short(tmp_path, xof_of):
    xof = xof_of(compiling.compiled(saved(tmp_path, GIMLI["plain"]), ["-Wextra", "-Werror"]))
    # Gimli-Hash of the empty message, as its independent implementations give it.
    assert xof(b"", 32).hex() == "b0634b2c0b082aedc5c0a2fe4ee3adcfc989ec05de6f00addb04b3aaac271f67"
    assert len(GIMLI["plain"].splitlines()) < 30


def test_the_tutorial_leads_to_a_fair_table(tmp_path):
    succeeds("new-hash", "gimli", "--kind", "function", cwd=tmp_path)
    saved(tmp_path, GIMLI["plain"], "gimli.c")
    command = re.search(r"^hbsbench (run .*paper.*)", GIMLI["page"], re.M)[1].split()
    quick = [*QUICK, "--operation", "keygen", "--output", "run.json"]
    table = " ".join(succeeds(*command, *quick, cwd=tmp_path, HBSBENCH_LIBCRYPTO="").split())
    assert "Gimli-Hash* (plug-in: single)" in table
    assert "For Gimli-Hash, the fair comparison is this one" in table
    *_, series = results.load(tmp_path / "run.json").series
    assert (series.form, series.plugin.gives, series.plugin.interface) == ("digest", "digest", 2)


@slow
def test_the_tutorials_lanes_agree_with_its_function(tmp_path):
    function = GIMLI["plain"].partition('#include "hbs_plugin.h"')[2]
    both = saved(tmp_path, f"#define HBS_PLUGIN_XOF\n{GIMLI['vector']}{function}", "both.c")
    signatures = set()
    for source in (saved(tmp_path, GIMLI["plain"]), both):
        with active.using([compiling.compiled(source, ["-O1"])], 20):
            active.require_none_refused()
            targets = selection.targets(["slhdsa-128f", "xmssmt-20/4"], ["gimli"])
            signatures.add((*map(signature, targets), active.plugins["gimli"].facts.outputs))
    assert len(signatures) == 1


@pytest.mark.parametrize(
    ("kind", "form"),
    [
        ("function", "digest"),
        *(pytest.param(kind, "digest", marks=slow) for kind in ("permutation", "compression")),
        pytest.param("aes", "sponge", marks=slow),
    ],
)
def test_each_start_works_as_it_is(tmp_path, kind, form):
    succeeds("new-hash", "mine", "--kind", kind, cwd=tmp_path)
    flags = ["-Wextra", "-Werror", "-DHBS_SMALL_CODE"]
    with active.using([compiling.compiled(tmp_path / "mine.c", flags)], 20):
        active.require_none_refused()
        (target,) = selection.targets(["slhdsa-128f"], ["mine"])
        assert target.form == form
        assert worker.ask("check", target.spec)["check"] == "self-checked"


@pytest.mark.parametrize("scheme", ["xmss-10-masked", "slhdsa-128f-generic"])
def test_a_digest_has_no_form_that_folds_h(tmp_path, scheme):
    flags = ["--scheme", f"sphincs256,{scheme}", "--plugin", saved(tmp_path, GIMLI["plain"])]
    refused(hbsbench("run", *flags), "gimli has no", "form; use")
