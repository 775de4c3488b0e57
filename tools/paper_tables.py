"""Rebuilds paper-tables/ from results/. It keeps what a visitor reads, with an index; `hbsbench
tables` and `hbsbench security tables` write every other form on demand."""

import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from hbsbench.analysis.signatures import Analysis
from hbsbench.base import paths
from hbsbench.commands.security import PROJECT_CYCLES, PROJECT_STORE
from hbsbench.commands.tables import load_all
from hbsbench.formats import published
from hbsbench.render import document, folder, table6, words
from hbsbench.report import export
from hbsbench.security import outputs
from hbsbench.security.store import Store

FOLDER = paths.SOURCES / "paper-tables"
INDEX = "README.md"
PRIMITIVES = PROJECT_CYCLES.stem

_NOT_BUILT = "It is about the candidates that Areion was chosen from, which are not implemented"
_IVS = "Faulty code made these values, so [ours are computed](../docs/papers.md#our-choices)"

# Every table of the five texts that results/published/ does not list among its `tables`. Each has
# its caption, and either its file or the reason why it has none.
_OTHER_TABLES = {
    "Haraka v2, Table 1": ("active S-boxes", "security/table1.md"),
    "Haraka v2, Table 2": ("attack costs without degrees of freedom", "security/table2.md"),
    "Haraka v2, Table 3": ("attack costs with them", "security/table3.md"),
    "Haraka v2, Table 6": ("SPHINCS-256 with ChaCha12 and Haraka", "table6.md"),
    "Haraka v2, Table 8": ("active S-boxes by rounds", "security/table8.md"),
    "Haraka v2, Figure 3": ("a truncated differential", "security/figure3.svg"),
    "Haraka v2, Figure 9": ("three mixing layers", f"{PRIMITIVES}/haraka-figure9.md"),
    "Haraka slides, SPHINCS-256": ("the figures of Table 6", "table6.md"),
    "Areion, Table 1": (
        "round constants",
        "It is a definition, and not a result. The known answers test our copy of it",
    ),
    "Areion, Table 3": ("instructions per cycle", f"{PRIMITIVES}/areion-table3.md"),
    "Areion, Table 4": (
        "the search for a 256-bit permutation",
        f"{_NOT_BUILT}. It also needs models of impossible differentials and integral attacks",
    ),
    "Areion, Table 5": ("the search for a 512-bit permutation", "The same holds as for Table 4"),
    "Areion, Table 6": ("cycles of 14 candidates", _NOT_BUILT),
    "Areion, Table 7": (
        "active S-boxes: the differential rows, as there is no linear model",
        "security/areion-table7.md",
    ),
    "Efficient Hashing, Table 1": ("a taxonomy of the schemes", "It has no figures"),
    "SHAvite-3, Table 1": ("the AES S-box", "It is a definition, and not a result"),
    "SHAvite-3, Table 2": ("initial values, up to 256 bits", _IVS),
    "SHAvite-3, Table 3": ("initial values, up to 512 bits", _IVS),
}

_INTRODUCTION = f"""{document.SIGNATURE}

# Tables and charts

`make tables` builds this folder from [`results/`](../results). For LaTeX, CSV, PDF and gnuplot, run
`hbsbench tables --out DIR` and `hbsbench security tables --out DIR`; see
[the manual](../docs/tables.md).

- [Table 6 for Haswell, Skylake and Ice Lake](table6-cpus.md), with Haraka, Areion and Simpira.
- [Table 6 beside each measured CPU](table6.md), also as [LaTeX](table6.tex) and [CSV](table6.csv).
- [Every scheme on every CPU](cpus.md), published, measured or modelled.
- [The model's error](model-error.md), against our own quiet runs and against the papers.
- [Whether the papers' claims hold]({PRIMITIVES}/claims.md) on a CPU of today.
- [The cost of attacks on Haraka beside its cycles](security/cost-against-cycles.md), with
  [its plot](security/cost-against-cycles.svg).
"""


