"""The targets of the plug-in interface: a built-in hash costs the same when it is a plug-in."""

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

EXAMPLES = ("shake256", "haraka")
TOLERANCE = 0.1
TURBOSHAKE_MOST = 0.62


def bench(seconds: float = 20) -> Document:
    folder = paths.SOURCES / "plugins" / "examples"
    plugins = [compiling.compiled(folder / f"{name}.c") for name in EXAMPLES]
    with active.using(plugins, TIMEOUT):
        active.require_none_refused()
        targets = selection.targets(active.default_schemes(plugins), [*EXAMPLES, *active.given()])
        targets += selection.targets(["slhdsa-128f"], ["turboshake256"])
        analysis = Analysis(measure(targets, Plan(seconds)))
        active.require_none_refused()

    sections = [
        [
            judged(
                f"{name}: {words.scheme_name(group)} {op}",
                speedup(group.of(op)[name], over=group.of(op)[plugin.name]),
                1 - TOLERANCE,
                1 + TOLERANCE,
            )
            for group in analysis.groups
            for op in OPERATIONS
        ]
        for name, plugin in zip(EXAMPLES, plugins, strict=True)
    ]
    (signing,) = (g.of("sign") for g in analysis.groups if "turboshake256" in g.of("sign"))
    ratio = speedup(signing["shake256"], over=signing["turboshake256"])
    sections.append([judged("turboshake256: slhdsa-128f sign", ratio, most=TURBOSHAKE_MOST)])
    title = f"Plug-ins over the cycles of the built-in SHAKE256 or Haraka, on {targets[0].isa}"
    return report(title, sections, analysis)
