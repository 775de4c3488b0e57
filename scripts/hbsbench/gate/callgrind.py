"""Counts the instructions of each operation with Valgrind's Callgrind."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from hbsbench.base.errors import HbsError
from hbsbench.formats.results import OPERATIONS
from hbsbench.formats.targets import Target
from hbsbench.toolchain.active import LIBRARY

ISAS = ("portable", "aesni")  # Valgrind has neither VAES nor AVX-512


def is_present() -> bool:
    return bool(shutil.which("valgrind"))


def own_instructions(profile: str, program: str) -> int:
    """Counts only the program's and a plug-in's instructions. Those of the C library depend on its
    version and on the CPU."""
    total, ours, of_a_call = 0, False, False
    for line in profile.splitlines():
        if line.startswith("ob="):
            ours = Path(line[3:]).name in (program, LIBRARY)
        elif line[:1].isdigit() and ours and not of_a_call:
            total += sum(map(int, line.split()[1:2]))
        of_a_call = line.startswith("calls=")
    return total


def instructions(worker: Path, target: Target) -> list[int]:
    with tempfile.TemporaryDirectory(prefix="hbsbench-") as folder:
        flags = ["--tool=callgrind", "-q", "--callgrind-out-file=out", "--compress-strings=no"]
        flags += ["--compress-pos=no", "--toggle-collect=hbs_counted_*"]
        flags += [f"--dump-after=hbs_counted_{operation}" for operation in OPERATIONS]
        command = ["valgrind", *flags, str(worker), "exercise", target.spec]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        dumps = sorted(Path(folder).glob("out.*"))
        counts = [own_instructions(path.read_text(errors="replace"), worker.name) for path in dumps]
    if done.returncode or len(counts) != len(OPERATIONS) or not all(counts):
        said = done.stderr.strip().partition("\n")[0] or "it found no instructions"
        raise HbsError(f"Valgrind failed on {target.spec} ({said}); give --no-instructions")
    return counts
