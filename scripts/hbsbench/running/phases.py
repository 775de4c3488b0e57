"""The pass that samples where each operation's time goes. See docs/tables.md."""

from hbsbench.base import console, interrupts
from hbsbench.formats.results import WAIT_FACTOR, Phases, Result, Series
from hbsbench.toolchain import worker

SAMPLES = 2000
"""This many samples of an operation give a share to about 2 points."""
LEAST_QUIET_SHARE = 0.95


def _is_ours(series: Series) -> bool:
    """A library's phases cannot be marked. A plug-in's can, since our schemes call it."""
    return not series.name


def _fields(reply: worker.Reply) -> dict[str, object]:
    fields: dict[str, object] = {"phases": Phases.model_validate(reply["phases"])}
    if "quiet_share" in reply:
        fields["phases_core"] = "quiet" if reply["quiet_share"] >= LEAST_QUIET_SHARE else "shared"
    return fields


def record(result: Result, samples: int = SAMPLES, *, wait: bool = True) -> Result:
    """Gives the same result with phases in our own series, from the worker that measured it."""
    method = result.method
    options = {
        "core": -1 if method.core is None else method.core,
        "seed": method.seed or 0,
        "samples": samples,
        "quiet_width": (method.calibration and method.calibration.quiet_width) or 0,
        "wait_factor": WAIT_FACTOR if wait else 0,
    }
    cases = dict.fromkeys((s.spec, s.message_bytes) for s in result.series if _is_ours(s))
    found = {}
    unfinished = (interrupts.WorkerInterrupted,) if interrupts.are_deferred() else ()
    try:
        with console.progress("Sampling phases") as advance:
            for done, (spec, length) in enumerate(cases, 1):
                arguments = worker.options(options | {"message_bytes": length})
                for reply in worker.replies("phases", *arguments, "--", spec):
                    found[spec, length, reply["operation"]] = _fields(reply)
                advance(done / len(cases))
    except unfinished as interrupted:
        interrupts.hold(interrupted.signal)
        notices = [*result.notices, "The run was cut short before its phases were sampled."]
        return result.model_copy(update={"notices": notices})

    series = [
        s.model_copy(update=found[s.spec, s.message_bytes, s.operation]) if _is_ours(s) else s
        for s in result.series
    ]
    return result.model_copy(update={"series": series})
