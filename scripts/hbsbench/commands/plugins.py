"""The command `new-hash`, and the decorators that give other commands --plugin."""

import shlex
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from functools import wraps
from pathlib import Path
from typing import Any, cast

import click

from hbsbench.base import console, files, paths
from hbsbench.base.errors import HbsError
from hbsbench.commands import options
from hbsbench.commands.options import Command
from hbsbench.running import selection, spelling
from hbsbench.running.processes import TIMEOUT
from hbsbench.toolchain import active, compiling, naming, shipped, sources

KINDS = ("function", "permutation", "compression", "aes", "short")
LONGEST_FLAGS = 1000

Flags = dict[str, Any]
Decorator = Callable[[Callable[..., None]], Callable[..., None]]


@click.command(
    "new-hash",
    epilog=options.examples(
        "hbsbench new-hash mine --kind function",
        "hbsbench run --plugin mine.c --scheme slhdsa-128f --hash shake256",
    ),
)
@click.argument("name")
@click.option(
    "--kind",
    type=click.Choice(KINDS, case_sensitive=False),
    help="What you have: a plain function from bytes to bytes; a sponge's permutation or a "
    "compression function, as vector code; a 512-bit AES permutation; or short-input F and H. "
    "[default: short]",
)
@options.output("[default: NAME.c]")
def new_hash(name: str, kind: str | None, output: Path | None, force: bool) -> None:
    """Write a plug-in: one C file that works as it is, and into which you put your own hash."""
    name = name.lower()
    naming.check(name)
    output = output or Path(f"{name}.c")
    files.check_new_file(output, replace=force)
    template = sources.text_of(f"{shipped.FOLDER}/templates/{kind or 'short'}.c")
    files.write(output, template.replace("my-hash", name))
    command = f"hbsbench run --plugin {shlex.quote(str(output))}"
    if kind == "function":  # it has no lanes, so only plain code is a fair rival
        command += " --scheme slhdsa-128f --hash sha256,shake256 --engine paper --isa portable"
    console.tell(f"Wrote {output}. Try: {command}")
    console.tell(f"The manual is {paths.SOURCES / 'docs' / 'plugins.md'}")
    if not kind:
        console.tell(
            "It has F and H on short inputs. For a hash of any length, use --kind function."
        )


def _words(_context: click.Context, _option: click.Parameter, given: Sequence[str]) -> list[str]:
    if len(shown := files.printable(" ".join(given))) > LONGEST_FLAGS:
        raise click.BadParameter(f"{len(shown)} characters are too many; move macros to a header")
    try:
        return [word for text in given for word in shlex.split(text)]
    except ValueError as error:
        raise click.BadParameter(f"{str(error).lower()}; quote as in a shell") from error


def details() -> Callable[[Command], Command]:
    """Adds the options for compiling and running a plug-in, but not --plugin itself."""
    return options.stacked(
        click.option(
            "--plugin-flags",
            "--plugin-cflags",
            multiple=True,
            callback=_words,
            metavar="FLAGS",
            help="Pass these to the compiler after -O2, such as '-O3 -maes'. CC names it.",
        ),
        options.timeout(
            "--plugin-timeout",
            TIMEOUT,
            "A plug-in whose key generation or signature takes longer has hung.",
        ),
    )


def _check_labels(compiled: Sequence[active.Compiled]) -> None:
    labels = [plugin.facts.label or plugin.name for plugin in compiled]
    for label in labels:
        if labels.count(label) > 1:
            raise HbsError(
                f"two plug-ins would be shown as {label}; change HBS_PLUGIN_LABEL in one"
            )


