"""Streams SUPERCOP's `data` file, and keeps its records of crypto_sign."""

import gzip
import io
import json
import os
import re
import zlib
from array import array
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from hbsbench.base import files
from hbsbench.base.errors import HbsError
from hbsbench.formats.results import USUAL_MESSAGE_BYTES, Operation
from hbsbench.formats.supercop_method import PASSES, TIMINGS

MOST_BYTES = 32 << 30
MOST_EXPANSION = 600  # of the start of a compressed file; real data has about 6
LONGEST_LINE = 1 << 20
MOST_SAMPLES = 1_500_000  # over 300 primitives
MOST_RECORDS = 50_000  # of trials and measured implementations together

_OPERATIONS: dict[str, Operation] = {
    "keypair_cycles": "keygen",
    "cycles": "sign",
    "open_cycles": "verify",
}
_FACTS = {
    "outputbytes",
    "publickeybytes",
    "secretkeybytes",
    "cpuid",
    "cpucycles_persecond",
    "cpucycles_implementation",
}
_RETURNS = {"bytes", "open_bytes"}
_TRIALS = {"try", "tryfails", "fromcompiler"}
_KINDS = {"implementation", "compiler", *_OPERATIONS, *_FACTS, *_RETURNS, *_TRIALS}
_DATE = re.compile(r"\d{8}", re.ASCII)
_OFFSETS = re.compile(r"(?:[+-]\d{1,15})+", re.ASCII)
_NUMBER = re.compile(r"-?\d{1,15}", re.ASCII)


class Heading(NamedTuple):
    """The fields with which every record starts."""

    version: str
    host: str
    abi: str
    date: str
    primitive: str
    security: str | None


class Outcome(NamedTuple):
    verdict: str
    selection_cycles: int | None = None
    exit_status: int | None = None
    message: str | None = None


@dataclass
class Block:
    """What SUPERCOP measured of one implementation under one compiler."""

    heading: Heading
    path: str
    version: str | None
    compiler: str = "unknown"
    compiler_version: str | None = None
    facts: dict[str, str] = field(default_factory=dict)
    samples: dict[tuple[Operation, int], "array[int]"] = field(default_factory=dict)
    passes: Counter[tuple[Operation, int]] = field(default_factory=Counter)
    call_failed: bool = False


def _numbers(words: list[str]) -> list[int]:
    """Parses the samples of a record: a centre and offsets, or in the older form a centre and the
    samples themselves. A damaged record gives none."""
    if len(words) == 2 and _NUMBER.fullmatch(words[0]) and _OFFSETS.fullmatch(words[1]):
        offsets = re.findall(r"[+-]\d+", words[1])
        return [int(words[0]) + int(offset) for offset in offsets]
    if len(words) > 2 and all(map(_NUMBER.fullmatch, words)):
        return list(map(int, words[1:]))
    return []


def _natural(word: str) -> int | None:
    return int(word) if _NUMBER.fullmatch(word) and word[0] != "-" else None


