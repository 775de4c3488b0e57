"""The primitives of the papers: their vectors on every path, and a plain model for the rest."""

import json
import platform
import random
import re
import shutil
import subprocess
from dataclasses import replace

import papers_model as model
import pytest
from hbsbench.base.errors import HbsError
from hbsbench.formats.jobs import LIBRARY
from hbsbench.papers import primitives
from hbsbench.papers.primitives import Call, call, catalogue, standard_call
from hbsbench.toolchain import worker
from libhbs import require_tier, vectors
from support import BUILD, QUICK, hbsbench, require

VECTORS = vectors("other-primitives")
OWN = [p for p in catalogue().values() if not p.from_library]
AEADS = [p for p in OWN if p.aead and p.undoes]


@pytest.fixture(params=["portable", "aesni"])
def isa(request):
    require_tier(request.param)
    return request.param


def cases(*groups):
    for group in groups:
        for vector in VECTORS[group]["vectors"]:
            hexadecimal = {k for k, v in vector.items() if isinstance(v, str) and k != "function"}
            yield vector | {key: bytes.fromhex(vector[key]) for key in hexadecimal}


def plain(name, data, **more):
    return Call(name, data, len(data), **more)


def counting(length):
    return bytes(i % 256 for i in range(length))


def known_answers():
    """Gives each call of the outside vectors, with its output or the start of it."""
    for bits in (224, 256, 384, 512):
        for v in cases(f"shavite3_{bits}"):
            message, salt = counting(v["len"]), bytes(32 if bits <= 256 else 64)
            yield plain(f"shavite3-{bits}", message), v["digest"]
            yield plain(f"shavite3-{bits}-mac", message, key=salt), v["digest"]
    for v in cases("shavite3_compress"):
        data = v["h"] + v["block"] + v["salt"] + v["counter_le"]
        yield plain(f"shavite3-{v['function'].lower()}", data), v["out"]
    for v in cases("aesq"):
        yield plain("aesq", v["in"]), v["out"]
    for v in cases("areion_inverse"):
        yield plain(f"areion{v['width']}-inverse", v["in"]), v["inverse_out"]
        yield plain(f"areion{v['width']}", v["inverse_out"]), v["in"]
    for v in cases("areion512_md_paper", "areion512_md", "areion512_md_len32_only"):
        yield plain("areion512-md", v["msg"] if "msg" in v else counting(v["len"])), v["digest"]
    for mode, groups in (("opp", ["_paper", ""]), ("otr", ["_paper"])):
        for v in cases(*(f"areion256_{mode}{group}" for group in groups)):
            more = {key: v[key] for key in ("key", "nonce", "ad")}
            yield plain(f"areion256-{mode}", v["msg"], **more), v["ct"] + v["tag"]
    for v in cases("areion512_kwf_paper"):
        yield plain("areion512-kwf", v["msg"], key=v["key"], nonce=bytes(16), ad=v["ad"]), v["ct"]
    for v in cases("rijndael256", "fips197"):
        cipher = "rijndael256" if len(v["pt"]) == 32 else f"aes{8 * len(v['key'])}"
        yield plain(f"{cipher}-ke", v["key"] + v["pt"]), v["ct"]
    for name in ("haraka", "areion", "simpira"):
        for function, bits in (("F", 256), ("H", 512)):
            for v in vectors("primitives")["hashes"][name][function]:
                yield plain(f"{name}{bits}-dm", bytes.fromhex(v["in"])), bytes.fromhex(v["out"])


def test_every_vector_passes(isa):
    calls, answers = zip(*known_answers(), strict=True)
    for one, answer, output in zip(calls, answers, call(calls, isa), strict=True):
        assert (output[: len(answer)] if one.name == "areion256-opp" else output) == answer, one


def test_the_model_passes_every_vector_too():
    for one, answer in known_answers():
        if not catalogue()[one.name].undoes:
            assert model.output(one)[: len(answer)] == answer, one


def test_the_answers_checked_before_timing_are_the_models():
    assert json.loads(primitives.ANSWERS.read_text()) == model.answers()


def test_every_primitive_passes_its_check_and_is_labelled(isa):
    labels = primitives.check([p.name for p in OWN], isa)
    assert labels["areion256-otr-decrypt"] == labels["shavite3-384"] == "known-answer"
    assert labels["lp362"] == labels["haraka512-r15-inverse"] == "model-checked"


@pytest.mark.parametrize("name", [p.name for p in catalogue().values() if p.from_library])
def test_a_librarys_primitive_passes_its_check(name):
    primitive = catalogue()[name]
    if not primitive.present:  # Even CI may lack one, since Debian 12 has no libblake3.
        pytest.skip(f"needs another library; {primitive.remedy}")
    assert primitives.check([name], LIBRARY) == {name: "known-answer"}


def random_calls(primitive, source):
    """Gives calls at the lengths where the padding or the number of blocks changes."""
    lengths = [0, 1, 15, 16, 27, 28, 31, 32, 53, 54, 64, 109, 110, 128, 161, 320, primitive.least]
    for length in sorted(set(filter(primitive.takes, lengths))):
        key_bytes = source.choice([16, 32]) if "256-o" in primitive.name else primitive.key_bytes
        ad_bytes = source.choice(lengths) if primitive.aead else 0
        sizes = {"key": key_bytes, "nonce": 16, "ad": ad_bytes}
        more = {key: source.randbytes(size) for key, size in sizes.items()}
        yield plain(primitive.undoes or primitive.name, source.randbytes(length), **more)


