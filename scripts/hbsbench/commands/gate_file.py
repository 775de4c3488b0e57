"""Reads hbsbench.toml, in which a repository keeps the flags of its gate."""

import os
import re
import sys
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from hbsbench.base import files
from hbsbench.base.errors import HbsError

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

NAME = "hbsbench.toml"
KEYS = (
    "build",
    "build-timeout",
    "library",
    "library-algorithm",
    "library-api",
    "library-prefix",
    "library-sizes",
    "library-timeout",
    "scheme",
    "operation",
    "threshold",
    "seconds",
)


def _place(path: Path, text: str, key: str) -> str:
    start = rf"""^[ \t]*(?:\[+[ \t]*)?(?:gate\.)?["']?{re.escape(key)}["']?[ \t]*[=.\]]"""
    found = re.search(start, text, re.M)
    line = text.count("\n", 0, found.start()) + 1 if found else None
    return f"{path}, line {line}" if line else str(path)


def parse(text: str) -> dict[str, Any]:
    """The keys may stand in a table [gate]. Raises ValueError if the text is not TOML."""
    document = tomllib.loads(text)
    inner = document.pop("gate") if isinstance(document.get("gate"), dict) else {}
    if twice := document.keys() & inner.keys():
        raise ValueError(f"{twice.pop()} is both in [gate] and above it")
    return document | inner


def _words(value: object, *, several: bool) -> str | list[str]:
    """Gives what would be typed after the flag. A table stands for NAME=VALUE."""
    if several and isinstance(value, dict):
        return [f"{name}={_words(one, several=False)}" for name, one in value.items()]
    if several:
        listed = value if isinstance(value, list) else [value]
        return [str(_words(one, several=False)) for one in listed]
    if isinstance(value, bool) or not isinstance(value, str | int | float) or "\0" in str(value):
        raise click.BadParameter("give one string or number")
    return os.fsdecode(str(value).encode())  # as the shell would hand it over, in any locale


def flags_in(path: Path, context: click.Context) -> Mapping[str, Any]:
    """Gives the file's values for the flags that the command line leaves out. Each is checked as
    the flag would be."""
    text = files.read_text(path)
    try:
        settings = parse(text)
    except (ValueError, RecursionError) as error:
        raise HbsError(f"{path} is not valid TOML: {error}; mend it") from error
    by_flag = {option.opts[0]: option for option in context.command.params}
    found, seen = {}, set()
    for typed, value in settings.items():
        key = typed.replace("_", "-")
        if key not in KEYS:
            nearest = get_close_matches(key.lower(), KEYS, n=1)
            hint = f"did you mean {nearest[0]}?" if nearest else f"use {', '.join(KEYS)}"
            raise HbsError(f"{_place(path, text, typed)}: unknown key {typed!r}; {hint}")
        if key in seen:
            raise HbsError(f"{_place(path, text, typed)}: {key} is given twice; keep one")
        seen.add(key)
        option = by_flag[f"--{key}"]
        assert option.name
        if key == "library-sizes" and isinstance(value, list) and {*map(type, value)} == {int}:
            value = ",".join(map(str, value))
        try:
            checked = option.type_cast_value(context, _words(value, several=option.multiple))
            checked = option.callback(context, option, checked) if option.callback else checked
        except click.BadParameter as error:
            raise HbsError(f"{_place(path, text, typed)}: {typed}: {error.message}") from error
        if context.get_parameter_source(option.name) == ParameterSource.DEFAULT:
            found[option.name] = checked
    return found
