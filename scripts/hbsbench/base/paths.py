"""Where the project's own files are, and where a user's go."""

import atexit
import functools
import os
import shutil
import tempfile
from contextlib import suppress
from datetime import datetime
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
IS_INSTALLED = (_PACKAGE / "project").is_dir()
SOURCES = _PACKAGE / "project" if IS_INSTALLED else _PACKAGE.parents[1]
"""This is the checkout, or the read-only copy of it that came in the wheel."""
REBUILD = "install hbsbench again" if IS_INSTALLED else "run `make` in the checkout"
"""The remedy for a build that is missing or broken."""

PUBLISHED = SOURCES / "results" / "published"
MODELLED = SOURCES / "results" / "modelled"
MEASURED = SOURCES / "results" / "measured"

# Relative to the working directory, and ignored by git.
LOCAL_RESULTS = Path("results", "local")
LOCAL_TABLES = Path("paper-tables", "local")


def new_result(name: str) -> Path:
    return LOCAL_RESULTS / f"{name}-{datetime.now():%Y%m%d-%H%M%S}.json"


def worker() -> Path:
    return Path(os.environ.get("HBSBENCH_WORKER") or SOURCES / "build" / "hbs-worker").absolute()


@functools.cache
def _temporary_cache() -> Path:
    folder = tempfile.mkdtemp(prefix="hbsbench-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def cache() -> Path:
    """Without a home folder to write to, as in many containers, it lasts only for this command."""
    named = Path(os.environ.get("XDG_CACHE_HOME", ""))
    if named.is_absolute():
        return named / "hbsbench"
    with suppress(RuntimeError, OSError):  # Path.home() raises the first if there is no such user.
        usual = Path.home() / ".cache" / "hbsbench"
        nearest = next(filter(Path.is_dir, [usual, *usual.parents[:2]]), None)
        if nearest and os.access(nearest, os.W_OK):
            return usual
    return _temporary_cache()
