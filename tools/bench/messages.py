"""The targets for long messages. A call takes about a millisecond, so the two sides alternate here,
by the wall clock."""

import ctypes
import hashlib
import random
import ssl
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from hbsbench.analysis import stats
from hbsbench.analysis.stats import Estimate
from hbsbench.base import paths
from hbsbench.base.errors import CheckFailed
from hbsbench.render.document import Document, Table

from tools.bench.targets import HEADER, judged

MESSAGE = random.Random(1).randbytes(1 << 20)
REPEATS = 300
MOST_OVER_OPENSSL = 1.1

# Here is a set for each family and each hash of messages, with that hash's name in hashlib.
SETS = {
    ("slhdsa-128s", "sha256"): "sha256",
    ("slhdsa-192s", "sha256"): "sha512",
    ("slhdsa-128s", "shake256"): "shake_256",
    ("XMSS-SHA2_10_256", None): "sha256",
    ("XMSS-SHA2_10_512", None): "sha512",
    ("XMSS-SHAKE_10_256", None): "shake_128",
    ("XMSS-SHAKE256_10_256", None): "shake_256",
    ("lms-n32-h5-w4", "sha256"): "sha256",
    ("lms-n32-h5-w4", "shake256"): "shake_256",
}

Work = Callable[[], object]


def _alternating(*works: Work) -> list[list[float]]:
    def seconds(work: Work) -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    rounds = [[seconds(work) for work in works] for _ in range(REPEATS)]
    return [list(column) for column in zip(*rounds, strict=True)]


def _call(function: Callable[..., int], *arguments: object) -> None:
    if status := function(*arguments):
        raise CheckFailed(f"a call of libhbs failed with status {status}; run `make test`")


def _sized(*buffers: bytes | ctypes.Array[ctypes.c_char]) -> list[object]:
    return [part for buffer in buffers for part in (buffer, ctypes.c_size_t(len(buffer)))]


def blake512_ratio(library: Path, over: Path) -> Estimate:
    arguments = ctypes.create_string_buffer(64), *_sized(MESSAGE)
    works = (partial(_call, ctypes.CDLL(str(p)).hbs_blake512, *arguments) for p in (library, over))
    return stats.ratio(*map(stats.Observations.of, _alternating(*works)))


def over_openssl(name: str, hash_: str | None, digest: str) -> Estimate:
    """Our time is what the long message adds to the verification of an empty one."""
    hbs, scheme = ctypes.CDLL(str(paths.worker().with_name("libhbs.so"))), ctypes.c_void_p()
    names = name.encode(), hash_ and hash_.encode(), None, None
    _call(hbs.hbs_scheme_new, ctypes.byref(scheme), *names)
    public, secret = (
        ctypes.create_string_buffer(size(scheme))
        for size in (hbs.hbs_public_key_bytes, hbs.hbs_secret_key_bytes)
    )
    _call(hbs.hbs_keygen, scheme, *_sized(public, secret))

    def verification(message: bytes) -> Work:
        signature = ctypes.create_string_buffer(hbs.hbs_signature_bytes(scheme))
        _call(hbs.hbs_sign_stateful, scheme, *_sized(signature, message, secret))
        return partial(_call, hbs.hbs_verify, scheme, *_sized(signature, message, public))

    works = verification(MESSAGE), verification(b""), partial(hashlib.new, digest, MESSAGE)
    long, empty, theirs = _alternating(*works)
    hbs.hbs_scheme_free(scheme)
    added = [with_message - without for with_message, without in zip(long, empty, strict=True)]
    return stats.ratio(*map(stats.Observations.of, (added, theirs)))


def bench() -> Document:
    rows = [
        judged(f"{name}, {digest}", over_openssl(name, hash_, digest), most=MOST_OVER_OPENSSL)
        for (name, hash_), digest in SETS.items()
    ]
    note = f"{ssl.OPENSSL_VERSION} and we alternated {REPEATS} times, by the wall clock."
    return Document([Table("Hashing a 1 MiB message, over OpenSSL", HEADER, [rows], 1)], [note])
