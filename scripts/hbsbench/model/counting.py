"""How often an operation runs each basic block of the compiled code."""

import shlex
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from hbsbench.base import files
from hbsbench.base.errors import HbsError
from hbsbench.formats.jobs import Job
from hbsbench.formats.targets import Target
from hbsbench.model import assembly
from hbsbench.model.assembly import Block
from hbsbench.running import selection
from hbsbench.toolchain import building, worker

WIDE_BACKENDS = ("avx512", "vaes512", "vaes256")

Profile = dict[Block, float]
"""The executions of each block in one operation."""


@dataclass(frozen=True)
class Counter:
    program: Path
    blocks: list[Block]

    def _profiles(self, *arguments: object) -> Iterator[Profile]:
        with worker.using(self.program):
            lines = list(worker.replies(*arguments))
        for line in lines:
            profile: Profile = {}
            for number, count in line["counts"].items():
                block = self.blocks[int(number)]
                profile[block] = profile.get(block, 0) + count / line["repeats"]
            yield {block: count for block, count in profile.items() if block}

    def of_target(self, target: Target) -> list[Profile]:
        """One for each operation."""
        return list(self._profiles("signatures", target.spec))

    def of_jobs(self, jobs: Sequence[Job]) -> list[Profile]:
        fields = (field for job in jobs for field in (job.name, job.bytes, job.inputs))
        return list(self._profiles("hashes", *fields))


@contextmanager
def counter(stripped: Sequence[str] = WIDE_BACKENDS) -> Iterator[Counter]:
    """The kernels of the `stripped` back ends run without their vector instructions."""
    if "aesni" not in selection.usable_isas():
        raise HbsError("the model needs an x86-64 CPU with AES-NI and AVX2; use another machine")
    parts = building.made("model-parts", "run `make` to see more")
    listed, link = map(shlex.split, files.read_text(parts).splitlines())
    with tempfile.TemporaryDirectory(prefix="hbsbench-") as folder:
        blocks: list[Block] = []
        copies = [Path(folder, f"{number}.s") for number in range(len(listed) + 1)]
        for source, copy in zip(listed, copies, strict=False):
            wide = Path(source).with_suffix("").suffix[1:] in stripped
            text = files.read_text(building.root() / source)
            copy.write_text(assembly.instrument(text, blocks, strip_vectors=wide))
        copies[-1].write_text(assembly.storage(blocks))

        program = Path(folder, "driver")
        command = [*link, *map(str, copies), "-o", str(program)]
        done = subprocess.run(command, cwd=building.root(), capture_output=True, text=True)
        if done.returncode:
            said = next((line for line in done.stderr.splitlines() if "rror" in line), "")
            raise HbsError(f"cannot build the model's driver ({said}); build with plain CFLAGS")
        yield Counter(program, blocks)