def _taking(
    choose: Callable[[Flags, list[str]], None], otherwise: Callable[[Flags], None] | None = None
) -> Callable[[Command], Command]:
    """Makes a decorator that adds --plugin to a command. `choose` puts the plug-ins' names into the
    command's other flags, and `otherwise` runs if no plug-in is given."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_plugins(
            plugin: Sequence[Path], plugin_flags: list[str], plugin_timeout: float, **flags: Any
        ) -> None:
            if not plugin:
                if plugin_flags:
                    raise HbsError("--plugin-flags is for --plugin; give that too")
                if otherwise:
                    otherwise(flags)
                command(**flags)
                return
            paths = dict.fromkeys(path.expanduser() for path in plugin)
            compiled = [compiling.compiled(path, plugin_flags) for path in paths]
            names = [one.name for one in compiled]
            naming.check_distinct(names)
            _check_labels(compiled)
            with active.using(compiled, plugin_timeout):
                choose(flags, names)
                command(**flags)
                active.require_none_refused()

        option = click.option(
            "--plugin",
            multiple=True,
            type=options.PATH,
            metavar="FILE.c",
            help="Use your own hash (see `new-hash`). It is code, and runs with your rights.",
        )
        return cast(Command, option(details()(with_plugins)))

    return decorate


def _with_plugins(hashes: Sequence[str]) -> list[str]:
    lost = set(map(spelling.squeezed, active.refusals))
    kept = [name for name in hashes if spelling.squeezed(name) not in lost]
    if not (kept or active.plugins):
        active.require_none_refused()
    return [*kept, *active.given()]


def _beside(flags: Flags, names: list[str]) -> None:
    compiled = list(active.plugins.values())
    for plugin in compiled:
        if "-march=native" in plugin.flags and (flags["host_names"] or flags["cpu"] is not None):
            raise HbsError("-march=native is for this CPU; leave it out with --cpu or --host")
    for library in flags["library"]:
        if (name := library.partition("=")[0].strip()).removesuffix("-masked") in names:
            raise HbsError(f"another row is called {name}; give the library a name of its own")
    _with_usual_schemes(flags, names)


def _with_usual_schemes(flags: Flags, _names: list[str]) -> None:
    usual = active.default_schemes(list(active.plugins.values()))
    flags["schemes"] = flags["schemes"] or usual
    if all(map(selection.fixes_hash, flags["schemes"])):
        raise HbsError(
            f"{flags['schemes'][0]} has its own hash, and takes no plug-in; use a parameter set "
            f"such as {', '.join(usual)}"
        )
    if flags["hashes"]:
        flags["hashes"] = _with_plugins(flags["hashes"])


def _modelled(flags: Flags, names: list[str]) -> None:
    if any("-march=native" in plugin.flags for plugin in active.plugins.values()):
        raise HbsError("-march=native is for this CPU, not the modelled one; leave it out")
    if not flags["against"]:
        _with_usual_schemes(flags, names)


def _primitives(flags: Flags, _names: list[str]) -> None:
    patterns = [pattern.strip().lower() for pattern in flags["names"]]
    if not patterns:
        return
    lost = tuple(f"{name}-" for name in active.refusals)
    flags["names"] = [pattern for pattern in patterns if not pattern.startswith(lost)]
    for plugin in active.plugins.values():
        if not any(fnmatchcase(name, p) for name in plugin.primitives for p in patterns):
            flags["names"] += plugin.primitives
    if not flags["names"]:
        active.require_none_refused()


def _among(flags: Flags, _names: list[str]) -> None:
    flags["hashes"] = _with_plugins(flags["hashes"])


def _alone(flags: Flags, names: list[str]) -> None:
    if len(names) > 1:
        raise HbsError("this command takes one hash; give --plugin once")
    if flags["hash_"] is not None and spelling.squeezed(flags["hash_"]) != spelling.squeezed(
        names[0]
    ):
        raise HbsError(f"the plug-in is {names[0]}, not {flags['hash_']}; leave --hash out")
    active.require_none_refused()
    flags["hash_"] = names[0]


def _require_hash(flags: Flags) -> None:
    if flags["hash_"] is None:
        raise click.UsageError("Missing option '--hash'", click.get_current_context())


beside_hashes: Decorator = _taking(_beside)
beside_primitives: Decorator = _taking(_primitives)
modelled: Decorator = _taking(_modelled)
among_hashes: Decorator = _taking(_among)
exported = among_hashes
as_hash: Decorator = _taking(_alone)
as_required_hash: Decorator = _taking(_alone, _require_hash)

gated: Decorator = options.stacked(
    click.option(
        "--plugin",
        callback=options.file_name,
        metavar="FILE.c",
        help="Gate your own hash, against that file at --base, or --base-plugin, or --baseline.",
    ),
    click.option(
        "--base-plugin",
        callback=options.file_name,
        metavar="FILE.c",
        help="Compare --plugin with this file.",
    ),
    details(),
)
