"""Tables of text with notes, and their forms: terminal, Markdown and LaTeX, and CSV for the
figures behind them. Every string is plain text here, and is escaped for each form."""

import csv
import io
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from rich import box
from rich.console import RenderableType
from rich.table import Table as Grid
from rich.text import Text
from tabulate import tabulate

from hbsbench.base.console import PAGE_WIDTH
from hbsbench.base.signs import as_printed
from hbsbench.render import fitting, tex

_HYPHEN = re.compile(r"(?<=[a-z]{8}-)")  # after a long word
FORMS = ("md", "tex", "csv")
SIGNATURE = "<!-- Written by hbsbench, which may replace this file. -->"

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
    key_columns: int | None = None
    """This many columns name a row, if those are not the text columns. A table that is cut to fit
    a page repeats them."""
    key: str = ""
    """This ends its label in LaTeX."""
    alone: "Document | None" = None
    """These notes and alerts replace the document's where the table stands alone, as in LaTeX."""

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


def _as_printed(table: Table) -> Table:
    def each(rows: Sequence[Cells]) -> list[Cells]:
        return [list(map(as_printed, cells)) for cells in rows]

    return replace(table, header=each(table.header), sections=list(map(each, table.sections)))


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
    rules = box.Box(as_printed(str(box.HORIZONTALS)), ascii=True)  # or rich draws upright ones too
    grid = Grid(box=rules, show_edge=False, padding=padding, pad_edge=False)
    for lines, left in zip(header, table.aligned_left(), strict=True):
        grid.add_column(Text("\n".join(lines)), justify="left" if left else "right")
    for section in table.sections:
        for row in section:
            grid.add_row(*map(Text, row))
        grid.add_section()
    return grid


def terminal(document: Document) -> list[RenderableType]:
    items: list[RenderableType] = [Text(as_printed(a), style="bold") for a in document.alerts]
    for table in document.tables:
        items += [Text(as_printed(table.title), style="bold"), _grid(_as_printed(table))]
    return [*items, *(Text(as_printed(note)) for note in document.notes)]


def _markdown_text(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]<>|&~$#]", r"\\\g<0>", text)
    return re.sub(r"^(\d*)([-+=](?!\d)|[.)](?= ))", r"\1\\\2", text)  # would start a list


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


def markdown_file(document: Document) -> str:
    return f"{SIGNATURE}\n\n{markdown(document)}"


def _typeset(table: Table, document: Document, label: str) -> tex.Table:
    """A column that only says the same of every row's core becomes a note."""
    rows = [row for section in table.sections for row in section]
    columns = [
        fitting.Column(heading, [row[i] for row in rows], i < table.text_columns)
        for i, heading in enumerate(table.header)
    ]
    alone = table.alone or document
    notes, keys = list(alone.notes), table.key_columns or table.text_columns
    of_core = [column for column in columns if list(column.heading) == ["core"]]
    cores = {cell for column in of_core for cell in column.cells if cell}
    if len(cores) == 1:
        notes.append(f"Core: {cores.pop()} for every measured figure.")
        keys -= sum(column in of_core for column in columns[:keys])
        columns = [column for column in columns if column not in of_core]
    panels = fitting.panels(columns, keys if keys < len(columns) else 1)
    sections = [len(section) for section in table.sections]
    return tex.Table(table.title, label, panels, sections, " ".join(alone.alerts), " ".join(notes))


def latex(document: Document, name: str = "hbsbench") -> str:
    """Each table has its notes under it. Its label is tab:NAME, followed by its key if it has one,
    and by a number where that would repeat."""
    seen: Counter[str] = Counter()
    tables = []
    for table in document.tables:
        label = "-".join(filter(None, [name, table.key]))
        seen[label] += 1
        tables.append(
            _typeset(table, document, label + (f".{n}" if (n := seen[label]) > 1 else ""))
        )
    if all(table.fits_a_page for table in tables):
        return tex.file([line for table in tables for line in table.as_float()], "booktabs")
    # A float could land in the middle of a longtable, so there are none beside one.
    lines = [line for table in tables for line in table.as_longtable()]
    return tex.file(lines, "booktabs,longtable")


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
    texts = markdown_file(document), latex(document, stem), comma_separated(records)
    return {f"{stem}.{form}": text for form, text in zip(FORMS, texts, strict=True)}