def _table_of_papers(plots: Collection[str]) -> Iterator[str]:
    tables = dict(_OTHER_TABLES)
    for table in (table for paper in published.papers() for table in paper.tables):
        name = table.name if "," in table.name else f"{table.name}, {table.id.partition('-')[2]}"
        tables[name] = table.caption, f"{PRIMITIVES}/{table.id}.md"

    def place(name: str) -> tuple[object, ...]:
        text, _, part = name.partition(", ")
        kind, _, number = part.partition(" ")
        return (
            not text.startswith("Haraka v2"),
            "Haraka" not in text,
            text,
            kind != "Table",
            int(number or 0),
        )

    yield from ["## The five papers", "", "| table | holds | regenerated |", "|---|---|---|"]
    for name in sorted(tables, key=place):
        caption, outcome = tables[name]
        own = (x for x in sorted(plots) if re.match(re.escape(outcome[:-3]) + "[-.]", x))
        links = [f"[yes]({outcome})", *(f"[plot]({plot})" for plot in own)]
        is_file = outcome.endswith((".md", ".svg"))
        yield f"| {name} | {caption} | {', '.join(links) if is_file else f'no. {outcome}'} |"


def _table_of_runs(runs: Mapping[Path, Analysis]) -> Iterator[str]:
    yield from [
        "## Measured runs",
        "",
        "| run | CPU | date | core | holds |",
        "|---|---|---|---|---|",
    ]
    for path, run in runs.items():
        result, stem = run.result, path.stem
        cores = " and ".join(sorted({row.sampled.core for row in run.rows})) or "see its table"
        schemes = list(dict.fromkeys(map(words.scheme_name, run.groups))) or ["primitives"]
        links = f"[{stem}]({stem}.md), [chart]({stem}.svg)"
        yield (
            f"| {links if run.groups else f'[{stem}]({stem}/hashes.md)'} | {result.machine.title} "
            f"| {result.created:%Y-%m-%d} | {cores} | {', '.join(schemes)} |"
        )


def _one_for_each_cpu(runs: Mapping[Path, Analysis]) -> list[Analysis]:
    """Other runs may repeat the experiment, but Table 6 takes only those named CPU-sphincs256."""
    return [run for path, run in runs.items() if re.search(rf"\d-{table6.SCHEME}$", path.stem)]


def everything(charts: Collection[str] = ()) -> dict[str, str | bytes]:
    """Gives every form of every table of the committed results, and the index."""
    results, models = load_all([])
    runs = {path: Analysis(result) for path, result in results.items()}
    made = export.contents(runs, models, charts=charts)
    made |= export.table6_forms(_one_for_each_cpu(runs))
    cells = outputs.contents(Store(PROJECT_STORE), results[PROJECT_CYCLES], draw=bool(charts))
    made |= {f"security/{name}": text for name, text in cells.items()}
    plots = {name[:-3] + ".svg" for name in made if name.endswith(".gp")}
    parts = [_INTRODUCTION, *_table_of_papers(plots), "", *_table_of_runs(runs)]
    return made | {INDEX: "\n".join(parts) + "\n"}


def is_kept(name: str) -> bool:
    read = name.endswith((".md", ".svg")) and not name.endswith(f"{export.METHOD}.md")
    return read or name.startswith(f"{export.TABLE6}.")


def committed() -> dict[str, Path]:
    found = {path.relative_to(FOLDER).as_posix(): path for path in FOLDER.rglob("*")}
    return {n: path for n, path in found.items() if path.is_file() and not n.startswith("local/")}


def main() -> None:
    every = everything(["svg"])
    made = {name: content for name, content in every.items() if is_kept(name)}
    folder.write(FOLDER, made)
    for name, path in committed().items():
        # Without gnuplot, its plots stay as they are.
        undrawn = name.endswith(".svg") and f"{name[:-4]}.gp" in every
        if name not in made and not undrawn and folder.is_ours(path):
            path.unlink()
    print(f"{FOLDER.name}/ has {len(committed())} files; start with {INDEX}.")


if __name__ == "__main__":
    main()
