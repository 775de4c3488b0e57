"""What a table says of a plug-in, since its form decides whether a comparison is fair."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from hbsbench.formats.targets import Plugin, Target

_ONCE = "Its code is the same on every tier, and may use instructions that the tier lacks."
_SAME_KERNELS = "and gets the same kernels as the built-in hashes."
_FORMS = {
    (None, "single"): "It has single F and H only, so it hashes one input at a time: its figures "
    f"are an upper bound on its cost. {_ONCE}",
    (None, "batched"): "It has batched F and H, which take plain arrays, so it pays for copies and "
    f"changes of layout that the built-in hashes avoid. {_ONCE}",
    (None, "vector"): f"It has a vector round, {_SAME_KERNELS}",
    ("digest", "single"): "It is a plain function in SHAKE256's place, so it hashes one whole "
    f"input at a time: its figures are an upper bound on its cost. {_ONCE}",
    ("digest", "vector"): f"It is vector code in SHAKE256's place, {_SAME_KERNELS}",
    ("sponge", "vector"): f"It is an AES permutation in Haraka's place, {_SAME_KERNELS}",
}
_SHA_INSTRUCTIONS = ("shani", "armsha")


def tag(plugin: Plugin | None) -> str:
    """Follows the name of a row. A shipped hash is named like a built-in one."""
    return f" (plug-in: {plugin.form})" if plugin and not plugin.shipped else ""


def fingerprint(plugin: Plugin) -> str:
    """Is the same for two builds of one hash, unless their results store no outputs."""
    return (plugin.outputs or plugin.sha256)[:8]


def telling_apart(targets: Iterable[Target]) -> Callable[[Target], str]:
    """Gives a function for what must follow the name of a row, where runs that share a table have
    different hashes under one name or label."""
    hashes = defaultdict(set)
    for target in targets:
        for name in (target.hash, target.described.hash_label) if target.plugin else ():
            hashes[name].add(target.plugin and fingerprint(target.plugin))

    def suffix(target: Target) -> str:
        several = max(len(hashes[target.hash]), len(hashes[target.described.hash_label])) > 1
        return f" {fingerprint(target.plugin)}" if target.plugin and several else ""

    return suffix


def _own_note(name: str, plugin: Plugin) -> str:
    answers = "It gives its known answers." if plugin.known_answers else "It has no known answers."
    return (
        f"{name} is the plug-in {plugin.file} (fingerprint {fingerprint(plugin)}), compiled by "
        f"{plugin.compiler} with {plugin.flags}. {_FORMS.get((plugin.gives, plugin.form), '')} "
        f"{answers}"
    )


def _listed(names: Iterable[str]) -> str:
    *others, last = dict.fromkeys(names)
    return " and ".join(filter(None, [", ".join(others), last]))


def notes(named: Iterable[tuple[str, Plugin | None]]) -> list[str]:
    used = [(name, plugin) for name, plugin in dict.fromkeys(named) if plugin]
    found = [_own_note(name, plugin) for name, plugin in used if not plugin.shipped]
    if shipped := [plugin for _, plugin in used if plugin.shipped]:
        found.append(
            f"In SHAKE256's place: {_listed(p.label or p.file for p in shipped)}, in vector code "
            f"compiled by {_listed(p.compiler for p in shipped)}."
        )
    return found


def _is_plain(target: Target) -> bool:
    return bool(target.plugin and target.plugin.form != "vector")


def _fills_lanes(target: Target) -> bool:
    """SPHINCS-256's paper engine hashes eight inputs at a time. The others' hash one."""
    return not _is_plain(target) and (target.engine != "paper" or target.family == "sphincs256")


def _fairness(targets: Sequence[Target]) -> list[str]:
    """Says which comparison is fair, if plain code stands beside other hashes."""
    ours = [target for target in targets if not target.name]
    plain = [target.described.hash_label for target in ours if _is_plain(target)]
    others = [target for target in ours if not _is_plain(target)]
    if not (plain and others):
        return []
    scalar = [target for target in others if not _fills_lanes(target)]
    if not scalar:
        return [
            f"This comparison is not fair to {_listed(plain)}, because the other hashes fill "
            "vector lanes. A fair one is SLH-DSA or XMSS with --engine paper --isa portable, where "
            "all run plain C on one input at a time; or give the plug-in vector code."
        ]
    note = f"For {_listed(plain)}, the fair comparison is "
    if len(scalar) < len(others):
        note += "with the paper engine outside SPHINCS-256. The other rows fill vector lanes."
    else:
        note += "this one: every row hashes one input at a time."
    if any(t.kernels and t.kernels.narrow in _SHA_INSTRUCTIONS for t in scalar):
        note += " SHA-256 uses the CPU's SHA instructions, which --isa portable leaves out."
    return [note]


def notes_of(targets: Iterable[Target]) -> list[str]:
    rows = list(targets)
    named = ((target.described.hash_label, target.plugin) for target in rows)
    return notes(named) + _fairness(rows)
