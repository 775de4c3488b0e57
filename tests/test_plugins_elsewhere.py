"""A plug-in in a drop-in, in an export, under the gate, on another machine and in the model."""

import ctypes
import hashlib
import json
import random
import shutil
import subprocess

import libhbs
import pytest
from hbsbench.formats import results
from plugin_support import FAULTY, FAULTY_XOF, GIMLI, HARAKA, TUTORIAL, plugin_cache, saved, toy
from support import (
    QUICK,
    ROOT,
    compile_c,
    hbsbench,
    make_repository,
    refused,
    require,
    rows_of,
    succeeds,
)
from test_hosts import ssh

pytestmark = pytest.mark.usefixtures(plugin_cache.__name__)
slow, exhaustive = pytest.mark.slow, pytest.mark.exhaustive
SMALL = ["--scheme", "slhdsa-128f-generic"]


def with_header_and_flag(folder, form):
    saved(folder, "#pragma once\nenum sizes { WIDTH = GIVEN };\n", "sizes.h")
    text = TUTORIAL[form].replace("a, b, d, 16)", "a, b, d, WIDTH)")
    source = saved(folder, f'#include "sizes.h"\n#include "sizes.h"\n{text}')
    return ["--plugin", source, "--plugin-flags", "-O0 -D GIVEN=16"]


@pytest.mark.parametrize(("form", "compiler"), [("batched", "gcc"), ("vector", "clang")])
@slow
def test_a_drop_in_stands_alone(tmp_path, form, compiler):
    apart = tmp_path / "apart"
    plugin = with_header_and_flag(tmp_path, form)
    succeeds("dropin", "sphincs256", *plugin, "--output", apart / "hash.c")
    flags = ["-Wall", "-Wextra", "-shared", "-fPIC", "-Wl,-z,defs"]
    compile_c(*flags, "hash.c", "-o", "hash.so", compiler=compiler, cwd=apart)
    hooks, out = ctypes.CDLL(str(apart / "hash.so")), ctypes.create_string_buffer(32)
    for hook, size in ((hooks.hash_n_n, 32), (hooks.hash_2n_n, 64)):
        data = random.Random(size).randbytes(size)
        assert (hook(out, data), out.raw) == (0, toy(data))


@pytest.mark.parametrize(
    "choice",
    [
        pytest.param(["--hash", "blake2s"], marks=exhaustive),
        pytest.param(["--plugin", FAULTY_XOF], marks=slow),
    ],
    ids=["shipped", "function"],
)
def test_a_drop_in_for_xmss_takes_the_digest_form(tmp_path, choice):
    succeeds("dropin", "xmss", *choice, "--output", tmp_path / "hash.c")
    compile_c("-Wall", "-shared", "-fPIC", "-Wl,-z,defs", "hash.c", "-o", "hash.so", cwd=tmp_path)
    out, key, message = ctypes.create_string_buffer(32), bytes(range(32)), bytes(32)
    sizes = (ctypes.c_uint * 64)(*[32] * 64)  # n and the length of the padding are among them
    assert ctypes.CDLL(str(tmp_path / "hash.so")).prf(sizes, out, message, key) == 0
    if "blake2s" in choice:
        assert out.raw == hashlib.blake2s((3).to_bytes(32, "big") + key + message).digest()


@slow
def test_a_drop_in_takes_no_library():
    done = hbsbench("dropin", "xmss", "--plugin", FAULTY, "--plugin-flags", "-lm")
    refused(done, "faulty cannot stand alone with the flag -lm")


@pytest.mark.parametrize(
    "choice",
    [
        pytest.param(["--plugin", FAULTY, *SMALL], marks=slow),
        pytest.param(["--plugin", HARAKA, *SMALL], marks=slow),
        pytest.param(["--plugin", FAULTY_XOF, "--scheme", "slhdsa-128f"], marks=slow),
        pytest.param(["--hash", "blake3", "--scheme", "slhdsa-128f"], marks=exhaustive),
    ],
    ids=["batched", "vector", "function", "shipped"],
)
def test_an_export_builds_alone_and_signs_as_kat_does(tmp_path, choice):
    (tmp_path / "crypto_sign").mkdir()
    (tmp_path / "do-part").touch()
    isa = "aesni" if libhbs.has_tier("aesni") else "portable"
    choice = [*choice, "--isa", isa, "--engine", "tuned"]
    succeeds("supercop", "export", tmp_path, *choice)
    (folder,) = tmp_path.glob("crypto_sign/*/hbsbench-*")
    rules = ["-Wall", "-fPIE", "-DSUPERCOP", "-DCRYPTO_NAMESPACE(name)=space_##name"]
    driver = ROOT / "tests" / "peers" / "try_folder.c"
    compile_c(*rules, "-iquote", folder, driver, *folder.glob("*.c"), "-o", tmp_path / "try")
    seed, message = bytes(range(48)), bytes(255 - i for i in range(59))
    answer = json.loads(succeeds("kat", *choice, "--seed", seed.hex(), "--message", message.hex()))
    signed = bytes.fromhex(answer["signature"]) + message
    assert subprocess.check_output([tmp_path / "try"]).endswith(signed)


