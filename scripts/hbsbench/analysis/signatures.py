"""The figures that follow from one result. Nothing here compares across results."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from hbsbench.analysis import stats
from hbsbench.analysis.stats import Estimate
from hbsbench.formats.results import EXTERNAL, MASKED, UNKNOWN, Result, Series, Target

WORST = "worst"
# The operations, and the worst case of stateful signing.
SECTIONS = ("keygen", "sign", WORST, "verify")

# Past either of these a run is called noisy. Verification varies by a few percent by itself.
MOST_MARGIN = 0.02
MOST_DISTURBANCE = 0.10
NOISE_REMEDY = "Stop other work, or measure on a machine that shares no core."


def variant(series: Target) -> str:
    """What tells the rows of a group apart."""
    return series.name or series.hash + MASKED * series.masked


@dataclass(frozen=True)
class Row:
    section: str
    series: Series
    cycles: Estimate
    nanoseconds: float | None
    speedup: Estimate | None
    """Over the baseline of its group; None for the baseline itself."""
    aes_limit_multiple: Estimate | None


@dataclass(frozen=True)
class Group:
    """What one table compares: the hashes and forms of a scheme, in one engine and on one tier or
    each on its widest, and then others' code. The rows are in the order of SECTIONS."""

    scheme: str
    engine: str
    baseline: str
    rows: list[Row]

    @property
    def variants(self) -> list[str]:
        return list(dict.fromkeys(variant(row.series) for row in self.rows))

    @property
    def isas(self) -> list[str]:
        """Of our own rows."""
        return list(dict.fromkeys(row.series.isa for row in self.rows if not row.series.name))

    def of(self, section: str) -> dict[str, Row]:
        return {variant(row.series): row for row in self.rows if row.section == section}


@dataclass(frozen=True)
class Noise:
    margin: float
    disturbance: float

    @property
    def too_high(self) -> bool:
        return self.margin > MOST_MARGIN or self.disturbance > MOST_DISTURBANCE

    @property
    def warnings(self) -> list[str]:
        return [f"The machine was noisy: {self}. {NOISE_REMEDY}"] if self.too_high else []

    def __str__(self) -> str:
        return (
            f"figures lie up to {self.disturbance:.0%} above the fastest samples, "
            f"and are uncertain by up to {self.margin:.1%}"
        )


def speedup(of: Series, over: Series) -> Estimate:
    return stats.ratio(over.samples.values, of.samples.values, (over.statistic, of.statistic))


def _sections(series: Series) -> dict[str, Series]:
    """A worst case is analysed as a series of its own."""
    if not series.worst:
        return {series.operation: series}
    worst = {"statistic": "median", "samples": series.worst.samples, "work": series.worst.work}
    return {series.operation: series, WORST: series.model_copy(update=worst)}


class Analysis:
    def __init__(self, result: Result) -> None:
        self.result = result

    @cached_property
    def groups(self) -> list[Group]:
        members: dict[tuple[str, str, str | None], list[Series]] = defaultdict(list)
        for series in sorted(self.result.series, key=lambda series: bool(series.name)):
            key = series.shape, series.engine, None if series.isa_chosen else series.isa
            if series.name:  # beside our rows of its scheme, and a library beside some in any case
                hosts = [other for other in members if other[0] == series.shape]
                key = [*hosts, *(members if series.library else []), (UNKNOWN, EXTERNAL, None)][0]
            members[key].append(series)
        return [self.compare(series) for series in members.values()]

    @cached_property
    def noise(self) -> Noise:
        rows = [row for group in self.groups for row in group.rows]
        # Stateful signing does other work in each round, so its spread says nothing of noise.
        alike = [row.series.samples.values for row in rows if row.series.statistic != "mean"]
        return Noise(
            max(row.cycles.margin for row in rows), max(map(stats.disturbance, alike), default=0)
        )

    def group(self, scheme: str, engine: str, isa: str) -> Group | None:
        wanted = (scheme, engine, [isa])
        return next((g for g in self.groups if (g.scheme, g.engine, g.isas) == wanted), None)

    def aes_peaks(self) -> dict[str, float]:
        """AES rounds in one unit of the counter, by tier."""
        return {
            peak.isa: peak.aes_rounds / stats.undisturbed(peak.samples.values)
            for peak in self.result.aes_peaks
        }

    def compare(self, members: list[Series]) -> Group:
        """The group of these series, which `variant` must tell apart."""
        first = members[0]
        baseline = first.own_hash if first.own_hash in map(variant, members) else variant(first)
        cells = [cell for series in members for cell in _sections(series).items()]
        cells.sort(key=lambda cell: SECTIONS.index(cell[0]))
        bases = {section: series for section, series in cells if variant(series) == baseline}
        rows = [self._row(section, series, bases.get(section, series)) for section, series in cells]
        engine = EXTERNAL if first.name else first.engine
        return Group(first.shape, engine, baseline, rows)

    def _row(self, section: str, series: Series, base: Series) -> Row:
        comparable = series is not base and series.message_bytes == base.message_bytes
        return Row(
            section,
            series,
            cycles=stats.centre(series.samples.values, series.statistic),
            nanoseconds=self._nanoseconds(series),
            speedup=speedup(series, base) if comparable else None,
            aes_limit_multiple=self._aes_limit_multiple(series),
        )

    def _nanoseconds(self, series: Series) -> float | None:
        method, samples = self.result.method, series.samples
        ticks = samples.ticks or (samples.values if method.unit == "ticks" else None)
        if not ticks:
            return None
        overhead = method.timer_overhead if samples.ticks else 0
        return (stats.point(ticks, series.statistic) - overhead) / method.ticks_per_second * 1e9

    def _aes_limit_multiple(self, series: Series) -> Estimate | None:
        peak = next((p for p in self.result.aes_peaks if p.isa == series.isa), None)
        if not (peak and series.work and series.work.aes_rounds):
            return None
        scale = series.work.aes_rounds / peak.aes_rounds
        return stats.ratio_to_undisturbed(
            series.samples.values, peak.samples.values, scale, series.statistic
        )
