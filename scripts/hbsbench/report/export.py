"""Writes the tables and charts of result files into a folder."""

from collections.abc import Collection, Mapping, Sequence
from itertools import count
from pathlib import Path

from hbsbench.analysis.signatures import Analysis
from hbsbench.formats import published
from hbsbench.formats.modelled import Modelled
from hbsbench.papers import export as papers
from hbsbench.render import chart, folder, machines, method, model_error, run, table6, three_cpus
from hbsbench.render.document import FORMS, forms
from hbsbench.render.view import USUAL, Chosen, View

SHARED = "table6", "table6-cpus", "cpus", "model-error"
TABLE6, THREE_CPUS, CPUS, MODEL_ERROR = SHARED
METHOD = "-method"
CHARTS = "svg", "pdf"


def _stems(sources: Sequence[Path]) -> list[str]:
    """Each run's files are named after its own, with a number where names would collide."""
    taken, stems = set(SHARED), []
    for source in sources:
        names = (source.stem if n == 1 else f"{source.stem}-{n}" for n in count(1))
        stem = next(x for x in names if taken.isdisjoint({x.lower(), x.lower() + METHOD}))
        taken |= {stem.lower(), stem.lower() + METHOD}
        stems.append(stem)
    return stems


def check_outputs(
    sources: Sequence[Path], out: Path, *, force: bool = False, with_table6: bool = False
) -> None:
    """Refuses, before anything is measured, a folder that cannot take these runs' tables."""
    names = [f"{TABLE6}.{form}" for form in FORMS if with_table6]
    for stem in _stems(sources):
        names += [f"{stem}.{form}" for form in (*FORMS, *CHARTS)]
        names += [f"{stem}{METHOD}.{form}" for form in ("md", "tex")]
    folder.check(out, names, force=force, sources=sources)


def _of_run(
    stem: str, analysis: Analysis, view: View, charts: Collection[str]
) -> dict[str, str | bytes]:
    made: dict[str, str | bytes] = {}
    chosen = analysis if view == USUAL else Chosen(analysis.result, view)
    if chosen.groups:
        made |= forms(stem, run.document(chosen, view), run.records(chosen, chosen.groups, view))
        if "svg" in charts:
            made[f"{stem}.svg"] = chart.svg(chosen, view)
        if "pdf" in charts:
            made[f"{stem}.pdf"] = chart.pdf(chosen, view)
    made |= method.forms(stem + METHOD, chosen)
    primitives = papers.contents(analysis.result, draw=bool(charts))
    return made | {f"{stem}/{name}": content for name, content in primitives.items()}


def table6_forms(analyses: Sequence[Analysis], view: View = USUAL) -> dict[str, str]:
    """Has a column for each run that holds the paper's experiment, and no files if none does."""
    paper = published.table6()
    found = list(filter(None, map(table6.find_experiment, analyses)))
    if not found:
        return {}
    return forms(TABLE6, table6.document(paper, found, view), table6.records(paper, found))


def contents(
    runs: Mapping[Path, Analysis],
    models: Sequence[Modelled] = (),
    view: View = USUAL,
    charts: Collection[str] = CHARTS,
) -> dict[str, str | bytes]:
    """Gives the files of each run, and Table 6. Runs are never pooled. With `models`, it also gives
    the tables of all machines, and the models' error."""
    sources = sorted(runs, key=lambda path: (runs[path].result.created, path.name))
    analyses = [runs[path] for path in sources]
    made: dict[str, str | bytes] = {**table6_forms(analyses, view)}
    if models:
        both = analyses, models
        made |= forms(THREE_CPUS, three_cpus.document(*both, view), three_cpus.records(*both))
        made |= forms(CPUS, machines.document(*both), machines.records(*both))
        made |= forms(MODEL_ERROR, model_error.document(models), model_error.records(models))
    for stem, analysis in zip(_stems(sources), analyses, strict=True):
        made |= _of_run(stem, analysis, view, charts)
    return made


def write_tables(runs: Mapping[Path, Analysis], out: Path, force: bool = False) -> list[Path]:
    """Writes the files of runs that were just measured."""
    return folder.write(out, contents(runs), force=force, sources=list(runs))
