"""Each drop-in, compiled alone, against libhbs and the definitions in docs/xmss.md."""

import ctypes
import hashlib
import random
from ctypes import c_uint, c_uint32, c_ulonglong, create_string_buffer
from functools import reduce
from itertools import product

import libhbs
import pytest
from support import compile_c, hbsbench, refused, slow_if, succeeds

SHORT = libhbs.HASHES[:4]


def build(folder, *arguments):
    """Compiles a drop-in. The cases alternate between gcc and clang."""
    succeeds("dropin", *arguments, "--output", folder / "hash.c")
    compiler = ("gcc", "clang")[(libhbs.HASHES.index(arguments[2]) + len(arguments)) % 2]
    flags = ["-O2", "-Wall", "-Wextra", "-shared", "-fPIC", "-Wl,-z,defs"]
    compile_c(*flags, "hash.c", "-o", "hash.so", compiler=compiler, cwd=folder)
    return ctypes.CDLL(str(folder / "hash.so"))


def xor(a, b):
    return bytes(x ^ y for x, y in zip(a, b, strict=True))


def check(hook, expected, data, *more, first=()):
    """Calls a hook with its output apart from the input, on it, and overlapping it."""
    for offset in (200, 1, 6):
        memory = create_string_buffer(b"\0" + data, 300)
        source, out = ctypes.byref(memory, 1), ctypes.byref(memory, offset)
        assert hook(*first, out, source, *more) == 0
        assert memory.raw[offset : offset + len(expected)] == expected


def cases(all_of_them, *quick):
    return [slow_if(case not in quick, *case) for case in all_of_them]


@pytest.mark.parametrize("name", cases(zip(libhbs.HASHES), ("chacha12",)))
def test_sphincs256_hooks(tmp_path, name):
    hooks, ours = build(tmp_path, "sphincs256", "--hash", name), libhbs.Hash(name)
    draw = random.Random(name).randbytes
    x, mask, message = draw(64), draw(64), draw(150)
    check(hooks.hash_n_n, ours.f(x[:32]), x[:32])
    check(hooks.hash_n_n_mask, ours.f(xor(x, mask)[:32]), x[:32], mask)
    check(hooks.hash_2n_n, ours.h(x), x)
    check(hooks.hash_2n_n_mask, ours.h(xor(x, mask)), x, mask)
    for hook, function, size in (
        (hooks.varlen_hash, "blake256", 32),
        (hooks.msg_hash, "blake512", 64),
    ):
        digest = libhbs.output(function, size, message, len(message))
        check(hook, digest, message, c_ulonglong(len(message)))


@pytest.mark.parametrize(
    ("name", "masked"),
    cases(
        [*product(libhbs.HASHES, [False]), *product(SHORT, [True])],
        ("sha256", False),
    ),
)
def test_xmss_hooks(tmp_path, name, masked):
    hooks = build(tmp_path, "xmss", "--hash", name, *(["--masked"] if masked else []))
    ours, params = libhbs.Hash(name), [(c_uint * 2)(32, 32)]

    def standard(data):
        return (
            hashlib.shake_256(data).digest(32)
            if name == "shake256"
            else hashlib.sha256(data).digest()
        )

    def keyed(domain, key, data):
        whole = domain.to_bytes(32, "big") + key + data
        pieces = [whole[i : i + 32] for i in range(0, len(whole), 32)]
        return reduce(lambda s, m: ours.h(s + m), pieces) if name in SHORT else standard(whole)

    draw = random.Random(name).randbytes
    x, seed, message = draw(64), draw(32), draw(100)
    words = [1, 2, 3, 4, 5, 6, 0x01020304, 9]
    address, as_bytes = (c_uint32 * 8)(*words), b"".join(w.to_bytes(4, "big") for w in words)
    key, mask0, mask1 = (keyed(3, seed, as_bytes[:31] + bytes([i])) for i in range(3))
    f_input, h_input = xor(x[:32], mask0), xor(x, mask0 + mask1)

    out = create_string_buffer(32)
    hooks.addr_to_bytes(out, address)
    assert out.raw == as_bytes
    check(hooks.prf, keyed(3, seed, x[:32]), x[:32], seed, first=params)
    check(hooks.prf_keygen, keyed(4, seed, x), x, seed, first=params)
    step = ours.f(f_input) if masked else keyed(0, key, f_input)
    check(hooks.thash_f, step, x[:32], seed, address, first=params)
    node = ours.h(h_input) if masked else keyed(1, key, h_input)
    check(hooks.thash_h, node, x, seed, address, first=params)
    digest = standard((2).to_bytes(32, "big") + x + (2**40).to_bytes(32, "big") + message)
    rest = x[32:], c_ulonglong(2**40), create_string_buffer(bytes(128) + message), c_ulonglong(100)
    check(hooks.hash_message, digest, x[:32], *rest, first=params)
    assert hooks.prf((c_uint * 2)(64, 64), out, x, seed) != 0


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        (["sphincs256", "--hash", "haraka", "--masked"], "is for xmss"),
        (["xmss", "--hash", "sha256", "--masked"], "no masked form"),
        (["xmss", "--hash", "openssl-sha256"], "openssl-sha256 needs"),
        (["xmss", "--hash", "haraka", "--output", "hash.c"], "--force"),
    ],
)
def test_a_mistake_leaves_the_references_own_file(tmp_path, arguments, phrase):
    (tmp_path / "hash.c").write_text("theirs")
    refused(hbsbench("dropin", *arguments, cwd=tmp_path), phrase)
    assert (tmp_path / "hash.c").read_text() == "theirs"
