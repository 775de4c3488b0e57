"""The command `new-adapter`."""

import re
import shlex
from pathlib import Path

import click

from hbsbench.base import console, files
from hbsbench.base.errors import HbsError
from hbsbench.commands import library_options, options
from hbsbench.gate import adapters


@click.command(
    "new-adapter",
    epilog=options.examples(
        "hbsbench new-adapter mine",
        "cc -O2 -shared -fPIC mine.c src/*.c -o mine.so",
        "hbsbench run --library mine=mine.so",
    ),
)
@click.argument("name")
@options.output("[default: NAME.c]")
def new_adapter(name: str, output: Path | None, force: bool) -> None:
    """Write an adapter: one C file that you fill in, for a library with an API of its own."""
    name = name.removesuffix(".c")
    if not re.fullmatch(rf"\w[\w.+-]{{0,{library_options.LONGEST_NAME - 1}}}", name):
        raise HbsError(
            f"an adapter cannot be called {name!r}; give up to {library_options.LONGEST_NAME} "
            "letters, digits, - and _, and put a folder in --output"
        )
    output = output or Path(f"{name}.c")
    files.check_new_file(output, replace=force)
    files.write(output, adapters.template(name))
    build = f"cc -O2 -shared -fPIC {shlex.quote(str(output))} YOUR_SOURCES -o {name}.so"
    console.tell(f"Wrote {output}. Fill it in, and build it with: {build}")
