"""An author's choices for the tables and charts of a run: which rows, under what labels, against
which baseline, and in what unit."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from hbsbench.analysis import samples, signatures, stats
from hbsbench.analysis.signatures import SECTIONS, Analysis, Group, Row, variant
from hbsbench.analysis.stats import Estimate
from hbsbench.base.errors import HbsError
from hbsbench.formats.results import Result, Series
from hbsbench.render import words

Scale = Literal["ones", "thousands", "millions"]
FACTORS: dict[Scale, int] = {"ones": 1, "thousands": 1000, "millions": 1_000_000}
_TIME_UNITS: dict[Scale, str] = {"ones": "ns", "thousands": "µs", "millions": "ms"}


@dataclass(frozen=True)
class View:
    rows: Sequence[str] = ()
    """These rows are shown, in this order. Without any, all are."""
    labels: Mapping[str, str] = field(default_factory=dict)
    baseline: str | None = None
    only: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The values that a row may have in each of these fields of its series, such as `engine`."""
    time: bool = False
    scale: Scale | None = None
    """By default cycles are in ones, and time is in the unit that suits each table."""
    intervals: bool = True

    def scaled_for(self, group: Group) -> "View":
        if self.scale or not self.time:
            return self
        shortest = min(row.nanoseconds or 0 for row in group.rows)
        return replace(self, scale="millions" if shortest >= 1e6 else "thousands")

    def cost(self, row: Row) -> Estimate:
        """Gives the cycles, or the nanoseconds, before any scaling."""
        if not self.time:
            return row.cycles
        assert row.sampled.seconds
        return stats.centre(row.sampled.seconds).times(1e9)

    def speedup(self, row: Row) -> Estimate | None:
        return row.time_speedup if self.time else row.speedup

    def figure(self, cost: Estimate) -> str:
        factor = FACTORS[self.scale or "ones"]
        return words.figure(cost.times(1 / factor), len(str(factor)) - 1)

    def count(self, cycles: float) -> str:
        """Writes a figure that has no interval. Scaled, it keeps at least three digits."""
        scaled = cycles / FACTORS[self.scale or "ones"]
        return f"{scaled:,.{0 if scaled >= 100 else 2 if scaled >= 1 else 3}f}"

    def unit(self, counted: str) -> list[str]:
        """Gives the lines that name the unit in a heading."""
        if self.time:
            return [_TIME_UNITS[self.scale or "ones"]]
        return [counted] if self.scale in (None, "ones") else [f"{self.scale} of", counted]

    def provenance(self, analysis: Analysis) -> str:
        return words.provenance(analysis, intervals=self.intervals, time=self.time)


USUAL = View()


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()


def _known(typed: str, what: str, names: Mapping[str, str], holder: str) -> str:
    """`names` has the label of each name. Either may be typed, in any letter case."""
    alike = (name for name in names if _plain(typed) in map(_plain, (name, names[name])))
    found = typed if typed in names else next(alike, None)
    if not found:
        offer = f"choose from {', '.join(names)}" if names else "it measured no signatures"
        raise HbsError(f"{holder} no {what} {typed!r}; {offer}")
    return found


def resolved(view: View, results: Mapping[str, Result]) -> View:
    """Spells each name as the results do, and refuses one that none of them has. The keys are
    the names of their files."""
    holder = f"{next(iter(results))} has" if len(results) == 1 else "these files have"
    every = [series for result in results.values() for series in result.series]
    rows = {variant(series): words.hash_name(series) for series in every}

    def values(field_: str, typed: Iterable[str]) -> list[str]:
        had = {str(getattr(series, field_)): "" for series in every}
        return [_known(one, field_.replace("_", " "), had, holder) for one in typed]

    view = replace(
        view,
        rows=[_known(name, "row", rows, holder) for name in view.rows],
        labels={_known(name, "row", rows, holder): text for name, text in view.labels.items()},
        baseline=view.baseline and _known(view.baseline, "baseline", rows, holder),
        only={field_: values(field_, typed) for field_, typed in view.only.items() if typed},
    )
    if every and not any(_is_shown(view, series) for series in every):
        raise HbsError(f"{holder} no row that meets all of these choices; leave one out")
    for name, result in results.items():
        if view.time and any(row.nanoseconds is None for row in Chosen(result, view).rows):
            raise HbsError(f"{name} has rows without a time; leave --unit out")
    return view


def _is_shown(view: View, series: Series) -> bool:
    named = not view.rows or variant(series) in view.rows
    return named and all(str(getattr(series, f)) in some for f, some in view.only.items())


def _over(row: Row, base: Row | None) -> Row:
    if not base or row is base or row.series.message_bytes != base.series.message_bytes:
        return replace(row, speedup=None, time_speedup=None, speedup_core=None)
    return replace(
        row,
        speedup=signatures.speedup(row, base),
        time_speedup=signatures.time_speedup(row, base),
        speedup_core=samples.worst_core([row.sampled, base.sampled]),
    )


class Chosen(Analysis):
    """An analysis with the rows, labels and baseline of a resolved view. A table that lacks the
    chosen baseline keeps its own, and a baseline need not be among the rows shown."""

    def __init__(self, result: Result, view: View) -> None:
        super().__init__(result)
        self.view = view

    @cached_property
    def groups(self) -> list[Group]:
        return [group for group in map(self._chosen, super().groups) if group.rows]

    def _labelled(self, row: Row) -> Row:
        label = self.view.labels.get(variant(row.series))
        return replace(row, series=words.Labelled.of(row.series, label)) if label else row

    def _chosen(self, group: Group) -> Group:
        view, rows, baseline = self.view, group.rows, group.baseline
        if view.baseline and view.baseline != baseline and view.baseline in group.variants:
            baseline = view.baseline
            rows = [_over(row, group.of(row.section).get(baseline)) for row in rows]
        group = replace(group, baseline=baseline, rows=list(map(self._labelled, rows)))
        rows = [row for row in group.rows if _is_shown(view, row.series)]
        if view.rows:
            rows.sort(key=lambda r: (SECTIONS.index(r.section), view.rows.index(variant(r.series))))
        return replace(group, rows=rows)
