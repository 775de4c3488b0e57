"""The target of the plug-in interface: Haraka as a vector plug-in costs what the built-in does."""

from hbsbench.analysis.signatures import Analysis, speedup
from hbsbench.base import paths
from hbsbench.formats.results import OPERATIONS
from hbsbench.render import words
from hbsbench.render.document import Document
from hbsbench.running import selection
from hbsbench.running.measuring import measure
from hbsbench.running.processes import TIMEOUT, Plan
from hbsbench.toolchain import active, compiling

from tools.bench.targets import judged, report

SOURCE = "plugins/examples/haraka.c"
TOLERANCE = 0.1


def bench(seconds: float = 10) -> Document:
    plugin = compiling.compiled(paths.SOURCES / SOURCE)
    with active.using([plugin], TIMEOUT):
        active.require_none_refused()
        targets = selection.targets(active.DEFAULT_SCHEMES, ["haraka", plugin.name])
        analysis = Analysis(measure(targets, Plan(seconds)))
        active.require_none_refused()

    sections = [
        [
            judged(
                f"{words.scheme_name(group)} {op}",
                speedup(group.of(op)["haraka"], over=group.of(op)[plugin.name]),
                1 - TOLERANCE,
                1 + TOLERANCE,
            )
            for op in OPERATIONS
        ]
        for group in analysis.groups
    ]
    title = f"Haraka as a vector plug-in, over the built-in's cycles, on {targets[0].isa}"
    return report(title, sections, analysis)
