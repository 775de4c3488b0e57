"""What a plug-in may be called. Its name goes into result files, tables and folder names."""

import re

from hbsbench.base.errors import HbsError
from hbsbench.formats.results import OPERATIONS
from hbsbench.formats.targets import UNKNOWN
from hbsbench.toolchain import worker

LONGEST = 32
_OTHER_WORDS = (*OPERATIONS, UNKNOWN, "worst")


def _letters(name: str) -> str:
    """Removes punctuation, as SUPERCOP's names do."""
    return re.sub(r"[-_]", "", name)


def check(name: str) -> None:
    if not re.fullmatch(rf"[a-z][a-z0-9_-]{{0,{LONGEST - 1}}}", name):
        raise HbsError(
            f"a hash cannot be called {name!r}; give up to {LONGEST} small letters, digits, - and "
            "_, with a letter first"
        )
    info = worker.info()
    taken = {*info["hashes"], *info["digests"], *info["schemes"], *_OTHER_WORDS}
    stem = re.sub(r"^(masked|generic)", "", _letters(name))
    if stem in taken or name.startswith("openssl-") or name.endswith("-masked"):
        raise HbsError(
            f"a hash called {name} would be mistaken for a built-in name; choose another"
        )


def check_distinct(names: list[str]) -> None:
    seen = set()
    for name in names:
        if _letters(name) in seen:
            raise HbsError(f"two plug-ins are called {name}; change HBS_PLUGIN_NAME in one")
        seen.add(_letters(name))
