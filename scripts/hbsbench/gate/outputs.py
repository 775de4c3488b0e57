"""Writes a comparison as a table, Markdown, JUnit XML or github-action-benchmark's JSON."""

import json
import math
from collections import Counter
from collections.abc import Callable
from itertools import groupby
from typing import get_args
from xml.etree import ElementTree

from hbsbench.base import console, files
from hbsbench.formats.results import Unit
from hbsbench.gate.verdicts import FAILING, Comparison, Row
from hbsbench.render import words
from hbsbench.render.document import Document, Table, markdown, without_empty_columns

MOST_NAMED = 12


def _percent(ratio: float) -> str:
    if math.isinf(ratio):
        return "+∞"
    change = 100 * (ratio - 1)
    small = 0 < abs(change) < 0.05  # shown to its first digit, so that no change reads as none
    return f"{change:+.{-math.floor(math.log10(abs(change))) if small else 1}f}%"


def _interval(row: Row) -> str:
    ratio = row.ratio
    if not ratio or ratio.low == ratio.high:
        return ""
    if math.isinf(ratio.high):
        return "too few processes"
    return f"{_percent(ratio.low)} to {_percent(ratio.high)}"


def _detail(row: Row) -> str:
    if not row.ratio:
        return row.reason or f"{row.name} is {row.verdict}"
    spread = f" ({_interval(row)})" if _interval(row) else ""
    return f"{row.name} {_percent(row.ratio.value)}{spread}"


def _named(rows: list[Row]) -> str:
    details = list(dict.fromkeys(map(_detail, rows)))
    more = f"; and {len(details) - MOST_NAMED} more" if len(details) > MOST_NAMED else ""
    return "; ".join(details[:MOST_NAMED]) + more


def conclusion(comparison: Comparison) -> str:
    if failing := comparison.having(*FAILING):
        return f"failed: {_named(failing)}"
    if undecided := comparison.having("undecided"):
        return f"undecided: {_named(undecided)}; {comparison.remedy}"
    counts = Counter(row.verdict for row in comparison.rows)
    return f"passed: {', '.join(f'{count} {verdict}' for verdict, count in counts.items())}"


def _figure(row: Row, value: float) -> str:
    """Counts are exact, and timings get only the digits that are known."""
    if row.unit not in get_args(Unit):
        return words.count(value)
    return words.rounded(value, row.ratio.margin if row.ratio else 0.01)


def _table(target: str, rows: list[Row]) -> Table:
    units = {row.unit for row in rows}
    unit = [*units] if len(units) == 1 else []
    header = [[""], ["verdict"], ["base", *unit], ["new", *unit], ["change"], ["interval"]]
    cells = [
        [
            row.what,
            row.verdict.upper() if row.verdict in FAILING else row.verdict,
            *("" if figure is None else _figure(row, figure) for figure in (row.base, row.new)),
            _percent(row.ratio.value) if row.ratio else "",
            _interval(row),
        ]
        for row in rows
    ]
    return Table(target, *without_empty_columns(header, [cells], 2))


def document(comparison: Comparison) -> Document:
    """Makes a table for each target. Exact counts that have not changed share one line."""
    shown = [
        row
        for row in comparison.rows
        if row.what and not (row.ratio and row.base == row.new and not _interval(row))
    ]
    tables = [_table(target, list(rows)) for target, rows in groupby(shown, lambda row: row.target)]
    whole = [
        f"{row.verdict.capitalize()}: {row.reason or row.target}."
        for row in comparison.rows
        if not row.what
    ]
    same = len(comparison.rows) - len(shown) - len(whole)
    unchanged = [f"Exactly as before: {console.plural(same, 'figure')}."] if same else []
    verdict = conclusion(comparison)
    return Document(
        tables, [*whole, *unchanged, *comparison.notes, f"{verdict[0].upper()}{verdict[1:]}."]
    )


def as_markdown(comparison: Comparison) -> str:
    outcome = {0: "passed", 1: "failed", 3: "undecided"}[comparison.exit_status]
    heading = markdown(Document([], [f"{comparison.title}: {outcome}"]))
    return f"## {heading}\n{markdown(document(comparison))}"


def as_junit(comparison: Comparison) -> str:
    """A row that is undecided, new or gone counts as skipped."""
    skipped = comparison.having("undecided", "new", "gone")
    totals = {
        "name": comparison.title,
        "tests": str(len(comparison.rows)),
        "failures": str(len(comparison.having(*FAILING))),
        "errors": "0",
        "skipped": str(len(skipped)),
    }
    suites = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(suites, "testsuite", totals)
    for row in comparison.rows:
        case = ElementTree.SubElement(
            suite, "testcase", classname=row.target, name=row.what or "all"
        )
        tag = "failure" if row.verdict in FAILING else "skipped" if row in skipped else None
        if tag:
            ElementTree.SubElement(case, tag, message=f"{row.verdict}: {_detail(row)}")
        ElementTree.SubElement(case, "system-out").text = _detail(row)
    for element in suites.iter():  # XML cannot hold control characters, even as references
        element.attrib = {name: files.printable(text) for name, text in element.attrib.items()}
        element.text = element.text and files.printable(element.text)
    ElementTree.indent(suites)
    return ElementTree.tostring(suites, "unicode", xml_declaration=True) + "\n"


def as_benchmark(comparison: Comparison) -> str:
    """Writes the input of github-action-benchmark's tool customSmallerIsBetter."""
    entries = [
        {
            "name": row.name,
            "unit": row.unit,
            "value": round(row.new),
            "extra": f"{row.verdict}: {_detail(row)}",
        }
        for row in comparison.rows
        if row.new is not None
    ]
    return json.dumps(entries, indent=1) + "\n"


FORMS: dict[str, Callable[[Comparison], str]] = {
    "markdown": as_markdown,
    "junit": as_junit,
    "benchmark": as_benchmark,
}
