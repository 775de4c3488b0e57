"""A plug-in in a drop-in, in an export and under the gate."""

import ctypes
import json
import random
import shutil
import subprocess

import libhbs
import pytest
from plugin_support import FAULTY, HARAKA, TUTORIAL, saved, toy
from support import ROOT, compile_c, hbsbench, make_repository, refused, require, succeeds

pytestmark = pytest.mark.slow
SMALL = ["--scheme", "slhdsa-128f-generic"]


@pytest.fixture(autouse=True)
def cache(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cäche with spaces"))


def with_header_and_flag(folder, form):
    saved(folder, "#pragma once\nenum sizes { WIDTH = GIVEN };\n", "sizes.h")
    text = TUTORIAL[form].replace("a, b, d, 16)", "a, b, d, WIDTH)")
    source = saved(folder, f'#include "sizes.h"\n#include "sizes.h"\n{text}')
    return ["--plugin", source, "--plugin-flags", "-O0 -D GIVEN=16"]


@pytest.mark.parametrize(("form", "compiler"), [("batched", "gcc"), ("vector", "clang")])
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


def test_a_drop_in_takes_no_library():
    done = hbsbench("dropin", "xmss", "--plugin", FAULTY, "--plugin-flags", "-lm")
    refused(done, "faulty cannot stand alone with the flag -lm")


@pytest.mark.parametrize("source", [FAULTY, HARAKA], ids=["batched", "vector"])
def test_an_export_builds_alone_and_signs_as_kat_does(tmp_path, source):
    (tmp_path / "crypto_sign").mkdir()
    (tmp_path / "do-part").touch()
    isa = "aesni" if libhbs.has_tier("aesni") else "portable"
    choice = ["--plugin", source, *SMALL, "--isa", isa, "--engine", "tuned"]
    succeeds("supercop", "export", tmp_path, *choice)
    (folder,) = tmp_path.glob("crypto_sign/*/hbsbench-*")
    rules = ["-Wall", "-fPIE", "-DSUPERCOP", "-DCRYPTO_NAMESPACE(name)=space_##name"]
    driver = ROOT / "tests" / "peers" / "try_folder.c"
    compile_c(*rules, "-iquote", folder, driver, *folder.glob("*.c"), "-o", tmp_path / "try")
    seed, message = bytes(range(48)), bytes(255 - i for i in range(59))
    answer = json.loads(succeeds("kat", *choice, "--seed", seed.hex(), "--message", message.hex()))
    signed = bytes.fromhex(answer["signature"]) + message
    assert subprocess.check_output([tmp_path / "try"]).endswith(signed)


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


def test_the_gate_finds_changed_outputs(tmp_path):
    changed = saved(tmp_path, FAULTY.read_text().replace("c15 + 1", "c15 + 3"))
    done = hbsbench("gate", "--plugin", changed, "--base-plugin", FAULTY, *SMALL)
    assert done.returncode == 1
    assert "makes no signature that the base accepts" in done.stderr


def test_the_gate_counts_a_plug_ins_own_instructions(tmp_path):
    require(shutil.which("valgrind"), "valgrind")
    slower = saved(tmp_path, f"#define FAULT SLOW\n{FAULTY.read_text()}")
    done = hbsbench("gate", "--counts", "--plugin", slower, "--base-plugin", FAULTY, *SMALL)
    assert done.returncode == 1
    assert "instructions" in done.stderr
