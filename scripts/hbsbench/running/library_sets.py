"""Finds the parameter sets that a shared library offers, from its symbols."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from hbsbench.base import files
from hbsbench.base.errors import CheckFailed, HbsError
from hbsbench.formats.targets import Sizes
from hbsbench.toolchain import api_header, worker

MOST_FILE_BYTES = 1 << 30
LONGEST_STEM = 200
STEM = "crypto_sign"
XMSS_REFERENCE = "xmss-reference"
SOUGHT = (
    "crypto_sign_keypair with crypto_sign and crypto_sign_open, or with crypto_sign_signature and "
    "crypto_sign_verify, under any prefix; OQS_SIG_new; OQS_SIG_STFL_new; and xmss_keypair"
)


@dataclass(frozen=True)
class ParameterSet:
    interface: str
    symbol: str
    """This is what the library calls crypto_sign, or liboqs's name of the algorithm, or our name of
    the set that the XMSS reference is asked for."""
    sizes: Sizes | None = None

    @property
    def is_crypto_sign(self) -> bool:
        return self.interface.startswith(STEM)

    @property
    def is_liboqs(self) -> bool:
        return self.interface.startswith("OQS_")

    @property
    def name(self) -> str:
        return self.symbol.removesuffix(STEM).rstrip("_") or STEM

    def matches(self, pattern: str) -> bool:
        return fnmatchcase(self.name.lower(), pattern.lower())


def _stems(path: Path) -> Iterator[str]:
    """Yields whatever comes before _keypair among the file's strings. The loader then decides which
    are symbols, so no file format need be parsed. A linker may store one name as the end of
    another, so shorter prefixes are tried too."""
    data = files.read(path, MOST_FILE_BYTES)
    for found in re.finditer(rb"_keypair\0", data):
        before = data[max(found.start() - LONGEST_STEM, 0) : found.start()]
        stem = re.split(rb"\W", before)[-1].decode()
        yield from (stem[start:] for start in range(len(stem) - len(STEM) + 1))
        yield stem


def _set_of(line: worker.Reply) -> ParameterSet:
    try:
        sizes = api_header.sizes_of(*line["sizes"])
    except ValueError:
        sizes = None
    return ParameterSet(line["interface"], files.printable(line["name"] or ""), sizes)


def listed(path: Path, prefixes: Sequence[str], timeout: float) -> list[ParameterSet]:
    """Raises CheckFailed with the bare fault if the library crashes or hangs as it loads."""
    stems = [prefix + STEM for prefix in prefixes] or [STEM, *sorted(_stems(path))]
    *lines, end = worker.replies("sets", timeout, path.absolute(), *dict.fromkeys(stems))
    if (fault := end["fault"] or "").startswith("does not load"):
        raise HbsError(f"{fault}; build it with -shared -fPIC and all that it needs")
    if fault:
        raise CheckFailed(fault)
    # Other things than signatures have a _keypair and an _open, such as crypto_box.
    return [
        one
        for one in map(_set_of, lines)
        if not one.is_crypto_sign or STEM in one.symbol or "signature" in one.interface
    ]


def usual(sets: Sequence[ParameterSet], *, prefix_given: bool) -> list[ParameterSet]:
    """Gives the sets of the library's outermost interface, since an adapter or liboqs may also
    export the code that it wraps. liboqs's pre-hash variants are measured only when named."""
    kinds = (
        [s for s in sets if s.symbol == STEM or (prefix_given and s.is_crypto_sign)],
        [s for s in sets if s.is_liboqs and "PREHASH" not in s.symbol],
        [s for s in sets if s.interface == XMSS_REFERENCE],
        [s for s in sets if s.symbol.endswith(STEM)],
    )
    return next(filter(None, kinds), list(sets))
