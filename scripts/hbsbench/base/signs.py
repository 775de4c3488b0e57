"""ASCII stand-ins for the signs that a terminal's encoding lacks."""

import codecs
import sys
import unicodedata

ERRORS = "hbsbench-ascii"
"""With these `errors`, a stream writes the stand-ins."""

_STAND_INS = {
    "±": "+/-",
    "×": "x",
    "–": "-",
    "─": "-",
    "†": "+",
    "‡": "++",
    "µ": "u",
    "≤": "<=",
    "≥": ">=",
    "“": '"',
    "”": '"',
}


def _stand_in(char: str) -> str:
    """A letter loses its accents, and anything else is written as its number."""
    bare = unicodedata.normalize("NFKD", char).encode("ascii", "ignore")
    return _STAND_INS.get(char) or (bare or char.encode("ascii", "backslashreplace")).decode()


def _replace(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_stand_in, error.object[error.start : error.end])), error.end


codecs.register_error(ERRORS, _replace)


def as_printed(text: str) -> str:
    """A table needs its cells in this form before it is laid out, as a stand-in may be wider."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return text.encode(encoding, ERRORS).decode(encoding)
