"""Writes text and tables as LaTeX. A table is a float if it fits on a page, and otherwise a
longtable."""

import re
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

from hbsbench.render import fitting
from hbsbench.render.fitting import Column

PAGE_LINES = 46  # LNCS has room for 50 lines of \footnotesize
UNBROKEN_ROWS = 12  # no page ends within a section of up to this many
LONGEST_IN_LINE, LONGEST_IN_CELL = 30, 12  # letters of a word that is not broken
SIGNATURE = "% Written by hbsbench, which may replace this file."
OTHER_ENGINE = "It has letters that pdfLaTeX lacks, so it needs LuaLaTeX or XeLaTeX"

_ESCAPES = (
    {c: "\\" + c for c in "&%$#_{}"}
    | {c: "{" + c + "}" for c in "[]*"}  # would be read as options of a line break
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
        "×": r"$\times$",
        "±": r"$\pm$",
        "µ": r"$\mu$",
        "≤": r"$\leq$",
        "≥": r"$\geq$",
        "†": r"$\dagger$",
        "‡": r"$\ddagger$",
        "–": "--",
        "“": "``",
        "”": "''",
    }
)
_TRANSLATION = str.maketrans(_ESCAPES)
# What pdfLaTeX's default fonts have beyond ASCII: these signs, and letters with these accents.
_SIGNS = "ßæÆøØłŁœŒ‘’—…§®©™°"  # noqa: RUF001
_ACCENTED = re.compile("[A-Za-z][\u0300-\u0304\u0306-\u0308\u030a-\u030c\u0327]")
_SETUP = r"\footnotesize\setlength{\tabcolsep}{" + f"{fitting.GAP / 2}em}}"


def _escaped(text: str) -> str:
    """Two hyphens would become a dash, and one before a figure is a minus sign."""
    parts = [part.translate(_TRANSLATION) for part in re.split(r"(?<=-)(?=-)", text)]
    return re.sub(r"(?<![^ (])-(?=[\d.]+\\%)", "$-$", "{}".join(parts))


def text(plain: str, longest_word: int | None = None) -> str:
    """A word of more letters than `longest_word` may be broken anywhere, unless it is a number."""
    plain = unicodedata.normalize("NFC", plain)
    cuts = [0]
    for word in re.finditer(r"[^\s-]+", plain):  # TeX itself breaks after a hyphen
        if longest_word and len(word[0]) > longest_word and not re.fullmatch(r"[\d,.]+", word[0]):
            cuts += range(word.start(), word.end(), fitting.WORD_PIECE)[1:]
    return r"\hspace{0pt}".join(_escaped(plain[a:b]) for a, b in zip_longest(cuts, cuts[1:]))


def needs_other_engine(source: str) -> bool:
    def known(char: str) -> bool:
        accented = char < "\u0180" and _ACCENTED.fullmatch(unicodedata.normalize("NFD", char))
        return char.isascii() or char in _SIGNS or bool(accented)

    return not all(map(known, set(source)))


def file(lines: Sequence[str], packages: str = "") -> str:
    """Puts what the author must know in comments before the lines."""
    body = "\n".join(lines) + "\n"
    comments = [SIGNATURE]
    if packages:
        comments.append(rf"% Needs \usepackage{{{packages}}}.")
    if needs_other_engine(body):
        comments.append(f"% {OTHER_ENGINE}, and a font that has them.")
    return "\n".join([*comments, body])


def paragraph(plain: str, indent: str = "") -> str:
    return textwrap.fill(
        text(plain, LONGEST_IN_LINE),
        96,
        break_long_words=False,
        break_on_hyphens=False,
        initial_indent=indent,
        subsequent_indent=indent,
    )


def label(name: str) -> str:
    """Different names give different labels, of characters that every engine takes."""
    return "tab:" + re.sub(r"[^A-Za-z0-9_.-]", lambda char: f"+{ord(char[0]):x}", name)


def _cell(column: Column, plain: str, anchor: str) -> str:
    if not column.limit or fitting.width(plain) <= column.limit:
        return text(plain)
    ragged = r"\raggedright" if column.left else r"\raggedleft"
    content = text(plain, LONGEST_IN_CELL)
    return rf"\parbox[{anchor}]{{{column.limit}em}}{{{ragged}\strut {content}\strut}}"


