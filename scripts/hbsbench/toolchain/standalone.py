"""Turns a plug-in into one text that needs no compiler flags, for a drop-in or an export."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from hbsbench.base import files
from hbsbench.base.errors import HbsError
from hbsbench.toolchain.active import Compiled

_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*(["<])([^">\n]+)[">](.*)', re.M)
_ONCE = re.compile(r"^[ \t]*#[ \t]*pragma[ \t]+once\b", re.M)
_WITH_VALUE = ("-D", "-U", "-I")
# The other project chooses these for itself.
_LEFT_BEHIND = re.compile(r"-(O|f|g|W(?!l,)|w$|std=|mtune=|pedantic|pipe$)")
_FEATURE = re.compile(r"-m[a-z0-9.-]+")


def joined(flags: Sequence[str]) -> Iterator[str]:
    """Joins each flag to its value, so that `-I dir` becomes `-Idir`."""
    rest = iter(flags)
    return (flag + next(rest, "") if flag in _WITH_VALUE else flag for flag in rest)


def features(plugin: Compiled) -> list[str]:
    """Lists the instruction sets that the plug-in's flags enable."""
    return [flag[2:] for flag in joined(plugin.flags) if _FEATURE.fullmatch(flag)]


def _directives(plugin: Compiled) -> Iterator[str]:
    for flag in joined(plugin.flags):
        name, equals, value = flag[2:].partition("=")
        if flag.startswith("-D"):
            yield f"#define {name} {value if equals else 1}\n"
        elif flag.startswith("-U"):
            yield f"#undef {name}\n"
        elif not (flag.startswith("-I") or _LEFT_BEHIND.match(flag) or _FEATURE.fullmatch(flag)):
            raise HbsError(
                f"{plugin.name} cannot stand alone with the flag {flag}; put all its code in the "
                "file or its headers, and name instruction sets singly, such as -maes"
            )


def text(plugin: Compiled) -> str:
    """Inlines the plug-in's own headers, and turns its -D and -U flags into directives."""
    folders = [Path(flag[2:]) for flag in joined(plugin.flags) if flag.startswith("-I")]
    once: set[Path] = set()

    def expand(path: Path, within: set[Path]) -> str:
        def replace(include: re.Match[str]) -> str:
            mark, name, rest = include.groups()
            if name == "hbs_plugin.h":
                return f'#include "{name}"\n{rest}'
            searched = [path.parent, *folders] if mark == '"' else folders
            header = next(filter(Path.is_file, (folder / name for folder in searched)), None)
            if header:
                return expand(header, within | {path.resolve()}) + rest
            return f"#include {include[0][include.start(1) - include.start() :]}"

        if path.resolve() in once | within:
            return ""
        code = files.read_text(path)
        if _ONCE.search(code):
            once.add(path.resolve())
        return _INCLUDE.sub(replace, _ONCE.sub("", code)) + "\n"

    notice = f"/* The plug-in {plugin.name}, which is under its own author's terms. */\n"
    code = re.sub(r"^[ \t]+#", "#", expand(plugin.source, set()), flags=re.M)
    return notice + "".join(_directives(plugin)) + code
