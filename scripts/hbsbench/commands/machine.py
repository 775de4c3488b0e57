"""list and doctor."""

import json
import textwrap
from itertools import zip_longest

import click

from hbsbench.base import console
from hbsbench.commands import options
from hbsbench.running import selection, spelling, survey
from hbsbench.running.measuring import measure
from hbsbench.running.processes import Plan
from hbsbench.toolchain import shipped, worker

_LEGEND = (
    "Take one of the choices in each pair of braces, and put numbers for a pattern's capitals. A "
    "name that starts with a small letter takes any hash. `hbsbench info --scheme NAME` describes "
    "a set."
)


@click.command("list", epilog=options.examples("hbsbench list", "hbsbench list --format json"))
@options.output_format("table", "json")
def list_names(form: str) -> None:
    """List the schemes, hashes and engines, and the tiers usable here."""
    info = worker.info()
    names = {"schemes": info["schemes"], "hashes": info["hashes"], "isas": selection.usable_isas()}
    if form == "json":
        print(json.dumps(names))
        return
    label = "schemes"
    for family in info["families"].values():
        patterns = [*spelling.condensed(family["schemes"]), *filter(None, [family["pattern"]])]
        for heading, pattern in zip_longest([family["label"]], patterns, fillvalue=""):
            print(f"{label:<9}{heading:<12}{pattern}")
            label = ""
    more = {"hashes": names["hashes"], "if named": list(shipped.labels())}
    more |= {"isas": names["isas"], "engines": info["engines"]}
    if info["openssl"]:
        more["openssl"] = info["openssl_hashes"]
    for kind, entries in more.items():
        print(_hanging(f"{kind:<9}", ", ".join(entries)))
    print(f"\n{_hanging('', _LEGEND)}")


def _hanging(label: str, text: str) -> str:
    return textwrap.fill(
        text,
        console.PAGE_WIDTH,
        initial_indent=label,
        subsequent_indent=" " * len(label),
        break_long_words=False,
        break_on_hyphens=False,
    )


@click.command(epilog=options.examples("hbsbench doctor"))
def doctor() -> None:
    """Say how fit this machine is for measuring, with a remedy for each fault.

    It watches every CPU for a busy sibling thread, and measures for a second to judge the noise.
    """
    from hbsbench.analysis.doctor import examine
    from hbsbench.analysis.signatures import Analysis

    trial = measure(selection.targets(["sphincs256"], ["chacha12"]), Plan(seconds=1, wait=False))
    calibration = trial.method.calibration
    one_kind = calibration and not trial.machine.core_kind  # kinds of core differ in width
    shares = survey.quiet_shares((one_kind and calibration and calibration.quiet_width) or 0)
    for finding in examine(Analysis(trial), worker.info()["isas"], shares):
        label = f"{finding.topic:<10}{finding.status:<9}"
        print(_hanging(label, finding.fact))
        print(_hanging(" " * len(label), f"Remedy: {finding.remedy}"))
