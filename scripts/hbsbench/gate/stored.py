"""Comparing two result files, whose runs were not interleaved with each other."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

from scipy.stats import t

from hbsbench.analysis import samples, stats
from hbsbench.analysis.samples import Sampled
from hbsbench.analysis.signatures import Analysis
from hbsbench.analysis.stats import Estimate
from hbsbench.base.errors import HbsError
from hbsbench.formats.results import USUAL_MESSAGE_BYTES, Failure, Result, Series
from hbsbench.formats.targets import label
from hbsbench.gate.verdicts import ALPHA, Comparison, Row, decidable, judge
from hbsbench.render import plugins, words

Key = tuple[str, str]
"""A target and an operation."""
Rows = dict[Key, Series]

_VERSION_1_FAILURE = "Left out: "
USUAL_DRIFT = 0.01
_quantile = NormalDist().inv_cdf


def _refuse_unlike(base: Result, new: Result) -> None:
    def facts(result: Result) -> dict[str, str]:
        machine = result.machine
        if not (base.machine.extensions and new.machine.extensions):  # version 1 has none
            machine = machine.model_copy(update={"extensions": [], "l2_kib": None})
        sampling = "interleaved" if result.is_interleaved else "SUPERCOP's"
        return {"CPU": machine.description, "unit": result.method.unit, "method": sampling}

    before, after = facts(base), facts(new)
    if differences := [f"{k} ({before[k]}; {after[k]})" for k in before if before[k] != after[k]]:
        raise HbsError(
            f"the two runs differ in {words.listed(differences)}; measure both on one machine, in "
            "one way"
        )


def _by_row(result: Result) -> Rows:
    def what(series: Series) -> str:
        usual = series.message_bytes == USUAL_MESSAGE_BYTES or series.operation == "keygen"
        return series.operation if usual else f"{series.operation} ({series.message_bytes} bytes)"

    return {(label(series), what(series)): series for series in result.series}


def _successors(before: Rows, after: Rows) -> dict[Key, Key]:
    """Finds the base's row for each new one that has any. Where nobody named the tier or the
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


def _as_failure(series: Series, reason: str) -> Failure:
    """Gives the failure that would cost this row."""
    if series.plugin:
        return Failure(kind="plugin", name=series.hash, reason=reason)
    if series.supercop:
        name = series.supercop.path.removeprefix("crypto_sign/")
        return Failure(kind="implementation", name=name, reason=reason)
    return Failure(kind="library", name=series.name or label(series), reason=reason)


def _version_1_failures(result: Result, rows: Iterable[Series]) -> list[Failure]:
    """Version 1 has only notices that start with a name. One name may begin another, as `ref`
    begins `ref avx2`, so a notice is about the longest name that fits."""
    found = []
    for notice in (n for n in result.notices if n.startswith(_VERSION_1_FAILURE)):
        reason = notice.removeprefix(_VERSION_1_FAILURE).rstrip(".")
        fitting = []
        for failure in (_as_failure(series, reason) for series in rows):
            name = f"the plug-in {failure.name}" if failure.kind == "plugin" else failure.name
            if reason.startswith((f"{name} ", f"{name},")):
                fitting.append(failure)
        found += sorted(fitting, key=lambda failure: len(failure.name))[-1:]
    return found


def _fault(series: Series, new: Result, before: Rows) -> str:
    """Says why the new run lacks this row, unless it was left out on purpose."""
    failures = _version_1_failures(new, before.values()) if new.version == 1 else new.failures
    faults = [f.reason for f in failures if f == _as_failure(series, f.reason)]
    winner, trials = series.supercop, new.supercop.trials if new.supercop else []
    faults += [
        f"{trial.path.removeprefix('crypto_sign/')}: {trial.verdict}"
        for trial in trials
        if winner and trial.path == winner.path and trial.verdict not in ("ok", "unknown")
    ]
    return faults[0] if faults else ""


def _read(result: Result, series: Series) -> Sampled:
    return samples.read(result.method, series.samples, series.statistic)


@dataclass(frozen=True)
class _Figure:
    """One row of one run."""

    run: Analysis
    series: Series
    rows: Rows

    @cached_property
    def sampled(self) -> Sampled:
        return _read(self.run.result, self.series)

    @property
    def is_firm(self) -> bool:
        return self.sampled.core == "quiet" and self.sampled.cycles.independent

    @property
    def doubt(self) -> str:
        """Unless it is empty, this says why the figure can decide nothing."""
        if self.sampled.core == "unknown" and self.run.noise.too_high:
            return "the run was noisy"
        return "the core was shared" if self.sampled.core == "shared" else ""

    @property
    def log_error(self) -> float:
        cycles = self.sampled.cycles
        only_rounds = self.sampled.core == "unknown" and not cycles.independent
        estimate = cycles.bootstrapped if only_rounds else stats.centre(cycles)
        return math.log(estimate.high / estimate.low) / (2 * _quantile(0.975))

    @property
    def disturbance(self) -> float:
        """Gives the share of the figure that may be a neighbour's doing. Where the work itself
        varies, key generation shows that."""
        if self.sampled.core == "quiet":
            return 0
        series = self.series
        varies = series.operation == "verify" or series.statistic == "mean"
        witness = self.rows.get((label(series), "keygen"), series) if varies else series
        return stats.disturbance(_read(self.run.result, witness).cycles)


