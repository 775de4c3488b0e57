"""Driving the worker, the C program in measure/worker/ that does all the hashing and timing."""

import json
import shlex
import signal
import subprocess
import tempfile
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any
from weakref import WeakSet

from hbsbench.base import interrupts, paths
from hbsbench.base.errors import CheckFailed, HbsError

Reply = dict[str, Any]
LAYOUT = "-layout"


@dataclass(frozen=True)
class Program:
    """A way to start a worker."""

    command: tuple[str, ...]
    through_shell: bool = False
    """Whether a shell will read the arguments, as under ssh."""
    layouts: int = 1
    """The number of its link layouts, whose programs lie beside it (measure/rules.mk)."""

    @classmethod
    def at(cls, path: Path) -> "Program":
        missing = (n for n in count(1) if not Path(f"{path}{LAYOUT}{n}").exists())
        return cls((str(path),), layouts=next(missing))

    def in_layout(self, number: int) -> "Program":
        *launcher, program = self.command
        suffix = f"{LAYOUT}{number}" if number else ""
        return replace(self, command=(*launcher, program + suffix), layouts=1)

    def with_variables(self, variables: Mapping[str, str]) -> "Program":
        *launcher, program = self.command
        words = ["env", *(f"{name}={value}" for name, value in variables.items())]
        return replace(self, command=(*launcher, *map(self.quote, words), program))

    def quote(self, word: object) -> str:
        return shlex.quote(str(word)) if self.through_shell else str(word)


_running: "WeakSet[subprocess.Popen[bytes]]" = WeakSet()
_chosen: ContextVar[Program | None] = ContextVar("worker", default=None)


def stop_all() -> None:
    """Ends the workers of every thread."""
    for process in list(_running):
        process.kill()


def current() -> Program:
    return _chosen.get() or Program.at(paths.worker())


@contextmanager
def using(program: Program | Path) -> Iterator[None]:
    """Within the block, this thread's commands go to another worker."""
    token = _chosen.set(Program.at(program) if isinstance(program, Path) else program)
    try:
        yield
    finally:
        _chosen.reset(token)


def options(numbers: Mapping[str, float]) -> list[str]:
    return [f"{name}={value}" for name, value in numbers.items()]


def replies(*arguments: object, inputs: Sequence[bytes] = ()) -> Generator[Reply, None, None]:
    """Runs the worker, and yields its lines as they come. It never outlives the generator."""
    way = current()
    command = [*way.command, *map(way.quote, arguments)]
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stderr:
        for item in inputs:
            stdin.writelines([len(item).to_bytes(8, "little"), item])
        stdin.seek(0)
        try:
            process = subprocess.Popen(command, stdin=stdin, stdout=subprocess.PIPE, stderr=stderr)
        except OSError as error:
            raise HbsError(
                f"cannot start {command[0]}: {error.strerror}; {paths.REBUILD}"
            ) from error

        _running.add(process)
        if interrupts.received():
            process.kill()
        with process:
            assert process.stdout
            try:
                for line in process.stdout:
                    # A login script may print too, and a worker may die while it writes.
                    if line.startswith(b'{"') and line.endswith(b"\n"):
                        yield json.loads(line.decode(errors="replace"))
                process.wait()
            finally:
                process.kill()
        stderr.seek(0)
        _check_exit(process.returncode, stderr.read().decode(errors="replace").strip())


def _check_exit(status: int, complaint: str) -> None:
    if status and (number := interrupts.received()):
        raise interrupts.WorkerInterrupted(number)
    if -status in interrupts.SIGNALS:
        raise interrupts.WorkerInterrupted(-status)
    if status < 0:
        raise CheckFailed(
            f"the worker died ({signal.strsignal(-status)}) and nothing was written; "
            "try again, and report it if it repeats"
        )
    if status > 0:
        complaint = complaint.rpartition("\n")[2]  # ssh may have spoken first
        kind = HbsError if status == HbsError.exit_status else CheckFailed
        raise kind(complaint or f"the worker failed with status {status}; {paths.REBUILD}")


def ask(*arguments: object, inputs: Sequence[bytes] = ()) -> Reply:
    """Runs a command that answers in one line."""
    (reply,) = replies(*arguments, inputs=inputs)
    return reply


@cache
def _info(_program: Program) -> Reply:
    names, machine = replies("info")
    return names | machine


def info() -> Reply:
    """The names of schemes, hashes, isas and engines, and the machine and build."""
    return _info(current())
