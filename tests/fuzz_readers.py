"""What atheris and test_fuzz_readers.py try on the readers of result files and SUPERCOP's data."""

import gzip
import json
import tempfile
from contextlib import suppress
from pathlib import Path

from hbsbench.base.errors import HbsError
from hbsbench.formats import results
from hbsbench.supercop.importing import Choices, import_run
from support import made_up_result
from test_supercop_import import block

ODD_VALUES = [
    *(None, True, [], {}, [[]], 0, 1, -1, 0.5, 2**53, 2**64, 10**400, float("nan"), float("inf")),
    *("", " ", "a\nb", "\ud800", "é" * 2001, "perf", "supercop", "supercop-import", "mean", "stq2"),
    *("0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "2020-02-02T02:02:02+00:00:01"),
]
ODD_WORDS = [
    *(b"", b"-", b"0", b"-1", b"+0", b"1e9", b"9" * 15, b"9" * 5000, b"00000000", b"20261340"),
    *(b"/", b"\0", b"\xff", "²".encode(), "٣".encode(), b"x" * 2001, b"crypto_sign/", b"_"),
    *(b"try", b"tryfails", b"fromcompiler", b"implementation", b"cycles", b"keypair_cycles"),
]


def _check_reading(read, data, folder):
    """A reader refuses a file with an HbsError, or gives a result that can be saved and loaded.
    Returns whether it gave one."""
    path = folder / "input"
    path.write_bytes(data)
    try:
        result = read(path)
    except HbsError:
        return False
    path.write_bytes(results.dumps(result).encode())
    assert results.load(path) == result
    return True


def check_result(data, folder):
    return _check_reading(results.load, data, folder)


def check_supercop(data, folder):
    return _check_reading(lambda path: import_run(path, Choices())[0], data, folder)


def result_seeds():
    measured = made_up_result()
    del measured["series"][2:]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "data")
        path.write_text(block())
        imported = results.dumps(import_run(path, Choices())[0])
    return [json.dumps(measured).encode(), imported.encode()]


def supercop_seeds():
    start = " ".join(block().split()[:6])
    failures = (
        f"{start} fromcompiler crypto_sign/sphincs256/ref cc a.c a.c:1: error: no\n"
        f"{start} tryfails crypto_sign/sphincs256/sse cc error 111\n"
    )
    ours = block("sphincs256haraka", "hbsbench-tuned-aesni", counter="amd64-pmc")
    texts = [block() + failures, block(legacy=True), ours]
    return [*(text.encode() for text in texts), gzip.compress(ours.encode(), mtime=0)]


def _places(node):
    keys = range(min(len(node), 3)) if isinstance(node, list) else node
    for key in keys if isinstance(node, list | dict) else ():
        yield node, key
        yield from _places(node[key])


def mutate_result(data, rng):
    """Changes one field, since few changes of bytes leave JSON whole."""
    with suppress(ValueError, RecursionError, IndexError):
        document = json.loads(data)
        places = list(_places(document))
        (node, key), (other, other_key) = rng.choice(places), rng.choice(places)
        copied = json.loads(json.dumps(other[other_key]))
        if rng.random() < 0.2:
            del node[key]
        else:
            node[key] = copied if rng.random() < 0.3 else rng.choice(ODD_VALUES)
        return json.dumps(document).encode()
    return data


def mutate_supercop(data, rng):
    """Changes one word, in one record or in all, or drops or repeats some records."""
    lines = data.split(b"\n")
    at, kind = rng.randrange(len(lines)), rng.random()
    if kind < 0.3:
        lines[at : at + rng.randrange(20)] = rng.choices(lines, k=rng.randrange(3))
        return b"\n".join(lines)
    words = lines[at].split(b" ")
    place, new = rng.randrange(len(words)), rng.choice(ODD_WORDS)
    if kind < 0.5 and words[place] and len(new) < 100:
        return data.replace(words[place], new)
    words[place] = new
    lines[at] = b" ".join(words)
    return b"\n".join(lines)


READERS = {
    "result": (check_result, result_seeds, mutate_result),
    "supercop": (check_supercop, supercop_seeds, mutate_supercop),
}
