"""The figures that follow from one result. Nothing here compares across results."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from hbsbench.analysis import samples, stats
from hbsbench.analysis.samples import Noise, Sampled
from hbsbench.analysis.stats import Estimate
from hbsbench.formats.results import Core, Result, Series
from hbsbench.formats.targets import EXTERNAL, MASKED, UNKNOWN, Target

WORST = "worst"
# The operations, and the worst case of stateful signing.
SECTIONS = ("keygen", "sign", WORST, "verify")
_Key = tuple[str, str, str | None]  # a group's parameter set, engine and tier


def variant(series: Target) -> str:
    """Gives the name that tells the rows of a group apart."""
    return series.name or series.hash + (MASKED if series.masked else "")


@dataclass(frozen=True)
class Row:
    section: str
    series: Series
    sampled: Sampled
    cycles: Estimate
    aes_limit_multiple: Estimate | None
    speedup: Estimate | None = None
    """The speed-up over the baseline of its group, which itself has none."""
    time_speedup: Estimate | None = None
    speedup_core: Core | None = None
    """A speed-up is quiet only if both of its rows are."""

    @property
    def nanoseconds(self) -> float | None:
        return 1e9 * self.sampled.seconds.point if self.sampled.seconds else None


@dataclass(frozen=True)
class Group:
    """A group is what one table compares: the hashes and forms of a scheme, in one engine and on
    one tier or each on its best, and then others' code. The rows are in the order of SECTIONS."""

    scheme: str
    engine: str
    baseline: str
    rows: list[Row]

    @property
    def variants(self) -> list[str]:
        return list(dict.fromkeys(variant(row.series) for row in self.rows))

    @property
    def isas(self) -> list[str]:
        """The tiers of our own rows."""
        return list(dict.fromkeys(row.series.isa for row in self.rows if not row.series.name))

    @property
    def message_bytes(self) -> int:
        return self.rows[0].series.message_bytes

    @property
    def tiers_chosen(self) -> bool:
        """Whether each hash took its best tier."""
        return any(row.series.isa_chosen for row in self.rows if not row.series.name)

    def of(self, section: str) -> dict[str, Row]:
        return {variant(row.series): row for row in self.rows if row.section == section}


def speedup(of: Row, over: Row) -> Estimate:
    return stats.ratio(over.sampled.cycles, of.sampled.cycles)


def time_speedup(of: Row, over: Row) -> Estimate | None:
    """It differs from the speed-up in cycles where wide instructions lower the clock."""
    ours, theirs = of.sampled.seconds, over.sampled.seconds
    return stats.ratio(theirs, ours) if ours and theirs else None


def _sections(series: Series) -> dict[str, Series]:
    """A worst case is analysed as a series of its own."""
    if not series.worst:
        return {series.operation: series}
    worst = {"statistic": "median", "samples": series.worst.samples, "work": series.worst.work}
    return {series.operation: series, WORST: series.model_copy(update=worst)}


def _against(row: Row, base: Row) -> Row:
    if row is base or row.series.message_bytes != base.series.message_bytes:
        return row
    return replace(
        row,
        speedup=speedup(row, base),
        time_speedup=time_speedup(row, base),
        speedup_core=samples.worst_core([row.sampled, base.sampled]),
    )


def _group_beside(series: Series, members: Mapping[_Key, list[Series]]) -> _Key:
    """Others' code stands beside our rows of its scheme. A library whose scheme is unknown stands
    beside some in any case, and best beside those with signatures of its size."""
    hosts = [key for key in members if key[0] == series.parameter_set]
    if series.library and series.library.interoperates:
        return [*hosts, (series.parameter_set, EXTERNAL, None)][0]
    if series.library:
        ours = [key for key, rows in members.items() if not rows[0].name]
        size = series.sizes.signature
        hosts += sorted(ours, key=lambda key: members[key][0].sizes.signature != size)
    return [*hosts, (UNKNOWN, EXTERNAL, None)][0]


class Analysis:
    def __init__(self, result: Result) -> None:
        self.result = result

    @cached_property
    def groups(self) -> list[Group]:
        """Each message length has groups of its own. SUPERCOP's method shows only one."""
        by_length: dict[int, list[Series]] = defaultdict(list)
        for series in self.result.series:
            by_length[series.message_bytes if self.result.is_interleaved else 0].append(series)
        return [group for series in by_length.values() for group in self._groups_of(series)]

    @property
    def has_several_lengths(self) -> bool:
        return self.result.is_interleaved and len({s.message_bytes for s in self.result.series}) > 1

    def _groups_of(self, all_series: list[Series]) -> list[Group]:
        members: dict[_Key, list[Series]] = defaultdict(list)
        for series in sorted(all_series, key=lambda series: bool(series.name)):
            key = series.parameter_set, series.engine, None if series.isa_chosen else series.isa
            members[_group_beside(series, members) if series.name else key].append(series)
        return [self.compare(series) for series in members.values()]

    @cached_property
    def noise(self) -> Noise:
        return Noise.of(row.sampled for row in self.rows)

    @property
    def rows(self) -> list[Row]:
        return [row for group in self.groups for row in group.rows]

    @property
    def is_noisy(self) -> bool:
        return self.noise.too_high or any(row.sampled.core == "shared" for row in self.rows)

    def group(self, scheme: str, engine: str, isa: str) -> Group | None:
        wanted = (scheme, engine, [isa])
        return next((g for g in self.groups if (g.scheme, g.engine, g.isas) == wanted), None)

    def aes_peaks(self) -> dict[str, float]:
        """AES rounds in one unit of the counter, by tier."""
        return {
            peak.isa: peak.aes_rounds / samples.read(self.result.method, peak.samples).undisturbed
            for peak in self.result.aes_peaks
        }

    def compare(self, members: list[Series]) -> Group:
        """Makes a group of these series, which `variant` must tell apart."""
        first = members[0]
        own = first.described.own_hash
        baseline = own if own in map(variant, members) else variant(first)
        cells = [cell for series in members for cell in _sections(series).items()]
        cells.sort(key=lambda cell: SECTIONS.index(cell[0]))
        rows = [self._row(section, series) for section, series in cells]
        bases = {row.section: row for row in rows if variant(row.series) == baseline}
        rows = [_against(row, bases.get(row.section, row)) for row in rows]
        engine = EXTERNAL if first.name else first.engine
        return Group(first.parameter_set, engine, baseline, rows)

    def _row(self, section: str, series: Series) -> Row:
        sampled = samples.read(self.result.method, series.samples, series.statistic)
        cycles, peak = stats.centre(sampled.cycles), self.aes_peaks().get(series.isa)
        rounds = series.work.aes_rounds if series.work else 0
        multiple = cycles.times(peak / rounds) if peak and rounds else None
        return Row(section, series, sampled, cycles, multiple)
