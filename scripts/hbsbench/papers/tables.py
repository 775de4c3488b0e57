"""The papers' tables, each with the measured figures beside the published ones."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

from hbsbench.formats import jobs, modelled, published
from hbsbench.formats.jobs import AESENC, READINGS, Job
from hbsbench.formats.published import HashRow, HashTable, Paper, Value
from hbsbench.formats.results import Result
from hbsbench.papers import claims, pi
from hbsbench.papers.figures import Figure, Figures
from hbsbench.render import model, words
from hbsbench.render.document import Cells, Document, Record, Table, without_empty_columns

FEW_ROWS = 30  # up to this many need no rules between them
ALL = "hashes"
CLAIMS = "claims"
_OPTIONAL = ("md5", "sha1", "sha256", "sha512", "sha3-256", "hmac-sha256", "sha256-compress")
_OPTIONAL_LIBRARIES = dict.fromkeys(_OPTIONAL, "OpenSSL") | {"blake3": "libblake3"}
_C256_AES_ROUNDS = 52


class Sheet(NamedTuple):
    """A table as a document for readers, and as records for CSV."""

    document: Document
    records: list[Record]


def _published_cell(value: Value, decimals: int) -> str:
    if isinstance(value, tuple):
        return "–".join(f"{end:.{decimals}f}" for end in value)
    return f"{value:.{decimals}f}" if isinstance(value, float) else value or ""


def _published_records(table: HashTable, row: HashRow) -> Iterator[Record]:
    for column, value in zip(table.columns, row.values, strict=True):
        if value is not None:
            low, high = value if isinstance(value, tuple) else (None, None)
            yield {
                **_row_record(row, None if isinstance(value, tuple) else value, table.unit),
                "kind": "published",
                "column": column.name,
                "cpu": row.cpu or column.cpu,
                "value_low": low,
                "value_high": high,
            }


def _row_record(row: HashRow, value: float | str | None, unit: str) -> Record:
    return {"row": row.label, "detail": row.detail, "value": value, "value_unit": unit}


def _credit(paper: Paper, table: HashTable) -> list[str]:
    cpus = "; ".join(f"{c.name}: {c.cpu}" for c in table.columns if c.cpu)
    where = f" {cpus}. Method: {paper.method}." if cpus else ""
    return [f"Published in {words.listed(paper.authors)}, {paper.title}.{where}", *table.notes]


def _measured(figures: Figures, figure: Figure, unit: str) -> tuple[float, float | None]:
    """Gives the figure and its AES bound, in the kind of unit that the published table has."""
    if unit == "Gbit/s":
        rate = figures.gigabits(figure)
        return rate, rate * figure.multiple.value if figure.multiple else None
    per = figure.bytes if unit == "cycles per byte" else 1
    return figure.per_call.value / per, figure.bound / per if figure.bound else None


def _measured_cells(figures: Figures, figure: Figure | None, unit: str) -> list[str]:
    if not figure:
        return [""] * 5
    value, bound = _measured(figures, figure, unit)
    decimals = 1 if unit in ("cycles", "calls") and figure.series.name != AESENC else 2
    known = partial(words.rounded, margin=figure.per_call.margin)
    shown = known(value, decimals=decimals)
    against = (
        [known(bound, decimals=decimals), known(figure.multiple.value, decimals=2)]
        if bound and figure.multiple
        else []
    )
    return [shown, words.margin(figure.per_call), figure.sampled.core, *(against or ["", ""])]


def _measured_unit(figures: Figures, unit: str) -> str:
    return {"Gbit/s": unit, "cycles per byte": f"{figures.unit} per byte"}.get(unit, figures.unit)


def _measured_header(*what: str) -> list[Cells]:
    return [["measured", *what], ["95%"], ["core"], ["AES", "bound"], ["×"]]


def _compression_calls(figure: Figure) -> int:
    series = figure.series
    if series.aes_rounds:
        return series.aes_rounds // _C256_AES_ROUNDS
    return -(-(series.input_bytes + 9) // 64) + series.name.startswith("hmac")


def _not_run(figures: Figures, table: HashTable) -> list[str]:
    reasons: dict[str, dict[str, None]] = {}
    run = {row.label for row in table.rows if row.primitive}
    for row in table.rows:
        reason = row.not_run
        if row.primitive and not figures.found(jobs.of_row(table, row)):
            library = _OPTIONAL_LIBRARIES.get(row.primitive)
            reason = f"the run had no {library}" if library else "the run did not measure it"
        if reason:
            partly = row.not_run and row.label in run
            label = f"{row.label} ({row.detail})" if partly else row.label
            reasons.setdefault(reason, {})[label] = None
    return [f"Published only, as {why}: {'; '.join(rows)}." for why, rows in reasons.items()]


def _beside(figures: Figures, paper: Paper, table: HashTable) -> Sheet:
    reading, counts_calls = READINGS[table.id], table.unit == "calls"
    unit = _measured_unit(figures, table.unit)
    one_column = any(row.mode for row in table.rows)
    modes = [""] if one_column else reading.modes
    header: list[Cells] = [[""], [""], *(["published", *c.name.split()] for c in table.columns)]
    if counts_calls:
        header.append(["derived", "calls"])
    header += [cells for mode in modes for cells in _measured_header(*filter(None, [mode]))]

    rows: list[Cells] = []
    records: list[Record] = []
    for row in table.rows:
        found = {f.series.mode: f for f in figures.found(jobs.of_row(table, row))}
        cells = [row.label, row.detail, *(_published_cell(v, table.decimals) for v in row.values)]
        records += _published_records(table, row)
        if counts_calls:
            calls = [_compression_calls(figure) for figure in found.values()]
            cells.append("".join(map(str, calls)))
            records += [{**_row_record(row, n, "calls"), "kind": "derived"} for n in calls]
        for mode in [row.mode] if row.mode else reading.modes:
            cells += _measured_cells(figures, found.get(mode), table.unit)
        for figure in found.values():
            value, _ = _measured(figures, figure, table.unit)
            records.append({**_row_record(row, value, unit), **figures.record(figure)})
        rows.append(cells)

    by_detail = [list(section) for _, section in groupby(rows, lambda cells: cells[1])]
    by_label = [list(section) for _, section in groupby(rows, lambda cells: cells[0])]
    sections = min(by_detail, by_label, key=len)
    if len(rows) <= FEW_ROWS and len(sections) > len(rows) / 2:
        sections = [rows]
    title = f"{table.name}: {table.caption}. Published in {table.unit}, measured in {unit}"
    notes = [*_credit(paper, table), *_not_run(figures, table), *filter(None, [reading.note])]
    shown = figures.found(jobs.of_table(table))
    notes += figures.notes(shown)
    first = 2 + len(table.columns)
    tables = [Table(title, *without_empty_columns(header, sections, first))]
    return Sheet(Document(tables, notes, figures.alerts(shown)), records)


def _constants(paper: Paper, table: HashTable) -> Sheet:
    derived = [f"{number:032x}" for number in pi.haraka_constants(len(table.rows))]
    pairs = list(zip(table.rows, derived, strict=True))
    rows = [[r.label, str(r.values[0]), d, "yes" if r.values == [d] else "no"] for r, d in pairs]
    header = [[""], ["published"], ["derived from pi"], ["equal"]]
    records = [
        record
        for row, value in pairs
        for record in (
            *_published_records(table, row),
            {**_row_record(row, value, table.unit), "kind": "derived"},
        )
    ]
    note = "Bit i of RCj, from 0, is the parity of decimal place 128j + i + 1 of pi."
    whole = Table(f"{table.name}: {table.caption}", header, [rows], text_columns=4)
    return Sheet(Document([whole], [*_credit(paper, table), note]), records)


def _figure9(figures: Figures) -> Sheet:
    unit = "cycles per byte"
    title = "Haraka v2, Figure 9: Haraka-512 with three mixing layers"
    header = [["timed as"], ["P"], ["T"], *(c for mix in jobs.MIXES for c in _measured_header(mix))]
    sections = []
    for mode, inputs in jobs.MIX_CASES:
        rows = []
        for rounds in jobs.MIX_ROUNDS:
            found = [figures[jobs.mix_job(mix, rounds, mode, inputs)] for mix in jobs.MIXES]
            cells = [cell for figure in found for cell in _measured_cells(figures, figure, unit)]
            rows.append([mode, str(inputs), str(rounds), *cells])
        sections.append(rows)
    shown = figures.found(jobs.FIGURE9)
    note = (
        "The paper has these as curves only, and our scan has lost them, so no published figure "
        "stands here. It finds the three comparable, except for mix on Haswell. The mask of blend, "
        "the byte order of shuffle-xor and the constants after the 40th are our choice. "
        + jobs.MIX_CAVEAT
    )
    title += f", in {_measured_unit(figures, unit)}"
    tables = [Table(title, *without_empty_columns(header, sections, 3), key_columns=3)]
    return Sheet(
        Document(tables, [note, *figures.notes(shown)], figures.alerts(shown)),
        list(map(figures.record, shown)),
    )


def everything(figures: Figures) -> Sheet:
    """Tabulates every figure of the run, without published ones."""
    header = [["primitive"], ["path"], ["timed as"], ["bytes"], ["AD"], ["inputs"]]
    header += [*map(list, _measured_header("per call")), ["per", "byte"]]
    order = {name: i for i, name in enumerate(dict.fromkeys(f.series.name for f in figures.all))}
    shown = sorted(figures.all, key=lambda f: (order[f.series.name], f.series.isa, f.job))
    rows = [
        [
            *(f.series.name, f.series.isa, f.series.mode),
            *(str(f.series.input_bytes), str(f.series.ad_bytes or ""), str(f.series.inputs)),
            *_measured_cells(figures, f, "cycles"),
            words.figure(f.per_byte, 2) if f.bytes else "",
        ]
        for f in shown
    ]
    headings, sections = without_empty_columns(header, [rows], 3)
    keys = headings.index(["inputs"]) + 1
    tables = [Table(f"Primitives, in {figures.unit}", headings, sections, 3, keys)]
    return Sheet(
        Document(tables, figures.notes(shown), figures.alerts(shown)),
        list(map(figures.record, shown)),
    )


def has_all(figures: Figures, wanted: Sequence[Job]) -> bool:
    """Tells whether the run measured these jobs, apart from those of optional libraries. Every run
    on aesni measures AESENC, so the table of AESENC alone also needs Haraka's Table 5."""
    own = [job for job in wanted if job.name not in _OPTIONAL_LIBRARIES]
    if own and all(job.name == AESENC for job in own):
        own = jobs.of_table(published.hash_table("haraka-table5"))
    return all(map(figures.get, own))


def sheets(figures: Figures) -> dict[str, Sheet]:
    """Gives each published table that was measured, the claims and all figures, by file name."""
    if not figures.all:
        return {}
    found = {}
    for paper in published.papers():
        for table in paper.tables:
            if table.unit != "hexadecimal":
                if has_all(figures, jobs.of_table(table)):
                    found[table.id] = _beside(figures, paper, table)
            elif "haraka-table5" in found:
                found[table.id] = _constants(paper, table)
        if paper is published.papers()[0] and has_all(figures, jobs.FIGURE9):
            found["haraka-figure9"] = _figure9(figures)
    if "areion-table8" in found:
        found["areion-table3"] = Sheet(*model.instructions_per_cycle(modelled.committed()))
    if judged := claims.document(figures):
        found[CLAIMS] = Sheet(*judged)
    return found | {ALL: everything(figures)}


def documents(result: Result) -> dict[str, Document]:
    """Gives no documents for a result without `hashes`."""
    return {name: sheet.document for name, sheet in sheets(Figures(result)).items()}
