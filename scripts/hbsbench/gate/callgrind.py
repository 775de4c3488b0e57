"""Counts the instructions of each operation with Valgrind's Callgrind."""

import os
import re
import shutil
import signal
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from hbsbench.base.errors import HbsError
from hbsbench.formats.results import OPERATIONS
from hbsbench.formats.targets import Target
from hbsbench.toolchain import building
from hbsbench.toolchain.active import LIBRARY

ISAS = ("portable", "aesni")  # Valgrind has neither VAES nor AVX-512
SLOWDOWN = 100  # Valgrind takes at most about this many times as long
_C_LIBRARY = re.compile(r"(libc|libpthread|libdl)(-[\d.]+)?\.so|ld-.*\.so|vgpreload")
_UNKNOWN_INSTRUCTION = "it has instructions that Valgrind lacks, such as AVX-512, VAES or SHA-NI"


def is_present() -> bool:
    return bool(shutil.which("valgrind"))


def own_instructions(profile: str, is_counted: Callable[[str], bool]) -> int:
    """Counts the instructions of those programs and libraries whose file names are chosen."""
    total, counted, of_a_call = 0, False, False
    for line in profile.splitlines():
        if line.startswith("ob="):
            counted = is_counted(Path(line[3:]).name)
        elif line[:1].isdigit() and counted and not of_a_call:
            total += sum(map(int, line.split()[1:2]))
        of_a_call = line.startswith("calls=")
    return total


def _count(
    command: Sequence[str],
    stem: str,
    is_counted: Callable[[str], bool],
    timeout: float | None = None,
) -> tuple[list[int], str]:
    """Counts within the worker's functions that start with the stem. It gives no counts if that
    fails, and then says why."""
    with tempfile.TemporaryDirectory(prefix="hbsbench-") as folder:
        flags = ["--tool=callgrind", "-q", "--callgrind-out-file=out", "--compress-strings=no"]
        flags += ["--compress-pos=no", "--sigill-diagnostics=yes", f"--toggle-collect={stem}*"]
        flags += [f"--dump-after={stem}{operation}" for operation in OPERATIONS]
        status, log = building.logged(
            ["valgrind", *flags, *command], Path(folder), os.environ, timeout
        )
        dumps = sorted(Path(folder).glob("out.*"))
        counts = [own_instructions(path.read_text(errors="replace"), is_counted) for path in dumps]
    if status == 0 and len(counts) == len(OPERATIONS) and all(counts):
        return counts, ""
    if status == -signal.SIGILL:
        return [], _UNKNOWN_INSTRUCTION
    said = [line for line in log if "valgrind" in line.lower() or line.startswith("==")] or log[-1:]
    return [], "it hung" if status is None else [*said, "it found no instructions"][0][:200]


def instructions(worker: Path, target: Target) -> list[int]:
    """Counts only the worker's and a plug-in's. Those of the C library depend on its version and on
    the CPU."""
    command = [str(worker), "exercise", target.spec]
    counts, fault = _count(command, "hbs_counted_", lambda name: name in (worker.name, LIBRARY))
    if fault:
        raise HbsError(f"Valgrind failed on {target.spec} ({fault}); give --no-instructions")
    return counts


def library_instructions(worker: Path, argument: str, name: str, timeout: float) -> list[int]:
    """Counts a library and those that it calls, again without the C library."""

    def is_counted(file: str) -> bool:
        return file != worker.name and not _C_LIBRARY.match(file)

    command = [str(worker), "exercise-library", argument]
    counts, fault = _count(command, "hbs_counted_library_", is_counted, SLOWDOWN * timeout)
    if fault:
        build = "build it without those, as without -march=native, or "
        raise HbsError(
            f"Valgrind cannot run {name} ({fault}); "
            f"{build if fault == _UNKNOWN_INSTRUCTION else ''}leave --counts out to gate its cycles"
        )
    return counts
