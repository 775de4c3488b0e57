"""From the names that a user types to the targets that the worker runs."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import product

from hbsbench.base.errors import HbsError
from hbsbench.formats import labels
from hbsbench.formats.targets import Description, Target
from hbsbench.running import spelling
from hbsbench.toolchain import active, shipped, worker

DEFAULT_ENGINE = "tuned"
_KINDS = {"scheme": "schemes", "hash": "hashes", "tier": "isas", "engine": "engines"}


def _families() -> dict[str, worker.Reply]:
    """The worker of an older commit, which the gate may ask, describes no families."""
    return dict(worker.info().get("families", {}))


def _listed(kind: str) -> dict[str, str]:
    """Maps each name and alias, without its separators, to the name."""
    return _listed_by(worker.current(), kind, tuple(active.given()))


@cache
def _listed_by(_program: worker.Program, kind: str, plugins: tuple[str, ...]) -> dict[str, str]:
    info = worker.info()
    entries = list(info[_KINDS[kind]])
    if kind == "hash":
        entries += [*info["openssl_hashes"], *shipped.labels(), *plugins]
    if kind == "tier":
        entries += info.get("foreign_isas", [])
    known = {spelling.squeezed(entry): entry for entry in entries}
    for name, facts in info.get("hash_types", {}).items() if kind == "hash" else ():
        for alias in facts["aliases"]:
            known.setdefault(spelling.squeezed(alias), name)
    for name, label in shipped.labels().items() if kind == "hash" else ():
        known.setdefault(spelling.squeezed(label), name)
    return known


@cache
def _ask_about(_program: worker.Program, name: str) -> worker.Reply:
    return worker.ask("details", name)


def _parsed(typed: str) -> worker.Reply:
    """Offers a name that is in no list to the family that it starts with, if that has a pattern."""
    replies = []
    for family, facts in _families().items():
        for name in spelling.readings(family, typed) if facts.get("pattern") else ():
            replies.append(_ask_about(worker.current(), name))
            if replies[-1]["scheme"]:
                return replies[-1]
    return replies[0] if replies else {}


def _find(kind: str, typed: str) -> str | None:
    listed = _listed(kind).get(spelling.squeezed(typed))
    return listed or (_parsed(typed).get("scheme") if kind == "scheme" else None)


def knows(kind: str, typed: str) -> bool:
    """The kind is scheme, hash, tier or engine."""
    return _find(kind, typed) is not None


def canonical(kind: str, typed: str) -> str:
    """Takes a name in any letter case and with any separators, and gives our spelling of it. A
    shipped hash is then ready for use."""
    if found := _find(kind, typed):
        if kind == "hash":
            shipped.load(found)
        return found
    if kind == "scheme" and (refusal := _parsed(typed).get("refusal")):
        raise HbsError(f"{typed.strip()} is no parameter set: {refusal}")
    raise HbsError(f"unknown {kind} {typed!r}; {_hint(kind, typed)}")


def _hint(kind: str, typed: str) -> str:
    known = _listed(kind)
    if relation := spelling.relation(kind, typed):
        return relation
    if kind == "scheme" and (family := _families().get(spelling.squeezed(typed))):
        return f"that is a family, so name one of its sets, such as {family['example']}"
    if nearest := spelling.nearest(typed, known):
        return f"did you mean {' or '.join(nearest)}?"
    if kind == "scheme":
        return "see `hbsbench list`"
    return f"use {', '.join(dict.fromkeys(known.values()))}"


def scheme_name(typed: str) -> str:
    return canonical("scheme", typed)


def knows_scheme(typed: str) -> bool:
    return knows("scheme", typed)


def fixes_hash(typed: str) -> bool:
    """Tells whether a scheme's name comes with its own hash, as a standard name does."""
    listed = _listed("scheme").get(spelling.squeezed(typed))
    return (
        listed in worker.info()["standards"] if listed else bool(_parsed(typed).get("fixes_hash"))
    )


def _all_canonical(kind: str, names: Sequence[str]) -> list[str]:
    """A trailing comma leaves an empty name, which is a mistake only if there is no other."""
    return [canonical(kind, name) for name in [name for name in names if name.strip()] or names]


def usable_isas() -> list[str]:
    """Lists the tiers that every hash can use here, from the narrowest."""
    return list(worker.info()["machine"]["isas"])


