"""How names, figures and provenance are written, the same in every table and chart."""

import math
import re
import textwrap
from collections.abc import Sequence

from hbsbench.analysis.samples import Noise
from hbsbench.analysis.signatures import Analysis, Group, variant
from hbsbench.analysis.stats import Estimate
from hbsbench.formats import labels
from hbsbench.formats.results import USUAL_MESSAGE_BYTES, Core, Result, Series
from hbsbench.formats.targets import EXTERNAL, Target
from hbsbench.render import plugins

LEAST_MARGIN = 0.001
MOST_PEAK_ERROR = 0.03
HEADING_WIDTH = 16

_OPERATIONS = {
    "worst": "signing, worst case",
    "keygen": "key generation",
    "sign": "signing",
    "verify": "verification",
}


class Labelled(Series):
    """A series to which the author of a table has given a label."""

    label: str

    @classmethod
    def of(cls, series: Series, label: str) -> "Labelled":
        return cls.model_construct(**dict(series), label=label)


def name(key: str) -> str:
    """Labels an operation, or a hash or scheme that is known only by its name."""
    return _OPERATIONS.get(key) or labels.of(key)


def hash_name(target: Target) -> str:
    if isinstance(target, Labelled):
        return target.label
    return target.name or target.described.hash_label + (" masked" if target.masked else "")


def scheme_name(group: Group) -> str:
    return group.rows[0].series.described.scheme_label


def baseline_name(group: Group) -> str:
    """An author may have left the baseline's own rows out."""
    names = (hash_name(row.series) for row in group.rows if variant(row.series) == group.baseline)
    return next(names, name(group.baseline))


def _is_sphincs_plus(series: Target) -> bool:
    submitted = re.fullmatch(r"slhdsa-\d+[sf]", series.scheme)
    return bool(submitted) and series.form == "sponge" and series.hash == "haraka"


def is_research(series: Target) -> bool:
    if series.form:
        return not _is_sphincs_plus(series)
    if series.status and not series.library:
        return series.status == "research" and series.family != "sphincs256"
    return bool(series.trees and not series.standard and not series.library)


def mark(series: Target) -> str:
    """Marks a row that lies outside the standards."""
    if is_research(series):
        return "*"
    if series.status == "draft":
        return "‡"
    return "†" if _is_sphincs_plus(series) else ""


def variant_name(target: Target) -> str:
    generic = target.form == "generic" and not target.scheme.endswith("-generic")
    text = hash_name(target) + (" generic" if generic else "")
    return text + mark(target) + plugins.tag(target.plugin)


def label(group: Group, series: Series, *, with_tier: bool = True) -> str:
    """Names a row in its group."""
    text = variant_name(series)
    if with_tier and len(group.isas) > 1 and not series.name:
        text += f" ({series.isa})"
    if series.statistic == "stq2" and series.message_bytes != USUAL_MESSAGE_BYTES:
        text += f" ({series.message_bytes} bytes)"
    return text


def research_note(groups: Sequence[Group]) -> list[str]:
    return marks_note([row.series for group in groups for row in group.rows])


def marks_note(targets: Sequence[Target]) -> list[str]:
    marked = list(filter(is_research, targets))
    note = "* A research construction, outside the standards and without a security proof."
    if any(series.masked for series in marked):
        note += " The masked form gives up the per-call keys that resist multi-target attacks."
    if any(series.family == "slhdsa" and not series.form for series in marked):
        note += " With SHA-2 or SHAKE, only the parameters are outside FIPS 205."
    notes = [note] if marked else []
    if any(series.status == "draft" for series in targets):
        notes.append("‡ A set of the draft NIST SP 800-230, which may change.")
    if any(map(_is_sphincs_plus, targets)):
        notes.append("† SPHINCS+-Haraka-simple, version 3.1, which FIPS 205 left out.")
    return notes


def wrapped(heading: str) -> list[str]:
    return textwrap.wrap(heading, HEADING_WIDTH)


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def count(value: float) -> str:
    return f"{value:,.0f}"


