"""Links the active plug-ins into a program that cannot load them: a static worker for another
machine, or the model's driver."""

import shlex
import subprocess
from pathlib import Path

from hbsbench.base import files, paths
from hbsbench.base.errors import HbsError
from hbsbench.toolchain import active, building, compiling
from hbsbench.toolchain.plugin_compiler import Compiler, links_more


def _stems() -> dict[str, active.Compiled]:
    return {f"{active.STEM}{i}": plugin for i, plugin in enumerate(active.plugins.values())}


def _parts(folder: Path, *, assembly: bool) -> list[Path]:
    parts = []
    for stem, plugin in _stems().items():
        compiler = Compiler(plugin.source, plugin.flags)
        backends = compiling.backends_of(plugin.kind, compiler.preprocess(folder))
        parts += compiler.compile(backends, folder, stem, assembly=assembly)
    return parts


def _table(folder: Path) -> list[str]:
    """Writes the list that measure/isolation/plugin.h describes, and gives the compiler's arguments
    for it."""
    entries = [f'{{"{plugin.name}", &hbs_entry_of_{stem}}}' for stem, plugin in _stems().items()]
    lines = [
        '#include "measure/isolation/plugin.h"',
        *(f"extern const hbs_plugin_entry hbs_entry_of_{stem};" for stem in _stems()),
        f"static const hbs_linked_plugin linked[] = {{{', '.join([*entries, '{0}'])}}};",
        "const hbs_linked_plugin *hbs_linked_plugins(void) { return linked; }",
    ]
    files.write(folder / "linked.c", "\n".join(lines) + "\n", durable=False)
    return [f"-I{paths.SOURCES}", str(folder / "linked.c")]


def for_model(folder: Path) -> tuple[list[Path], list[str]]:
    """Gives the plug-ins' assembly, in files named STEM.BACKEND.s, and what else to link."""
    for plugin in active.plugins.values():
        if links_more(plugin.flags):
            raise HbsError(
                f"the model cannot see the code that {plugin.name} links; #include its sources in "
                f"{plugin.source} instead"
            )
    return _parts(folder, assembly=True), _table(folder)


def static_workers(folder: Path, name: str) -> Path:
    """Links a worker of that name in each of its layouts, and gives the path of the first."""
    commands = files.read_text(building.made("static-links", "install the static C library"))
    ours = [*map(str, _parts(folder, assembly=False)), *_table(folder)]
    linking = dict.fromkeys(p.flags for p in active.plugins.values() if links_more(p.flags))
    for layout, line in enumerate(commands.splitlines()):
        # Our objects are relative to the folder of the build, and the user's files to this one.
        words = [str(building.root() / w) if w.endswith(".o") else w for w in shlex.split(line)]
        made = folder / (f"{name}-layout{layout}" if layout else name)
        command = [*words, *ours, *(flag for flags in linking for flag in flags), "-o", str(made)]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
        if done.returncode:
            said = files.printable(done.stderr.decode(errors="replace").strip().partition("\n")[0])
            raise HbsError(
                f"cannot link {', '.join(active.plugins)} into a static worker ({said}); give "
                "--plugin-flags static libraries, or run hbsbench on that machine"
            )
    return folder / name
