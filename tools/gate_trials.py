"""`make gate-trials`: how often the gate is right, on a temporary copy with known slowdowns."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

import click
from hbsbench.base import console
from hbsbench.commands import cli
from hbsbench.formats.machine import Machine
from hbsbench.gate import builds
from hbsbench.render.document import Cells, Document, Table, terminal
from hbsbench.toolchain import worker

SIGNER = Path("sphincs-haraka/sphincs256/family.c")
TYPE = "const hbs_family hbs_sphincs256_family"
ONE_ROW = ("--scheme", "sphincs256", "--hash", "haraka")

_WRAPPER = """\
#include "primitives/batch/batch.h"
#include <time.h>
__attribute__((unused)) static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + (double)t.tv_nsec / 1e9;
}
static __typeof__(sign) slowed;
static void slowed(%s) {
    %s
}
"""
EXTRA_F = """hbs_node x = {{0}};
    hbs_batch_chains(&scheme->kernels, &x, &x, 1, hbs_no_mask, 1);
    SIGN;"""


def slower_by(fraction: float) -> str:
    """Signing waits for a share of the time that it has just taken."""
    return f"""const double start = now();
    SIGN;
    for (const double end = start + (now() - start) * {1 + fraction}; now() < end;)
        continue;"""


def injected(source: str, body: str) -> str:
    """Wraps the call of sign in `body`, where the word SIGN stands for that call."""
    parameters = source.partition("static void sign(")[2].partition(")")[0]
    names = [parameter.replace("*", " ").split()[-1] for parameter in parameters.split(",")]
    wrapper = _WRAPPER % (parameters, body.replace("SIGN", f"sign({', '.join(names)})"))
    assert source.count(TYPE) == source.count(".sign = sign,") == 1
    return source.replace(TYPE, wrapper + TYPE).replace(".sign = sign,", ".sign = slowed,")


@dataclass(frozen=True)
class Trial:
    name: str
    runs: int
    target: str
    flags: tuple[str, ...] = ONE_ROW
    body: str | None = None
    busy: bool = False


TRIALS = (
    Trial("identical", 15, "no 1; 24 of 30 give 0"),
    Trial("identical, other core busy", 15, "with the row above", busy=True),
    Trial("10% slower", 10, "all give 1", body=slower_by(0.10)),
    Trial(
        "3% slower, threshold 1", 10, "8 give 1", (*ONE_ROW, "--threshold", "1"), slower_by(0.03)
    ),
    Trial("one more F, --counts", 3, "all give 1", (*ONE_ROW, "--counts"), EXTRA_F),
    Trial("default selection", 1, "under 180 s", ()),
)


@contextmanager
def _neighbour(core: int) -> Iterator[None]:
    """Keeps another core busy with hashing and copying, which also contends for the caches."""
    work = "import hashlib\nwhile True: hashlib.sha256(bytes(bytearray(1 << 24))).digest()"
    with subprocess.Popen([sys.executable, "-c", work]) as process:
        try:
            os.sched_setaffinity(process.pid, {core})
            yield
        finally:
            process.kill()


def _run(trial: Trial, copy: Path, core: int) -> Cells:
    statuses: Counter[int] = Counter()
    longest = 0.0
    for number in range(1, trial.runs + 1):
        pinned = [] if "--counts" in trial.flags else ["--core", str(core)]
        command = [sys.executable, "-m", "hbsbench", "gate", "--base", "HEAD"]
        command += [*pinned, *trial.flags]
        start = time.monotonic()
        done = subprocess.run(command, cwd=copy, capture_output=True, text=True)
        seconds = time.monotonic() - start
        statuses[done.returncode] += 1
        longest = max(longest, seconds)
        said = done.stderr.splitlines()[-1] if done.returncode else "passed"
        console.tell(f"{trial.name}, run {number}, {seconds:.0f} s: {said}")
    counts = [str(statuses[status]) for status in (0, 1, 2, 3)]
    return [trial.name, trial.target, *counts, f"{longest:.0f}"]


@click.command()
@click.argument("numbers", nargs=-1, type=click.IntRange(1, len(TRIALS)))
def main(numbers: tuple[int, ...]) -> None:
    """Runs these trials, or all."""
    cores = sorted(os.sched_getaffinity(0))
    rows = []
    with builds.built(None) as (_, build), tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(build.folder, Path(scratch, "copy")))
        identity = ["-c", "user.name=trial", "-c", "user.email=trial@example.invalid"]
        for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "base", "--no-gpg-sign"]):
            subprocess.run(["git", *identity, *step], cwd=copy, check=True)
        original = (copy / SIGNER).read_text()
        for trial in [TRIALS[number - 1] for number in numbers] or TRIALS:
            (copy / SIGNER).write_text(injected(original, trial.body) if trial.body else original)
            with _neighbour(cores[0]) if trial.busy else nullcontext():
                rows.append(_run(trial, copy, cores[-1]))
    header = [["trial"], ["target"], *(["exit", str(n)] for n in range(4)), ["longest", "seconds"]]
    machine = Machine.model_validate(worker.info()["machine"])
    note = f"Measured on {machine.description}. The seconds include building what changed."
    console.show(*terminal(Document([Table("Trials of the gate", header, [rows])], [note])))


if __name__ == "__main__":
    cli.guarded(lambda: main(standalone_mode=False))