def _decimals(value: float, margin_: float, most: int) -> int:
    """The last digit that is known is the first one of the uncertainty."""
    uncertainty = abs(value) * min(max(margin_, LEAST_MARGIN), 0.1)
    return min(-math.floor(math.log10(uncertainty)), most) if uncertainty else most


def rounded(value: float, margin: float, decimals: int = 0) -> str:
    """Writes no more digits than are known, and at most this many decimals."""
    known = _decimals(value, margin, decimals)
    return f"{round(value, known):,.{max(known, 0)}f}"


def figure(estimate: Estimate, decimals: int = 0) -> str:
    return rounded(estimate.value, estimate.margin, decimals)


def _ratio_decimals(value: float) -> int:
    """Two, or as many as give a small ratio two digits."""
    return max(2, 1 - math.floor(math.log10(value))) if value > 0 else 2


def factor(ratio: Estimate | float) -> str:
    if isinstance(ratio, Estimate):
        return "×" + figure(ratio, _ratio_decimals(ratio.value))
    return f"×{ratio:.{_ratio_decimals(ratio)}f}"


def margin(estimate: Estimate) -> str:
    """Rounds up, so that no figure seems exact."""
    return f"±{max(math.ceil(round(1000 * estimate.margin, 6)), 1) / 1000:.1%}"


def interval(estimate: Estimate) -> str:
    """Rounds outwards."""
    decimals = _ratio_decimals(estimate.value)
    low, high = (round(end * 10**decimals, 6) for end in (estimate.low, estimate.high))
    return "–".join(
        f"{end / 10**decimals:.{decimals}f}" for end in (math.floor(low), math.ceil(high))
    )


def subject(group: Group) -> str:
    if group.engine == EXTERNAL:
        return "Other implementations"
    return f"{scheme_name(group)}, {setting(group)}"


def title(analysis: Analysis, group: Group) -> str:
    length = f", {group.message_bytes:,}-byte messages" if analysis.has_several_lengths else ""
    return subject(group) + length


def setting(group: Group) -> str:
    if group.tiers_chosen and len(group.isas) > 1:
        return f"{group.engine} engine with each hash's best tier"
    return f"{group.engine} engine on {listed(group.isas)}"


def compiler(result: Result, series: Series) -> str | None:
    """The compiler of a library is not known."""
    if series.plugin:
        return series.plugin.compiler
    if winner := series.supercop:
        return " ".join(filter(None, [winner.compiler, winner.compiler_version]))
    return result.build.compiler if result.build and not series.library else None


def _tools(result: Result) -> str:
    if build := result.build:
        return build.compiler + (f", at commit {build.commit}" if build.commit else "")
    assert result.supercop
    return f"SUPERCOP {result.supercop.version}"


def where(result: Result) -> str:
    host = f"{result.machine.host}, " if result.machine.host else ""
    return (
        f"Measured on {host}{result.machine.description}, on {result.created:%Y-%m-%d}, with "
        f"{_tools(result)}"
    )


def processes(result: Result) -> str:
    each = result.method.processes
    if len(each) < 2:
        return "one process"
    layouts = len({process.layout for process in each})
    return f"{len(each)} processes" + (f" and {layouts} link layouts" if layouts > 1 else "")


def statistic(result: Result) -> str:
    rounds = result.method.rounds
    if result.is_interleaved:
        stateful = any(series.window for series in result.series)
        centres = "medians (means, for stateful signing)" if stateful else "medians"
        return f"{centres} from {rounds} interleaved rounds in {processes(result)},"
    passes = f"{rounds} passes" if rounds > 1 else "1 pass"
    by = "" if result.supercop else " by SUPERCOP's method"
    return f"stabilised medians (StQ2) of the pooled samples of {passes}{by},"


def message_lengths(result: Result) -> str:
    return listed([str(n) for n in sorted({series.message_bytes for series in result.series})])


