"""What a table says of a plug-in, since its form decides whether a comparison is fair."""

from collections.abc import Iterable

from hbsbench.formats.targets import Plugin, Target

_ONCE = "Its code is the same on every tier, and may use instructions that the tier lacks."
_FORMS = {
    "single": "It has single F and H only, so it hashes one input at a time where the built-in "
    f"hashes fill vector lanes: its figures are an upper bound on its cost. {_ONCE}",
    "batched": "It has batched F and H, which take plain arrays, so it pays for copies and changes "
    f"of layout that the built-in hashes avoid. {_ONCE}",
    "vector": "It has a vector round, and gets the same kernels as the built-in hashes.",
}


def tag(plugin: Plugin | None) -> str:
    """Follows the name of a row."""
    return f" (plug-in: {plugin.form})" if plugin else ""


def notes(named: Iterable[tuple[str, Plugin | None]]) -> list[str]:
    return [
        f"{name} is the plug-in {plugin.file}, compiled by {plugin.compiler} with {plugin.flags}. "
        f"{_FORMS[plugin.form]} F and H "
        + ("give its known answers." if plugin.known_answers else "have no known answers.")
        for name, plugin in dict.fromkeys(named)
        if plugin
    ]


def notes_of(targets: Iterable[Target]) -> list[str]:
    return notes((target.hash, target.plugin) for target in targets)