class Reader:
    """Keeps the blocks and trials of the lines that it is fed."""

    def __init__(self, primitives: Collection[str] = ()) -> None:
        self._primitives = primitives
        self._headers: dict[Heading, Block] = {}
        self._seen: set[int] = set()
        self._sample_count = 0
        self.blocks: dict[object, Block] = {}
        self.trials: dict[tuple[Heading, str, str], Outcome] = {}
        self.damaged = 0

    def feed(self, line: str) -> None:
        words = line.split(None, 7)
        if len(words) < 8 or words[6] not in _KINDS or words[4] != "crypto_sign":
            return
        kind, key = words[6], hash(line.strip())
        if key in self._seen:
            return
        version, date = words[0].lstrip("\ufeff"), words[3]
        primitive, _, security = words[5].partition("/")
        wanted = not self._primitives or primitive in self._primitives
        if not (wanted and _DATE.fullmatch(version) and _DATE.fullmatch(date)):
            return
        heading = Heading(version, words[1], words[2], date, primitive, security or None)
        rest = words[7].split()
        if kind in _TRIALS:
            self._trial(heading, kind, rest)
        elif kind == "implementation":
            said = rest[1] if rest[1:] not in ([], ["-"]) else None
            self._headers[heading] = Block(heading, rest[0], said)
        elif heading not in self._headers:
            self.damaged += kind in _OPERATIONS
        elif kind in _FACTS:
            self._headers[heading].facts[kind] = rest[0]
        elif kind == "compiler":
            header = self._headers[heading]
            header.compiler, header.compiler_version = rest[0], " ".join(rest[1:]) or None
        elif kind in _RETURNS:
            self._returned(heading, rest)
        else:
            self._timed(heading, _OPERATIONS[kind], rest, key)
        if len(self.trials) + len(self._headers) > MOST_RECORDS:
            raise OverflowError

    def _block(self, heading: Heading) -> Block:
        """Parallel runs repeat a header before each pass."""
        header = self._headers[heading]
        machine = header.facts.get("cpuid"), header.facts.get("cpucycles_implementation")
        return self.blocks.setdefault((heading, header.path, header.compiler, machine), header)

    def _returned(self, heading: Heading, words: list[str]) -> None:
        """A call that failed shows its return code where the length of its output would be."""
        length = _natural(words[0])
        steady = len(words) == 3 and words[2] == "+0" * TIMINGS
        returned = [_natural(words[1]) or -1] if steady and length else _numbers(words[1:])
        if length is not None and any(value < length for value in returned):
            self._block(heading).call_failed = True

    def _timed(self, heading: Heading, operation: Operation, words: list[str], key: int) -> None:
        length = USUAL_MESSAGE_BYTES if operation == "keygen" else _natural(words[0])
        samples = _numbers(words[1:])
        if length is None or not samples:
            self.damaged += 1
            return
        block = self._block(heading)
        kept = block.samples.setdefault((operation, length), array("q"))
        new = array("q", samples)
        if block.passes[operation, length] >= PASSES and new.tobytes() in kept.tobytes():
            self._seen.add(key)  # the same run again, as when a file was appended to itself
            return
        kept.extend(new)
        block.passes[operation, length] += 1
        self._sample_count += len(new)
        if self._sample_count > MOST_SAMPLES:
            raise OverflowError

    def _trial(self, heading: Heading, kind: str, words: list[str]) -> None:
        if kind == "try":
            if len(words) >= 7:
                verdict = words[1] if words[1] in ("ok", "unknown") else "wrong-checksum"
                self.trials[heading, words[5], words[6]] = Outcome(verdict, _natural(words[2]))
            return
        if len(words) < 3:
            return
        key, text = (heading, words[0], words[1]), " ".join(words[2:])[:200]
        # A compiler's warnings look like its errors: a build failed if nothing else follows.
        outcome = self.trials.get(key, Outcome("build-failed"))
        if kind == "tryfails" and outcome.verdict != "test-failed":
            outcome = Outcome("test-failed", exit_status=_natural(words[-1]))
        elif not outcome.message and (
            kind == "tryfails" or (outcome.verdict == "build-failed" and _is_error(text))
        ):
            outcome = outcome._replace(
                message=text if kind == "tryfails" else text.partition(" ")[2]
            )
        self.trials[key] = outcome


def _is_error(text: str) -> bool:
    return "error" in text.lower() or "undefined" in text


class _TooLarge(Exception):
    pass


def _lines(raw: io.BufferedReader) -> Iterator[str]:
    start = raw.peek(2)
    stream = gzip.GzipFile(fileobj=raw) if start[:2] == b"\x1f\x8b" else raw
    most = max(MOST_EXPANSION * len(start), LONGEST_LINE)
    if stream is not raw and len(zlib.decompressobj(31).decompress(start, most)) == most:
        raise _TooLarge(f"expands more than {MOST_EXPANSION} times")
    left = MOST_BYTES if os.fstat(raw.fileno()).st_size <= MOST_BYTES else 0
    encoding = json.detect_encoding(stream.peek(4)[:4])
    with io.TextIOWrapper(stream, encoding, errors="replace") as text:
        while line := text.readline(LONGEST_LINE):
            left -= len(line)
            if left < 0:
                raise _TooLarge(f"is over {MOST_BYTES >> 30} GiB")
            if len(line) == LONGEST_LINE:
                raise _TooLarge(f"has a line of over {LONGEST_LINE:,} characters")
            yield line


def read(path: Path, primitives: Collection[str] = ()) -> tuple[Reader, bool]:
    """Also tells whether the file was cut short. A last line without a line end is ignored."""
    reader, cut = Reader(primitives), False
    with files.reading(path) as raw:
        try:
            for line in _lines(raw):
                if line[-1] == "\n":
                    if "crypto_sign" in line:
                        reader.feed(line)
                else:
                    cut = not line.isspace()
        except _TooLarge as error:
            raise HbsError(f"{path} {error}; give SUPERCOP's bench/HOST/data or data.gz") from None
        except EOFError:
            cut = True
        except (gzip.BadGzipFile, zlib.error) as error:
            raise HbsError(f"{path} is a damaged gzip file ({error}); copy it again") from error
        except OverflowError:
            raise HbsError(
                f"{path} has over {MOST_SAMPLES:,} samples or {MOST_RECORDS:,} trials of "
                "signatures; choose some with --primitive"
            ) from None
    return reader, cut