def _firm_change(first: _Figure, second: _Figure, rows: int, drift: float) -> Estimate:
    """Any row can raise a false alarm, so the lower ends share their half of ALPHA. A false pass
    needs the slow row itself to be misjudged, so each upper end has the whole other half."""
    before, after = first.sampled.cycles, second.sampled.cycles
    error, freedom = stats.log_difference_error(before, after)
    below, above = (
        math.exp(t.isf(ALPHA / 2 / n, freedom) * error) * (1 + drift) for n in (rows, 1)
    )
    return Estimate(1, 1 / below, above).times(after.point / before.point)


def _guarded_change(first: _Figure, second: _Figure, rows: int, drift: float) -> Estimate:
    """Without a quiet core and several processes, the interval must allow for neighbours."""
    error = math.hypot(first.log_error, second.log_error)
    margin = math.exp(_quantile(1 - ALPHA / 2 / rows) * error) * (1 + drift)
    widened = Estimate(1, 1 / margin / (1 + second.disturbance), margin * (1 + first.disturbance))
    return widened.times(second.sampled.cycles.point / first.sampled.cycles.point)


def _peak_movement(base: Result, new: Result) -> float:
    """Gives how far the AES peak loop moved, which is the same code in both runs."""
    before, after = (
        {
            peak.isa: samples.read(result.method, peak.samples).cycles.point / peak.aes_rounds
            for peak in result.aes_peaks
        }
        for result in (base, new)
    )
    return max(
        (abs(math.log(after[isa] / before[isa])) for isa in after if isa in before), default=0
    )


def _described(run: Analysis) -> str:
    own = plugins.notes_of(run.result.series)
    return " ".join([words.provenance(run), *own, *words.cautions(run)])


def compare(
    title: str, base: Analysis, new: Analysis, threshold: float, drift: float | None
) -> Comparison:
    _refuse_unlike(base.result, new.result)
    before, after = _by_row(base.result), _by_row(new.result)
    common = _successors(before, after)
    if not common:
        raise HbsError("the two files have no row in common; measure the same selection in both")

    unit = new.result.method.unit
    usual = USUAL_DRIFT if drift is None else drift
    guarded_drift = math.expm1(math.log1p(usual) + _peak_movement(base.result, new.result))
    most_drift, rows = 0.0, []
    remedy = ""
    for key, earlier in common.items():
        first, second = _Figure(base, before[earlier], before), _Figure(new, after[key], after)
        outputs = [one.series.plugin and one.series.plugin.outputs for one in (first, second)]
        if all(outputs) and outputs[0] != outputs[1]:
            rows.append(Row(*key, "wrong", unit, reason="it computes another hash than the base"))
            continue
        firm = first.is_firm and second.is_firm
        allowed = (drift or 0) if firm else guarded_drift
        most_drift = max(most_drift, allowed)
        change = (_firm_change if firm else _guarded_change)(first, second, len(common), allowed)
        if first.series.samples == second.series.samples:
            change = Estimate.exact(1)
        verdict = judge(change, threshold)
        if doubt := first.doubt or second.doubt:
            verdict = "undecided"
            remedy = f"{doubt}, so measure again, or interleave the two with `hbsbench gate`"
        name = key[0] if key == earlier else f"{key[0]} (was {earlier[0]})"
        figures = first.sampled.cycles.point, second.sampled.cycles.point
        rows.append(Row(name, key[1], verdict, unit, *figures, change))
    for key, series in after.items():
        if key not in common:
            rows.append(Row(*key, "new", unit, new=_read(new.result, series).cycles.point))
    for key, series in before.items():
        if key not in common.values():
            fault, figure = _fault(series, new.result, before), _read(base.result, series).cycles
            rows.append(Row(*key, "wrong" if fault else "gone", unit, figure.point, reason=fault))

    notes = [
        f"Base: {_described(base)}",
        f"New: {_described(new)}",
        "The runs were not interleaved, so each interval is widened by their noise, and by up to "
        f"{most_drift:.1%} for drift. The threshold is {100 * threshold:g}%.",
    ]
    remedy = remedy or f"{decidable(rows)}; or else interleave the two with `hbsbench gate`"
    return Comparison(title, rows, notes, remedy)
