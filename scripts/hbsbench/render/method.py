"""A paragraph that says how a run was measured, for its author to quote."""

from collections import Counter

from hbsbench.analysis import samples
from hbsbench.analysis.signatures import Analysis
from hbsbench.formats.results import LEAST_PROCESSES, Result
from hbsbench.render import document, tex, words

_CHECKS = {
    "known-answer": "against known answers",
    "self-checked": "against a second implementation or a smaller parameter set",
    "round-trip": "against its own signatures",
    "checksum": "by SUPERCOP's tests",
    "model-checked": "against a plain model",
}


def _setting(result: Result) -> str:
    machine, build = result.machine, result.build
    if build:
        tool = f"hbsbench {build.version}" + (f" (commit {build.commit})" if build.commit else "")
    else:
        assert result.supercop
        tool = f"SUPERCOP {result.supercop.version}"
    where = ", in a virtual machine" if machine.virtual else ""
    turbo = {None: "", True: ", with turbo on", False: ", with turbo off"}[machine.turbo]
    text = f"We measured with {tool} on one core of {machine.description}{where}{turbo}."
    if build:
        text += f" Its own code was compiled by {build.compiler} with {build.flags}."
    if design := result.method.code_for:
        text += f" It kept to the instructions of {design}."
    return text


def _checks(result: Result) -> str:
    kinds = {one.check for some in (result.series, result.hashes) for one in some}
    ways = [text for kind, text in _CHECKS.items() if kind in kinds]
    if not ways:
        return ""
    which = "each implementation that has a check" if "none" in kinds else "each implementation"
    return f"Before timing, {which} was checked {' or '.join(ways)}."


def _sampling(result: Result) -> str:
    method = result.method
    if not result.is_interleaved:
        return (
            "As in SUPERCOP, each figure is the stabilised median (StQ2) of the pooled samples of "
            f"{method.rounds} {'pass' if method.rounds == 1 else 'passes'}."
        )
    text = f"The cases were interleaved in {method.rounds} rounds, in {words.processes(result)}"
    if result.series:
        text += f", on random keys and on messages of {words.message_lengths(result)} bytes"
    text += ". Each figure is a median"
    if any(series.window for series in result.series):
        text += ", except that stateful signing is a mean over consecutive indices"
    if len(method.processes) >= LEAST_PROCESSES:
        return f"{text}, and its 95% interval follows from how much the processes differ."
    return f"{text}, and its 95% interval follows from how much the rounds differ."


def _counter(result: Result) -> str:
    timer = result.method.timer
    return {
        "core-cycles": "Cycles were read from the core's cycle counter.",
        "estimated-cycles": f"Cycles are estimated: the {timer} timer was converted with a "
        "calibration loop of known latency.",
        "ticks": f"The counts are ticks of the {timer} timer, and not cycles of the core.",
    }[result.method.unit]


def _cores(analysis: Analysis) -> str:
    result = analysis.result
    cores = Counter(row.sampled.core for row in analysis.rows)
    cores.update(samples.read(result.method, series.samples).core for series in result.hashes)
    total, parts = cores.total(), []

    def figures(count: int) -> str:
        return "every figure" if count == total else f"{count} of the {total} figures"

    if cores["quiet"]:
        parts.append(
            f"For {figures(cores['quiet'])}, only those samples count that a busy sibling thread "
            f"or preemption can have moved by at most {samples.MOST_UNCERTAINTY:.1%}."
        )
    if cores["shared"]:
        parts.append(
            f"For {figures(cores['shared'])} the core was shared with other work, which may have "
            "made the cost far too high."
        )
    if cores["unknown"]:
        parts.append(
            f"For {figures(cores['unknown'])} it is not known whether other work shared the core."
        )
    return " ".join(parts)


def paragraph(analysis: Analysis) -> str:
    result = analysis.result
    parts = _setting(result), _checks(result), _sampling(result), _counter(result), _cores(analysis)
    return " ".join(filter(None, parts))


def forms(stem: str, analysis: Analysis) -> dict[str, str]:
    text = paragraph(analysis)
    return {
        f"{stem}.md": document.markdown_file(document.Document([], [text])),
        # Compiler flags leave TeX few places to break a line.
        f"{stem}.tex": tex.file([r"{\emergencystretch=6em", tex.paragraph(text) + r"\par}"]),
    }
