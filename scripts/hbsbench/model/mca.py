"""The latency and the ports of instructions, from llvm-mca's tables."""

import json
import os
import re
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from hbsbench.base.errors import HbsError

_MARKER = "pause"  # follows each instruction, since llvm-mca drops those that a CPU lacks
_COMPUTES = re.compile(r".*(Port[0156]|ALU\d|BRU\d|FP[0-3])")


@dataclass(frozen=True)
class Timing:
    latency: int
    """This includes the latency of a memory operand."""
    uops: int
    cycles_apart: float
    """The reciprocal throughput."""
    ports: frozenset[str]
    """The ports that compute, without those that load and store."""
    port_cycles: int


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


def timings(cpu: str, instructions: Sequence[str]) -> list[Timing | None]:
    """Gives None for an instruction that the CPU lacks."""
    flags = [f"-mcpu={cpu}", "-mtriple=x86_64", "-instruction-tables", "-json"]
    flags += ["-skip-unsupported-instructions=any"]
    source = "".join(f"{instruction}\n{_MARKER}\n" for instruction in instructions)
    done = subprocess.run([program(), *flags], input=source, capture_output=True, text=True)
    if done.returncode:
        said = " ".join(done.stderr.split())[:200]
        raise HbsError(f"llvm-mca failed for {cpu} ({said}); use that of LLVM 19")
    report = json.loads(done.stdout)
    (region,) = report["CodeRegions"]
    pressures: dict[int, dict[str, float]] = defaultdict(dict)
    for use in region["ResourcePressureView"]["ResourcePressureInfo"]:
        if _COMPUTES.fullmatch(port := report["TargetInfo"]["Resources"][use["ResourceIndex"]]):
            pressures[use["InstructionIndex"]][port] = use["ResourceUsage"]

    found: list[Timing | None] = []
    latest = None
    for number, facts in enumerate(region["InstructionInfoView"]["InstructionList"]):
        if region["Instructions"][number] == _MARKER:
            found.append(latest)
            latest = None
        else:
            pressure = pressures[number]
            figures = facts["Latency"], facts["NumMicroOpcodes"], facts["RThroughput"]
            latest = Timing(*figures, frozenset(pressure), round(sum(pressure.values())))
    if len(found) != len(instructions):
        raise HbsError(f"llvm-mca misread the code for {cpu}; use that of LLVM 19")
    return found
