"""The tables of a model's estimates."""

from collections.abc import Sequence

from hbsbench.formats import published
from hbsbench.formats.jobs import Job
from hbsbench.formats.modelled import Hash, Modelled
from hbsbench.formats.published import HashRow
from hbsbench.formats.results import OPERATIONS
from hbsbench.render import model_error, plugins, words
from hbsbench.render.document import Document, Record, Table


def document(model: Modelled) -> Document:
    header = [["hash"], *(["modelled", "cycles", operation] for operation in OPERATIONS)]
    groups: dict[str, list[list[str]]] = {}
    for entry in model.signatures:
        target = entry.target
        scheme = words.name(target.parameter_set)
        title = f"{scheme}, {target.engine} engine on {target.isa}, for {model.cpu}"
        cycles = (words.count(entry.cycles[operation]) for operation in OPERATIONS)
        groups.setdefault(title, []).append([words.variant_name(target), *cycles])
    tables = [Table(title, header, [rows], 1) for title, rows in groups.items()]
    tables += model_error.beside_published(model)
    targets = [entry.target for entry in model.signatures]
    notes = [*words.marks_note(targets), *plugins.notes_of(targets)]
    return Document(tables, [model_error.provenance([model]), *notes])


def records(model: Modelled) -> list[Record]:
    error = model_error.summary([model])
    return [
        {
            **{key: getattr(entry.target, key) for key in ("scheme", "hash", "isa", "engine")},
            "operation": operation,
            "cycles": entry.cycles[operation],
            "unit": "cycles",
            "kind": model.kind,
            "cpu": model.cpu,
            "compiler": entry.target.plugin.compiler if entry.target.plugin else model.compiler,
            "model": model.model,
            "model_error": error,
        }
        for entry in model.signatures
        for operation in OPERATIONS
    ]


def _one_block(model: Modelled, row: HashRow) -> Hash | None:
    job = Job(row.primitive or "", "latency", row.bytes)
    return next((entry for entry in model.hashes if entry.job == job and entry.instructions), None)


def instructions_per_cycle(models: Sequence[Modelled]) -> tuple[Document, list[Record]]:
    """Gives Table 3 of the Areion paper, which is itself from llvm-mca."""
    table = published.areion_table3()
    rows = []
    found: list[Record] = []
    for row in table.rows:
        (theirs,) = row.values
        assert isinstance(theirs, float)
        figures: list[tuple[str, str | None, float]] = [("published", None, theirs)]
        cells = [row.label, row.detail, f"{theirs:.2f}"]
        for model in models:
            entry = _one_block(model, row)
            rate = entry.instructions / entry.cycles if entry and entry.instructions else None
            cells.append(f"{rate:.2f}" if rate else "")
            figures += [("modelled", model.cpu, rate)] if rate else []
        rows.append(cells)
        found += [
            {
                "row": row.label,
                "detail": f"{row.detail} rounds",
                "value": value,
                "value_unit": table.unit,
                "kind": kind,
                "cpu": cpu,
            }
            for kind, cpu, value in figures
        ]
    header = [["permutation"], ["rounds"], ["published"]]
    header += [["modelled", model.cpu] for model in models]
    (paper,) = (paper for paper in published.papers() if paper.title.startswith("Areion"))
    notes = [
        f"Published in {words.listed(paper.authors)}, {paper.title}.",
        *table.notes,
        f"{model_error.tools(models)} Each call takes one block, and waits for the one before. Its "
        "loads, stores and jumps count as instructions.",
    ]
    return Document([Table(f"{table.name}: {table.caption}", header, [rows], 1)], notes), found
