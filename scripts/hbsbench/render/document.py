"""Tables of text with notes, and their forms: terminal, Markdown and LaTeX, and CSV for the
figures behind them. Every string is plain text here, and is escaped for each form."""

import csv
import io
import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from rich import box
from rich.console import RenderableType
from rich.table import Table as Grid
from rich.text import Text
from tabulate import tabulate

from hbsbench.base.console import PAGE_WIDTH

_HYPHEN = re.compile(r"(?<=[a-z]{8}-)")  # after a long word
FORMS = ("md", "tex", "csv")

Cells = Sequence[str]
Record = Mapping[str, str | int | float | None]


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[Cells]
    """The lines of each column's heading."""
    sections: Sequence[Sequence[Cells]]
    text_columns: int = 2
    """This many columns are aligned left, and the rest right."""

    def aligned_left(self) -> list[bool]:
        return [i < self.text_columns for i in range(len(self.header))]


@dataclass(frozen=True)
class Document:
    tables: Sequence[Table]
    notes: Sequence[str] = field(default_factory=list)
    alerts: Sequence[str] = field(default_factory=list)
    """These stand above the figures, since a reader must know them first."""


def without_empty_columns(
    header: Sequence[Cells], sections: Sequence[Sequence[Cells]], first: int
) -> tuple[list[Cells], list[list[Cells]]]:
    """The `first` columns stay in any case."""
    rows = [row for section in sections for row in section]
    kept = [i for i in range(len(header)) if i < first or any(row[i] for row in rows)]
    return [header[i] for i in kept], [[[r[i] for i in kept] for r in s] for s in sections]


def _grid(table: Table) -> Grid:
    """A table that is too wide for the page breaks its headings at hyphens, and then closes up."""
    rows = [row for section in table.sections for row in section]

    def width(header: Sequence[Cells]) -> int:
        columns = ([*lines, *(row[i] for row in rows)] for i, lines in enumerate(header))
        return sum(max(map(len, column), default=0) + 2 for column in columns) - 2

    header = table.header
    if width(header) > PAGE_WIDTH:
        header = [[part for line in lines for part in _HYPHEN.split(line)] for lines in header]
    padding = (0, int(width(header) <= PAGE_WIDTH), 0, 0)
    grid = Grid(box=box.HORIZONTALS, show_edge=False, padding=padding, pad_edge=False)
    for lines, left in zip(header, table.aligned_left(), strict=True):
        grid.add_column(Text("\n".join(lines)), justify="left" if left else "right")
    for section in table.sections:
        for row in section:
            grid.add_row(*map(Text, row))
        grid.add_section()
    return grid


def terminal(document: Document) -> list[RenderableType]:
    items: list[RenderableType] = [Text(alert, style="bold") for alert in document.alerts]
    for table in document.tables:
        items += [Text(table.title, style="bold"), _grid(table)]
    return [*items, *map(Text, document.notes)]


def _markdown_text(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]<>|&~$#]", r"\\\g<0>", text)
    return re.sub(r"^(\d*)([-+=]|[.)](?= ))", r"\1\\\2", text)  # would start a list


def markdown(document: Document) -> str:
    blocks = [f"> **{_markdown_text(alert)}**" for alert in document.alerts]
    for table in document.tables:
        body = tabulate(
            [list(map(_markdown_text, row)) for section in table.sections for row in section],
            headers=["<br>".join(map(_markdown_text, lines)) for lines in table.header],
            colalign=["left" if left else "right" for left in table.aligned_left()],
            tablefmt="pipe",
            disable_numparse=True,
        )
        blocks += [f"### {_markdown_text(table.title)}", body]
    return "\n\n".join([*blocks, *map(_markdown_text, document.notes)]) + "\n"


_LATEX = str.maketrans(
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
        "–": "--",
        "†": r"\dag{}",
    }
)


def _latex_row(cells: Cells) -> str:
    return "    " + " & ".join(cell.translate(_LATEX) for cell in cells) + r" \\"


def latex(document: Document) -> str:
    """Each table is a float of its own, so each repeats the notes."""
    notes = textwrap.fill(
        " ".join(document.notes).translate(_LATEX),
        96,
        break_long_words=False,
        break_on_hyphens=False,
        initial_indent="    ",
        subsequent_indent="    ",
    )
    lines = [r"% Needs \usepackage{booktabs}."]
    for table in document.tables:
        depth = max(map(len, table.header))
        headings = [[""] * (depth - len(lines)) + list(lines) for lines in table.header]
        lines += [
            r"\begin{table}",
            r"  \centering\footnotesize\setlength{\tabcolsep}{4pt}",
            rf"  \caption{{{table.title.translate(_LATEX)}}}",
            *(
                rf"  \parbox{{\linewidth}}{{\bfseries {alert.translate(_LATEX)}}}\par\smallskip"
                for alert in document.alerts
            ),
            rf"  \begin{{tabular}}{{{''.join('rl'[left] for left in table.aligned_left())}}}",
            r"    \toprule",
            *map(_latex_row, zip(*headings, strict=True)),
        ]
        for section in table.sections:
            lines += [r"    \midrule", *map(_latex_row, section)]
        lines += [
            r"    \bottomrule",
            r"  \end{tabular}",
            r"  \par\smallskip\parbox{\linewidth}{\footnotesize",
            notes + "}",
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"


def _csv_cell(value: str | int | float | None) -> str:
    if isinstance(value, float):
        return f"{value:.4f}"
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@")):
        return "'" + value  # or a spreadsheet would run it as a formula
    return "" if value is None else str(value)


def comma_separated(records: Sequence[Record]) -> str:
    columns = list(dict.fromkeys(key for record in records for key in record))
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([_csv_cell(record.get(key)) for key in columns] for record in records)
    return out.getvalue()


def forms(stem: str, document: Document, records: Sequence[Record]) -> dict[str, str]:
    """The text of each file, by its name."""
    texts = markdown(document), latex(document), comma_separated(records)
    return {f"{stem}.{form}": text for form, text in zip(FORMS, texts, strict=True)}
