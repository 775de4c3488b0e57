"""The runs of the trials. Each goes through the command line, as a user's would."""

import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from hbsbench.analysis.signatures import Analysis
from hbsbench.base import console, paths
from hbsbench.formats import results

FOLDER = paths.worker().parent / "trust"
"""The result files stay here until the next time."""
COMMAND = [sys.executable, "-m", "hbsbench"]
TABLE6 = ["table6", "--out", str(FOLDER / "tables")]
REPEATS = 12
BUSY_PROCESSES = 3
STOPS, STOP_SECONDS, SECONDS_BETWEEN_STOPS = 5, 1, 3


@contextmanager
def beside_busy_processes(count: int) -> Iterator[None]:
    with ExitStack() as stack:
        for _ in range(count):
            process = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while 1: pass"]))
            stack.callback(process.kill)
        yield


def _stop_now_and_then(command: subprocess.Popen[bytes]) -> None:
    def signal_worker(name: str) -> bool:
        return subprocess.run(["pkill", f"-{name}", "-P", str(command.pid)]).returncode == 0

    stops = 0
    while stops < STOPS:
        with suppress(subprocess.TimeoutExpired):
            command.wait(SECONDS_BETWEEN_STOPS)
            raise RuntimeError(f"the run ended after {stops} stops")
        if signal_worker("STOP"):
            time.sleep(STOP_SECONDS)
            signal_worker("CONT")
            stops += 1


def measured(name: str, arguments: Sequence[str], *, stopped: bool = False) -> Analysis:
    console.tell(f"Measuring {name}")
    path = FOLDER / f"{name}.json"
    command = [*COMMAND, *arguments, "--output", str(path), "--force"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        if stopped:
            _stop_now_and_then(process)
        complaint = process.communicate()[1]
    if process.returncode:
        raise RuntimeError(complaint.decode())
    return Analysis(results.load(path))


def repeated(name: str, arguments: Sequence[str]) -> list[Analysis]:
    """Every second run has busy processes beside it."""
    runs = []
    for number in range(REPEATS):
        with beside_busy_processes(BUSY_PROCESSES if number % 2 else 0):
            runs.append(measured(f"{name}-{number + 1}", arguments))
    return runs


def seconds_from_a_fresh_clone(folder: Path) -> tuple[float, float]:
    """Gives the time of `make table6`, and how much of it went into waiting for a quiet core."""
    console.tell("Making table6 in a fresh clone")
    subprocess.run(["git", "clone", "-q", paths.SOURCES, folder], check=True)
    start = time.monotonic()
    clean = ["env", "-u", "MAKEFLAGS", "-u", "MAKELEVEL", "-u", "HBSBENCH_WORKER"]
    subprocess.run([*clean, "make", "table6"], cwd=folder, check=True, capture_output=True)
    seconds = time.monotonic() - start
    (path,) = (folder / paths.LOCAL_RESULTS).glob("*.json")
    return seconds, results.load(path).method.waited_seconds
