"""Runs every trial, which takes about a quarter of an hour, and prints one table."""

import sys

from hbsbench.base import console
from hbsbench.render import table6, words
from hbsbench.render.document import Document, Table, terminal

from tools.trust import running, trials


def main() -> int:
    runs = running.repeated("table6", running.TABLE6)
    paper = trials.only(runs, lambda series: series.engine == table6.ENGINE)
    tuned = trials.only(runs, lambda series: series.engine != table6.ENGINE)
    sections = []
    for name, part in (("Table 6's cells", paper), ("the tuned table", tuned)):
        sections.append(
            trials.agreement(name, part, 0.02) + trials.intervals(part) + trials.comparisons(part)
        )
    row = runs[0].rows[0]
    assert row.nanoseconds
    sections += [
        trials.long_operation(),
        trials.known_loops(1e9 * row.cycles.value / row.nanoseconds) + trials.slices(),
        trials.stops(runs) + trials.fresh_clone(),
    ]
    table = Table("Trials of the method", [["trial"], ["found"], ["target"], [""]], sections, 1)
    note = f"{words.where(runs[0].result)}. Every second run had three busy processes beside it."
    console.show(*terminal(Document([table], [note])))
    return any("MISSED" in cells for section in sections for cells in section)


if __name__ == "__main__":
    sys.exit(main())
