"""The kinds of option that several commands share."""

import math
import os
import re
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeVar

import click

from hbsbench.base import paths
from hbsbench.formats.results import MIN_ROUNDS, OPERATIONS, Operation
from hbsbench.running.selection import DEFAULT_ENGINE
from hbsbench.toolchain import worker

Command = TypeVar("Command", bound=Callable[..., Any])

MOST_MESSAGE_BYTES = 2**28
PATH = click.Path(path_type=Path, readable=False)


def examples(*lines: str) -> str:
    """An epilog that Click does not re-wrap."""
    return "\b\nExamples:\n" + "\n".join(f"  {line}" for line in lines)


def _split(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> list[str]:
    """A comma at the end is no further name."""
    return [name.strip() for names in given for name in names.strip().removesuffix(",").split(",")]


def _operations(
    context: click.Context, option: click.Parameter, given: tuple[str, ...]
) -> list[Operation]:
    typed = [name.lower() for name in _split(context, option, given)] or OPERATIONS
    for name in typed:
        if name not in OPERATIONS:
            raise click.BadParameter(f"{name!r} is no operation; use {', '.join(OPERATIONS)}")
    return [operation for operation in OPERATIONS if operation in typed]


operations = click.option(
    "--operation",
    "operations",
    multiple=True,
    callback=_operations,
    metavar="NAMES",
    help=f"Measure only these of {', '.join(OPERATIONS)}.",
)


def size(text: str) -> int:
    """Reads a number of bytes. k, KB and KiB are 1,024 of them, and M, MB and MiB are 2^20."""
    match = re.fullmatch(
        r"(\d[\d_]{0,19}(?:\.\d{1,9})?) ?(?:([km])i?)?b?", text.strip().lower(), re.ASCII
    )
    count = (
        Fraction(match[1].replace("_", "")) * {None: 1, "k": 2**10, "m": 2**20}[match[2]]
        if match
        else None
    )
    if count is None or count.denominator != 1:
        raise click.BadParameter(f"{text!r} is no size; give whole bytes, as in 59, 4k or 1M")
    return int(count)


def message_lengths(
    context: click.Context, option: click.Parameter, given: tuple[str, ...]
) -> list[int]:
    if grouped := next(filter(None, (re.search(r"\d+,0\d\d(?!\d)", text) for text in given)), None):
        raise click.BadParameter(f"commas separate sizes, so write {grouped[0]} without one")
    lengths = list(dict.fromkeys(map(size, _split(context, option, given))))
    if max(lengths) > MOST_MESSAGE_BYTES:
        raise click.BadParameter(f"{max(lengths):,} bytes are over the limit of 256M")
    return lengths


def _complete(_context: click.Context, option: click.Parameter, typed: str) -> list[str]:
    before, comma, start = typed.rpartition(",")
    known = worker.info().get(option.name or "", [])
    return [before + comma + name for name in known if name.lower().startswith(start.lower())]


def timeout(flag: str, default: float, help_: str) -> Callable[[Command], Command]:
    return click.option(
        flag,
        type=click.FloatRange(min=0, min_open=True),
        default=default,
        show_default=True,
        callback=finite,
        metavar="SECONDS",
        help=help_,
    )


def names(flag: str, parameter: str, help: str, **more: Any) -> Callable[[Command], Command]:
    """Takes names with commas between them, and may be repeated."""
    return click.option(
        flag,
        parameter,
        multiple=True,
        callback=_split,
        metavar="NAMES",
        help=help,
        shell_complete=_complete,
        **more,
    )


def parse_hex(text: str) -> bytes:
    """Takes either case, and ignores white space."""
    digits = "".join(text.split())
    if stray := re.search(r"[^0-9a-fA-F]", digits):
        raise ValueError(f"{stray[0]!r} at place {stray.start() + 1} is not hex; use 0-9 and a-f")
    if len(digits) % 2:
        raise ValueError(f"{len(digits)} hex digits are an odd number; give two for each byte")
    return bytes.fromhex(digits)


def hexadecimal(_context: click.Context, _option: click.Parameter, text: str) -> bytes:
    try:
        return parse_hex(text)
    except ValueError as error:
        raise click.BadParameter(str(error)) from error


def finite(_context: click.Context, _option: click.Parameter, value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):
        raise click.BadParameter("give a number of seconds")
    return value


def file_name(_context: click.Context, _option: click.Parameter, text: str | None) -> Path | None:
    if text is not None and (not text or text.endswith(os.sep)):
        raise click.BadParameter(f"{text!r} names no file; give a file name")
    return None if text is None else Path(text)


def text(_context: click.Context, _option: click.Parameter, given: str | None) -> str | None:
    if given is not None and not (given.strip() and given.isprintable() and len(given) <= 200):
        raise click.BadParameter("give one short line of text")
    return given


def stacked(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    """Several options as one decorator."""

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def output(help: str, *, required: bool = False) -> Callable[[Command], Command]:
    return stacked(
        click.option("--output", callback=file_name, required=required, metavar="FILE", help=help),
        click.option("--force", is_flag=True, help="Let --output replace a file."),
    )


tables_folder = click.option(
    "--out",
    type=PATH,
    default=paths.LOCAL_TABLES,
    show_default=True,
    metavar="DIR",
    help="Write the tables and charts here.",
)


def selection(scheme_help: str) -> Callable[[Command], Command]:
    return stacked(
        names("--scheme", "schemes", f"See `hbsbench list`. {scheme_help}"),
        names("--hash", "hashes", "[default: all that the scheme takes]"),
        names("--isa", "isas", "[default: each hash's best tier]"),
        names("--engine", "engines", f"[default: {DEFAULT_ENGINE}]"),
    )


def output_format(*forms: str, help: str | None = None) -> Callable[[Command], Command]:
    """The first is the default."""
    choice = click.Choice(forms, case_sensitive=False)
    return click.option(
        "--format", "form", type=choice, default=forms[0], show_default=True, help=help
    )


def counter(command: Command) -> Command:
    both: Callable[[Command], Command] = stacked(
        click.option(
            "--core",
            type=click.IntRange(0, 2**16),
            metavar="N",
            help="Pin to this core, not to the one where the worker starts.",
        ),
        click.option(
            "--counter",
            type=click.Choice(["auto", "timer"], case_sensitive=False),
            default="auto",
            show_default=True,
            help="auto takes the core's cycle counter where it works, and else the timer.",
        ),
    )
    return both(command)


no_wait = click.option(
    "--no-wait", is_flag=True, help="Measure at once, even while the core is shared."
)


def measuring(seconds: float) -> Callable[[Command], Command]:
    """--output and --force, and the options that make a Plan."""
    return stacked(
        output("Write the result file here."),
        click.option(
            "--seconds",
            type=click.FloatRange(min=0),
            default=seconds,
            show_default=True,
            callback=finite,
            metavar="N",
            help="Measure for about this long on a quiet core, in 10 to 1000 rounds. Waiting for "
            "one adds at most nine times as much.",
        ),
        no_wait,
        click.option(
            "--rounds",
            type=click.IntRange(MIN_ROUNDS, 1_000_000),
            metavar="N",
            help="Measure this many rounds instead. Stateful signing takes a multiple of 16.",
        ),
        click.option(
            "--seed",
            type=click.IntRange(0, 2**32 - 1),
            metavar="N",
            help="Fix the keys, the messages and their order. [default: random]",
        ),
        counter,
    )
