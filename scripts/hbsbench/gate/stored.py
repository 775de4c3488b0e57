"""Comparing two result files, whose runs were not interleaved with each other."""

import math
from statistics import NormalDist

from hbsbench.analysis import stats
from hbsbench.analysis.signatures import Analysis
from hbsbench.analysis.stats import Estimate
from hbsbench.base.errors import HbsError
from hbsbench.formats.results import USUAL_MESSAGE_BYTES, Result, Series, label
from hbsbench.gate.verdicts import ALPHA, Comparison, Row, judge
from hbsbench.render import plugins, words
from hbsbench.running.measuring import LEFT_OUT

Key = tuple[str, str]
"""A target and an operation."""
Rows = dict[Key, Series]

_quantile = NormalDist().inv_cdf


def _refuse_unlike(base: Result, new: Result) -> None:
    def facts(result: Result) -> dict[str, str]:
        sampling = "interleaved" if result.is_interleaved else "SUPERCOP's"
        return {"CPU": result.machine.description, "unit": result.method.unit, "method": sampling}

    before, after = facts(base), facts(new)
    if differences := [f"{k} ({before[k]}; {after[k]})" for k in before if before[k] != after[k]]:
        raise HbsError(
            f"the two runs differ in {words.listed(differences)}; measure both on one machine, in "
            "one way"
        )


def _by_row(result: Result) -> Rows:
    def what(series: Series) -> str:
        usual = series.message_bytes == USUAL_MESSAGE_BYTES or series.operation == "keygen"
        return series.operation + f" ({series.message_bytes} bytes)" * (not usual)

    return {(label(series), what(series)): series for series in result.series}


def _successors(before: Rows, after: Rows) -> dict[Key, Key]:
    """The base's row for each new one that has any. Where nobody named the tier or the
    implementation, another one is a change to judge, and no new row."""

    def choice(series: Series) -> object:
        if series.supercop:
            return series.supercop.primitive
        return series.spec if series.isa_chosen else object()

    found = {key: key for key in after if key in before}
    left = {(choice(s), key[1]): key for key, s in before.items() if key not in found}
    for key, series in after.items():
        if key not in found and (earlier := left.pop((choice(series), key[1]), None)):
            found[key] = earlier
    return {key: found[key] for key in after if key in found}


def _fault(series: Series, new: Result) -> str:
    """Why the new run lacks this row, if that is no matter of choice."""
    winner = series.supercop
    name = winner.path.removeprefix("crypto_sign/") if winner else series.name
    if series.plugin:
        name = f"the plug-in {series.hash}"
    faults = [n for n in new.notices if n.startswith((f"{LEFT_OUT}{name} ", f"{LEFT_OUT}{name},"))]
    trials = new.supercop.trials if new.supercop else []
    faults += [
        f"{name}: {trial.verdict}"
        for trial in trials
        if winner and trial.path == winner.path and trial.verdict not in ("ok", "unknown")
    ]
    return faults[0].removeprefix(LEFT_OUT).rstrip(".") if faults else ""


def _disturbance(series: Series, rows: Rows) -> float:
    """How much of a figure may be a neighbour's doing. Where the work itself varies, key
    generation tells."""
    varies = series.operation == "verify" or series.statistic == "mean"
    witness = rows.get((label(series), "keygen"), series) if varies else series
    return stats.disturbance(witness.samples.values)


def _yardstick(base: Result, new: Result) -> float:
    """How far the AES peak loop moved, which is the same code in both runs."""
    before = {
        peak.isa: stats.point(peak.samples.values, "median") / peak.aes_rounds
        for peak in base.aes_peaks
    }
    moves = [
        abs(
            math.log(
                stats.point(peak.samples.values, "median") / peak.aes_rounds / before[peak.isa]
            )
        )
        for peak in new.aes_peaks
        if peak.isa in before
    ]
    return max(moves, default=0)


def _log_error(estimate: Estimate) -> float:
    return math.log(estimate.high / estimate.low) / (2 * _quantile(0.975))


def _described(run: Analysis) -> str:
    own = plugins.notes_of(run.result.series)
    return " ".join([words.provenance(run), *own, *words.warnings(run)])


def compare(
    title: str, base: Analysis, new: Analysis, threshold: float, drift: float
) -> Comparison:
    _refuse_unlike(base.result, new.result)
    before, after = _by_row(base.result), _by_row(new.result)
    shared = _successors(before, after)
    if not shared:
        raise HbsError("the two files have no row in common; measure the same selection in both")

    unit = new.result.method.unit
    reach = _quantile(1 - ALPHA / 2 / len(shared))
    allowance = math.log1p(drift) + _yardstick(base.result, new.result)
    rows = []
    for key, earlier in shared.items():
        old, now = before[earlier], after[key]
        first, second = (stats.centre(s.samples.values, s.statistic) for s in (old, now))
        ratio = second.value / first.value
        margin = math.exp(reach * math.hypot(_log_error(first), _log_error(second)) + allowance)
        low = ratio / margin / (1 + _disturbance(now, after))
        high = ratio * margin * (1 + _disturbance(old, before))
        change = Estimate.exact(1) if old.samples == now.samples else Estimate(ratio, low, high)
        name = key[0] + f" (was {earlier[0]})" * (key != earlier)
        rows.append(
            Row(name, key[1], judge(change, threshold), unit, first.value, second.value, change)
        )
    for key, series in after.items():
        if key not in shared:
            rows.append(
                Row(*key, "new", unit, new=stats.point(series.samples.values, series.statistic))
            )
    for key, series in before.items():
        if key not in shared.values():
            fault, figure = (
                _fault(series, new.result),
                stats.point(series.samples.values, series.statistic),
            )
            rows.append(Row(*key, "wrong" if fault else "gone", unit, figure, reason=fault))

    notes = [
        f"Base: {_described(base)}",
        f"New: {_described(new)}",
        "The runs were not interleaved, so each interval is widened by their noise, and by "
        f"{math.expm1(allowance):.1%} for drift. The threshold is {100 * threshold:g}%.",
    ]
    return Comparison(
        title, rows, notes, "interleave the two with `hbsbench gate`, or raise --threshold"
    )
