"""The options that describe the user's shared libraries."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any

import click

from hbsbench.base.errors import HbsError
from hbsbench.commands import options
from hbsbench.commands.options import Command
from hbsbench.formats.targets import Sizes
from hbsbench.running import libraries
from hbsbench.running.processes import TIMEOUT
from hbsbench.toolchain import api_header, worker

LONGEST_NAME = 40
_DETAILS = ("algorithm", "api", "sizes", "prefix")


def details() -> Callable[[Command], Command]:
    """Adds the options that describe a library. Each command declares --library itself."""
    return options.stacked(
        click.option(
            "--library-algorithm",
            multiple=True,
            metavar="[NAME=]SETS",
            help="Choose among a library's parameter sets, as in 'SLH_DSA_PURE_*_128F'. "
            "[default: those with the sizes of a --scheme, or all]",
        ),
        click.option(
            "--library-api",
            multiple=True,
            metavar="[NAME=]FILE",
            help="Read a library's sizes from this api.h. "
            "[default: its own functions, or the one beside it]",
        ),
        click.option(
            "--library-sizes",
            multiple=True,
            metavar="[NAME=]PK,SK,SIG",
            help="Or give the bytes of its public key, secret key and signature.",
        ),
        click.option(
            "--library-prefix",
            multiple=True,
            metavar="[NAME=]TEXT",
            help="Take only the symbols with this prefix before crypto_sign. [default: any]",
        ),
        options.timeout("--library-timeout", TIMEOUT, "A call that takes longer has hung."),
    )


def named_files(given: tuple[str, ...]) -> dict[str, Path]:
    """Parses the values of `--library NAME=FILE`."""
    found: dict[str, Path] = {}
    taken = {*worker.info()["hashes"], *worker.info()["openssl_hashes"]}
    for text in given:
        name, _, path = text.partition("=")
        name = name.strip()
        if not (name and path and name.isprintable() and len(name) <= LONGEST_NAME):
            raise HbsError(
                f"--library {text} is not NAME=FILE.so; give a name of up to {LONGEST_NAME} "
                "characters for its row, and the file"
            )
        if name in found or name.removesuffix("-masked") in taken:
            raise HbsError(f"another row is called {name}; give the library a name of its own")
        found[name] = Path(path).expanduser()
    return found


def _for(name: str, names: Collection[str], flag: str, given: Sequence[str]) -> list[str]:
    """Finds an option's values for one library. Those without NAME= apply to every library that has
    none of its own."""
    values: dict[str, list[str]] = defaultdict(list)
    for text in given:
        owner, equals, value = text.partition("=")
        if equals and owner in names:
            values[owner].append(value)
        elif equals and not Path(text).exists():
            raise HbsError(f"{flag} {text} names no library; use {', '.join(names)}")
        else:
            values[""].append(text)
    return [value for value in dict.fromkeys(values[name] or values[""]) if value]


def _sizes(text: str) -> Sizes:
    try:
        public_key, secret_key, signature = map(int, text.split(","))
        return api_header.sizes_of(public_key, secret_key, signature)
    except ValueError as error:
        raise HbsError(
            f"--library-sizes {text} is not three sizes; give the bytes of the public key, secret "
            "key and signature, such as 1056,1088,41000"
        ) from error


def requests(named: dict[str, Path], flags: dict[str, Any]) -> list[libraries.Request]:
    """Describes each library, and takes the options of `details` but the timeout from `flags`."""
    given = {kind: flags.pop(f"library_{kind}", ()) for kind in _DETAILS}
    if not named and any(given.values()):
        raise HbsError("there is no library to describe; give --library")
    found = []
    for name, path in named.items():
        algorithms, apis, sizes, prefixes = (
            _for(name, named, f"--library-{kind}", values) for kind, values in given.items()
        )
        for prefix in prefixes:
            if not re.fullmatch(r"\w{1,200}", prefix, re.ASCII):
                raise HbsError(f"no symbol starts with {prefix!r}; give letters, digits and _")
        if len(sizes) > 1:
            raise HbsError(f"{name} is given two --library-sizes; give each as NAME=PK,SK,SIG")
        patterns = [word.strip() for text in algorithms for word in text.split(",") if word.strip()]
        headers = [Path(api).expanduser() for api in apis]
        known = _sizes(sizes[0]) if sizes else None
        found.append(libraries.Request(name, path, headers, known, prefixes, patterns))
    return found
