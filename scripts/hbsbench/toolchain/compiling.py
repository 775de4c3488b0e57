"""From a plug-in's C file to a shared library in the user's cache."""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from hbsbench.base import console, files, paths
from hbsbench.base.errors import HbsError
from hbsbench.formats.fields import Model
from hbsbench.formats.targets import Plugin
from hbsbench.toolchain import naming, sources, worker
from hbsbench.toolchain.active import LIBRARY, STEM, Compiled

INTERFACE = 1
MOST_LINES_SHOWN = 60


class _Entry(Model):
    """What the cache knows of one file, compiled one way."""

    name: str
    kind: str | None
    facts: Plugin
    library: str
    """Its SHA-256, which also names its folder."""
    inputs: list[tuple[str, str]]
    """Each file that the compiler read, by its path in hex, with its SHA-256."""


class _Compiler:
    def __init__(self, source: Path, flags: Sequence[str]) -> None:
        self.source, self.flags = source, list(flags)
        self.command = shlex.split(os.environ.get("CC") or "cc")
        self.said: dict[str, None] = {}
        self.version = self._run(["--version"]).partition("\n")[0].strip() or "unknown"
        quiet = "-Wno-unused-command-line-argument" if "clang" in self.version else "-fno-tree-ter"
        self.usual = ["-std=gnu11", "-O2", "-fPIC", "-fvisibility=hidden", quiet]
        self.usual += ["-Wall", "-Wno-unused", f"-I{paths.SOURCES}", f"-I{paths.SOURCES}/include"]

    def _run(self, arguments: Sequence[object], scratch: Path | None = None) -> str:
        try:
            done = subprocess.run(
                [*self.command, *map(str, arguments)],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                env=os.environ | ({"TMPDIR": str(scratch)} if scratch else {}),
            )
        except OSError as error:
            raise HbsError(
                f"cannot start the compiler {shlex.join(self.command)}: {error.strerror}; "
                "install gcc or clang, or set CC"
            ) from error
        message = done.stderr.decode(errors="replace")
        if done.returncode:
            self.said = {message: None}
            raise HbsError(f"{self.source} does not compile; see the compiler's message above")
        self.said.setdefault(message)
        return done.stdout.decode(errors="replace")

    def tell(self) -> None:
        """The first thing that it said, since every back end would say it again."""
        lines = next(filter(None, self.said), "").expandtabs().splitlines()
        for line in lines if len(lines) <= MOST_LINES_SHOWN else [*lines[:MOST_LINES_SHOWN], "..."]:
            console.tell(line)

    @property
    def _input(self) -> list[str]:
        as_flag = str(self.source).startswith(("-", "@"))
        return ["-x", "c", f"./{self.source}" if as_flag else str(self.source)]

    def preprocess(self, scratch: Path) -> str:
        return self._run([*self.usual, *self.flags, "-E", "-dD", *self._input], scratch)

    def compile(self, backend: str | None, scratch: Path) -> Path:
        """A back end gets its own instructions and no others, so that its tier is what it
        says."""
        flags = self.flags
        if backend:
            flags = [f for f in flags if not re.match(r"-m(?!tune=)", f)]
            if worker.info()["machine"]["architecture"] == "x86_64":
                flags.append("-march=x86-64")
            flags += [f"-DHBS_UNIT={backend}", *sources.backend_flags(backend)]
        made = scratch / f"{backend or 'plain'}.o"
        self._run(
            [*self.usual, *flags, "-MMD", "-MT", "o", "-c", *self._input, "-o", made], scratch
        )
        return made

    def link(self, parts: Sequence[Path], scratch: Path) -> bytes:
        strict = [] if sys.platform == "darwin" else ["-Wl,-z,defs"]
        made = scratch / LIBRARY
        self._run([*self.usual, "-shared", *strict, *parts, *self.flags, "-o", made], scratch)
        return files.read(made)


def _prerequisites(rule: Path) -> list[Path]:
    """Of a rule for make, as the compiler writes it."""
    text = os.fsdecode(files.read(rule)).partition(":")[2].replace("\\\n", " ")
    words = re.findall(r"(?:\\ |[^ \t\n])+", text)
    return [Path(re.sub(r"\\([ #])", r"\1", word).replace("$$", "$")).absolute() for word in words]


