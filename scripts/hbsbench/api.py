"""The Python API. It imports the rest only when called, so that the command line starts quickly."""

import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hbsbench.base.errors import CheckFailed, HbsError

if TYPE_CHECKING:
    from hbsbench.formats.results import HashSeries, Result, Series

Value = str | int | float | os.PathLike[str]
Values = Value | Iterable[Value]


class Run:
    """One run on one machine, as `load` and `run` give it."""

    def __init__(self, result: "Result") -> None:
        self._result = result

    def rows(self) -> list[dict[str, Any]]:
        """Gives a dict with the CSV's columns for each row. A missing figure is None."""
        from hbsbench.analysis.signatures import Analysis
        from hbsbench.papers import tables
        from hbsbench.papers.figures import Figures
        from hbsbench.render import run as run_tables

        if self._result.series:
            analysis = Analysis(self._result)
            records = run_tables.records(analysis, analysis.groups)
        else:
            records = tables.everything(Figures(self._result))[1]
        columns = dict.fromkeys(column for record in records for column in record)
        return [columns | dict(record) for record in records]

    def samples(self) -> list[dict[str, Any]]:
        """Gives a dict for each sample of each row. `used` says whether it counts in the figure."""
        from hbsbench.analysis import samples

        found = []
        method = self._result.method
        names = ["scheme", "hash", "isa", "engine", "name", "operation", "message_bytes"]
        names += ["mode", "input_bytes", "ad_bytes", "inputs", "calls"]
        rows: list[Series | HashSeries] = [*self._result.series, *self._result.hashes]
        for series in rows:
            row = {name: getattr(series, name) for name in names if hasattr(series, name)}
            sampled = samples.read(method, series.samples, getattr(series, "statistic", "median"))
            used = set(sampled.cycles.rounds.tolist())
            found += [
                row | {"round": i, "cycles": value, "unit": method.unit, "used": i in used}
                for i, value in enumerate(series.samples.values)
            ]
        return found

    def warnings(self) -> list[str]:
        """Gives what a table would say around its figures, such as that the core was shared."""
        from hbsbench.analysis.signatures import Analysis
        from hbsbench.papers.figures import Figures
        from hbsbench.render import words

        if self._result.series:
            return words.cautions(Analysis(self._result))
        figures = Figures(self._result)
        return figures.alerts(figures.all) + figures.warnings(figures.all)

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Writes the result file. It replaces another only with `force`."""
        from hbsbench.base import files
        from hbsbench.formats import results

        files.check_new_file(Path(path), replace=force)
        files.write(Path(path), results.dumps(self._result))


def load(path: str | os.PathLike[str]) -> Run:
    """Opens a result file of this hbsbench or of an earlier one."""
    from hbsbench.formats import results

    return Run(results.load(Path(path)))


def _flags(name: str, given: Values | bool | None) -> list[str]:
    flag = "--" + name.replace("_", "-")
    if given is None or isinstance(given, bool):
        return [flag] if given else []
    values = [given] if isinstance(given, str) or not isinstance(given, Iterable) else given
    return [f"{flag}={os.fspath(v) if isinstance(v, os.PathLike) else v}" for v in values]


def run(
    scheme: Values | None = None,
    hash: Values | None = None,
    *,
    isa: Values | None = None,
    engine: Values | None = None,
    operation: Values | None = None,
    message_bytes: Values | None = None,
    seconds: float | None = None,
    rounds: int | None = None,
    seed: int | None = None,
    **others: Values | bool | None,
) -> Run:
    """Measures as `hbsbench run` does, in a process of its own, and prints nothing. Each keyword is
    one of that command's flags: a list repeats the flag, and True gives one that takes no value."""
    from hbsbench.formats.results import Result

    if refused := {"format", "host", "help"} & others.keys():
        raise HbsError(f"hbsbench.run takes no {min(refused)}; use the command line for that")
    flags = {"scheme": scheme, "hash": hash, "isa": isa, "engine": engine, "operation": operation}
    flags |= {"message_bytes": message_bytes, "seconds": seconds, "rounds": rounds, "seed": seed}
    arguments = [word for name, given in (flags | others).items() for word in _flags(name, given)]
    command = [sys.executable, "-m", "hbsbench", "run", "--format=json", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            result, messages = process.communicate()
        except KeyboardInterrupt:
            process.terminate()  # It saves its finished rounds.
            process.communicate()
            raise
    if process.returncode:
        last = messages.decode(errors="replace").strip().rpartition("\n")[2]
        kind = HbsError if process.returncode == HbsError.exit_status else CheckFailed
        raise kind(last.removeprefix("hbsbench: "))
    return Run(Result.model_validate_json(result))
