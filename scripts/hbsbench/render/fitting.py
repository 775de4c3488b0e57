"""Fits the columns of a table to a printed line, without making the type smaller.

Headings are broken first, and then long text. A table that is still too wide is cut into panels,
which each repeat the columns that name the rows. All widths are in em of Computer Modern, which is
wider than the other usual text fonts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

LINE = 37.0
"""LNCS has 37.5 em of \\footnotesize on a line, and `article` has at least 38.9 in any size."""
GAP = 0.8
LEAST_TEXT = 9.0
"""Text is not broken to less than this width."""
WORD_PIECE = 8
"""A long word may be broken after every so many letters."""

_WIDTHS = {
    char: width
    for chars, width in {
        "il.,:;'![]|": 0.28,
        " -fjI": 0.37,
        "()rst": 0.4,
        "cez": 0.45,
        "0123456789ago/*$_{}–†“”^~`\\?": 0.5,
        'bdhknpquvxyJS"µ': 0.56,
        "BEFLPZ": 0.71,
        "ACDGHKNOQRTUVXYw&+=<>@×±": 0.78,
        "m%#M": 0.92,
    }.items()
    for char in chars
}
_WIDEST = 1.03
_BREAK = re.compile(r"(?<= )|(?<=[a-z]{6}-)")
_KIND = re.compile(r"published|measured|modelled|derived|speed-up")


@cache
def width(text: str) -> float:
    return sum(_WIDTHS.get(char, _WIDEST) for char in text)


def lines_of(text: str, room: float) -> list[str]:
    """Breaks at spaces, and at a hyphen after a long word."""
    lines = [""]
    for word in _BREAK.split(text):
        if lines[-1] and width((lines[-1] + word).rstrip()) > room:
            lines.append("")
        lines[-1] += word
    return [line.rstrip() for line in lines]


@dataclass(frozen=True)
class Column:
    heading: Sequence[str]
    cells: Sequence[str]
    left: bool
    limit: float | None = None
    """Whatever is wider than this is set as a paragraph."""

    @cached_property
    def width(self) -> float:
        return self.limit or max(map(width, [*self.heading, *self.cells]), default=0)

    def with_broken_heading(self) -> "Column":
        words = [word.rstrip() for line in self.heading for word in _BREAK.split(line)]
        room = max(map(width, [*words, *self.cells]), default=0)
        return replace(self, heading=[x for line in self.heading for x in lines_of(line, room)])

    def within(self, limit: float) -> "Column":
        return replace(self, limit=limit) if self.width > limit else self

    def depth(self, text: str) -> int:
        """Estimates the lines that a cell takes."""
        if not self.limit or width(text) <= self.limit:
            return 1
        return max(len(lines_of(text, self.limit)), int(1.2 * width(text) / self.limit) + 1)


def _total(columns: Sequence[Column]) -> float:
    return sum(column.width + GAP for column in columns) - GAP


def _fitted(columns: Sequence[Column], least: float = LEAST_TEXT) -> list[Column] | None:
    """Breaks no more than it must, and gives None if that is not enough."""
    fitted = list(columns)
    broken = [column.with_broken_heading() for column in columns]
    for i in sorted(range(len(columns)), key=lambda i: broken[i].width - columns[i].width):
        if _total(fitted) > LINE:
            fitted[i] = broken[i]
    limit = LINE
    while _total(narrowed := [column.within(limit) for column in fitted]) > LINE:
        limit -= 0.25
        if limit < least:
            return None
    return narrowed


def _bundles(columns: Sequence[Column]) -> list[list[Column]]:
    """A figure stays with its interval, and with the figures under the same first heading."""
    bundles: list[list[Column]] = []
    for column in columns:
        names_a_kind = any(map(_KIND.match, column.heading))
        if bundles and (not names_a_kind or column.heading[0] in bundles[-1][-1].heading[:1]):
            bundles[-1].append(column)
        else:
            bundles.append([column])
    return bundles


def panels(columns: Sequence[Column], keys: int) -> list[list[Column]]:
    """The first `keys` columns name the rows."""
    if whole := _fitted(columns):
        return [whole]
    names = list(columns[:keys])
    parts: list[list[Column]] = []
    for bundle in _bundles(columns[keys:]):
        for piece in [bundle] if _fitted(names + bundle) else [[column] for column in bundle]:
            if parts and _fitted(names + parts[-1] + piece):
                parts[-1] += piece
            else:
                parts.append(piece)
    return [_fitted(names + part, least=1) or names + part for part in parts or [[]]]
