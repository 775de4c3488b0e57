"""How fit this machine is for measuring, and what to do about each fault."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from hbsbench.analysis.signatures import Analysis
from hbsbench.formats.machine import Machine
from hbsbench.formats.results import WAIT_FACTOR, Method, PerfFault

GOOD_QUIET_SHARE = 0.9
_NOISE_REMEDY = "Stop other work, or measure on a machine that shares no core."
_PERF_FAULTS: dict[PerfFault, tuple[str, str]] = {
    "missing": (
        "this machine has no cycle counter",
        "measure on real hardware, or have the virtual machine given a PMU",
    ),
    "paranoid": (
        "the kernel forbids the cycle counter to ordinary users",
        "run `sudo sysctl kernel.perf_event_paranoid=2`",
    ),
    "blocked": (
        "a container or a security policy forbids the cycle counter",
        "have perf_event_open allowed, which in Docker CAP_PERFMON does",
    ),
    "stuck": (
        "the cycle counter opens but counts nothing",
        "have the hypervisor pass the counter on, or measure on real hardware",
    ),
    "multiplexed": ("another program shares the cycle counter", "stop other profilers"),
    "other-core": (
        "this kernel counts only on the CPU's other kind of core",
        "choose one of those with --core, or use Linux 6.6 or later",
    ),
    "unsupported": (
        "this build cannot read a cycle counter",
        "build on Linux, with the kernel's headers installed",
    ),
}


@dataclass(frozen=True)
class Finding:
    topic: str
    status: Literal["ok", "warn", "unknown"]
    fact: str
    remedy: str = "None needed."


def _cpu(machine: Machine) -> Finding:
    if not machine.virtual:
        return Finding("CPU", "ok", machine.description)
    return Finding(
        "CPU",
        "warn",
        f"{machine.description}, in a virtual machine",
        "Another virtual machine may share the core. Cite only rows that are quiet.",
    )


def _tiers(machine: Machine, known: list[str]) -> Finding:
    missing = [isa for isa in known if isa not in machine.isas]
    fact = ", ".join(machine.isas) + (f"; not {', '.join(missing)}" if missing else "")
    if {"aesni", "armv8"} & set(machine.isas):
        return Finding("tiers", "ok", fact)
    remedy = (
        "Table 6 needs AES-NI and AVX2. Enable them in the firmware or the hypervisor, "
        "or use another machine."
    )
    return Finding("tiers", "warn", fact, remedy)


def _counter(method: Method) -> Finding:
    fact = f"{method.counter}, giving {method.unit}"
    if method.unit == "core-cycles":
        return Finding("counter", "ok", fact)
    if not method.perf_fault:
        return Finding("counter", "warn", fact)
    cause, remedy = _PERF_FAULTS[method.perf_fault]
    return Finding("counter", "warn", f"{fact}, because {cause}", f"For core-cycles, {remedy}.")


def _turbo(machine: Machine) -> Finding:
    if machine.turbo is None:
        remedy = "Switch it off in the firmware or on the host, if you can."
        return Finding("turbo", "unknown", "the system does not say", remedy)
    if not machine.turbo:
        return Finding("turbo", "ok", "off")
    remedy = (
        "As root, write 1 to /sys/devices/system/cpu/intel_pstate/no_turbo, "
        "or 0 to /sys/devices/system/cpu/cpufreq/boost."
    )
    return Finding("turbo", "warn", "on, so the clock changes with the load", remedy)


def _governor(machine: Machine) -> Finding:
    if machine.governor is None:
        remedy = "Choose the performance governor on the host, if you can."
        return Finding("governor", "unknown", "the system does not say", remedy)
    if machine.governor == "performance":
        return Finding("governor", "ok", machine.governor)
    remedy = "Run `sudo cpupower frequency-set -g performance`."
    return Finding("governor", "warn", machine.governor, remedy)


def _quiet(shares: Mapping[int, float | None]) -> Finding:
    known = {cpu: share for cpu, share in shares.items() if share is not None}
    if not known:
        fact = "a busy sibling thread cannot be detected on this CPU"
        return Finding("quiet", "unknown", fact, _NOISE_REMEDY)
    fact = ", ".join(f"CPU {cpu}: {share:.0%}" for cpu, share in known.items()) + " of the time"
    best = max(known, key=lambda cpu: known[cpu])
    if min(known.values()) >= GOOD_QUIET_SHARE:
        return Finding("quiet", "ok", fact)
    if known[best] * (1 + WAIT_FACTOR) < 1:
        return Finding(
            "quiet", "warn", fact, f"If that lasts, rows will be shared. {_NOISE_REMEDY}"
        )
    remedy = f"A run waits for quiet spells, so it takes longer. Give --core {best} to wait least."
    return Finding("quiet", "warn", fact, remedy)


def _noise(trial: Analysis) -> Finding:
    margin = max(row.cycles.margin for row in trial.rows)
    cores = " or ".join(sorted({row.sampled.core for row in trial.rows}))
    fact = f"a short trial's figures are uncertain by up to {margin:.1%}, and its core is {cores}"
    return (
        Finding("noise", "warn", fact, _NOISE_REMEDY)
        if trial.is_noisy
        else Finding("noise", "ok", fact)
    )


def examine(
    trial: Analysis, known_isas: list[str], quiet_shares: Mapping[int, float | None]
) -> list[Finding]:
    """Gives the findings of a short trial run, and of a survey of the CPUs."""
    machine = trial.result.machine
    return [
        _cpu(machine),
        _tiers(machine, known_isas),
        _counter(trial.result.method),
        _turbo(machine),
        _governor(machine),
        _quiet(quiet_shares),
        _noise(trial),
    ]
