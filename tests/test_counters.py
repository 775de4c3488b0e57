"""The hardware cycle counter on simulated kernels, and the remedy that `doctor` gives for each."""

import subprocess
from errno import EACCES, EBUSY, ENOENT, ENOSYS, EOPNOTSUPP, EPERM

import pytest
from hbsbench.analysis import doctor
from hbsbench.analysis.signatures import Analysis
from hbsbench.formats.results import Result
from support import BUILD, made_up_result

VIRTUAL = {"software": (1, None), "msr": (9, None)}
ONE_KIND = VIRTUAL | {"cpu": (4, None)}
TWO_KINDS = VIRTUAL | {"cpu_core": (4, "0-7"), "cpu_atom": (10, "8-11,14")}
ARM = VIRTUAL | {"armv8_pmuv3_0": (4, "0-7")}


def state(root, units, *, cpu=0, error=0, paranoid=2, trait="plain"):
    for name, (number, cpus) in units.items():
        folder = root / "sys/bus/event_source/devices" / name
        folder.mkdir(parents=True)
        (folder / "type").write_text(f"{number}\n")
        if cpus:
            (folder / "cpus").write_text(f"{cpus}\n")
    (root / "proc/sys/kernel").mkdir(parents=True)
    (root / "proc/sys/kernel/perf_event_paranoid").write_text(f"{paranoid}\n")
    command = [BUILD / "tests/c/fake_perf", root, str(cpu), str(error), trait]
    return subprocess.check_output(command, text=True).strip()


@pytest.mark.parametrize(
    ("units", "traits", "expected"),
    [
        *((ONE_KIND, {"paranoid": level}, "working") for level in (-1, 0, 1, 2)),
        *((ONE_KIND, {"paranoid": level, "error": EACCES}, "paranoid") for level in (3, 4)),
        (ONE_KIND, {"paranoid": 4}, "working"),  # as for root
        (ONE_KIND, {"error": EACCES}, "blocked"),
        (ONE_KIND, {"error": EPERM, "paranoid": 4}, "blocked"),
        (ONE_KIND, {"error": ENOSYS}, "blocked"),
        (ONE_KIND, {"error": EOPNOTSUPP}, "missing"),
        (ONE_KIND, {"error": EBUSY}, "multiplexed"),
        (VIRTUAL, {"error": ENOENT}, "missing"),
        (VIRTUAL, {"error": EACCES, "paranoid": 4}, "missing"),
        ({}, {"error": ENOSYS}, "missing"),
        ({}, {"error": EACCES, "paranoid": 3}, "paranoid"),
        (ONE_KIND, {"trait": "stuck"}, "stuck"),
        (ONE_KIND, {"trait": "unreadable"}, "stuck"),
        (ONE_KIND, {"trait": "multiplexed"}, "multiplexed"),
        *((TWO_KINDS, {"cpu": cpu}, "working") for cpu in (0, 7, 8, 11, 14)),
        (TWO_KINDS, {"cpu": 3, "trait": "old"}, "working"),
        (TWO_KINDS, {"cpu": 9, "trait": "old"}, "other-core"),
        (TWO_KINDS, {"cpu": 9, "error": EACCES, "paranoid": 3}, "paranoid"),
        (ARM, {"trait": "old"}, "working"),
        (ARM, {"error": EACCES, "paranoid": 3}, "paranoid"),
    ],
)
def test_the_state_of_the_counter(tmp_path, units, traits, expected):
    assert state(tmp_path, units, **traits) == expected


REMEDIES = {
    "missing": "virtual machine",
    "paranoid": "perf_event_paranoid=2",
    "blocked": "CAP_PERFMON",
    "stuck": "hypervisor",
    "multiplexed": "profilers",
    "other-core": "--core",
    "unsupported": "headers",
}


@pytest.mark.parametrize("found", REMEDIES)
def test_doctor_gives_only_the_remedy_that_applies(found):
    document = made_up_result()
    document["method"]["perf_fault"] = found
    findings = doctor.examine(Analysis(Result.model_validate(document)), ["aesni"], {})
    (remedy,) = (finding.remedy for finding in findings if finding.topic == "counter")
    assert [name for name, phrase in REMEDIES.items() if phrase in remedy] == [found]
