"""Judges a figure against its target."""

from collections.abc import Sequence
from math import inf

from hbsbench.analysis.signatures import Analysis
from hbsbench.analysis.stats import Estimate
from hbsbench.render import words
from hbsbench.render.document import Cells, Document, Table

AES_HASHES = ("haraka", "areion", "simpira")
HEADER = [[""], ["measured"], ["95%"], ["target"], [""]]


def judged(what: str, ratio: Estimate, least: float = 0, most: float = inf) -> Cells:
    """A target is met or missed only if the whole interval is on one side of it."""
    target = (
        f"≥ {least:.2f}" if most == inf else f"{least:.2f}–{most:.2f}" if least else f"≤ {most:.2f}"
    )
    inside = least <= ratio.low and ratio.high <= most
    outside = ratio.high < least or ratio.low > most
    verdict = "met" if inside else "missed" if outside else "unclear"
    return [what, f"{ratio.value:.2f}", words.interval(ratio), target, verdict]


def memory_row(what: str, size: int, most_kib: int) -> Cells:
    verdict = "met" if size < 1024 * most_kib else "missed"
    return [f"{what}, KiB", f"{size / 1024:,.1f}", "", f"< {most_kib:,}", verdict]


def report(
    title: str, sections: Sequence[Sequence[Cells]], analysis: Analysis, *notes: str
) -> Document:
    table = Table(title, HEADER, list(filter(None, sections)), text_columns=1)
    return Document(
        [table],
        [words.provenance(analysis), *notes, *words.warnings(analysis)],
        words.alerts(analysis, analysis.groups),
    )
