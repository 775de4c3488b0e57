"""The hbsbench command, and the one place where an error becomes a line and an exit status."""

import io
import os
import signal
import sys
from collections.abc import Callable
from difflib import get_close_matches
from importlib import import_module
from typing import NoReturn

import click
from click.shell_completion import shell_complete

from hbsbench.base import console, interrupts, signs
from hbsbench.base.errors import HbsError
from hbsbench.commands import options, repeats

COMPLETE = "_HBSBENCH_COMPLETE"

# Each command's module and function. Only the one that runs is imported.
_COMMANDS = {
    "list": "machine.list_names",
    "info": "info.info",
    "doctor": "machine.doctor",
    "run": "run.run",
    "replay": "replay.replay",
    "choose": "choose.choose",
    "new-hash": "plugins.new_hash",
    "new-adapter": "adapter.new_adapter",
    "kat": "signatures.kat",
    "verify": "signatures.verify",
    "table6": "experiments.reproduce_table6",
    "xmss": "experiments.xmss",
    "slhdsa": "experiments.slhdsa",
    "lms": "experiments.lms",
    "hashes": "hashes.hashes",
    "papers": "papers.papers",
    "model": "model.model",
    "security": "security.security",
    "show": "show.show",
    "tables": "tables.tables",
    "report": "report.report",
    "gate": "gate.gate",
    "compare": "gate.compare",
    "history": "history.history",
    "supercop": "supercop.supercop",
    "dropin": "supercop.dropin",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            nearest = get_close_matches(cmd_name, _COMMANDS, 1)
            if nearest and not ctx.resilient_parsing:
                ctx.fail(f"No such command {cmd_name!r}. Did you mean {nearest[0]}?")
            return None
        module, name = _COMMANDS[cmd_name].split(".")
        command: click.Command = getattr(import_module(f"hbsbench.commands.{module}"), name)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, words = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            repeats.check(command, ctx, words)
        return name, command, words


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog=options.examples(
        "hbsbench table6",
        "hbsbench run --scheme sphincs256 --hash haraka,sha256 --output run.json",
        "hbsbench tables run.json --out my-tables",
    ),
)
@click.version_option(package_name="hbsbench", prog_name="hbsbench")
def hbsbench() -> None:
    """What a hash-based signature costs with a given hash on this CPU.

    The exit status is 0 for success, 1 for a failed check, 2 for bad usage or input, and 3 for an
    inconclusive comparison.
    """


def _stop(message: str, status: int) -> NoReturn:
    console.tell(f"hbsbench: {message}")
    sys.exit(status)


def guarded(command: Callable[[], object]) -> None:
    console.make_messages_harmless()
    if sys.stdout is None:
        _stop("standard output is closed; send it somewhere", HbsError.exit_status)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors=signs.ERRORS)
    interrupts.install()
    try:
        command()
        sys.stdout.flush()
    except click.exceptions.Exit as done:
        sys.exit(done.exit_code)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.UsageError as error:
        where = error.ctx.command_path if error.ctx else "hbsbench"
        _stop(f"{error.format_message().rstrip('.')} (see `{where} --help`)", error.exit_code)
    except HbsError as error:
        _stop(str(error), error.exit_status)
    except interrupts.Interrupted as interrupted:
        _stop("interrupted; earlier files are as they were", 128 + interrupted.signal)
    except OSError as error:
        # Python flushes standard output once more as it exits, which would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            sys.exit(128 + signal.SIGPIPE)
        _stop(str(error), HbsError.exit_status)


def _dispatch() -> None:
    if instruction := os.environ.get(COMPLETE):
        sys.exit(shell_complete(hbsbench, {}, "hbsbench", COMPLETE, instruction))
    with hbsbench.make_context("hbsbench", sys.argv[1:]) as context:
        hbsbench.invoke(context)


def main() -> None:
    guarded(_dispatch)