def _name(source: Path, macros: dict[str, str]) -> str:
    if "H" not in macros:
        raise HbsError(
            f"{source} is no plug-in, since it does not include hbs_plugin.h; start from "
            "`hbsbench new-hash NAME`"
        )
    quoted = re.fullmatch(r'"([^"]*)"', macros.get("NAME", ""))
    if not quoted:
        raise HbsError(f'{source}: HBS_PLUGIN_NAME is no plain string; give one, such as "mine"')
    naming.check(quoted[1])
    return quoted[1]


def _build(compiler: _Compiler, scratch: Path) -> tuple[_Entry, bytes]:
    source = compiler.source
    code = compiler.preprocess(scratch)
    found = re.findall(r"^#define HBS_PLUGIN_(\w+)(.*)", code, re.M)
    macros = {name: value.strip() for name, value in found}
    name = _name(source, macros)
    kind = "aes" if "VECTOR_AES" in macros else "words" if "VECTOR_WORDS" in macros else None
    suitable = sources.backends(f"BACKENDS_{kind}") if kind else []
    # Its kernel set refers only to the back ends of the compiler's architecture.
    backends = [backend for backend in suitable if f"&hbs_{STEM}_{backend}" in code]

    parts = [compiler.compile(None, scratch)]
    if backends:
        console.tell(f"Compiling {name} for {', '.join(backends)}")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        parts += pool.map(lambda backend: compiler.compile(backend, scratch), backends)
    inputs = {path for part in parts for path in _prerequisites(part.with_suffix(".d"))}
    if kind == "aes":
        parts.append(paths.SOURCES / sources.BITSLICE)
        inputs.add(parts[-1])
    library = compiler.link(parts, scratch)

    facts = Plugin(
        file=files.printable(source.name),
        sha256=files.digest(files.read(source)),
        interface=INTERFACE,
        form="vector" if kind else "batched" if "BATCHED" in macros else "single",
        known_answers="F_ANSWER" in macros,
        compiler=files.printable(compiler.version),
        flags=files.printable(shlex.join(["-O2", *compiler.flags])),
    )
    digests = [(os.fsencode(path).hex(), files.digest(files.read(path))) for path in sorted(inputs)]
    entry = _Entry(name=name, kind=kind, facts=facts, library=files.digest(library), inputs=digests)
    return entry, library


def _library(folder: Path, entry: _Entry) -> Path:
    return folder / entry.library[:16] / LIBRARY


def _cached(folder: Path) -> _Entry | None:
    """Unless it is missing, damaged or out of date."""
    with suppress(HbsError, ValidationError, ValueError):
        entry = _Entry.model_validate_json(files.read(folder / "entry.json"))
        inputs = [(Path(os.fsdecode(bytes.fromhex(p))), digest) for p, digest in entry.inputs]
        if all(files.holds(*item) for item in [*inputs, (_library(folder, entry), entry.library)]):
            return entry
    return None


def scratch_folder() -> "tempfile.TemporaryDirectory[str]":
    try:
        paths.cache().mkdir(parents=True, exist_ok=True)
        return tempfile.TemporaryDirectory(prefix="scratch-", dir=paths.cache())
    except OSError as error:
        raise HbsError(
            f"cannot write to {paths.cache()}: {error.strerror}; set XDG_CACHE_HOME to another "
            "folder"
        ) from error


def compiled(source: Path, flags: Sequence[str] = ()) -> Compiled:
    """Nothing is compiled again while the file, its headers, the compiler, the flags and the CPU
    stay the same. A library among the flags may change unseen, so then everything is."""
    text = files.read(source)
    compiler = _Compiler(source, flags)
    machine = worker.info()["machine"]
    key = [text, Path.cwd(), source, compiler.command, compiler.version, compiler.usual, *flags]
    key += [sources.text_of(sources.BACKENDS), machine["cpu"], machine["features"]]
    folder = paths.cache() / "plugins" / files.digest(ascii(key).encode())[:24]
    links_more = any(flag.startswith("-l") or flag.endswith((".a", ".o")) for flag in flags)

    entry = None if links_more else _cached(folder)
    if not entry:
        try:
            with scratch_folder() as scratch:
                entry, library = _build(compiler, Path(scratch))
        finally:
            compiler.tell()
        files.write(_library(folder, entry), library, durable=False)
        files.write(folder / "entry.json", entry.model_dump_json(), durable=False)
    return Compiled(
        entry.name, source, tuple(flags), entry.kind, _library(folder, entry), entry.facts
    )
