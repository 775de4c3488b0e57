"""From a plug-in's C file to a shared library in the user's cache."""

import codecs
import os
import re
import shlex
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from hbsbench.base import files, paths
from hbsbench.base.errors import HbsError
from hbsbench.formats.fields import Model
from hbsbench.formats.targets import Plugin
from hbsbench.toolchain import naming, sources, worker
from hbsbench.toolchain.active import LIBRARY, STEM, Compiled
from hbsbench.toolchain.plugin_compiler import Compiler, linked_files, links_more

SHIPPED_FLAG = "-DHBS_SHIPPED"
LONGEST_LABEL = 40


class _Entry(Model):
    """What the cache knows of one file, compiled one way."""

    name: str
    kind: str | None
    lacks_f: bool
    facts: Plugin
    library: str
    """Its SHA-256, which also names its folder."""
    inputs: list[tuple[str, str]]
    """Each file that the compiler read, by its path in hex, with its SHA-256."""


def _prerequisites(rule: Path) -> list[Path]:
    """Reads them from a rule for make, as the compiler writes it."""
    text = os.fsdecode(files.read(rule)).partition(":")[2].replace("\\\n", " ")
    words = re.findall(r"(?:\\ |[^ \t\n])+", text)
    return [Path(re.sub(r"\\([ #])", r"\1", word).replace("$$", "$")).absolute() for word in words]


def _string(macros: dict[str, str], name: str) -> str | None:
    quoted = re.fullmatch(r'"([^"\\]*)"', macros.get(name, ""))
    return quoted[1] if quoted else None


def _name(source: Path, macros: dict[str, str]) -> str:
    if "H" not in macros:
        raise HbsError(
            f"{source} is no plug-in, since it does not include hbs_plugin.h; start from "
            "`hbsbench new-hash NAME`"
        )
    name = _string(macros, "NAME")
    if name is None:
        raise HbsError(f'{source}: HBS_PLUGIN_NAME is no plain string; give one, such as "mine"')
    naming.check(name)
    return name


def _label(source: Path, macros: dict[str, str]) -> str | None:
    label = " ".join((_string(macros, "LABEL") or "").split())
    if "LABEL" in macros and not (0 < len(label) <= LONGEST_LABEL and label.isprintable()):
        raise HbsError(
            f"{source}: HBS_PLUGIN_LABEL must be one string of 1 to {LONGEST_LABEL} characters, "
            "without quotes or backslashes in it"
        )
    return label or None


def _fingerprint(source: Path, read: Iterable[Path]) -> str:
    """Covers every file of the user's that went into the plug-in, wherever those files lie. Our own
    headers belong to the build of hbsbench, which a result names too."""
    ours = [(paths.SOURCES / folder).resolve() for folder in ("include", "primitives")]
    others = dict.fromkeys(path.resolve() for path in [source, *read])
    digests = [files.digest(files.read(p)) for p in others if not any(map(p.is_relative_to, ours))]
    return digests[0] if len(digests) == 1 else files.digest("".join(digests).encode())


def backends_of(kind: str | None, code: str) -> list[str]:
    """The preprocessed code refers only to the back ends of the compiler's architecture."""
    suitable = sources.backends(f"BACKENDS_{kind}") if kind else []
    return [backend for backend in suitable if f"&hbs_{STEM}_{backend}" in code]


def _gives(macros: dict[str, str]) -> Literal["digest", "sponge"] | None:
    if "AES_PERMUTATION" in macros:
        return "sponge"
    return "digest" if macros["IS_SHORT"] == "0" else None


def _build(compiler: Compiler, scratch: Path) -> tuple[_Entry, bytes]:
    source = compiler.source
    code = compiler.preprocess(scratch)
    found = re.findall(r"^#define HBS_PLUGIN_(\w+)(.*)", code, re.M)
    macros = {name: value.strip() for name, value in found}
    name, label = _name(source, macros), _label(source, macros)
    kind = macros.get("BACKENDS", "").lower() or None
    backends = backends_of(kind, code)

    parts = compiler.compile(backends, scratch, STEM)
    read = [path for part in parts for path in _prerequisites(part.with_suffix(".d"))]
    if kind == "aes":
        parts.append(paths.SOURCES / sources.BITSLICE)
        read.append(parts[-1])
    library = compiler.link(parts, scratch / LIBRARY)

    facts = Plugin(
        file=files.printable(source.name),
        sha256=_fingerprint(source, [*read, *map(Path, linked_files(compiler.flags))]),
        interface=2 if "2" in macros["VERSION"] else 1,
        label=label,
        shipped=SHIPPED_FLAG in compiler.flags,
        gives=_gives(macros),
        form="vector" if kind else "batched" if "BATCHED" in macros else "single",
        known_answers=bool({"ANSWER", "F_ANSWER", "H_ANSWER"} & macros.keys()),
        compiler=files.printable(compiler.version),
        flags=files.printable(shlex.join(f for f in ["-O2", *compiler.flags] if f != SHIPPED_FLAG)),
    )
    entry = _Entry(
        name=name,
        kind=kind,
        lacks_f="LACKS_F" in macros,
        facts=facts,
        library=files.digest(library),
        inputs=[(os.fsencode(p).hex(), files.digest(files.read(p))) for p in sorted(set(read))],
    )
    return entry, library


def _library(folder: Path, entry: _Entry) -> Path:
    return folder / entry.library[:16] / LIBRARY


def _cached(folder: Path) -> _Entry | None:
    """Gives None if the entry is missing, damaged or out of date."""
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
    if text.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise HbsError(f"{source} is in UTF-16, which C compilers do not read; save it as UTF-8")
    compiler = Compiler(source, flags)
    machine = worker.info()["machine"]
    relative_to = None if SHIPPED_FLAG in flags else Path.cwd()
    key = [text, relative_to, source, compiler.command, compiler.version, compiler.usual, *flags]
    key += [sources.text_of(sources.BACKENDS), machine["cpu"], machine["features"]]
    folder = paths.cache() / "plugins" / files.digest(ascii(key).encode())[:24]

    entry = None if links_more(flags) else _cached(folder)
    if not entry:
        try:
            with scratch_folder() as scratch:
                entry, library = _build(compiler, Path(scratch))
        finally:
            compiler.tell()
        files.write(_library(folder, entry), library, durable=False)
        files.write(folder / "entry.json", entry.model_dump_json(), durable=False)
    library_path = _library(folder, entry)
    return Compiled(
        entry.name, source, tuple(flags), entry.kind, library_path, entry.facts, entry.lacks_f
    )
