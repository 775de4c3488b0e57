"""The hashes that ship as plug-ins. Each is compiled and checked when it is first named."""

import re
from functools import cache
from pathlib import Path

from hbsbench.base import files, paths
from hbsbench.base.errors import CheckFailed, HbsError
from hbsbench.toolchain import active, compiling, worker

FOLDER = "plugins"


def _source(name: str) -> Path:
    return paths.SOURCES / FOLDER / f"{name}.c"


def _macro(name: str, macro: str) -> str:
    (value,) = re.findall(rf"^#define {macro} (.*)", files.read_text(_source(name)), re.M)
    return str(value).strip('"')


@cache
def labels() -> dict[str, str]:
    """Gives the label of each, by its name, without compiling any."""
    names = sorted(path.stem for path in (paths.SOURCES / FOLDER).glob("*.c"))
    return {name: _macro(name, "HBS_PLUGIN_LABEL") for name in names}


def with_number(number: int) -> str | None:
    """Names the one whose XMSS and LMS keys carry this number."""
    return next((n for n in labels() if int(_macro(n, "HBS_SHIPPED_NUMBER")) == number), None)


def load(name: str) -> None:
    """Makes the workers know the hash, if it is a shipped one. A user's plug-in of that name stays
    in its place."""
    if name not in labels() or name in active.plugins:
        return
    if worker.current().command[-1] != str(paths.worker()):
        raise HbsError(
            f"{name} is a plug-in, which is no part of another build; leave it out, or give "
            f"--plugin {FOLDER}/{name}.c"
        )
    if name not in active.refusals:
        active.add(compiling.compiled(_source(name), [compiling.SHIPPED_FLAG]))
    if name in active.refusals:
        raise CheckFailed(active.refusals[name])
