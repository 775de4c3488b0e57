"""How the cost of reading a result and making its tables grows with its samples."""

import json
import tempfile
import time
import tracemalloc
from pathlib import Path

from hbsbench.analysis import stats
from hbsbench.analysis.signatures import Analysis
from hbsbench.base import paths
from hbsbench.formats import results
from hbsbench.render import run
from hbsbench.render.document import Document, Table

from tools.bench.targets import HEADER, judged

GROWTH, MOST_COST = 10, 12
REPEATS = 7


def repeated(times: int) -> str:
    """Gives a committed result with each of its samples this many times."""
    source = min(paths.MEASURED.glob("*-sphincs256.json"))

    def repeat(fields: dict[str, object]) -> dict[str, object]:
        names = {"values", "ticks", "uncertainty", "rounds"} & set(fields)
        return fields | {n: v * times for n in names if isinstance(v := fields[n], list | int)}

    return json.dumps(json.loads(source.read_bytes(), object_hook=repeat))


def _seconds(path: Path) -> float:
    start = time.process_time()
    run.document(Analysis(results.load(path)))
    return time.process_time() - start


def _bytes(path: Path) -> int:
    tracemalloc.start()
    _seconds(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def bench() -> Document:
    with tempfile.TemporaryDirectory() as folder:
        usual, large = Path(folder, "usual"), Path(folder, "large")
        usual.write_text(repeated(1))
        large.write_text(repeated(GROWTH))
        pairs = [(_seconds(usual), _seconds(large)) for _ in range(REPEATS)]
        short, long = zip(*pairs, strict=True)
        memory = _bytes(large) / _bytes(usual)
    rows = [
        judged("time", stats.ratio(*map(stats.Observations.of, (long, short))), most=MOST_COST),
        judged("memory", stats.Estimate.exact(memory), most=MOST_COST),
    ]
    return Document([Table(f"Tables of {GROWTH} times the usual samples", HEADER, [rows], 1)])
