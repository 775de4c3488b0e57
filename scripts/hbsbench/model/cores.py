"""The cores that can be modelled, with their documented sizes. No figure here is fitted to a run of
a signature scheme."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from hbsbench.formats import cpus
from hbsbench.formats.cpus import Design


@dataclass(frozen=True)
class Core:
    design: Design
    width: int
    """It renames this many instructions in a cycle."""
    reorder_buffer: int
    vector_registers: int
    misprediction: int
    """The cycles that a wrong branch costs."""
    scheduler: int
    vector_scheduler: int = 0
    """AMD's cores have two schedulers of this size for vector instructions, each with two ports."""
    vector_queue: int = 0
    """This many more can wait before those."""
    forwarding: Mapping[int, int] = field(default_factory=dict, compare=False)
    """The cycles from a store to a load of its data, where they are not the latency of a load. The
    key is the size of the vector, or 0 for a general register."""
    cycles_apart: Mapping[str, int] = field(default_factory=dict, compare=False)
    """The reciprocal throughput of SHA instructions, where llvm-mca has it wrong."""


def _other(title: str, isa: str, llvm_name: str, aes_per_cycle: int, *more: str) -> Design:
    return Design(title, isa, (), (title, *more), llvm_name, 4, aes_per_cycle)


_SKYLAKE = Core(cpus.DESIGNS["skylake"], 4, 224, 168, 14, 97)
_ZEN_3 = Core(_other("Zen 3", "vaes256", "znver3", 2), 6, 256, 160, 13, 96, 32, 64)
CORES = (
    Core(cpus.DESIGNS["haswell"], 4, 192, 168, 16, 60),
    _SKYLAKE,
    Core(cpus.DESIGNS["icelake"], 5, 352, 224, 14, 160),
    # The others can only be checked against a run.
    replace(
        _SKYLAKE, design=_other("Skylake server", "aesni", "skylake-avx512", 1, "Cascade Lake")
    ),
    # These corrections were timed on a Zen 3, in loops of those instructions alone.
    replace(_ZEN_3, forwarding={0: 0, 16: 9, 32: 10}, cycles_apart={"sha256rnds2": 1}),
    Core(_other("Zen 4", "avx512", "znver4", 2), 6, 320, 192, 13, 96, 32, 64),
)


def of(design: Design) -> Core:
    return next(core for core in CORES if core.design == design)
