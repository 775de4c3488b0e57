"""Reads and writes files, so that a failure gives a one-line error and loses no data."""

import hashlib
import io
import json
import os
import secrets
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from hbsbench.base.errors import HbsError

MOST_BYTES = 64 << 20


@contextmanager
def _explained(action: str, path: Path, remedy: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise HbsError(f"cannot {action} {path}: {error.strerror or error}; {remedy}") from error


def read(path: Path, most: int = MOST_BYTES) -> bytes:
    with reading(path) as file:
        size = os.fstat(file.fileno()).st_size  # 0 for a pipe
        too_long = size > most
        data = b"" if too_long else file.read((size or most) + 1)
    if too_long or len(data) > most:
        raise HbsError(
            f"{path} is over the limit of {most >> 20:,} MiB; check that it is the right file"
        )
    return data


def read_text(path: Path) -> str:
    """Accepts UTF-8, UTF-16 and UTF-32, with Unix or Windows line ends."""
    data = read(path)
    return data.decode(json.detect_encoding(data), errors="replace").replace("\r\n", "\n")


@contextmanager
def reading(path: Path) -> Iterator[io.BufferedReader]:
    with _explained("read", path, "check the path"), path.open("rb") as file:
        yield file


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def holds(path: Path, *digests: str) -> bool:
    """Tells whether the path is a file with one of these digests."""
    return path.is_file() and digest(read(path)) in digests


def printable(text: str) -> str:
    """Escapes control characters, so that a file name cannot break a message into lines."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def one_for_each(path: Path, suffixes: Sequence[object]) -> list[Path]:
    """Gives one path for each suffix, or the path unchanged if there is only one suffix."""
    if len(suffixes) == 1:
        return [path]
    return [path.parent / f"{path.stem}-{suffix}{path.suffix}" for suffix in suffixes]


def same(one: Path, other: Path) -> bool:
    return _followed(one) == _followed(other)


def _followed(path: Path) -> Path:
    """Writing goes through a symbolic link, as it would in a shell."""
    return Path(os.path.realpath(path))


def _check_folder(folder: Path) -> None:
    """Refuses a folder that files cannot be written to. It need not exist, and is not made."""
    with _explained("write to", folder, "choose another path"):
        nearest = _followed(folder)
        while not nearest.exists():
            nearest = nearest.parent
        tempfile.TemporaryFile(dir=nearest).close()


def check_new_file(path: Path, *, replace: bool) -> None:
    """Refuses a path that `write` would fail on, or whose contents it would lose."""
    with _explained("write", path, "choose another path"):
        if path.exists() and not path.is_file():
            raise HbsError(f"cannot write {path}: it is not a regular file; give a file name")
        if path.exists() and path.stat().st_size and not replace:
            raise HbsError(f"{path} exists; choose another name, or replace it with --force")
    _check_folder(_followed(path).parent if path.is_symlink() else path.parent)


def write(path: Path, text: str | bytes, *, durable: bool = True) -> None:
    """Writes atomically: `path` keeps its old contents or gets all of the new. If the write is
    `durable`, that holds after a power cut too."""
    with _explained("write", path, "free some space or choose another path"):
        target = _followed(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".hbsbench-{secrets.token_hex(6)}.tmp")
        try:
            with draft.open("xb") as file:
                file.write(text.encode() if isinstance(text, str) else text)
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def write_all(folder: Path, contents: Mapping[str, str | bytes]) -> list[Path]:
    """Writes nothing unless every file can be written. Returns the paths."""
    for name in contents:
        check_new_file(folder / name, replace=True)
    for name, content in contents.items():
        write(folder / name, content)
    return [folder / name for name in contents]
