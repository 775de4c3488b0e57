"""`make gate-trials`: how often the gate is right, in repositories with known slowdowns."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import click
from hbsbench.base import console, paths
from hbsbench.commands import cli
from hbsbench.formats.machine import Machine
from hbsbench.gate import builds
from hbsbench.render.document import Cells, Document, Table, terminal
from hbsbench.toolchain import worker

# ---- Another project: the manual's small library ----

_SETTINGS = """\
build = "cc -O2 -shared -fPIC -DSET=tiny_w16 adapter.c tiny.c -o tiny.so"
library = "tiny.so"
"""
_SIGNING = "    *siglen = tiny_sign("


def _signing_times(count: int) -> str:
    return f"    for (int i = 0; i < {count}; i++)\n    {_SIGNING}"


def _replace(path: Path, old: str, new: str) -> None:
    assert path.read_text().count(old) == 1
    path.write_text(path.read_text().replace(old, new))


def _another_project(folder: Path) -> None:
    """It makes each signature 50 times over, so that once more is exactly 2% more work."""
    shutil.copytree(paths.SOURCES / "docs" / "examples" / "tiny", folder)
    (folder / "hbsbench.toml").write_text(_SETTINGS)
    _replace(folder / "adapter.c", _SIGNING, _signing_times(50))


def _sign_once_more(folder: Path) -> None:
    _replace(folder / "adapter.c", _signing_times(50), _signing_times(51))


# ---- hbsbench itself ----

SIGNER = Path("sphincs-haraka/sphincs256/family.c")
TYPE = "const hbs_family hbs_sphincs256_family"
ONE_ROW = ("--scheme", "sphincs256", "--hash", "haraka")

_WRAPPER = """\
#include "primitives/batch/batch.h"
static __typeof__(sign) slowed;
static void slowed(%s) {
    hbs_node x = {{0}};
    hbs_batch_chains(&scheme->kernels, &x, &x, 1, hbs_no_mask, 1);
    sign(%s);
}
"""


def _this_project(folder: Path) -> None:
    with builds.built(None) as (_, build):
        shutil.copytree(build.folder, folder)


def add_a_call_of_f(folder: Path) -> None:
    source = (folder / SIGNER).read_text()
    parameters = source.partition("static void sign(")[2].partition(")")[0]
    names = [parameter.replace("*", " ").split()[-1] for parameter in parameters.split(",")]
    _replace(folder / SIGNER, TYPE, _WRAPPER % (parameters, ", ".join(names)) + TYPE)
    _replace(folder / SIGNER, ".sign = sign,", ".sign = slowed,")


# ---- The trials ----

TOGETHER = 3  # gates share the busy processes, and so disturb each other too


@dataclass(frozen=True)
class Trial:
    name: str
    runs: int
    target: str
    project: Callable[[Path], None] = _another_project
    change: Callable[[Path], None] | None = None
    flags: tuple[str, ...] = ()


TRIALS = (
    Trial("identical code", 200, "no 1; 180 give 0"),
    Trial(
        "2% slower, threshold 1",
        20,
        "18 give 1",
        change=_sign_once_more,
        flags=("--threshold", "1"),
    ),
    Trial("hbsbench, identical", 4, "no 1", _this_project, flags=ONE_ROW),
    Trial(
        "hbsbench, one more F",
        2,
        "all give 1",
        _this_project,
        add_a_call_of_f,
        (*ONE_ROW, "--counts"),
    ),
)


@contextmanager
def _busy_processes() -> Iterator[None]:
    """Keeps every CPU busy with hashing and copying, the one that measures too."""
    work = "import hashlib\nwhile True: hashlib.sha256(bytes(bytearray(1 << 24))).digest()"
    with ExitStack() as stack:
        for cpu in os.sched_getaffinity(0):
            process = stack.enter_context(subprocess.Popen([sys.executable, "-c", work]))
            stack.callback(process.kill)
            os.sched_setaffinity(process.pid, {cpu})
        yield


def _commit(folder: Path) -> None:
    identity = ["-c", "user.name=trial", "-c", "user.email=trial@example.invalid"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "base", "--no-gpg-sign"]):
        subprocess.run(["git", *identity, *step], cwd=folder, check=True)


def _gate(trial: Trial, folder: Path, *, busy: bool) -> tuple[int, int]:
    command = [sys.executable, "-m", "hbsbench", "gate", "--base", "HEAD", *trial.flags]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    reported = re.search(r"process\w*\s+and\s+(\d+)\s+seconds", done.stdout)
    seconds = int(reported[1]) if reported else 0
    said = done.stderr.splitlines()[-1] if done.returncode else "passed"
    beside = "busy" if busy else "alone"
    console.tell(f"{trial.name}, {beside}, {seconds} s, exit {done.returncode}: {said}")
    return done.returncode, seconds


def _run(trial: Trial, runs: int) -> Cells:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "project")
        trial.project(folder)
        _commit(folder)
        if trial.change:
            trial.change(folder)
        outcomes = [_gate(trial, folder, busy=False) for _ in range(runs - runs // 2)]
        with _busy_processes(), ThreadPoolExecutor(TOGETHER) as pool:
            outcomes += pool.map(lambda _: _gate(trial, folder, busy=True), range(runs // 2))
    statuses = Counter(status for status, _ in outcomes)
    longest = max(seconds for _, seconds in outcomes)
    return [trial.name, trial.target, *(str(statuses[n]) for n in range(4)), str(longest or "")]


@click.command()
@click.argument("numbers", nargs=-1, type=click.IntRange(1, len(TRIALS)))
@click.option("--runs", type=click.IntRange(1), help="Run each trial this often instead.")
def main(numbers: tuple[int, ...], runs: int | None) -> None:
    """Runs these trials, or all."""
    chosen = [TRIALS[number - 1] for number in numbers] or TRIALS
    rows = [_run(trial, runs or trial.runs) for trial in chosen]
    header = [["trial"], ["target"], *(["exit", str(n)] for n in range(4)), ["longest", "seconds"]]
    machine = Machine.model_validate(worker.info()["machine"])
    note = (
        f"Measured on {machine.description}, with half of the runs {TOGETHER} at a time beside a "
        "busy process on each CPU. The seconds start after the builds, and should be under 60."
    )
    console.show(*terminal(Document([Table("Trials of the gate", header, [rows])], [note])))


if __name__ == "__main__":
    cli.guarded(lambda: main(standalone_mode=False))
