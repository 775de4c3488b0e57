"""Turns basic blocks into the micro-operations of one core, in the form of measure/model/core.h."""

import re
import struct
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from hbsbench.model import mca
from hbsbench.model.assembly import Block
from hbsbench.model.cores import Core
from hbsbench.model.instructions import LOADED, Access, parse
from hbsbench.model.mca import Timing

COMPUTE, LOAD, STORE, JUMP = range(4)
AES_ROUND = "vaesenc %xmm0, %xmm1, %xmm2"
_FIRST_PORT = {LOAD: 16, STORE: 24}  # these follow the ports that compute
_VECTOR_STORE = 1 << 31  # on AMD's cores, this port belongs to a vector scheduler
_MOST_UOPS = 8  # of an instruction; only rare ones, such as CPUID, have more
_ARCHITECTURAL_VECTORS = {False: 16, True: 32}

# Plain loads and stores, by the bytes of a vector or 0 for a general register.
_REGISTERS = {0: "movq %rcx", 16: "vmovups %xmm0", 32: "vmovups %ymm0", 64: "vmovups %zmm0"}
_PLAIN = {(STORE, size): f"{move}, (%rax)" for size, move in _REGISTERS.items()}
_PLAIN |= {(LOAD, size): move.replace(" ", " (%rax), ") for size, move in _REGISTERS.items()}
_ONLY_MOVES = re.compile(r"v?mov(dq[au]\d*|[au]p[sd]|[bwldq]|z.*)|push.?|pop.?")
_UNKNOWN = Timing(1, 1, 1, frozenset(), 0)


class Uop(NamedTuple):
    kind: int
    ports: int
    latency: int
    reads: Sequence[int] = ()
    writes: Sequence[int] = ()
    slots: int = 1
    writes_vector: bool = False
    size: int = 0
    new_address: bool = False
    unit: int = 0
    busy: int = 0
    forwarded: int = 0

    def packed(self) -> bytes:
        head = self.ports, self.kind, self.slots, min(self.latency, 255)
        tail = self.writes_vector, self.size, self.new_address, self.unit, self.busy, self.forwarded
        return struct.pack("I3B4s2s6Bx", *head, bytes(self.reads), bytes(self.writes), *tail)


