"""The pass that samples where each operation's time goes. See docs/report.md."""

from hbsbench.base import console
from hbsbench.formats.results import Phases, Result, Series
from hbsbench.toolchain import worker

SAMPLES = 2000
"""Of each operation, which gives a share to about 2 points."""


def _is_ours(series: Series) -> bool:
    """Others' code runs only in a sandbox."""
    return not (series.name or series.plugin)


def record(result: Result, samples: int = SAMPLES) -> Result:
    """The same result with phases in our own series, from the worker that measured it."""
    method = result.method
    core = -1 if method.core is None else method.core
    lengths = {series.spec: series.message_bytes for series in result.series if _is_ours(series)}
    found = {}
    with console.progress("Sampling phases") as advance:
        for done, (spec, length) in enumerate(lengths.items(), 1):
            for reply in worker.replies("phases", core, method.seed or 0, length, samples, spec):
                found[spec, reply["operation"]] = Phases.model_validate(reply["phases"])
            advance(done / len(lengths))

    def with_phases(series: Series) -> Series:
        phases = found[series.spec, series.operation] if _is_ours(series) else None
        return series.model_copy(update={"phases": phases})

    return result.model_copy(update={"series": list(map(with_phases, result.series))})