def _family_of(scheme: str) -> tuple[str, worker.Reply]:
    families = _families()
    listing = (name for name, facts in families.items() if scheme in facts["schemes"])
    name = next(listing, None) or _parsed(scheme).get("family") or ""
    return name, families.get(name, {})


def own_hash(scheme: str) -> str:
    """Gives the hash of the designers of a scheme's family."""
    return str(_family_of(scheme_name(scheme))[1]["own_hash"])


def description(target: Target) -> Description | None:
    """External code has none, unless it implements one of our schemes."""
    name, family = _family_of(target.scheme)
    if not family:
        return None
    hashes = worker.info()["digests"] | worker.info()["hash_types"]
    known = {key: facts["label"] for key, facts in hashes.items()}
    return Description(
        family=name,
        own_hash=family["own_hash"],
        scheme_label=family["label"] if target.scheme == name else target.parameter_set,
        hash_label=(target.plugin and target.plugin.label) or labels.of(target.hash, known),
    )


def _hashes_for(scheme: str, hashes: list[str]) -> list[str]:
    if not fixes_hash(scheme):
        return hashes or [*worker.info()["hashes"], *active.given()]
    if hashes:
        example = _family_of(scheme)[1].get("example", "one from `hbsbench list`")
        flags = "--hash and --plugin" if active.given() else "--hash"
        raise HbsError(
            f"{scheme} has its own hash; leave {flags} out, or use a set such as {example}"
        )
    return [""]


def _why_not(scheme: str, hash_: str) -> str:
    """Explains why a scheme does not take a hash."""
    if (plugin := active.plugins.get(hash_)) and plugin.lacks_f:
        return (
            f"{scheme} needs F, which {hash_} lacks; give it plugin_permute256, or use SLH-DSA or "
            "XMSS without -masked"
        )
    if form := re.search(r"-(masked|generic)$", scheme):
        return (
            f"{hash_} has no {form[1]} form; use {scheme.removesuffix(form[0])}, or a "
            "short-input hash such as haraka"
        )
    if hash_.startswith("openssl-"):
        remedy = f"{scheme} does not take {hash_}; use {hash_.removeprefix('openssl-')}"
        if _family_of(scheme)[0] == "slhdsa":
            remedy += (
                ", which gets a row of OpenSSL's own SLH-DSA where version 3.5 or later is found"
            )
        return remedy
    return f"{hash_} lacks a function that {scheme} needs; use another scheme or hash"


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
    named_hashes = _all_canonical("hash", hashes)
    named_isas = _all_canonical("tier", isas)
    whole = worker.info()["isas"] if any_cpu else usable_isas()
    combinations = product(
        _all_canonical("scheme", schemes),
        _all_canonical("engine", engines) or [DEFAULT_ENGINE],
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

    # A pair that does not exist is left out, unless that leaves one of its names unused, or its
    # hash is the user's own.
    used = {name for names in described for name in names}
    for scheme, hash_, *rest in wanted:
        own = hash_ in active.given() and (scheme, hash_, *rest) not in described
        if own or scheme not in used or (hashes and hash_ not in used):
            raise HbsError(_why_not(scheme, hash_))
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


def existing(pairs: Sequence[tuple[str, str]]) -> list[Target]:
    """Describes those pairs of a scheme and a hash that exist, each on its best tier. The names are
    in our spelling, and the hash is empty if the scheme fixes it."""
    specs = [f"{scheme}:{hash_}::{DEFAULT_ENGINE}" for scheme, hash_ in pairs]
    return [
        Target.model_validate(reply | {"isa_chosen": True, "plugin": active.facts_of(hash_)})
        for (_, hash_), reply in zip(pairs, worker.replies("describe", *specs), strict=True)
        if "wrong_hash" not in reply
    ]


def one(
    scheme: str,
    hash_: str,
    isas: Sequence[str] = (),
    engines: Sequence[str] = (),
    *,
    any_cpu: bool = False,
) -> Target:
    """Takes at most one tier and engine. A standard set keeps its own hash."""
    hashes = [] if fixes_hash(scheme) else [hash_]
    (target,) = targets([scheme], hashes, isas, engines, any_cpu=any_cpu)
    return target
