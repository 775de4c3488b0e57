"""Runs the C compiler on a plug-in, and explains what it complains of."""

import os
import re
import shlex
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

from hbsbench.base import console, files, paths
from hbsbench.base.errors import HbsError
from hbsbench.toolchain import sources, worker

MOST_LINES_SHOWN = 60

_LINKED_SUFFIXES = (".a", ".o", ".so", ".dylib", ".c", ".s", ".S")
# Each check of primitives/plugin/options.h starts its message with the macro at fault.
_BAD_OPTION = re.compile(r'error: [^"\n]*?"?(HBS_PLUGIN_\w+ [a-z][^"\n]*)"?$', re.M)
_NOT_DEFINED = re.compile(
    r"\b(plugin_\w+). (?:used but never defined|has internal linkage but is not defined)"
    r"|\b(plugin_\w+).: function body not available"
    r"|undefined reference to .(plugin_\w+)"
)


def linked_files(flags: Sequence[str]) -> list[str]:
    """Lists the sources, objects and libraries that the flags name by their paths."""
    return [
        flag
        for before, flag in pairwise(["", *flags])
        if not flag.startswith("-")
        and before not in ("-D", "-I", "-L", "-include", "-isystem")
        and (flag.endswith(_LINKED_SUFFIXES) or ".so." in flag)
    ]


def links_more(flags: Sequence[str]) -> bool:
    return bool(linked_files(flags)) or any(flag.startswith("-l") for flag in flags)


def _library_folders(flags: Sequence[str]) -> list[Path]:
    named = [b for a, b in pairwise(flags) if a == "-L"]
    named += [flag[2:] for flag in flags if flag.startswith("-L") and flag != "-L"]
    shared = [Path(file).parent for file in linked_files(flags) if re.search(r"\.so|\.dy", file)]
    return [folder.absolute() for folder in [*map(Path, named), *shared]]


class Compiler:
    def __init__(self, source: Path, flags: Sequence[str]) -> None:
        self.source, self.flags = source, list(flags)
        self.command = shlex.split(os.environ.get("CC") or "cc")
        self._said: dict[str, None] = {}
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
            explained = self._explained(message)
            self._said = {} if explained else {message: None}
            raise HbsError(
                explained or f"{self.source} does not compile; see the compiler's message above"
            )
        self._said.setdefault(message)
        return done.stdout.decode(errors="replace")

    def _explained(self, message: str) -> str | None:
        """The compiler would point into our headers for these mistakes, so they get our own words,
        with the user's line."""
        if option := _BAD_OPTION.search(message):
            lines = enumerate(files.read_text(self.source).split("\n"), 1)
            defines = rf"\W*define\s+{option[1].split()[0]}\b"
            place = next((f":{n}" for n, line in lines if re.match(defines, line)), "")
            return f"{self.source}{place}: {option[1]}"
        own_error = re.search(rf"^(\./)?{re.escape(str(self.source))}:.* error", message, re.M)
        if (missing := _NOT_DEFINED.search(message)) and not own_error:
            function = next(filter(None, missing.groups()))
            return f"{self.source} does not define {function}, which its kind needs; add it"
        return None

    def tell(self) -> None:
        """Shows the first thing that it said, since every back end would say it again."""
        lines = next(filter(None, self._said), "").expandtabs().splitlines()
        for line in lines if len(lines) <= MOST_LINES_SHOWN else [*lines[:MOST_LINES_SHOWN], "..."]:
            console.tell(line)

    @property
    def _input(self) -> list[str]:
        as_flag = str(self.source).startswith(("-", "@"))
        return ["-x", "c", f"./{self.source}" if as_flag else str(self.source)]

    def _flags_for(self, backend: str | None) -> list[str]:
        """A back end gets its own instructions and no others, so that its tier is what it says."""
        flags = [flag for flag in self.flags if flag not in linked_files(self.flags)]
        if backend:
            flags = [flag for flag in flags if not re.match(r"-m(?!tune=)", flag)]
            if worker.info()["machine"]["architecture"] == "x86_64":
                flags.append("-march=x86-64")
            flags += [f"-DHBS_UNIT={backend}", *sources.backend_flags(backend)]
        return [*self.usual, *flags]

    def preprocess(self, scratch: Path) -> str:
        return self._run([*self._flags_for(None), "-E", "-dD", *self._input], scratch)

    def compile(
        self, backends: Sequence[str], scratch: Path, stem: str, *, assembly: bool = False
    ) -> list[Path]:
        """Makes a file for the plug-in's description, and STEM.BACKEND.o or .s for each back end.
        Each has its rule for make beside it."""

        def part(backend: str | None) -> Path:
            made = scratch / f"{stem}.{backend or 'plain'}.{'s' if assembly else 'o'}"
            flags = [*self._flags_for(backend), f"-DHBS_PLUGIN_STEM={stem}", "-MMD", "-MT", "o"]
            self._run([*flags, "-S" if assembly else "-c", *self._input, "-o", made], scratch)
            return made

        first = part(None)  # alone, since it shows most mistakes at once
        if backends:
            console.tell(f"Compiling {files.printable(self.source.name)} for {', '.join(backends)}")
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return [first, *pool.map(part, backends)]

    def link(self, parts: Sequence[Path], made: Path) -> bytes:
        flags = [] if sys.platform == "darwin" else ["-Wl,-z,defs"]
        for folder in _library_folders(self.flags):  # so that the worker finds them too
            flags += ["-Xlinker", "-rpath", "-Xlinker", str(folder)]
        self._run([*self.usual, "-shared", *flags, *parts, *self.flags, "-o", made], made.parent)
        return files.read(made)
