"""Running the worker on other machines, through the user's own ssh."""

import io
import re
import shlex
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, TypeVar

from hbsbench.base import console, interrupts
from hbsbench.base.errors import HbsError
from hbsbench.toolchain import active, building, compiling, plugin_linking, worker

Outcome = TypeVar("Outcome")

_NAME = re.compile(r"[\w\[][\w.@:/\[\]-]*", re.ASCII)
_STATIC_WORKER = "hbs-worker-static"
_READY, _ALIEN = "hbsbench-ready:", "hbsbench-alien:"

# One session owns the worker's folder, and removes it when its input ends, however that happens.
# It is one line without quotes of its own kind, so that any login shell passes it on.
_SCRIPT = (
    'kind=$(uname -sm); [ "$kind" = "{kind}" ] || {{ echo; echo "{alien}$kind"; exit; }}; '
    'd=$(mktemp -d) || exit; trap "rm -rf \\"\\$d\\"" EXIT; trap exit HUP INT PIPE TERM; '
    'echo; echo "{ready}"; head -c {size} | (cd "$d" && tar -xmof -) && '
    '"$d/hbs-worker" info >/dev/null && echo "{ready}$d/hbs-worker" && cat >/dev/null'
)


def check_names(hosts: Sequence[str]) -> list[str]:
    """ssh hands a host's name to a shell if the configuration has a ProxyCommand."""
    for host in hosts:
        if not _NAME.fullmatch(host.strip()):
            raise HbsError(f"{host!r} is no host name; give one as ssh takes it, such as me@box")
    if not shutil.which("ssh"):
        raise HbsError("--host needs ssh; install Debian's openssh-client or its like")
    return list(dict.fromkeys(map(str.strip, hosts)))


def _ssh(host: str) -> tuple[str, ...]:
    return "ssh", "-T", "--", host


def _answer(stream: IO[bytes]) -> str:
    """Gives the session's next line, past whatever a login script prints."""
    lines = (line.decode(errors="replace").rstrip("\r\n") for line in stream)
    return next((line for line in lines if line.startswith((_READY, _ALIEN))), "")


@contextmanager
def _session(
    host: str, archive: bytes, layouts: int, kind: str, stops: ExitStack
) -> Iterator[worker.Program]:
    script = _SCRIPT.format(kind=kind, size=len(archive), ready=_READY, alien=_ALIEN)
    command = [*_ssh(host), f"sh -c {shlex.quote(script)}"]
    with (
        tempfile.TemporaryFile() as complaints,
        subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=complaints
        ) as session,
    ):
        assert session.stdin and session.stdout
        stops.callback(session.terminate)
        greeting = _answer(session.stdout)
        if greeting.startswith(_ALIEN):
            raise HbsError(
                f"it is {greeting.removeprefix(_ALIEN)}, and the worker is for {kind}; build "
                "hbsbench there, and copy its result file"
            )
        with suppress(BrokenPipeError):
            session.stdin.write(archive if greeting else b"")
            session.stdin.flush()
        if path := _answer(session.stdout).removeprefix(_READY):
            yield worker.Program(
                (*_ssh(host), shlex.quote(path)), through_shell=True, layouts=layouts
            )
            return
        with suppress(BrokenPipeError):
            session.stdin.close()
        session.wait()
        complaints.seek(0)
        said = complaints.read().decode(errors="replace").strip().splitlines() or ["no answer"]
    if greeting:
        raise HbsError(
            f"the worker does not start there ({said[-1]}); set TMPDIR there to a folder "
            "that can run programs"
        )
    raise HbsError(f"it is unreachable ({said[-1].strip()}); check that `ssh {host}` works")


def _static_workers() -> tuple[bytes, int]:
    """Gives a tar archive of the worker in each of its layouts, and their number."""
    archive = io.BytesIO()
    with ExitStack() as stack, tarfile.open(None, "w", archive, format=tarfile.USTAR_FORMAT) as tar:
        if active.plugins:
            folder = Path(stack.enter_context(compiling.scratch_folder()))
            made = plugin_linking.static_workers(folder, _STATIC_WORKER)
        else:
            made = building.made("static-workers", "install the static C library")
        program = worker.Program.at(made.with_name(_STATIC_WORKER))
        for layout in range(program.layouts):
            path = Path(program.in_layout(layout).command[-1])
            tar.add(path, path.name.replace("-static", ""))
    return archive.getvalue(), program.layouts


def on_each(hosts: Sequence[str], work: Callable[[str], Outcome]) -> dict[str, Outcome | HbsError]:
    """Does the work for all hosts at once, each with its own worker."""
    archive, layouts = _static_workers()
    limit = active.timeout_variables()
    machine = worker.info()["machine"]
    kind = f"{machine['system']} {machine['architecture']}"

    def visit(host: str) -> Outcome | HbsError:
        try:
            with (
                _session(host, archive, layouts, kind, stops) as remote,
                worker.using(remote.with_variables(limit) if limit else remote),
                console.speaking_for(host),
            ):
                return work(host)
        except HbsError as error:
            return error
        except interrupts.WorkerInterrupted:
            return HbsError("it was interrupted before it had finished enough rounds")

    with ThreadPoolExecutor(len(hosts)) as pool, ExitStack() as stops:
        stops.callback(worker.stop_all)
        visits = {host: pool.submit(visit, host) for host in hosts}
        # A signal that reaches another thread is handled only when this one wakes.
        while wait(visits.values(), timeout=0.2).not_done:
            pass
        return {host: done.result() for host, done in visits.items()}
