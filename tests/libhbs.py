"""The shared library, called through its public header as any program would."""

import ctypes
import json
from ctypes import byref, c_size_t, c_void_p, create_string_buffer
from hashlib import sha256

import pytest
from support import BUILD, ROOT

HASHES = ["chacha12", "haraka", "areion", "simpira", "sha256", "shake256"]
ISAS = ["portable", "aesni", "vaes256", "avx512"]
ENGINES = ["tuned", "paper"]
OK, BAD_SIGNATURE, UNKNOWN_OID, KEY_USED_UP = 0, -1, -13, -16
DETERMINISTIC, HEDGED = 0, 1

lib = ctypes.CDLL(str(BUILD / "libhbs.so"))
lib.hbs_scheme_standard.restype = ctypes.c_char_p
lib.hbs_scheme_refusal.restype = lib.hbs_prehash_name.restype = ctypes.c_char_p
lib.hbs_scheme_oid.restype = ctypes.c_uint32


def vectors(name):
    return json.loads((ROOT / "tests" / "vectors" / f"{name}.json").read_text())


def call(function, *arguments):
    """Calls hbs_FUNCTION, with ints as size_t and strs as C strings, and returns its status."""
    converted = [
        c_size_t(a) if isinstance(a, int) else a.encode() if isinstance(a, str) else a
        for a in arguments
    ]
    return getattr(lib, f"hbs_{function}")(*converted)


def has_tier(isa):
    return call("isa_check", isa) == OK


def require_tier(isa):
    if not has_tier(isa):
        pytest.skip(f"this CPU lacks the {isa} tier")


def output(function, length, *arguments, first=()):
    out = create_string_buffer(length)
    assert call(function, *first, out, *arguments) == OK
    return out.raw


class Hash:
    def __init__(self, name, isa=None):
        self.handle = c_void_p()
        assert call("hash_new", byref(self.handle), name, isa) == OK

    def f(self, data):
        return output("f", len(data), data, len(data) // 32, first=[self.handle])

    def h(self, data):
        return output("h", len(data) // 2, data, len(data) // 64, first=[self.handle])


class Options(ctypes.Structure):
    _fields_ = (
        ("context", ctypes.c_char_p),
        ("context_length", c_size_t),
        ("prehash", ctypes.c_char_p),
        ("internal", ctypes.c_int),
        ("mode", ctypes.c_int),
        ("randomness", ctypes.c_char_p),
        ("randomness_length", c_size_t),
        ("progress", c_void_p),
        ("progress_context", c_void_p),
    )

    @classmethod
    def of(cls, context=b"", prehash=None, internal=False, randomness=None):
        name, length = prehash and prehash.encode(), len(randomness or b"")
        return cls(context, len(context), name, internal, DETERMINISTIC, randomness, length)


class Scheme:
    def __init__(self, hash_name, isa=None, engine=None, name="sphincs256"):
        self.handle = c_void_p()
        assert call("scheme_new", byref(self.handle), name, hash_name, isa, engine) == OK

    def size(self, of):
        return call(f"{of}_bytes", self.handle)

    def keygen(self, seed, index=0):
        public, secret = (create_string_buffer(self.size(k)) for k in ("public_key", "secret_key"))
        keys = (public, len(public), secret, len(secret))
        assert call("keygen_at_index", self.handle, *keys, seed, len(seed), index, None, None) == OK
        return public.raw, secret.raw

    def sign(self, message, key, context=b"", mode=DETERMINISTIC):
        size = self.size("signature")
        if context or mode != DETERMINISTIC:
            arguments = (message, len(message), context, len(context), key, len(key), mode)
            return output("sign_with_context", size, size, *arguments, first=[self.handle])
        return output("sign", size, size, message, len(message), key, len(key), first=[self.handle])

    def sign_with(self, options, message, key):
        """Gives the status and the signature."""
        signature = create_string_buffer(self.size("signature"))
        arguments = (signature, len(signature), message, len(message), key, len(key))
        return call("sign_with_options", self.handle, *arguments, byref(options)), signature.raw

    def verify_with(self, options, signature, message, key):
        arguments = (signature, len(signature), message, len(message), key, len(key))
        return call("verify_with_options", self.handle, *arguments, byref(options))

    def sign_stateful(self, message, key):
        """Gives the status, the signature and the key as it is afterwards."""
        signature = create_string_buffer(self.size("signature"))
        state = create_string_buffer(key, len(key))
        arguments = (signature, len(signature), message, len(message), state, len(state))
        return call("sign_stateful", self.handle, *arguments), signature.raw, state.raw

    def verify(self, signature, message, key, context=b""):
        signed = (self.handle, signature, len(signature), message, len(message))
        if context:
            return call("verify_with_context", *signed, context, len(context), key, len(key))
        return call("verify", *signed, key, len(key))


def check_stateful_answers(scheme, case, signatures):
    """The key walks to each index from a few before it, so that the traversal is in the answer."""
    for expected in signatures:
        first = max(expected["index"] - 3, 0)
        public, key = scheme.keygen(bytes.fromhex(case["seed"]), first)
        assert public.hex() == case["public_key"]
        message = bytes.fromhex(expected["message"])
        for _ in range(first, expected["index"] + 1):
            status, signature, key = scheme.sign_stateful(message, key)
        assert status == OK
        assert sha256(signature).hexdigest() == expected["signature_sha256"]
        assert scheme.verify(signature, message, public) == OK
