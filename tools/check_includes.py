"""Checks the layout of the C sources: the order of folders, cycles between them, and their size.

A file may include headers from its own folder and from those that come earlier in ORDER."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

FAMILIES = "a folder with a family.c"
ORDER = (
    "include",
    "primitives",
    "primitives/cpu",
    "primitives/simd",
    "primitives/batch",
    "primitives/digest",
    "primitives/plugin",
    "primitives/hashes",
    "merkle",
    "scheme",
    FAMILIES,
    "lib",
    "supercop-glue",
    "other-primitives",
    "measure/base",
    "measure/timing",
    "measure/isolation",
    "measure/checks",
    "measure/cases",
    "measure/worker",
    "measure/model",
    "measure/static",
    "plugins",
)
# These headers are compiled only as part of a plug-in, so they rank with the plug-ins.
PLUGIN_INTERFACE = ("include/hbs_plugin.h", "include/primitives/")
MOST_FILES = 25

_INCLUDE = re.compile(r'^\s*#\s*include "([^"]+)"', re.M)


def _layer(root: Path, file: Path) -> str | None:
    """Gives the entry of ORDER that a file belongs to."""
    if file.as_posix().startswith(PLUGIN_INTERFACE):
        return "plugins"
    for folder in file.parents:
        if folder.as_posix() in ORDER:
            return folder.as_posix()
        if (root / folder / "family.c").is_file():
            return FAMILIES
    return None


def _sources(root: Path) -> list[Path]:
    tops = {entry.partition("/")[0] for entry in ORDER}
    tops |= {file.relative_to(root).parts[0] for file in root.glob("*/family.c")}
    tops |= {file.relative_to(root).parts[0] for file in root.glob("*/*/family.c")}
    return sorted(file.relative_to(root) for top in tops for file in (root / top).rglob("*.[ch]"))


def _included(root: Path, file: Path) -> Iterator[Path]:
    """Headers that the build writes, or that another project brings, are left out."""
    for name in _INCLUDE.findall((root / file).read_text()):
        places = (file.parent / name, Path(name), Path("include", name))
        if header := next((place for place in places if (root / place).is_file()), None):
            yield (root / header).resolve().relative_to(root.resolve())


def violations(root: Path) -> Iterator[str]:
    files = _sources(root)
    uses: dict[Path, set[Path]] = {}
    for file in files:
        layer = _layer(root, file)
        if not layer:
            yield f"{file} is in no folder of ORDER"
            continue
        for header in _included(root, file):
            theirs = _layer(root, header)
            if not theirs or ORDER.index(theirs) > ORDER.index(layer):
                yield f"{file} includes {header}, which is not in an earlier folder"
            elif theirs == layer == FAMILIES and header.parent != file.parent:
                yield f"{file} includes {header}, which belongs to another family"
            elif theirs == layer and header.parent != file.parent:
                uses.setdefault(file.parent, set()).add(header.parent)
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        yield f"these folders include each other: {', '.join(map(str, error.args[1][1:]))}"
    for folder, count in Counter(file.parent for file in files).items():
        if count > MOST_FILES:
            yield f"{folder} has {count} files, and may have {MOST_FILES}"


if __name__ == "__main__":
    sys.exit("\n".join(violations(Path(__file__).parents[1])) or None)
