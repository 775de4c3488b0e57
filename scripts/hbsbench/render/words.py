"""How names, figures and provenance are written, the same in every table and chart."""

import textwrap
from collections.abc import Sequence

from hbsbench.analysis.signatures import Analysis, Group, variant
from hbsbench.analysis.stats import Estimate
from hbsbench.formats.results import EXTERNAL, MASKED, USUAL_MESSAGE_BYTES, Result, Series, Target
from hbsbench.render import plugins

MOST_PEAK_ERROR = 0.03
HEADING_WIDTH = 18

_NAMES = {
    "sphincs256": "SPHINCS-256",
    "chacha12": "ChaCha12",
    "haraka": "Haraka",
    "areion": "Areion",
    "simpira": "Simpira",
    "sha256": "SHA-256",
    "shake256": "SHAKE256",
    "sha512": "SHA-512",
    "shake128": "SHAKE128",
    "openssl-sha256": "OpenSSL SHA-256",
    "openssl-shake256": "OpenSSL SHAKE256",
    "worst": "signing, worst case",
    "keygen": "key generation",
    "sign": "signing",
    "verify": "verification",
}


def name(key: str) -> str:
    plain = key.removesuffix(MASKED)
    return _NAMES.get(plain, plain) + (" masked" if key != plain else "")


def _is_sphincs_plus(series: Target) -> bool:
    return series.form == "sponge" and series.hash == "haraka"


def is_research(series: Target) -> bool:
    if series.form:
        return not _is_sphincs_plus(series)
    return bool(series.trees and not series.standard and not series.library)


def mark(series: Target) -> str:
    """Of a row outside the standards."""
    return "*" * is_research(series) + "†" * _is_sphincs_plus(series)


def variant_name(target: Target) -> str:
    generic = target.form == "generic" and not target.scheme.endswith("-generic")
    text = (target.name or name(variant(target))) + " generic" * generic
    return text + mark(target) + plugins.tag(target.plugin)


def label(group: Group, series: Series) -> str:
    """Of a row in its group."""
    text = variant_name(series)
    if len(group.isas) > 1 and not series.name:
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
    left_out = "† SPHINCS+-Haraka-simple, version 3.1, which FIPS 205 left out."
    return [note] * bool(marked) + [left_out] * any(map(_is_sphincs_plus, targets))


def wrapped(heading: str) -> list[str]:
    return textwrap.wrap(heading, HEADING_WIDTH)


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def count(value: float) -> str:
    return f"{value:,.0f}"


def factor(value: float) -> str:
    return f"×{value:.2f}"


def margin(estimate: Estimate) -> str:
    return f"±{estimate.margin:.1%}"


def interval(estimate: Estimate) -> str:
    return f"{estimate.low:.2f}–{estimate.high:.2f}"


def title(group: Group) -> str:
    if group.engine == EXTERNAL:
        return "Other implementations"
    return f"{name(group.scheme)}, {group.engine} engine on {listed(group.isas)}"


def compiler(result: Result, series: Series) -> str | None:
    """That of a library is not known."""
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


def _statistic(result: Result) -> str:
    if result.is_interleaved:
        means = " (means, for stateful signing)" * any(series.window for series in result.series)
        return f"medians{means} of {result.method.rounds} interleaved rounds"
    passes = f"{result.method.rounds} pass{'es' * (result.method.rounds > 1)}"
    by = "" if result.supercop else " by SUPERCOP's method"
    return f"stabilised medians (StQ2) of the pooled samples of {passes}{by},"


def provenance(analysis: Analysis) -> str:
    result = analysis.result
    method = result.method
    source = {
        "core-cycles": "the core's cycle counter",
        "estimated-cycles": f"the {method.timer} timer, converted by a calibration loop",
        "ticks": f"the {method.timer} timer, unconverted",
    }[method.unit]
    lengths = listed([str(n) for n in sorted({series.message_bytes for series in result.series})])
    return (
        f"{where(result)}: {_statistic(result)} with 95% intervals, for messages of "
        f"{lengths} bytes. The unit is {method.unit}, from {source}."
    )


def warnings(analysis: Analysis) -> list[str]:
    """All that a reader must know before trusting the figures."""
    result = analysis.result
    found = list(result.notices)
    if design := result.method.code_for:
        found.append(f"This is the code that {design} would get, and no {design} measurement.")
    found += analysis.noise.warnings
    for isa, rate in analysis.aes_peaks().items():
        if result.method.unit != "ticks" and abs(rate / max(round(rate), 1) - 1) > MOST_PEAK_ERROR:
            found.append(
                f"The AES peak on {isa} read {rate:.2f} rounds a cycle, which is no whole number. "
                "If the core was shared throughout, the multiples of the AES limit are too low."
            )
    if unchecked := sorted(
        {f"{s.scheme} with {s.hash}" for s in result.series if s.check == "self-checked"}
    ):
        found.append(
            f"Self-checked, for want of an independent answer of their own: {listed(unchecked)}."
        )
    if untested := sorted({variant(s) for s in result.series if s.check == "round-trip"}):
        found.append(f"Checked only against its own signatures: {listed(untested)}.")
    return found
