"""Checks a library before it is measured, and finds which of our schemes it implements.

An `argument` describes a library to the worker, as measure/cases/library.h defines."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from hbsbench.base import files
from hbsbench.formats.targets import Target
from hbsbench.toolchain import worker


@dataclass(frozen=True)
class Examination:
    """What a library did when it made one key, signed once and verified."""

    fault: str = ""
    """This says why it failed, and is empty if it passed."""
    specimen: bytes = b""
    """This holds its public key and signature, in a form that only the worker reads."""
    keygen_seconds: float = 0
    sign_seconds: float = 0
    signatures_per_key: int = 0
    """This is 0 if the library is stateless."""

    @property
    def has_hung(self) -> bool:
        return self.fault.startswith("hung")


@dataclass(frozen=True)
class Identity:
    """A target of ours that accepts a library's signature, and whose signature it accepts."""

    target: Target
    internal: bool
    """Whether the library signs through FIPS 205's internal interface, without a context."""

    def __str__(self) -> str:
        name = self.target.standard or f"{self.target.scheme} with {self.target.hash}"
        return f"{name} (internal interface)" if self.internal else name


@contextmanager
def _file_with(specimen: bytes) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="hbsbench-") as folder:
        files.write(Path(folder, "specimen"), specimen, durable=False)
        yield Path(folder, "specimen")


def examine(argument: str, timeout: float) -> Examination:
    with _file_with(b"") as file:
        *lines, end = worker.replies("examine", timeout, argument, file)
        if end["fault"]:
            return Examination(files.printable(end["fault"]))
        return Examination(specimen=file.read_bytes(), **lines[0])


def accepts(argument: str, other: Examination, timeout: float) -> bool:
    """Each library gets a process of its own, since two builds may need namesake libraries."""
    with _file_with(other.specimen) as file:
        return any("agreed" in line for line in worker.replies("agree", timeout, argument, file))


def identify(
    argument: str, examination: Examination, ours: Sequence[Target], timeout: float
) -> Identity | None:
    """Tries these targets first, then every listed scheme, and then the set that the key names."""
    selected = {target.spec: target for target in ours if not target.hash.startswith("openssl-")}
    with _file_with(examination.specimen) as file:
        *lines, _ = worker.replies("identify", timeout, argument, file, *selected)
    if not lines:
        return None
    spec = lines[0]["target"]
    target = selected.get(spec) or Target.model_validate(worker.ask("describe", spec))
    return Identity(target, lines[0]["internal"])