def _row(panel: Sequence[Column], cells: Sequence[str], anchor: str = "t") -> str:
    return "    " + " & ".join(map(_cell, panel, cells, anchor * len(panel))) + r" \\"


def _headings(panel: Sequence[Column]) -> list[tuple[str, ...]]:
    """The headings end on the same line."""
    return list(zip_longest(*(column.heading[::-1] for column in panel), fillvalue=""))[::-1]


def _rows(panel: Sequence[Column]) -> list[tuple[str, ...]]:
    return list(zip(*(column.cells for column in panel), strict=True))


def _alignment(panel: Sequence[Column]) -> str:
    return "{@{}" + "".join("l" if column.left else "r" for column in panel) + "@{}}"


def _head(panel: Sequence[Column]) -> list[str]:
    return [
        r"    \toprule",
        *(_row(panel, line, "b") for line in _headings(panel)),
        r"    \midrule",
    ]


@dataclass(frozen=True)
class Table:
    """All text is plain, and is escaped here."""

    caption: str
    label: str
    panels: Sequence[Sequence[Column]]
    sections: Sequence[int]
    """The number of rows in each."""
    alerts: str
    notes: str

    @property
    def fits_a_page(self) -> bool:
        paragraphs = {self.caption: 1.5, self.alerts: 1.3, self.notes: 1.1}
        lines = sum(1 + n * fitting.width(x) / fitting.LINE for x, n in paragraphs.items())
        for panel in self.panels:
            lines += 2 + len(self.sections) / 2
            lines += sum(max(map(Column.depth, panel, x)) for x in _headings(panel) + _rows(panel))
        return lines <= PAGE_LINES

    def _body(self, panel: Sequence[Column], *, on_pages: bool = False) -> Iterator[str]:
        rows = iter(_rows(panel))
        for number, length in enumerate(self.sections):
            if number:
                yield r"    \midrule"
            for place, cells in enumerate(islice(rows, length), 1):
                together = on_pages and place < length <= UNBROKEN_ROWS
                yield _row(panel, cells) + ("*" if together else "")

    def _caption(self) -> str:
        return rf"\caption{{{text(self.caption, LONGEST_IN_LINE)}}}\label{{{label(self.label)}}}"

    def _notes(self) -> Iterator[str]:
        if self.notes:
            yield r"  \raggedright"
            yield paragraph(self.notes, "  ") + r"\par"

    def as_float(self) -> Iterator[str]:
        yield r"\begin{table}[htbp]"
        yield f"  {self._caption()}"
        yield rf"  \smallskip{_SETUP}"
        if self.alerts:
            yield r"  {\raggedright\bfseries"
            yield paragraph(self.alerts, "  ") + r"\par}\smallskip"
        yield r"  \centering"
        for panel in self.panels:
            yield rf"  \begin{{tabular}}{_alignment(panel)}"
            yield from [*_head(panel), *self._body(panel), r"    \bottomrule"]
            yield r"  \end{tabular}\par\medskip"
        yield from self._notes()
        yield r"\end{table}"

    def as_longtable(self) -> Iterator[str]:
        yield rf"\begingroup{_SETUP}"
        yield r"  \setlength{\LTcapwidth}{\linewidth}\setlength{\LTpost}{\medskipamount}"
        for number, panel in enumerate(self.panels):
            continued = r"    \caption[]{(continued)} \\"
            if number:
                yield r"  \addtocounter{table}{-1}"
            yield rf"  \begin{{longtable}}{_alignment(panel)}"
            yield continued if number else rf"    {self._caption()} \\"
            if self.alerts and not number:
                yield r"    \caption*{\raggedright\bfseries"
                yield paragraph(self.alerts, "      ") + r"} \\"
            yield from [*_head(panel), r"    \endfirsthead", continued, *_head(panel)]
            yield from [r"    \endhead", r"    \bottomrule", r"    \endfoot"]
            yield from self._body(panel, on_pages=True)
            yield r"  \end{longtable}"
        yield from self._notes()
        yield r"\endgroup\bigskip"
