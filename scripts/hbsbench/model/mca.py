"""The cycles of basic blocks in a steady state, from llvm-mca."""

import os
import re
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, cached_property

from hbsbench.base.errors import HbsError
from hbsbench.formats.cpus import Design
from hbsbench.model.assembly import Block

_AES_ROUND = re.compile(r"^vaes(enc|dec)(last)?")
# Two instructions that Ice Lake runs on the ports of its AES rounds, with latencies 4 and 1.
_SLOW_TWIN, _FAST_TWIN = "vmulps", "vpavgb"
_STACK = re.compile(r"(push|pop)q\s+(%\w+)")
_STACK_MOVES = {"push": "movq {}, -8(%rsp)", "pop": "movq (%rsp), {}"}
_LOAD_OPERAND = re.compile(
    r"(vp(?:add|and|or|xor|shufb|unpck)\w*|vaes\w+|vmulps|vpavgb)"
    r"\s+([^%$]*\(.*\)),\s*(%([xyz])mm(\d+))(,.*)"
)
_WRITTEN = re.compile(r"%[xyz]mm(\d+)$")
_INSTRUCTIONS_SIMULATED = 400  # at least, for each block


@cache
def program() -> str:
    named = os.environ.get("LLVM_MCA")
    found = next(
        filter(None, map(shutil.which, [named] if named else ["llvm-mca-19", "llvm-mca"])), None
    )
    if not found:
        raise HbsError("the model needs llvm-mca; install Debian's llvm-19, or set LLVM_MCA to it")
    return found


def version() -> str:
    said = subprocess.run([program(), "--version"], capture_output=True, text=True).stdout
    found = re.search(r"LLVM version (\S+)", said)
    return f"llvm-mca {found[1] if found else 'of an unknown version'}"


def _as_decoded(block: Block) -> Iterator[str]:
    """Mends two things that llvm-mca puts into dependency chains, and that a core does not.

    The stack engine moves the stack pointer for PUSH and POP. The load of a vector operand runs
    ahead of its operation: here it goes to a dead register, and the operation reads the register
    that was written longest ago."""
    by_age = list(range(16))
    for emitting in (False, True):  # the block is a loop, so its end comes before its start
        for instruction in block:
            parts = [instruction]
            if stack := _STACK.fullmatch(instruction):
                parts = [_STACK_MOVES[stack[1]].format(stack[2])]
            elif load := _LOAD_OPERAND.fullmatch(instruction):
                name, memory, other, width, number, rest = load.groups()
                stand_in = next(n for n in by_age if n != int(number))
                parts = [f"movq {memory}, %mm0", f"{name} %{width}mm{stand_in}, {other}{rest}"]
            if (written := _WRITTEN.search(instruction)) and int(written[1]) in by_age:
                by_age.append(by_age.pop(by_age.index(int(written[1]))))
            yield from parts * emitting


def _total_cycles(cpu: str, blocks: Sequence[Block], iterations: int, chained: bool) -> list[int]:
    regions = "".join(
        "# LLVM-MCA-BEGIN\n{}\n# LLVM-MCA-END\n".format("\n".join(_as_decoded(b))) for b in blocks
    )
    flags = [f"-mcpu={cpu}", "-mtriple=x86_64", f"-iterations={iterations}", "-all-views=false"]
    flags += ["-summary-view", f"-noalias={str(not chained).lower()}"]
    done = subprocess.run([program(), *flags], input=regions, capture_output=True, text=True)
    totals = list(map(int, re.findall(r"^Total Cycles:\s+(\d+)", done.stdout, re.M)))
    if done.returncode or len(totals) != len(blocks):
        said = " ".join(done.stderr.split())[:200]
        raise HbsError(f"llvm-mca failed for {cpu} ({said}); use that of LLVM 19")
    return totals


def _steady(cpu: str, blocks: Collection[Block], chained: bool) -> dict[Block, float]:
    """What more iterations add, so that filling the pipeline does not count."""
    by_iterations = defaultdict(list)
    for block in blocks:
        by_iterations[2 ** max(1, (_INSTRUCTIONS_SIMULATED // len(block)).bit_length())].append(
            block
        )
    batches = [
        (iterations, alike[start :: os.cpu_count() or 1])
        for iterations, alike in by_iterations.items()
        for start in range(min(os.cpu_count() or 1, len(alike)))
    ]

    def simulate(iterations: int, batch: list[Block]) -> dict[Block, float]:
        short, long = (_total_cycles(cpu, batch, n * iterations, chained) for n in (1, 2))
        return {b: (y - x) / iterations for b, x, y in zip(batch, short, long, strict=True)}

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        parts = pool.map(lambda batch: simulate(*batch), batches)
        return {block: cycles for part in parts for block, cycles in part.items()}


def _with_twin(block: Block, twin: str) -> Block:
    return tuple(_AES_ROUND.sub(twin, instruction) for instruction in block)


@dataclass(frozen=True)
class Simulator:
    design: Design

    def aes_figures(self, *, corrected: bool) -> tuple[float, float]:
        """The latency of an AES round, and how many start in a cycle."""
        chain = ("vaesenc %xmm0, %xmm1, %xmm1",)
        apart = tuple(f"vaesenc %xmm0, %xmm0, %xmm{i}" for i in range(1, 13))
        pair = chain, apart
        found = self.cycles(pair) if corrected else _steady(self.design.llvm_name, pair, False)
        return round(found[chain], 2), round(len(apart) / found[apart], 1)

    @cached_property
    def needs_correction(self) -> bool:
        wanted = self.design.aes_latency, self.design.aes_per_cycle
        return self.aes_figures(corrected=False) != wanted

    def cycles(self, blocks: Collection[Block], *, chained: bool = False) -> dict[Block, float]:
        """If `chained`, each iteration loads what the last one stored.

        Where llvm-mca's AES round is not the papers', a block is simulated with each twin in its
        place, and the two results are weighed to give the papers' latency."""
        cpu = self.design.llvm_name
        if not self.needs_correction:
            return _steady(cpu, blocks, chained)
        if self.design.aes_per_cycle != 2:
            raise HbsError(f"this llvm-mca has other AES figures for {cpu}; use that of LLVM 19")
        twins = {b: (_with_twin(b, _SLOW_TWIN), _with_twin(b, _FAST_TWIN)) for b in blocks}
        found = _steady(
            cpu, dict.fromkeys(twin for pair in twins.values() for twin in pair), chained
        )
        weight = (self.design.aes_latency - 1) / (4 - 1)
        return {
            b: weight * found[slow] + (1 - weight) * found[fast]
            for b, (slow, fast) in twins.items()
        }
