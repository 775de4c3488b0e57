"""The plots that accompany the papers' tables."""

from collections.abc import Sequence
from dataclasses import replace

from hbsbench.analysis.stats import Estimate
from hbsbench.formats import jobs, published
from hbsbench.formats.jobs import Mode
from hbsbench.formats.published import HashRow, HashTable
from hbsbench.papers import tables
from hbsbench.papers.figures import Figures, curves
from hbsbench.papers.gnuplot import Line, Plot
from hbsbench.render import chart

MOST_LINES = 18


def _plot(figures: Figures, title: str, x_label: str, lines: Sequence[Line], note: str) -> Plot:
    y_label = f"{figures.unit} per byte"
    if any(line.published for line in lines):
        y_label += "\n(published: cycles per byte)"
    noisy = " The run was noisy; see its tables." if figures.warnings(figures.all) else ""
    return Plot(title, x_label, y_label, lines, f"{figures.provenance()} {note}{noisy}")


def _mixes(figures: Figures, mode: Mode, inputs: int) -> Plot:
    def points(mix: str) -> list[tuple[float, Estimate]]:
        return [(t, figures[jobs.mix_job(mix, t, mode, inputs)].per_byte) for t in jobs.MIX_ROUNDS]

    lines = [Line(mix, chart.colour("haraka"), i, points(mix)) for i, mix in enumerate(jobs.MIXES)]
    title = f"Haraka-512 with three mixing layers: {mode}, P = {inputs}"
    note = "After Figure 9 of Haraka v2. The details of blend and shuffle-xor are our choice."
    return _plot(
        figures, title, "rounds T, of two AES rounds each", lines, f"{note} {jobs.MIX_CAVEAT}"
    )


def _both(
    figures: Figures,
    table: HashTable,
    rows: Sequence[tuple[float, HashRow]],
    mode: Mode,
    label: str,
    marker: int,
) -> list[Line]:
    """Gives the measured line of these rows, and the line of the last published column. A run in
    ticks gets no published line, since ticks and cycles never share an axis."""
    found = [
        (x, figure)
        for x, row in rows
        for figure in figures.found(jobs.of_row(table, row))
        if figure.series.mode == mode
    ]
    if not found:
        return []
    families = {figure.series.family for _, figure in found}
    colour = chart.colour(families.pop()) if len(families) == 1 else "#444444"
    paper = [(x, Estimate.exact(v)) for x, row in rows if isinstance(v := row.values[-1], float)]
    lines = [Line(label, colour, marker, [(x, figure.per_byte) for x, figure in found])]
    if figures.unit != "ticks":
        lines.append(Line(label, colour, marker, paper, published=True))
    return lines


def _source(table: HashTable) -> str:
    column = table.columns[-1]
    return f"Published: {table.name}, on {column.name} ({column.cpu})."


def _against_size(figures: Figures, table: HashTable, title: str) -> Plot:
    """The plot leaves out the longer Harakas and decryption, which would hide the other lines."""
    rows = [r for r in table.rows if "×" not in r.label and not r.detail.startswith("Dec")]
    lines = []
    for marker, label in enumerate(dict.fromkeys(row.label for row in rows if row.primitive)):
        own = [(float(row.bytes), row) for row in rows if row.label == label]
        lines += _both(figures, table, own, "throughput", label, marker)
    plot = _plot(figures, f"{title}: throughput", "message bytes", lines, _source(table))
    return replace(plot, logarithmic=True)


def _constructions(figures: Figures, table: HashTable) -> Plot:
    lines = _both(figures, table, list(enumerate(table.rows)), "latency", "4096 bytes", 0)
    plot = _plot(figures, "Hashing with AES and Rijndael-256: latency", "", lines, _source(table))
    return replace(plot, categories=[row.label for row in table.rows])


def _own_selection(figures: Figures) -> Plot | None:
    found = [curve for curve in curves(figures) if len(curve.points) > 1]
    if not 0 < len(found) <= MOST_LINES:
        return None
    lines = [
        Line(
            f"{c.name}, {c.isa}, {c.mode}, P = {c.inputs}", chart.colour(c.family), marker, c.points
        )
        for marker, c in enumerate(found)
    ]
    plot = _plot(figures, "Cost against input size", "message bytes", lines, "")
    return replace(plot, logarithmic=True)


def plots(figures: Figures) -> dict[str, Plot]:
    """Gives each plot that the run has the figures for, by its file name."""
    found = {}
    if tables.has_all(figures, jobs.FIGURE9):
        found["haraka-figure9-latency"] = _mixes(figures, *jobs.MIX_CASES[0])
        found["haraka-figure9-throughput"] = _mixes(figures, *jobs.MIX_CASES[-1])
    titles = {"areion-table11": "Hashing", "areion-table14": "Authenticated encryption"}
    for table in map(published.hash_table, [*titles, "aesni-table3"]):
        if tables.has_all(figures, jobs.of_table(table)):
            found[table.id] = (
                _against_size(figures, table, titles[table.id])
                if table.id in titles
                else _constructions(figures, table)
            )
    if own := _own_selection(figures):
        found[tables.ALL] = own
    return found
