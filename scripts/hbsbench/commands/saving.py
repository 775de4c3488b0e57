"""Keeping what was measured, whatever ends the run or goes wrong after it."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

from hbsbench.base import console, files, interrupts, paths
from hbsbench.base.errors import HbsError
from hbsbench.formats import results
from hbsbench.toolchain import worker


class Save(Protocol):
    def __call__(self, result: results.Result, path: Path | None) -> Path | None:
        """Gives the place where the result went."""


def _place_for_part(path: Path | None) -> Path:
    """A run that was cut short is saved even without --output, and replaces no earlier file."""
    if not path:
        return paths.new_result("cut-short")
    if path.is_file() and path.stat().st_size:
        return path.with_name(paths.new_result(f"{path.stem}-cut-short").name)
    return path


def _elsewhere(text: str, name: str) -> Path | None:
    """Tries the temporary folder and then the working one, which may be on another disk."""
    for folder in (None, "."):
        try:
            path = Path(tempfile.mkdtemp(prefix="hbsbench-", dir=folder), name)
            files.write(path, text)
        except (OSError, HbsError):
            continue
        return path
    return None


@contextmanager
def keeping() -> Iterator[Save]:
    """Measure, save and print within this block. A signal then ends the measuring, and both it and
    a failure to write take effect only when the block is done."""
    faults = []

    def save(result: results.Result, path: Path | None) -> Path | None:
        if result.method.cut_short:
            path = _place_for_part(path)
        if not path:
            return None
        text = results.dumps(result)
        try:
            files.write(path, text)
        except HbsError as error:
            cause = str(error).rpartition("; ")[0]
            spare = _elsewhere(text, path.name)
            outcome = f"the result is in {spare}" if spare else "no other folder took it either"
            faults.append(f"{cause}; {outcome}")
            console.tell(f"Could not write {path}" + (f", but wrote {spare}" if spare else ""))
            return spare
        console.tell(f"Wrote {path}")
        return path

    with interrupts.deferred(worker.stop_all):
        yield save
    if faults:
        raise HbsError("; ".join(faults))
