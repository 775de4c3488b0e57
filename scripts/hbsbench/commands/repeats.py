"""Keeps a repeated option from losing a value unseen, in every command.

Click takes the last value of an option that holds one. A script may override a value on purpose, so
that only gets a warning. But a command that gives a verdict could pass because it dropped a file, a
commit or a scheme, so there two such values are refused."""

import reprlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click

from hbsbench.base import console
from hbsbench.base.errors import HbsError

_VERDICTS = ("gate", "compare", "verify")
_SETTINGS = (click.types.IntParamType, click.types.FloatParamType, click.Choice)


def holds_one_value(parameter: click.Parameter) -> bool:
    return isinstance(parameter, click.Option) and not (
        parameter.multiple or parameter.is_flag or parameter.count
    )


def _values(options: Sequence[click.Option], words: Sequence[str]) -> list[Sequence[str]]:
    """Parses the words as if every option could be repeated, and gives each option's values."""
    twins: list[click.Parameter] = [
        click.Option(
            [*option.opts, *option.secondary_opts, f"option{number}"],
            multiple=True,
            is_flag=option.is_flag or option.count or None,  # False would make a value optional
            nargs=option.nargs,
        )
        for number, option in enumerate(options)
    ]
    parser = click.Command(None, params=twins, add_help_option=False)
    given = parser.make_context(None, list(words), resilient_parsing=True).params
    return [given.get(twin.name or "") or () for twin in twins]


@contextmanager
def _warning_afterwards(warning: str) -> Iterator[None]:
    yield
    console.tell(warning)


def check(command: click.Command, parent: click.Context, words: Sequence[str]) -> None:
    """`words` follow the command's name. Other mistakes in them are left for Click to report. The
    warnings come last, and only if there was no such mistake, which gets a line to itself."""
    context = click.Context(command, parent, resilient_parsing=True)
    if isinstance(command, click.Group):
        if words and (inner := command.get_command(context, words[0])):
            check(inner, context, words[1:])
        return
    options = [one for one in command.params if isinstance(one, click.Option)]
    for option, values in zip(options, _values(options, words), strict=True):
        if holds_one_value(option) and len(set(values)) > 1:
            flag, given = option.opts[0], " and ".join(map(reprlib.repr, dict.fromkeys(values)))
            if command.name in _VERDICTS and not isinstance(option.type, _SETTINGS):
                raise HbsError(f"{flag} takes one value, but was given {given}; give it once")
            warning = f"{flag} was given {given}, and the last one counts."
            parent.find_root().with_resource(_warning_afterwards(warning))
