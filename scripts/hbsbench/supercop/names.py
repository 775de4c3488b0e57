"""Maps our schemes to their names in a SUPERCOP tree, and back."""

import re
from functools import cache
from itertools import product

from hbsbench.base.errors import HbsError
from hbsbench.formats.targets import Target
from hbsbench.running import selection
from hbsbench.toolchain import naming, worker

STATEFUL = "benchonly"


def _word(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", text.lower().replace("/", "d"))


def _stem(scheme: str, hash_: str) -> str:
    return _word(scheme if scheme in worker.info()["standards"] else scheme + hash_)


def primitive(target: Target, *, separate: bool) -> str:
    stem = _stem(target.scheme, "" if target.scheme == target.standard else target.hash)
    if separate:
        stem += target.engine + target.isa
    elif (target.scheme, target.hash) == ("sphincs256", "chacha12"):
        stem = "sphincs256"
    return stem + STATEFUL if target.trees else stem


def implementation(target: Target) -> str:
    return f"hbsbench-{target.engine}-{target.isa}"


@cache
def _stems() -> dict[str, tuple[str, str]]:
    pairs = product(worker.info()["schemes"], worker.info()["hashes"])
    return {_stem(*pair): pair for pair in pairs} | {"sphincs256": ("sphincs256", "chacha12")}


def _split(stem: str) -> tuple[str, str] | None:
    """Splits a name into the longest scheme that fits, listed or not, and the name of a hash
    without - and _."""
    for cut in range(len(stem) - 1, max(len(stem) - naming.LONGEST - 1, 0), -1):
        start, hash_ = stem[:cut], stem[cut:]
        if not re.fullmatch(r"[a-z][a-z0-9]*", hash_):
            continue
        if start in _open_sets():
            return _open_sets()[start], hash_
        if re.search(r"[a-z]\d+[a-z]+\d+(generic)?$", start) and selection.knows_scheme(start):
            scheme = selection.scheme_name(start)
            if not selection.fixes_hash(scheme) and _word(scheme) == start:
                return scheme, hash_
    return None


@cache
def _open_sets() -> dict[str, str]:
    info = worker.info()
    return {_word(name): name for name in info["schemes"] if name not in info["standards"]}


def scheme_and_hash(name: str) -> tuple[str, str] | None:
    """Finds the pair that we would export under this name. A standard set gets any hash."""
    stem = name.removesuffix(STATEFUL)
    pair = _stems().get(stem) or _split(stem)
    return pair if pair and pair[1] in worker.info()["hashes"] else None


def is_plugin(target: Target) -> bool:
    """Tells whether a target from `our_target` is an exported plug-in."""
    return not target.standard and target.hash not in worker.info()["hashes"]


def our_target(name: str, path: str) -> Target | None:
    """Finds the target that was exported as this primitive and implementation, if any."""
    found = re.fullmatch(r".*/hbsbench-(\w+)-(\w+)", path)
    if not found:
        return None
    engine, isa = found.groups()
    separate = name.removesuffix(STATEFUL).endswith(engine + isa)
    stem = name.removesuffix(STATEFUL).removesuffix(engine + isa)
    built_in = scheme_and_hash(stem)
    pair = built_in or _split(stem)
    if not pair:
        return None
    scheme, hash_ = pair
    like = hash_ if built_in else "chacha12"  # Every scheme uses it as it uses a plug-in.
    try:
        target = selection.one(scheme, like, [isa], [engine], any_cpu=True)
    except HbsError:  # A later release exported it.
        return None
    # Among several implementations, SUPERCOP chose the tier.
    changes = {"hash": target.hash if built_in else hash_, "isa_chosen": not separate}
    return target.model_copy(update={**changes, "kernels": None})
