"""Where the project's own files are, and where a user's go."""

import os
from datetime import datetime
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
IS_INSTALLED = (_PACKAGE / "project").is_dir()
SOURCES = _PACKAGE / "project" if IS_INSTALLED else _PACKAGE.parents[1]
"""This is the checkout, or the read-only copy of it that came in the wheel."""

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


def cache() -> Path:
    named = Path(os.environ.get("XDG_CACHE_HOME", ""))
    return (named if named.is_absolute() else Path("~/.cache").expanduser()) / "hbsbench"
