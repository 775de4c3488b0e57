"""An adapter is the user's C file that gives a library one of the interfaces that we call."""

import shutil
from pathlib import Path

from hbsbench.base import files

_MARK = b"An adapter for hbsbench"


def template(name: str) -> str:
    return files.read_text(Path(__file__).with_name("adapter.c")).replace("@NAME@", name)


def lend(new: Path, base: Path) -> list[Path]:
    """Copies the adapters that the base's tree lacks, since most commits are older than their
    adapter. No other file is lent: it could be the very code that is to be compared."""
    sources = (path for path in new.rglob("*.c") if path.is_file())
    added = (path for path in sources if not (base / path.relative_to(new)).exists())
    lent = sorted(path.relative_to(new) for path in added if _MARK in path.read_bytes())
    for name in lent:
        (base / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(new / name, base / name)
    return lent