@slow
def test_the_gate_compares_with_the_file_at_a_commit(tmp_path):
    source = saved(tmp_path, f'#include "choice.h"\n{FAULTY.read_text()}')
    choice = saved(tmp_path, "", "choice.h")
    make_repository(tmp_path)
    gate = ["gate", "--plugin", source, "--base", "HEAD", *SMALL]

    choice.write_text("#define FAULT BATCH_DIFFERS\n")
    done = hbsbench(*gate)
    assert done.returncode == 1
    assert "the plug-in faulty is refused" in done.stderr

    choice.write_text("")
    assert "Passed: 3 ok" in succeeds(*gate, "--counts", "--no-instructions")


@slow
def test_the_gate_finds_changed_outputs(tmp_path):
    changed = saved(tmp_path, FAULTY.read_text().replace("c15 + 1", "c15 + 3"))
    done = hbsbench("gate", "--plugin", changed, "--base-plugin", FAULTY, *SMALL)
    assert done.returncode == 1
    assert "makes no signature that the base accepts" in done.stderr


@slow
def test_the_gate_counts_a_plug_ins_own_instructions(tmp_path):
    require(shutil.which("valgrind"), "valgrind")
    slower = saved(tmp_path, f"#define FAULT SLOW\n{FAULTY.read_text()}")
    done = hbsbench("gate", "--counts", "--plugin", slower, "--base-plugin", FAULTY, *SMALL)
    assert done.returncode == 1
    assert "instructions" in done.stderr


@pytest.mark.usefixtures(ssh.__name__)
@slow
def test_plug_ins_are_measured_on_another_machine_with_their_phases(request, tmp_path):
    plugins = ["--plugin", FAULTY, "--plugin", saved(tmp_path, GIMLI["plain"]), "--hash", "faulty"]
    flags = ["--scheme", "slhdsa-128f", "--operation", "keygen", "--phases", *QUICK]
    flags += ["--host", "alpha", "--output", tmp_path / "run.json"]
    succeeds("run", *plugins, *flags, **request.getfixturevalue("ssh"))
    rows = {series.hash: series for series in results.load(tmp_path / "run.json").series}
    assert rows.keys() == {"faulty", "gimli"}
    assert all(row.phases.chains > row.phases.rest for row in rows.values())


@slow
def test_the_code_for_another_cpu_keeps_to_its_tier():
    libhbs.require_tier("aesni")
    flags = ["--scheme", "slhdsa-128f", "--operation", "keygen", *QUICK, "--format", "csv"]
    (row,) = rows_of(succeeds("run", "--cpu", "haswell", "--hash", "ascon", *flags))
    assert (row["isa"], row["code_for"]) == ("aesni", "Haswell")
    native = ["--plugin", FAULTY_XOF, "--plugin-flags", "-march=native"]
    refused(hbsbench("run", "--cpu", "haswell", *native), "-march=native is for this CPU")


@exhaustive
def test_the_model_counts_a_plug_ins_own_instructions(tmp_path):
    require(shutil.which("llvm-mca-19"), "llvm-19")
    flags = ["--cpu", "icelake", "--scheme", "slhdsa-128f", "--engine", "tuned", "--format", "csv"]
    plugins = ["--plugin", saved(tmp_path, GIMLI["plain"]), "--hash", "ascon"]
    rows = rows_of(succeeds("model", *flags, *plugins))
    cycles = {row["hash"]: int(row["cycles"]) for row in rows if row["operation"] == "keygen"}
    # A key takes 4,527 calls, of at least 5 permutations with 24 rounds of 4 dependent steps.
    assert cycles["gimli"] > 4527 * 5 * 24 * 4
    # It takes 36,518 of Ascon's, whose 12 rounds have over 20 instructions on 2 ports for 8 lanes.
    assert 1 < cycles["ascon"] / (36_518 * 12 * 20 / 2 / 8) < 3
    done = hbsbench("model", *flags, "--plugin", FAULTY_XOF, "--plugin-flags", "-lm")
    assert done.returncode == 2
    assert "the model cannot see the code that faulty links" in done.stderr