class Decoder:
    def __init__(self, core: Core, blocks: Sequence[Block]) -> None:
        self.core = core
        texts = [*(text for block in blocks for text in block), *_PLAIN.values(), AES_ROUND]
        examples = {parse(text).form: text for text in texts if not parse(text).renamed}
        found = mca.timings(core.design.llvm_name, list(examples.values()))
        self.timings = {
            form: timing for form, timing in zip(examples, found, strict=True) if timing
        }
        self.ports = sorted({port for timing in self.timings.values() for port in timing.ports})
        self.units: dict[str, int] = {}
        self.aes = self._timing(AES_ROUND)
        """These are llvm-mca's own figures."""

    @property
    def corrects_aes(self) -> bool:
        design = self.core.design
        theirs = self.aes.latency, 1 / self.aes.cycles_apart
        return theirs != (design.aes_latency, design.aes_per_cycle)

    def _timing(self, text: str) -> Timing:
        """What the core lacks is decoded too, but is never run on it."""
        return self.timings.get(parse(text).form, _UNKNOWN)

    def _mask(self, ports: frozenset[str]) -> int:
        return sum(1 << self.ports.index(port) for port in ports)

    def _access(self, kind: int, memory: Access, text: str) -> Uop:
        size = max(memory.bytes, 16) if parse(text).vector else 0
        plain = self._timing(_PLAIN[kind, size])
        ports = (1 << max(round(1 / plain.cycles_apart), 1)) - 1 << _FIRST_PORT[kind]
        if kind == STORE and size and self.core.vector_scheduler:
            ports = _VECTOR_STORE
        latency = plain.latency if kind == LOAD else 1
        forwarded = self.core.forwarding.get(size, latency)
        return Uop(kind, ports, latency, memory.registers, size=memory.bytes, forwarded=forwarded)

    def _aes_round(self, text: str, timing: Timing) -> Timing:
        """Gives the round the papers' figures. A second unit is on port 1, below 512 bits."""
        design = self.core.design
        second = design.aes_per_cycle == 2 and "zmm" not in text
        ports = timing.ports | {port for port in self.ports if second and port.endswith("Port1")}
        return replace(timing, latency=design.aes_latency, ports=ports)

    def _computing(self, text: str, load_latency: int, memory_uops: int) -> Iterator[Uop]:
        """The first micro-operation gives the result, and any others only take their ports."""
        instruction, timing = parse(text), self._timing(text)
        timing = replace(timing, latency=max(timing.latency - load_latency, 1))
        if "aes" in instruction.mnemonic and self.corrects_aes:
            timing = self._aes_round(text, timing)
        count, unit, busy = timing.port_cycles, 0, 0
        slots = max(timing.uops - memory_uops, 1)
        if instruction.mnemonic.startswith("sha") and count > slots:
            # llvm-mca blocks every port for as long as the SHA unit is busy.
            count, busy = slots, int(timing.cycles_apart)
            busy = self.core.cycles_apart.get(instruction.mnemonic, busy)
            unit = self.units.setdefault(instruction.mnemonic, len(self.units))
        ports = self._mask(timing.ports)
        kind = JUMP if instruction.mnemonic.startswith("j") else COMPUTE
        yield Uop(kind, ports, timing.latency, unit=unit, busy=busy)
        for number in range(1, min(count, _MOST_UOPS)):
            yield Uop(COMPUTE, ports, 1, slots=number < slots)

    def uops(self, text: str) -> list[Uop]:
        it = parse(text)
        memory, reads = it.memory, it.reads
        if it.renamed:
            return [Uop(COMPUTE, 0, 0, reads, it.writes)]
        before = [self._access(LOAD, memory, text)] if memory and memory.loads else []
        after = [self._access(STORE, memory, text)] if memory and memory.stores else []
        if memory and _ONLY_MOVES.fullmatch(it.mnemonic):
            (move,) = before + after
            move = move._replace(reads=(*move.reads, *reads), new_address=True)
            return [move._replace(writes=it.writes, writes_vector=it.writes_vector)]

        waits = sum(uop.latency for uop in before + after)
        first, *others = self._computing(text, waits, len(before + after))
        reads += (LOADED,) if before else ()
        writes = (LOADED, *it.writes) if after else it.writes
        # A load is fused with its operation, and a conditional jump with its comparison.
        fused = bool(before) or re.fullmatch(r"j(?!mp).*", it.mnemonic)
        first = first._replace(writes=writes, writes_vector=it.writes_vector, slots=not fused)
        uops = [load._replace(writes=[LOADED], new_address=True) for load in before]
        uops += [uop._replace(reads=reads) for uop in (*others, first)]
        uops += [s._replace(reads=(*s.reads, LOADED), new_address=not before) for s in after]
        return uops

    def sizes(self) -> bytes:
        core = self.core
        renamed = core.vector_registers - _ARCHITECTURAL_VECTORS[core.design.isa == "avx512"]
        first, second = (
            self._mask(frozenset(port for port in self.ports if port.endswith(pair)))
            for pair in (("FP0", "FP2"), ("FP1", "FP3"))
        )
        second |= _VECTOR_STORE if second else 0
        vector = first, core.vector_scheduler, second, core.vector_scheduler
        schedulers = 0xFFFFFFFF ^ first ^ second, core.scheduler, *vector
        sizes = core.width, core.reorder_buffer, renamed, core.misprediction, core.vector_queue
        return struct.pack("11I", *sizes, *schedulers)

    def file(self, blocks: Sequence[Block]) -> bytes:
        """Holds the core's sizes, where each block starts, and all micro-operations."""
        packed = cache(lambda text: [uop.packed() for uop in self.uops(text)])
        each = [[uop for text in block for uop in packed(text)] for block in blocks]
        starts = struct.pack(f"{len(each) + 1}I", 0, *accumulate(map(len, each)))
        return self.sizes() + starts + b"".join(uop for some in each for uop in some)
