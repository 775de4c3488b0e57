"""The figures that follow from the `hashes` of one result, and the notes that go with them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from hbsbench.analysis import samples, stats
from hbsbench.analysis.samples import Noise, Sampled
from hbsbench.analysis.stats import Estimate
from hbsbench.formats.jobs import AESENC, COPY, LIBRARY, Job
from hbsbench.formats.results import HashSeries, Result
from hbsbench.render import plugins, words
from hbsbench.render.document import Record


@dataclass(frozen=True)
class Figure:
    series: HashSeries
    sampled: Sampled
    bound: float | None
    """The least that its AES rounds allow, for one call."""

    @property
    def job(self) -> Job:
        s = self.series
        return Job(s.name, s.mode, s.input_bytes, s.inputs, s.ad_bytes)

    @property
    def bytes(self) -> int:
        """The bytes of one call."""
        return self.series.inputs * (self.series.input_bytes + self.series.ad_bytes)

    @cached_property
    def per_call(self) -> Estimate:
        return stats.centre(self.sampled.cycles).times(1 / self.series.calls)

    @property
    def per_byte(self) -> Estimate:
        return self.per_call.times(1 / self.bytes)

    @property
    def multiple(self) -> Estimate | None:
        return self.per_call.times(1 / self.bound) if self.bound else None

    def speedup(self, over: "Figure") -> Estimate:
        """Compares the cycles per byte."""
        ratio = stats.ratio(over.sampled.cycles, self.sampled.cycles)
        return ratio.times(self.series.calls * self.bytes / (over.series.calls * over.bytes))


class Figures:
    def __init__(self, result: Result) -> None:
        self.result = result
        self.unit = result.method.unit
        self.isa = "aesni" if any(s.isa == "aesni" for s in result.hashes) else "portable"
        read = [(series, samples.read(result.method, series.samples)) for series in result.hashes]
        # A disturbed AESENC would flatter every multiple.
        self.aesenc = {s.mode: one.undisturbed / s.calls for s, one in read if s.name == AESENC}
        self.all = [Figure(series, sampled, self._bound(series)) for series, sampled in read]
        self._by_job = {f.job: f for f in self.all if f.series.isa in (self.isa, LIBRARY)}

    def _bound(self, series: HashSeries) -> float | None:
        if series.isa != "aesni" or not series.aes_rounds or len(self.aesenc) < 2:
            return None
        return max(
            series.aes_rounds * self.aesenc["throughput"], series.aes_depth * self.aesenc["latency"]
        )

    def get(self, job: Job) -> Figure | None:
        """Finds a figure on the fastest path of the run."""
        return self._by_job.get(job)

    def __getitem__(self, job: Job) -> Figure:
        return self._by_job[job]

    def found(self, jobs: Iterable[Job]) -> list[Figure]:
        return list(filter(None, map(self.get, jobs)))

    def gigabits(self, figure: Figure) -> float:
        """Gives the gigabits a second, by the timer."""
        seconds = figure.sampled.seconds
        return 8e-9 * figure.bytes * figure.series.calls / seconds.point if seconds else 0

    def provenance(self) -> str:
        result = self.result
        return (
            f"{words.where(result)}: {words.statistic(result)} "
            "with 95% intervals. The unit is "
            f"{self.unit}."
        )

    def notes(self, shown: Sequence[Figure]) -> list[str]:
        """Gives the notes for a table of these figures."""
        series = [figure.series for figure in shown]
        modes = {s.mode for s in series}
        notes = [self.provenance()]
        if isas := sorted({s.isa for s in series} - {LIBRARY}):
            notes.append(f"Our code ran on the {' and the '.join(isas)} path.")
        if "latency" in modes and all(s.name == AESENC for s in series):
            notes.append("Latency: each round depends on the last, in a register.")
        elif "latency" in modes:
            copy = self.get(COPY)
            alone = f", which alone takes {copy.per_call.value:.0f} {self.unit}" if copy else ""
            notes.append(f"Latency: each input depends on the last output, through memory{alone}.")
        if "throughput" in modes:
            notes.append("Throughput: calls are independent, and overlap as far as the core can.")
        if any(figure.bound for figure in shown):
            notes.append(
                f"The AES bound follows from this CPU's {self.aesenc['latency']:.2f} {self.unit} "
                f"for a dependent AES round and {self.aesenc['throughput']:.2f} for an independent "
                "one; × is the figure over its bound."
            )
        if any(figure.multiple and figure.multiple.value < 0.995 for figure in shown):
            notes.append("Below 1, the compiler has dropped rounds that reach no output.")
        for library in sorted({s.library for s in series if s.library}):
            names = list(dict.fromkeys(s.name for s in series if s.library == library))
            notes.append(f"From {library}, with the instructions it chose: {words.listed(names)}.")
        notes += self.checks(shown)
        notes += plugins.notes((s.family, s.plugin) for s in series)
        return notes + self.warnings(shown)

    def checks(self, shown: Sequence[Figure]) -> list[str]:
        series = (figure.series for figure in shown)
        names = list(dict.fromkeys(s.name for s in series if s.check == "model-checked"))
        if not names:
            return []
        which = words.listed(names) if len(names) < 14 else "those that hashes.csv marks"
        return [f"Checked against a plain model only, for want of test vectors: {which}."]

    def warnings(self, shown: Sequence[Figure]) -> list[str]:
        return self.result.messages + words.noise_warnings(Noise.of(f.sampled for f in shown))

    def alerts(self, shown: Sequence[Figure]) -> list[str]:
        return words.core_alerts(self.result, [figure.sampled.core for figure in shown])

    def record(self, figure: Figure) -> Record:
        series, cycles = figure.series, figure.per_call
        return {
            "kind": self.result.kind,
            "cpu": self.result.machine.description,
            "primitive": series.name,
            "isa": series.isa,
            "library": series.library,
            "plugin": series.plugin.form if series.plugin else None,
            "mode": series.mode,
            "input_bytes": series.input_bytes,
            "ad_bytes": series.ad_bytes,
            "inputs": series.inputs,
            "cycles": cycles.value,
            "low": cycles.low,
            "high": cycles.high,
            "cycles_per_byte": figure.per_byte.value if figure.bytes else None,
            "unit": self.unit,
            "aes_bound": figure.bound,
            "aes_bound_multiple": figure.multiple.value if figure.multiple else None,
            "check": series.check,
            "core": figure.sampled.core,
        }


@dataclass(frozen=True)
class Curve:
    name: str
    family: str
    """A key of chart.COLOURS, if the hash has a colour."""
    isa: str
    mode: str
    inputs: int
    points: list[tuple[int, Estimate]]
    """The input's bytes, ascending, and the result's unit per byte."""


def curves(figures: Figures) -> list[Curve]:
    """Gives cycles per byte against input size. A primitive of one size has one point."""
    found: dict[tuple[str, str, str, str, int], dict[int, Estimate]] = {}
    for figure in figures.all:
        s = figure.series
        if s.input_bytes and s.name not in (AESENC, COPY.name):
            points = found.setdefault((s.name, s.family, s.isa, s.mode, s.inputs), {})
            points[s.input_bytes] = figure.per_byte
    return [Curve(*key, sorted(points.items())) for key, points in found.items()]
