"""The files that hold the tables and figures of stored cells."""

from pathlib import Path

from hbsbench.base.errors import HbsError
from hbsbench.formats import results
from hbsbench.render.document import forms
from hbsbench.security import drawing, paper, tables
from hbsbench.security.cells import Question
from hbsbench.security.permutations import BUILT_IN
from hbsbench.security.store import Store
from hbsbench.security.tradeoff import Tradeoff, measures_rounds

TABLES = {
    "table1": "Table 1",
    "table2": "Table 2",
    "table3": "Table 3",
    "table8": "Table 8",
    "areion-table7": "Table 7",
}
FIGURE3 = Question(
    model="attack",
    permutation=BUILT_IN["haraka512"],
    mode="collision",
    rounds=3,
    aes_rounds=2,
    reach=2,
)


def load_cycles(path: Path) -> results.Result:
    result = results.load(path)
    if not measures_rounds(result):
        raise HbsError(
            f"{path} has no latencies of Haraka by round count; make some with "
            "`hbsbench hashes --primitive 'haraka512-mix-*,haraka256*-dm' --output FILE`"
        )
    return result


def contents(store: Store, cycles: results.Result, *, draw: bool = True) -> dict[str, str]:
    texts: dict[str, str] = {}
    for stem, table in TABLES.items():
        records = [paper.record(q, store.get(q)) for q in tables.questions_of(table)]
        texts |= forms(stem, tables.document(table, store), records)
    if draw and (cell := store.get(FIGURE3)):
        texts["figure3.svg"] = drawing.svg(cell)
    tradeoff = Tradeoff(cycles, store)
    texts |= forms("cost-against-cycles", tradeoff.document(), tradeoff.records())
    if draw:
        texts["cost-against-cycles.svg"] = tradeoff.svg()
    return texts
