"""Turns the gate's flags for the user's own libraries into their two versions."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from hbsbench.base import console, files
from hbsbench.base.errors import HbsError
from hbsbench.commands import gate_file, library_options
from hbsbench.gate import git, libraries


def _split(text: str) -> tuple[str, Path]:
    """The name is empty if none is given. A file that has = in its name can be given as ./FILE."""
    if "=" in text and "/" not in text.partition("=")[0] and not Path(text).exists():
        return next(iter(library_options.named_files((text,)).items()))
    if not text:
        raise HbsError("a library's path is empty; give its file")
    return "", Path(text).expanduser()


def _named(given: Sequence[str], only_name: str | None) -> dict[str, Path]:
    """A library without a name is called after its file, or its path if two files are namesakes."""
    split = list(map(_split, given))
    stems = [name or path.stem for name, path in split]
    found: dict[str, Path] = {}
    for (name, path), stem in zip(split, stems, strict=True):
        default = stem if stems.count(stem) == 1 else str(path)
        name = name or (only_name if len(split) == 1 else None) or files.printable(default)
        if name in found:
            raise HbsError(f"two libraries are called {name}; give each as NAME=FILE.so")
        found[name] = path
    return found


def _bases(given: Sequence[str], names: Sequence[str]) -> dict[str, Path]:
    """Bases go with the libraries of the same name, and the rest in their order."""
    if len(given) != len(names):
        raise HbsError(
            f"there are {len(given)} of --base-library and {len(names)} of --library; give each "
            "library its base"
        )
    split = list(map(_split, given))
    if len(split) == 1:
        return {names[0]: split[0][1]}
    named = [name for name, _ in split if name]
    for name in named:
        if name not in names or named.count(name) > 1:
            raise HbsError(f"--base-library {name}=... needs one --library of that name; give it")
    rest = (name for name in names if name not in named)
    found = {name or next(rest): path for name, path in split}
    return {name: found[name] for name in names}


def _tell_of_another_command(top: Path, reference: str, command: str) -> None:
    """A change of compiler flags in the file would otherwise pass as no change."""
    earlier = git.run(top, "show", f"{git.commit_of(top, reference)}:{gate_file.NAME}").stdout
    with suppress(ValueError):
        if gate_file.parse(earlier.decode("utf-8-sig")).get("build", command) != command:
            console.tell(
                f"The base's {gate_file.NAME} has another build command. Both get this one, so its "
                "own effect is not measured."
            )


@contextmanager
def versions(flags: Mapping[str, Any]) -> Iterator[libraries.Versions]:
    command, reference = flags["build"], flags["base"]
    named = _named(flags["library"], None if command else "library")
    requests = library_options.requests(named, dict(flags))
    if command:
        top = git.root()
        source = click.get_current_context().get_parameter_source("build")
        if reference is not None and source == ParameterSource.DEFAULT:
            _tell_of_another_command(top, reference, command)
        with libraries.built(top, reference, command, flags["build_timeout"], requests) as built:
            yield built
    elif flags["base_library"]:
        bases = library_options.requests(_bases(flags["base_library"], list(named)), dict(flags))
        yield libraries.of_files(list(zip(bases, requests, strict=True)))
    else:
        yield libraries.of_files([(None, request) for request in requests])
