"""From the names that a user types to the targets that the worker runs."""

from collections.abc import Sequence
from difflib import get_close_matches
from itertools import product

from hbsbench.base.errors import HbsError
from hbsbench.formats import labels
from hbsbench.formats.targets import Description, Target
from hbsbench.toolchain import active, worker

DEFAULT_ENGINE = "tuned"
_KINDS = {"scheme": "schemes", "hash": "hashes", "tier": "isas", "engine": "engines"}


def _canonical(kind: str, name: str) -> str:
    entries = list(worker.info()[_KINDS[kind]])
    if kind == "hash":
        entries += [*worker.info()["openssl_hashes"], *active.plugins]
    if kind == "tier":
        entries += worker.info().get("foreign_isas", [])
    known: dict[str, str] = {entry.lower(): entry for entry in entries}
    typed = name.strip().lower()
    if typed in known:
        return known[typed]
    for hash_, facts in worker.info().get("hash_types", {}).items() if kind == "hash" else ():
        if typed in map(str.lower, facts["aliases"]):
            return str(hash_)
    nearest = get_close_matches(typed, known, n=1, cutoff=0.5)
    choices = "see `hbsbench list`" if kind == "scheme" else f"use {', '.join(known.values())}"
    hint = f"did you mean {known[nearest[0]]}?" if nearest else choices
    raise HbsError(f"unknown {kind} {name!r}; {hint}")


def usable_isas() -> list[str]:
    """Lists the tiers that every hash can use here, from the narrowest."""
    return list(worker.info()["machine"]["isas"])


def _family_of(scheme: str) -> tuple[str, worker.Reply]:
    """The worker of an older commit, which the gate may ask, describes no families."""
    families = worker.info().get("families", {}).items()
    return next(((name, facts) for name, facts in families if scheme in facts["schemes"]), ("", {}))


def description(target: Target) -> Description | None:
    """External code has none, unless it implements one of our schemes."""
    name, family = _family_of(target.scheme)
    if not family:
        return None
    hashes = worker.info()["digests"] | worker.info()["hash_types"]
    return Description(
        family=name,
        own_hash=family["own_hash"],
        scheme_label=family["label"] if target.scheme == name else target.parameter_set,
        hash_label=labels.of(target.hash, {key: facts["label"] for key, facts in hashes.items()}),
    )


def _hashes_for(scheme: str, hashes: list[str]) -> list[str]:
    if scheme not in worker.info()["standards"]:
        return hashes or [*worker.info()["hashes"], *active.plugins]
    if hashes:
        example = _family_of(scheme)[1].get("example", "one from `hbsbench list`")
        flags = "--hash and --plugin" if active.plugins else "--hash"
        raise HbsError(
            f"{scheme} has its own hash; leave {flags} out, or use a set such as {example}"
        )
    return [""]


def targets(
    schemes: Sequence[str],
    hashes: Sequence[str] = (),
    isas: Sequence[str] = (),
    engines: Sequence[str] = (),
    *,
    any_cpu: bool = False,
) -> list[Target]:
    """Gives every combination once. The defaults are every hash that the scheme takes, the best
    tier of each, and `tuned`. With `any_cpu`, a tier need not run here."""
    named_hashes = [_canonical("hash", name) for name in hashes]
    named_isas = [_canonical("tier", name) for name in isas]
    whole = worker.info()["isas"] if any_cpu else usable_isas()
    combinations = product(
        [_canonical("scheme", name) for name in schemes],
        [_canonical("engine", name) for name in engines] or [DEFAULT_ENGINE],
        named_isas or [""],
    )
    wanted = dict.fromkeys(
        (scheme, hash_, isa, engine)
        for scheme, engine, isa in combinations
        for hash_ in _hashes_for(scheme, named_hashes)
    )
    command = "describe-anywhere" if any_cpu else "describe"
    # A CPU may have a tier only for some hashes, such as AVX-512 without VAES. Those choose it.
    specs = [f"{s}:{h}:{isa if isa in whole else ''}:{e}" for s, h, isa, e in wanted]
    replies = zip(wanted, list(worker.replies(command, *specs)), strict=True)
    described = {names: reply for names, reply in replies if "wrong_hash" not in reply}

    # A pair that does not exist is left out, unless that leaves one of its names unused.
    used = {name for names in described for name in names}
    for scheme, hash_, *_ in wanted:
        if scheme not in used or (hashes and hash_ not in used):
            if scheme.startswith("slhdsa") and hash_.startswith("openssl-"):
                raise HbsError(
                    f"{scheme} does not take {hash_}; use {hash_.removeprefix('openssl-')}, which "
                    "gets a row of OpenSSL's own SLH-DSA where version 3.5 or later is found"
                )
            raise HbsError(
                f"{hash_} has no masked form; use {scheme.removesuffix('-masked')}, or a "
                "short-input hash such as haraka"
            )
    found = []
    for (_, hash_, isa, _), reply in described.items():
        if isa in ("", *whole, reply["isa"]):
            facts = {"isa_chosen": isa not in whole, "plugin": active.facts_of(hash_)}
            found.append(Target.model_validate(reply | facts))
        elif hashes and any(r["isa"] == isa for r in described.values()):
            raise HbsError(
                f"this CPU has the {isa} tier, but not for {hash_}; use {reply['isa']} for it, or "
                "leave --isa out"
            )
    for isa in named_isas:
        if isa not in whole and not any(target.isa == isa for target in found):
            raise HbsError(f"this CPU lacks the {isa} tier; use {', '.join(usable_isas())}")
    return found


def one(
    scheme: str,
    hash_: str,
    isas: Sequence[str] = (),
    engines: Sequence[str] = (),
    *,
    any_cpu: bool = False,
) -> Target:
    """Takes at most one tier and engine. A standard set keeps its own hash."""
    hashes = [] if scheme in worker.info()["standards"] else [hash_]
    (target,) = targets([scheme], hashes, isas, engines, any_cpu=any_cpu)
    return target
