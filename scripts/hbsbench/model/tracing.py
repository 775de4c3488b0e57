"""Runs operations on an instrumented copy of the compiled code, through simulated cores."""

import shlex
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from hbsbench.base import files, paths
from hbsbench.base.errors import HbsError
from hbsbench.formats.jobs import Job
from hbsbench.formats.targets import Target
from hbsbench.model import assembly, mca
from hbsbench.model.assembly import Block
from hbsbench.model.cores import Core
from hbsbench.model.program import Decoder
from hbsbench.running import selection
from hbsbench.toolchain import active, building, plugin_linking, worker

WIDE_BACKENDS = ("avx512", "vaes512", "vaes256")


@dataclass(frozen=True)
class Cost:
    """Of one operation."""

    executions: dict[Block, float]
    cycles: dict[Core, float]

    @property
    def instructions(self) -> float:
        return sum(len(block) * count for block, count in self.executions.items())


@dataclass(frozen=True)
class Tracer:
    program: Path
    blocks: list[Block]
    decoders: dict[Core, Decoder]

    def file_of(self, core: Core) -> Path:
        return self.program.with_name(core.design.llvm_name)

    def _costs(self, cores: Sequence[Core], *arguments: object) -> Iterator[Cost]:
        with worker.using(self.program):
            lines = list(worker.replies(*map(self.file_of, cores), *arguments))
        for line in lines:
            executions: dict[Block, float] = {}
            for number, count in line["counts"].items():
                if block := self.blocks[int(number)]:
                    executions[block] = executions.get(block, 0) + count / line["repeats"]
            cycles = (total / line["repeats"] for total in line["cycles"])
            yield Cost(executions, dict(zip(cores, cycles, strict=True)))

    def of_target(self, target: Target, cores: Sequence[Core] = ()) -> list[Cost]:
        """Gives one for each operation."""
        return list(self._costs(cores, "signatures", target.spec))

    def of_jobs(self, jobs: Sequence[Job], cores: Sequence[Core]) -> list[Cost]:
        fields = (field for job in jobs for field in (job.name, job.mode, job.bytes, job.inputs))
        return list(self._costs(cores, "hashes", *fields))


@contextmanager
def tracer(cores: Sequence[Core] = (), stripped: Sequence[str] = WIDE_BACKENDS) -> Iterator[Tracer]:
    """The kernels of the `stripped` back ends run without their vector instructions."""
    if cores:
        mca.program()
    if "aesni" not in selection.usable_isas():
        raise HbsError("the model needs an x86-64 CPU with AES-NI and AVX2; use another machine")
    never_run = WIDE_BACKENDS if cores and all(core.design.lacks for core in cores) else ()
    parts = building.made("model-parts", paths.REBUILD)
    listed, link = map(shlex.split, files.read_text(parts).splitlines())
    with tempfile.TemporaryDirectory(prefix="hbsbench-") as folder:
        if active.plugins:
            more, flags = plugin_linking.for_model(Path(folder))
            listed, link = [*listed, *map(str, more)], [*link, *flags]
        blocks: list[Block] = []
        copies = [Path(folder, f"{number}.s") for number in range(len(listed) + 1)]
        for source, copy in zip(listed, copies, strict=False):
            backend = Path(source).with_suffix("").suffix[1:]
            text = files.read_text(building.root() / source)
            if backend not in never_run:
                text = assembly.instrument(text, blocks, strip_vectors=backend in stripped)
            copy.write_text(text)
        library = assembly.instrument(assembly.LIBRARY, blocks, strip_vectors=False)
        copies[-1].write_text(library + assembly.storage(blocks))

        program = Path(folder, "driver")
        command = [*link, *map(str, copies), "-o", str(program)]
        done = subprocess.run(command, cwd=building.root(), capture_output=True, text=True)
        if done.returncode:
            said = next((line for line in done.stderr.splitlines() if "rror" in line), "")
            raise HbsError(f"cannot build the model's driver ({said}); build with plain CFLAGS")
        made = Tracer(program, blocks, {core: Decoder(core, blocks) for core in cores})
        for core, decoder in made.decoders.items():
            made.file_of(core).write_bytes(decoder.file(blocks))
        yield made
