"""The table that sets schemes of several families side by side."""

from hbsbench.analysis import samples
from hbsbench.analysis.signatures import Analysis, Group, variant
from hbsbench.formats.results import OPERATIONS, Series
from hbsbench.render import plugins, words
from hbsbench.render.document import Cells, Table

LEAST_FAMILIES = 3


def _own(group: Group) -> list[Series]:
    return [row.series for row in group.of("sign").values() if not row.series.name]


def _cells(group: Group, series: Series, label: str) -> Cells:
    rows = [group.of(operation)[variant(series)] for operation in OPERATIONS]
    figures = [words.figure(row.cycles) for row in rows]
    figures += map(words.count, (series.sizes.public_key, series.sizes.signature))
    core = samples.worst_core(row.sampled for row in rows)
    label += plugins.tag(series.plugin) if label else ""
    return [label, words.scheme_name(group) + words.mark(series), series.isa, core, *figures]


def tables(analysis: Analysis) -> list[Table]:
    """Gives one for each engine and tier that has three families or more, with the hashes that
    they share."""
    settings: dict[str, dict[str, list[tuple[Group, Series]]]] = {}
    for group in analysis.groups:
        for series in _own(group):
            tier = "" if series.isa_chosen else f" on {series.isa}"
            hashes = settings.setdefault(f"{series.engine} engine{tier}", {})
            hashes.setdefault(variant(series), []).append((group, series))

    unit = analysis.result.method.unit
    header = [["hash"], ["scheme"], ["tier"], ["core"], *(["measured", op] for op in OPERATIONS)]
    header += [["bytes", "public"], ["bytes", "signature"]]
    found = []
    for setting, hashes in settings.items():
        sections = [
            [
                _cells(*member, "" if i else words.hash_name(member[1]))
                for i, member in enumerate(members)
            ]
            for members in hashes.values()
            if len({series.family for _, series in members}) >= LEAST_FAMILIES
        ]
        which = "three " if all(len(section) == 3 for section in sections) else ""
        title = f"The {which}schemes in {unit}, {setting}, on {analysis.result.machine.title}"
        found += [Table(title, header, sections, 4)] if sections else []
    return found
