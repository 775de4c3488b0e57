"""What the tests of plug-ins share: the tutorial's files, and a model of its hash."""

import re
import struct

from support import ROOT

FAULTY = ROOT / "tests" / "peers" / "faulty_plugin.c"
HARAKA = ROOT / "plugins" / "examples" / "haraka.c"

_single, _batches, _vector = re.findall(
    r"```c\n(.*?)```", (ROOT / "docs" / "plugins.md").read_text(), re.S
)
TUTORIAL = {
    "single": _single,
    "batched": f"#define HBS_PLUGIN_BATCHED\n{_single}{_batches}",
    "vector": _vector,
}


def toy(data):
    """F or H of the tutorial, by the length of the input."""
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


def saved(folder, text, name="toy.c"):
    (folder / name).write_text(text)
    return folder / name
