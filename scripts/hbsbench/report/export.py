"""Writes the tables and charts of result files into a folder."""

import os
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path

from hbsbench.analysis.signatures import Analysis
from hbsbench.base import files
from hbsbench.base.errors import HbsError
from hbsbench.formats import published
from hbsbench.formats.modelled import Modelled
from hbsbench.papers import export as papers
from hbsbench.render import chart, machines, run, table6
from hbsbench.render import model as model_tables
from hbsbench.render.document import FORMS, forms

TABLE6, CPUS, MODEL_ERROR = SHARED = "table6", "cpus", "model-error"


def _stems(sources: Sequence[Path]) -> list[str]:
    """Each run's tables are named after its file, with a number where names would collide."""
    stems = list(SHARED)
    for source in sources:
        names = (source.stem if n == 1 else f"{source.stem}-{n}" for n in count(1))
        stems.append(next(name for name in names if name.lower() not in map(str.lower, stems)))
    return stems[len(SHARED) :]


def check_outputs(sources: Sequence[Path], folder: Path) -> None:
    """Refuses a folder that the tables of these result files cannot all be written to."""
    names = [f"{stem}.{form}" for stem in SHARED for form in FORMS]
    names += [f"{stem}.{form}" for stem in _stems(sources) for form in (*FORMS, "svg")]
    for path in (folder / name for name in names):
        for source in sources:
            if Path(os.path.realpath(path)).is_relative_to(os.path.realpath(source)):
                raise HbsError(
                    f"a table would replace the result file {source}; choose another --out"
                )
        files.check_new_file(path, replace=True)


def write_tables(
    runs: Mapping[Path, Analysis], folder: Path, models: Sequence[Modelled] = ()
) -> list[Path]:
    """Writes the tables and chart of each run, and Table 6 if any run holds its experiment, with a
    column for each that does. Runs are never pooled. With `models`, also the table of all
    machines, and the models' error."""
    sources = sorted(runs, key=lambda path: (runs[path].result.created, path.name))
    check_outputs(sources, folder)
    analyses = [runs[path] for path in sources]

    paper = published.table6()
    experiments = list(filter(None, map(table6.find_experiment, analyses)))
    texts = {}
    if experiments:
        texts = forms(
            TABLE6, table6.document(paper, experiments), table6.records(paper, experiments)
        )
    if models:
        texts |= forms(
            CPUS, machines.document(analyses, models), machines.records(analyses, models)
        )
        texts |= forms(
            MODEL_ERROR, model_tables.error_document(models), model_tables.error_records(models)
        )
    for stem, analysis in zip(_stems(sources), analyses, strict=True):
        if not analysis.result.series:
            continue
        texts |= forms(stem, run.document(analysis), run.records(analysis, analysis.groups))
        texts[f"{stem}.svg"] = chart.svg(analysis)

    written = files.write_all(folder, texts)
    for stem, analysis in zip(_stems(sources), analyses, strict=True):
        written += papers.write(analysis.result, folder / stem, sources)
    return written
