"""The table of where each operation's time goes."""

from collections.abc import Sequence

from hbsbench.analysis.signatures import Group, Row
from hbsbench.formats.results import OPERATIONS, Phases, Series
from hbsbench.render import words
from hbsbench.render.document import Record, Table

NAMES = {
    "chains": "chains",
    "trees": "trees",
    "prg": "PRG",
    "message": "message hash",
    "rest": "the rest",
}


def sampled(group: Group) -> dict[str, list[tuple[Row, Phases]]]:
    """Gives the rows by operation. A worst case has no phases of its own."""
    found = {
        operation: [(r, r.series.phases) for r in group.of(operation).values() if r.series.phases]
        for operation in OPERATIONS
    }
    return {operation: rows for operation, rows in found.items() if rows}


def tables(group: Group, title: str = "Phases") -> list[Table]:
    sections = [
        [
            ["" if i else operation, words.label(group, row.series), row.series.phases_core]
            + [f"{share:.0%}" for share in phases.shares.values()]
            for i, (row, phases) in enumerate(rows)
        ]
        for operation, rows in sampled(group).items()
    ]
    header = [[""], ["hash"], ["core"], *([name] for name in NAMES.values())]
    return [Table(title, header, sections, 3, key="phases")] if sections else []


def alerts(groups: Sequence[Group]) -> list[str]:
    if not any(row.series.phases_core == "shared" for group in groups for row in group.rows):
        return []
    return [
        "Some phases were sampled on a shared core, which slows some phases more than others. "
        "Measure again without --no-wait, or on another --core."
    ]


def notes(groups: Sequence[Group]) -> list[str]:
    totals = [row.series.phases.total for g in groups for row in g.rows if row.series.phases]
    if not totals:
        return []
    margin = 1.96 * (0.25 / min(totals)) ** 0.5  # binomial, at its widest
    return [
        f"Phases are shares of at least {min(totals):,} timer samples from a pass of their own, "
        f"with a 95% sampling error of up to {100 * margin:.1f} points. Chains include the leaves "
        "of HORST and FORS, and trees the compression of WOTS keys."
    ]


def columns(series: Series) -> Record:
    shares = series.phases.shares if series.phases else {}
    return {f"share_{phase}": share for phase, share in shares.items()}
