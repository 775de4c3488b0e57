"""What the tests of plug-ins share: their files, and a model of the first release's toy."""

import random
import re
import struct

import pytest
from hbsbench.toolchain import worker
from support import BUILD, ROOT

FAULTY = ROOT / "tests" / "peers" / "faulty_plugin.c"
FAULTY_XOF = FAULTY.with_name("faulty_xof_plugin.c")
EXAMPLES, TEMPLATES = ROOT / "plugins" / "examples", ROOT / "plugins" / "templates"

_page = (ROOT / "docs" / "plugins.md").read_text()
_plain, _vector = re.findall(r"```c\n(.*?)```", _page, re.S)
GIMLI = {"page": _page, "plain": _plain, "vector": _vector}

VERSION_1 = ROOT / "tests" / "fixtures" / "plugins-v1"
"""The first release's tutorial and example, which never change."""
HARAKA = VERSION_1 / "haraka.c"
TUTORIAL = {form: (VERSION_1 / f"{form}.c").read_text() for form in ("single", "batched", "vector")}


def toy(data):
    """F or H of that toy, by the length of the input."""
    start = [*struct.unpack(f"<{len(data) // 4}I", data), *range(len(data) // 4, 16)]
    x = list(start)
    columns = [(i, 4 + i, 8 + i, 12 + i) for i in range(4)]
    diagonals = [(0, 5, 10, 15), (1, 6, 11, 12), (2, 7, 8, 13), (3, 4, 9, 14)]
    for a, b, c, d in 4 * (columns + diagonals):
        for p, q, r, bits in ((a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7)):
            x[p] = (x[p] + x[q]) % 2**32
            x[r] ^= x[p]
            x[r] = (x[r] << bits | x[r] >> 32 - bits) % 2**32
    return struct.pack("<8I", *((x[i] + start[i]) % 2**32 for i in range(8)))


def signature(target):
    seed = random.Random(1).randbytes(target.sizes.seed)
    *_, answer = worker.replies("kat", target.spec, 0, inputs=[seed, b"abc"])
    assert answer["verified"]
    return answer["signature"]


def saved(folder, text, name="toy.c"):
    (folder / name).write_text(text)
    return folder / name


@pytest.fixture
def plugin_cache(monkeypatch):
    """The tests share their compiled plug-ins, also between processes and runs."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(BUILD / "tests" / "cache"))
