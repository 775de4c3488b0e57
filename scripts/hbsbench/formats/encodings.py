"""Reads keys and signatures as users have them: raw, in hex, in base64 or in a PEM block."""

import base64
import json
import os
import re
import string
import sys
from collections.abc import Iterator
from io import BufferedIOBase, BytesIO
from pathlib import Path
from typing import cast

from asn1crypto import pem

from hbsbench.base import files
from hbsbench.base.errors import HbsError

STANDARD_INPUT = Path("-")
CHUNK_BYTES = 1 << 20

_NOT_IN_TEXT = re.compile(r"[\0-\x08\x0e-\x1f\x7f\ufffd]")
# openssl puts a heading such as "pub:" above its hex, or "SHA2-256(file)= " before it.
_HEADING = re.compile(r"\A(?:(?=[^\n]*[g-zG-Z])[^\n]*:\n){0,4}(?:[\w/-]+\([^\n]*\)= )?")
# A line of `openssl pkeyutl -hexdump` or of xxd has an offset, the hex, and then the characters.
_DUMP_LINE = re.compile(
    r"^[0-9a-f]{4,8}(?: -|:) ((?:[0-9a-f]{2}[ -]?){1,16})(?: .*)?$", re.I | re.M
)
# A third of the characters of base64 are hex digits, so text with more than this was meant as hex.
_LEAST_HEX_SHARE = 0.9


def name_of(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


def _read_stream(file: BufferedIOBase, name: str, most: int) -> bytes:
    """Reads in chunks, so that short input takes little memory whatever the limit is."""
    data = BytesIO()
    too_long = os.fstat(file.fileno()).st_size > most
    while not too_long and (chunk := file.read(CHUNK_BYTES)):
        too_long = data.tell() + len(chunk) > most
        data.write(chunk)
    if too_long:
        raise HbsError(
            f"{name} is over the limit of {most >> 20:,} MiB; check that it is the right file"
        )
    return data.getvalue()


def read(path: Path, most: int) -> bytes:
    """Reads a file, or standard input if the path is `-`."""
    if path != STANDARD_INPUT:
        with files.reading(path) as file:
            return _read_stream(file, str(path), most)
    if sys.stdin is None:
        raise HbsError("standard input is closed; give a file instead of -")
    return _read_stream(cast(BufferedIOBase, sys.stdin.buffer), name_of(path), most)


def as_text(data: bytes) -> str | None:
    """Gives the lines that are not blank, without the space around them, or None for binary data.
    Around a PEM block, any bytes may stand."""
    text = data.decode(json.detect_encoding(data), errors="replace").replace("\xa0", " ")
    mostly_ascii = 4 * len(text.encode("ascii", "ignore")) >= 3 * len(text)
    if "-----BEGIN " not in text and (_NOT_IN_TEXT.search(text) or not mostly_ascii):
        return None
    return "".join(f"{line}\n" for line in map(str.strip, text.splitlines()) if line)


def pem_blocks(text: str) -> Iterator[tuple[str, bytes]]:
    """Gives the label and the contents of each block. A block may have lost its line ends."""
    if "-----BEGIN " not in text:
        return
    lines = re.sub(r"-----(?:BEGIN|END) [A-Z0-9 ]{1,64}-----", "\n\\g<0>\n", text)
    try:
        for label, _, contents in pem.unarmor(lines.encode(), multiple=True):
            yield label, contents
    except ValueError as error:
        raise ValueError("its PEM block is cut short or damaged; copy it again in full") from error


def _hex_digits(text: str) -> str:
    if _DUMP_LINE.match(text):
        return re.sub(r"[\s-]+", "", _DUMP_LINE.sub(r"\1", text))
    return "".join(_HEADING.sub("", text).replace(":", "").split())


def _from_base64(text: str) -> bytes | None:
    """Takes the URL-safe alphabet too, and needs no padding."""
    letters = "".join(text.split()).rstrip("=")
    try:
        return base64.b64decode(letters + "=" * (-len(letters) % 4), b"-_", validate=True)
    except ValueError:
        return None


def _from_text(text: str, size: int | None) -> bytes:
    for _, contents in pem_blocks(text):
        return contents
    digits = _hex_digits(text)
    strays = digits.translate(dict.fromkeys(map(ord, string.hexdigits)))
    if not strays and len(digits) % 2 == 0:
        return bytes.fromhex(digits)

    meant_as_hex = len(strays) <= (1 - _LEAST_HEX_SHARE) * len(digits)
    decoded = _from_base64(text)
    if decoded is not None and (len(decoded) == size or not meant_as_hex):
        return decoded
    if not meant_as_hex:
        raise ValueError("this text is neither hex nor base64; give one of those, or raw bytes")
    if strays:
        place = digits.index(strays[0]) + 1
        raise ValueError(f"{strays[0]!r} at place {place} is not hex; use 0-9 and a-f")
    raise ValueError(f"{len(digits)} hex digits are an odd number; give two for each byte")


def decode(data: bytes, size: int | None = None) -> bytes:
    """Data of the expected size are raw, whatever they look like. A ValueError says what is wrong
    with any text that holds no bytes."""
    text = None if len(data) == size else as_text(data)
    return data if text is None else _from_text(text, size)
