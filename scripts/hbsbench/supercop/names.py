"""What our schemes are called in a SUPERCOP tree, and the way back."""

import re
from functools import cache
from itertools import product

from hbsbench import selection, worker
from hbsbench.errors import HbsError
from hbsbench.results import Target

STATEFUL = "benchonly"


def _word(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", text.lower().replace("/", "d"))


def _stem(scheme: str, hash_: str) -> str:
    return _word(scheme if scheme in worker.info()["standards"] else scheme + hash_)


def primitive(target: Target, *, separate: bool) -> str:
    stem = _stem(target.scheme, target.hash)
    if separate:
        stem += target.engine + target.isa
    elif (target.scheme, target.hash) == ("sphincs256", "chacha12"):
        stem = "sphincs256"
    return stem + STATEFUL * bool(target.trees)


def implementation(target: Target) -> str:
    return f"hbsbench-{target.engine}-{target.isa}"


@cache
def _stems() -> dict[str, tuple[str, str]]:
    pairs = product(worker.info()["schemes"], worker.info()["hashes"])
    return {_stem(*pair): pair for pair in pairs} | {"sphincs256": ("sphincs256", "chacha12")}


def scheme_and_hash(name: str) -> tuple[str, str] | None:
    """Of a primitive that we would export under this name. A standard set gets any hash."""
    return _stems().get(name.removesuffix(STATEFUL))


def our_target(name: str, path: str) -> Target | None:
    """The target that was exported as this primitive and implementation, if any."""
    found = re.fullmatch(r".*/hbsbench-(\w+)-(\w+)", path)
    if not found:
        return None
    engine, isa = found.groups()
    stem = name.removesuffix(STATEFUL)
    pair = scheme_and_hash(stem.removesuffix(engine + isa))
    if not pair:
        return None
    scheme, hash_ = pair
    try:
        target = selection.one(scheme, hash_, [isa], [engine], any_cpu=True)
    except HbsError:  # of a later release
        return None
    # Among several implementations, SUPERCOP chose the tier.
    return target.model_copy(update={"isa_chosen": not stem.endswith(isa), "kernels": None})