def provenance(analysis: Analysis, *, intervals: bool = True, time: bool = False) -> str:
    result = analysis.result
    method = result.method
    source = {
        "core-cycles": "the core's cycle counter",
        "estimated-cycles": f"the {method.timer} timer, converted by a calibration loop",
        "ticks": f"the {method.timer} timer, unconverted",
    }[method.unit]
    unit = f"The unit is {method.unit}, from {source}."
    return (
        f"{where(result)}: {statistic(result)} {'with 95% intervals, ' if intervals else ''}"
        f"for messages of {message_lengths(result)} bytes. "
        + (f"Times are from the {method.timer} timer." if time else unit)
    )


def core_alerts(result: Result, cores: Sequence[Core]) -> list[str]:
    """Says which of a table's rows are not quiet, and what to do about it."""

    def rows(core: Core) -> str:
        return "every row" if set(cores) == {core} else f"{cores.count(core)} of {len(cores)} rows"

    found = []
    if "shared" in cores:
        if result.is_interleaved:
            remedy = "Measure again without --no-wait, with more --seconds, or on another --core"
        else:
            remedy = "SUPERCOP's method cannot wait for a quiet core, so measure on another --core"
        found.append(
            f"The core was shared in {rows('shared')}: a busy sibling thread or preemption may "
            f"have made those figures far too high. {remedy}; `hbsbench doctor` shows which is "
            "quiet."
        )
    if "unknown" in cores:
        if result.version == 1:
            remedy = "This run is from an hbsbench that did not watch the core, so measure again"
        elif result.supercop:
            remedy = "SUPERCOP does not watch the core, so run it on an idle machine of your own"
        else:
            remedy = (
                "The core cannot be watched on this CPU, or under code that uses signals, threads "
                "or sleeps, so measure on an idle machine of your own"
            )
        found.append(
            f"Whether the core was quiet is unknown in {rows('unknown')}, so those figures may be "
            f"too high. {remedy}."
        )
    return found


def alerts(analysis: Analysis, groups: Sequence[Group]) -> list[str]:
    return core_alerts(analysis.result, [row.sampled.core for g in groups for row in g.rows])


def cautions(analysis: Analysis) -> list[str]:
    """Gives the alerts and the warnings, for output that has no table to put them around."""
    return alerts(analysis, analysis.groups) + warnings(analysis)


def noise_warnings(noise: Noise) -> list[str]:
    if not noise.too_high:
        return []
    return [
        f"The machine was noisy: figures lie up to {noise.disturbance:.0%} above the fastest "
        "samples, which may themselves be far too high. Stop other work, or measure on a machine "
        "that shares no core."
    ]


def warnings(analysis: Analysis) -> list[str]:
    """Gives what a reader must know before trusting the figures, besides the alerts."""
    result = analysis.result
    found = result.messages
    if design := result.method.code_for:
        found.append(f"This is the code that {design} would get, and no {design} measurement.")
    found += noise_warnings(analysis.noise)
    for isa, rate in analysis.aes_peaks().items():
        if result.method.unit != "ticks" and abs(rate / max(round(rate), 1) - 1) > MOST_PEAK_ERROR:
            found.append(
                f"The AES peak on {isa} read {rate:.2f} rounds a cycle, which is no whole number. "
                "If the core was shared throughout, the multiples of the AES limit are too low."
            )
    unchecked: dict[str, list[str]] = {}
    for scheme, hash_ in sorted(
        {(s.scheme, s.hash) for s in result.series if s.check == "self-checked"}
    ):
        unchecked.setdefault(scheme, []).append(hash_)
    if unchecked:
        rows = "; ".join(f"{scheme} with {listed(hashes)}" for scheme, hashes in unchecked.items())
        found.append(
            f"No independent known answer was run for {rows}. These rows are self-checked: a "
            "smaller set passes its vectors, or our two engines agree."
        )
    if untested := sorted({variant(s) for s in result.series if s.check == "round-trip"}):
        found.append(f"Checked only against its own signatures: {listed(untested)}.")
    return found
