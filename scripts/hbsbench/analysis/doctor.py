"""How fit this machine is for measuring, and what to do about each fault."""

from dataclasses import dataclass
from typing import Literal

from hbsbench.analysis.signatures import NOISE_REMEDY, Analysis
from hbsbench.formats.results import Machine, Method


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
        "Another guest may share the core. For figures to cite, use a machine of your own.",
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
    remedy = (
        "For core-cycles, run `sudo sysctl kernel.perf_event_paranoid=2`, and stop other "
        "profilers. A virtual machine or container must also be given the counters."
    )
    return Finding("counter", "warn", fact, remedy)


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


def _noise(analysis: Analysis) -> Finding:
    if analysis.noise.too_high:
        return Finding("noise", "warn", str(analysis.noise), NOISE_REMEDY)
    return Finding("noise", "ok", str(analysis.noise))


def examine(trial: Analysis, known_isas: list[str]) -> list[Finding]:
    """The findings of a short trial run."""
    machine = trial.result.machine
    return [
        _cpu(machine),
        _tiers(machine, known_isas),
        _counter(trial.result.method),
        _turbo(machine),
        _governor(machine),
        _noise(trial),
    ]