def test_random_inputs_agree_with_the_model(isa):
    source = random.Random(1)
    chosen = [p for p in OWN if not p.undoes and not p.name.startswith(("chacha", "shake"))]
    calls = [one for primitive in chosen for one in random_calls(primitive, source)]
    for one, output in zip(calls, call(calls, isa), strict=True):
        assert output == model.output(one), one


def test_parallel_inputs_equal_single_calls(isa):
    source = random.Random(2)
    singles, batches = [], []
    for primitive in (p for p in OWN if p.least == p.most):
        for inputs in (2, 3, 4, 15):
            data = [source.randbytes(primitive.least) for _ in range(inputs)]
            batches.append(Call(primitive.name, b"".join(data), primitive.least, inputs=inputs))
            singles += [plain(primitive.name, part) for part in data]
    assert b"".join(call(batches, isa)) == b"".join(call(singles, isa))


def test_inverses_invert(isa):
    source = random.Random(3)
    pairs = [(p, one) for p in OWN if p.undoes for one in random_calls(p, source)]
    outputs = call([one for _, one in pairs], isa)
    back = [replace(c, name=p.name, data=out) for (p, c), out in zip(pairs, outputs, strict=True)]
    assert call(back, isa) == [one.data for _, one in pairs]


@pytest.mark.parametrize("primitive", AEADS, ids=lambda p: p.name)
def test_aeads_reject_any_change_and_give_nothing_away(primitive, isa):
    def flipped(data, at):
        return data[:at] + bytes([data[at] ^ 1 << at % 8]) + data[at + 1 :]

    sealing = standard_call(catalogue()[primitive.undoes])
    good = replace(sealing, name=primitive.name, data=call([sealing], isa)[0])
    places = {0, 17, *range(len(good.data) - 33, len(good.data))}
    forged = [replace(good, data=flipped(good.data, at)) for at in places]
    forged += [replace(good, ad=flipped(good.ad, 166)), replace(good, key=flipped(good.key, 3))]
    if "kwf" in primitive.name:
        forged.append(replace(good, message_bytes=15))
    else:
        forged.append(replace(good, nonce=flipped(good.nonce, 0)))
    assert call([good, *forged], isa) == [sealing.data] + [None] * len(forged)

    c = forged[0]
    strings = c.key.hex(), c.nonce.hex(), c.ad.hex(), 1, c.data.hex()
    (reply,) = worker.replies("call", c.name, isa, c.message_bytes, *strings)
    assert reply["out"] == "00" * c.message_bytes


@pytest.mark.parametrize(
    ("name", "length", "key_bytes"),
    [
        ("areion256-otr", 0, 16),
        ("areion256-otr", 96, 16),
        ("simpira256-otr-decrypt", 65, 16),
        ("areion512-kwf", 17, 16),
        ("areion512-kwf", 16, 32),
        ("areion256-opp", 5, 24),
        ("areion512-md", 2**29, 0),
        ("haraka256-dm", 64, 0),
        ("lane-star", 32, 0),
        ("shavite3-512-mac", 8, 32),
    ],
)
def test_lengths_without_a_definition_are_refused(name, length, key_bytes):
    one = Call(name, bytes(length % 1000), length, key=bytes(key_bytes), nonce=bytes(16))
    with pytest.raises(HbsError, match="not defined for"):
        call([one], "portable")


def test_a_wrong_constant_is_refused_before_timing(tmp_path):
    program, constant = (BUILD / "hbs-worker").read_bytes(), model.HARAKA[59] * 4
    assert constant in program
    (tmp_path / "hbs-worker").write_bytes(program.replace(constant, bytes(64)))
    (tmp_path / "hbs-worker").chmod(0o755)
    selection = ["--primitive", "haraka512-r15-inverse", *QUICK]
    done = hbsbench("hashes", *selection, HBSBENCH_WORKER=str(tmp_path / "hbs-worker"))
    assert (done.returncode, done.stdout) == (1, "")
    assert "fails its known answer" in done.stderr


@pytest.mark.slow
def test_nothing_is_read_or_written_out_of_bounds(monkeypatch, isa):
    require((BUILD / "sanitized" / "hbs-worker").exists(), "a compiler with ASan and UBSan")
    monkeypatch.setenv("HBSBENCH_WORKER", str(BUILD / "sanitized" / "hbs-worker"))
    test_every_vector_passes(isa)
    test_inverses_invert(isa)
    test_parallel_inputs_equal_single_calls(isa)
    primitives.check([p.name for p in OWN], isa)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86-64 has the probe")
def test_the_latency_probe_takes_its_key_from_the_aes_unit():
    """A key from another unit may cost a bypass cycle, so that Skylake's 4 cycles read as 5."""
    require(shutil.which("objdump"), "objdump")
    command = ["objdump", "--disassemble=aesenc_chain", BUILD / "hbs-worker"]
    listing = subprocess.check_output(command, text=True)
    (_, first_written), *chain = re.findall(r"vaesenc +(%xmm\d+),%xmm\d+,(%xmm\d+)", listing)
    assert {key for key, _ in chain} == {first_written}
