"""The commands `gate` and `compare`."""

import math
import os
import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from rich.text import Text

from hbsbench.base import console, files
from hbsbench.base.errors import CheckFailed, HbsError, Inconclusive
from hbsbench.commands import gate_file, library_options, options, plugins
from hbsbench.commands.options import Command
from hbsbench.formats import results
from hbsbench.formats.targets import Target
from hbsbench.gate import git, projects
from hbsbench.gate.selecting import COUNTED_SCHEMES, TIMED_SCHEMES, Selection
from hbsbench.running import selection
from hbsbench.running.processes import Plan

if TYPE_CHECKING:
    from hbsbench.gate.counts import Tally
    from hbsbench.gate.plugins import Gate
    from hbsbench.gate.verdicts import Comparison

_FILE_FORMS = {
    "markdown": "for a pull request or job summary",
    "junit": "as JUnit XML",
    "benchmark": "as github-action-benchmark's customSmallerIsBetter JSON",
}


class _Percentage(click.types.FloatParamType):
    """Reads 2 or 2% as 0.02."""

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        try:
            percent = float(str(value).strip().removesuffix("%"))
        except ValueError:
            percent = math.nan
        if not 0 <= percent < math.inf:
            self.fail(f"{value!r} is no percentage; give 0 or more, such as 5 or 2.5%", param, ctx)
        return percent / 100


def _warn_of_a_ratio(threshold: float) -> None:
    """Other tools take the new figure as a percentage of the old."""
    if (percent := 100 * threshold) >= 100:
        console.tell(
            f"Warning: --threshold {percent:g} lets a row take {1 + threshold:g} times as "
            f"long. For {percent:g}% of the base, give --threshold {percent - 100:g}."
        )


def _percentage(flag: str, default: str | None, help: str) -> Callable[[Command], Command]:
    return click.option(
        flag, default=default, show_default=True, type=_Percentage(), metavar="PERCENT", help=help
    )


def _judging() -> Callable[[Command], Command]:
    return options.stacked(
        _percentage("--threshold", "2", "A row may be this much slower than the base."),
        options.output_format("table", *_FILE_FORMS),
        *(
            click.option(
                f"--{form}",
                callback=options.file_name,
                metavar="FILE",
                help=f"Also write this, {what}.",
            )
            for form, what in _FILE_FORMS.items()
        ),
    )


def _reports(flags: dict[str, Any], inputs: Sequence[Path | None]) -> dict[str, Path]:
    """Takes the report files out of `flags`, and refuses those that cannot be written."""
    reports = {form: path for form in _FILE_FORMS if (path := flags.pop(form))}
    taken = list(filter(None, inputs))
    for path in reports.values():
        if any(files.same(path, other) for other in taken):
            raise HbsError(f"{path} is named twice, and would be lost; choose another name")
        files.check_new_file(path, replace=True)
        taken.append(path)
    return reports


def _conclude(comparison: "Comparison", form: str, reports: Mapping[str, Path]) -> None:
    from hbsbench.gate import outputs
    from hbsbench.render.document import terminal

    for kind, path in reports.items():
        files.write(path, outputs.FORMS[kind](comparison))
    if form == "table":
        console.show(Text(comparison.title, style="bold"), *terminal(outputs.document(comparison)))
    else:
        print(outputs.FORMS[form](comparison), end="")
    if comparison.exit_status:
        fault = CheckFailed if comparison.exit_status == CheckFailed.exit_status else Inconclusive
        raise fault(outputs.conclusion(comparison))


def _ours(chosen: Selection) -> list[Target]:
    """For libraries, --scheme only chooses among their parameter sets."""
    return selection.targets(chosen.schemes) if chosen.schemes else []


def _tally(flags: dict[str, Any], chosen: Selection, plugin: "Gate | None") -> "Tally":
    from hbsbench.commands import gate_libraries
    from hbsbench.gate import builds, callgrind, counts, library_counts, selecting

    if flags["library"]:
        library_counts.require_valgrind()
        ours = _ours(chosen)
        with gate_libraries.versions(flags) as versions:
            return library_counts.tally(versions, chosen, ours, flags["library_timeout"])

    instructions = not flags["no_instructions"]
    if instructions and not callgrind.is_present():
        console.tell("Only calls are counted. For instructions, install Debian's valgrind.")
        instructions = False
    take = plugin.take if plugin else counts.take
    with (plugin or builds).built(flags["base"]) as (old, new):
        chosen = counts.with_defaults(chosen, new)
        *earlier, targets = (plugin or selecting).targets(chosen, [old, new] if old else [new])
        before = None
        if old:
            before, faults = take(old, chosen, earlier[0], instructions=instructions)
            for fault in faults.values():
                console.tell(f"In the base, {fault}.")
        after, faults = take(new, chosen, targets, instructions=instructions)
    return counts.Tally(new.name, after, faults, old.name if old else "", before)


def _count(flags: dict[str, Any], chosen: Selection, plugin: "Gate | None") -> "Comparison | None":
    """Compares exact counts. With --accept, it stores them instead and returns None."""
    from hbsbench.gate import counts

    stored, accept, before = flags["baseline"], flags["accept"], None
    if stored and not (accept and (not stored.exists() or not stored.stat().st_size)):
        before = counts.load(stored)  # so that --accept replaces nothing else
        chosen = before.selection if chosen == Selection() else chosen
    if accept:
        files.check_new_file(stored, replace=True)
    tally = _tally(flags, chosen, plugin)
    if accept:
        if tally.faults:
            raise CheckFailed(f"{next(iter(tally.faults.values()))}, so nothing was accepted")
        if before and not flags["force"]:
            counts.check_nothing_is_lost(stored, before, tally.counts)
        counts.save(stored, tally.counts)
        console.tell(f"Wrote {stored}")
        return None
    before = tally.base or before
    assert before
    title = f"Counts of {tally.name} against {tally.base_name or stored}"
    threshold, operations = flags["threshold"], flags["operations"]
    return counts.compare(title, before, tally.counts, tally.faults, threshold, operations)


def _time(flags: dict[str, Any], chosen: Selection, plugin: "Gate | None") -> "Comparison":
    from hbsbench.commands import gate_libraries
    from hbsbench.gate import builds, libraries, runner, timed

    plan = Plan(
        runner.PROCESS_SECONDS,
        wait=not flags["no_wait"],
        operations=flags["operations"],
        core=flags["core"],
        try_perf=flags["counter"] == "auto",
        timeout=flags["library_timeout"],
    )
    settings = timed.Settings(flags["threshold"], flags["seconds"], plan)
    if plugin:
        return plugin.time(flags["base"], chosen, settings)
    if flags["library"]:
        ours = _ours(chosen)
        with gate_libraries.versions(flags) as versions:
            return libraries.compare(versions, ours, settings)
    with builds.built(flags["base"]) as (base, new):
        assert base
        return timed.of_builds(base, new, chosen, settings)


def _from_the_repository(flags: dict[str, Any]) -> Mapping[str, Any]:
    """hbsbench.toml says how to gate the repository, so it is not read for two given files."""
    if (
        flags["base_library"]
        or flags["plugin"]
        or (flags["base"] is None and not flags["baseline"])
    ):
        return {}
    top = git.root_of(Path()) if shutil.which("git") else None
    if not (top and (top / gate_file.NAME).exists()):
        return {}
    return gate_file.flags_in(
        Path(os.path.relpath(top / gate_file.NAME)), click.get_current_context()
    )


def _check_combination(flags: Mapping[str, Any]) -> None:
    given = {name for name, value in flags.items() if value or value == ""}

    def flag(name: str) -> str:
        singular = {"hashes": "hash", "isas": "isa", "engines": "engine"}
        return "--" + singular.get(name, name).replace("_", "-")

    if len(bases := given & {"base", "base_library", "base_plugin", "baseline"}) != 1:
        what = "only one" if bases else "one"
        other = "plugin" if given & {"plugin", "base_plugin"} else "library"
        raise HbsError(f"give {what} of --base GIT_REF, --base-{other} FILE and --baseline FILE")
    needs = {"base_library": "library", "build": "library", "accept": "baseline"}
    needs |= {"baseline": "counts", "no_instructions": "counts"}
    needs |= {"base_plugin": "plugin", "plugin_flags": "plugin"}
    needs |= {
        name: "library"
        for name in given
        if name.startswith("library_") and name != "library_timeout"
    }
    for name, other in needs.items():
        if name in given and other not in given:
            raise HbsError(f"{flag(name)} needs {flag(other)}; give that too")
    for name in ("no_instructions", "hashes", "isas", "engines", "plugin", "base_plugin"):
        if {name, "library"} <= given:
            raise HbsError(f"{flag(name)} is for hbsbench's own code; leave it out with --library")
    if {"build", "base_library"} <= given:
        raise HbsError("--base-library is built already; leave --build out, or give --base")
    if ("build" in given or {"base", "library"} <= given) and not (flags["build"] or "").strip():
        raise HbsError(
            "--library needs the command that builds it; give --build, or else --base-library in "
            "place of --base"
        )


@click.command(
    epilog=options.examples(
        "hbsbench gate --base origin/main",
        "hbsbench gate --base main --build 'make libsign.so' --library libsign.so",
        "hbsbench gate --base HEAD --scheme sphincs256 --hash haraka --threshold 5",
        "hbsbench gate --base-library old/sign.so --library new/sign.so",
        "hbsbench gate --counts --base origin/main --junit gate.xml",
        "hbsbench gate --counts --baseline counts.json --accept",
    )
)
@click.option("--base", metavar="GIT_REF", help="Compare the working tree with this commit.")
@click.option(
    "--build",
    metavar="COMMAND",
    help="In your own repository, this shell command makes each --library. It runs at the root of "
    "a copy, where their paths start too.",
)
@options.timeout("--build-timeout", projects.BUILD_SECONDS, "A build that takes longer has hung.")
@click.option(
    "--library",
    multiple=True,
    metavar="[NAME=]FILE.so",
    help="Gate this library of yours. It may be repeated.",
)
@click.option(
    "--base-library",
    multiple=True,
    metavar="[NAME=]FILE.so",
    help="In place of --base, compare each --library with one of these.",
)
@options.selection(f"[default: {TIMED_SCHEMES[0]}; for --counts {', '.join(COUNTED_SCHEMES)}]")
@options.operations
@click.option("--counts", is_flag=True, help="Compare exact counts of calls and instructions.")
@click.option(
    "--baseline",
    callback=options.file_name,
    metavar="FILE",
    help="Compare with these stored counts, in place of --base.",
)
@click.option("--accept", is_flag=True, help="Store the working tree's counts in --baseline.")
@click.option("--force", is_flag=True, help="Let --accept drop targets or instruction counts.")
@click.option("--no-instructions", is_flag=True, help="Count calls only, without Valgrind.")
@_judging()
@click.option(
    "--seconds",
    "--budget",
    type=click.FloatRange(min=0, min_open=True),
    callback=options.finite,
    metavar="N",
    help="Stop this long after the builds. [default: 50 for one target, else 160]",
)
@click.option("--no-wait", is_flag=True, help="Measure at once, even while the core is shared.")
@options.counter
@library_options.details()
@plugins.gated
def gate(form: str, **flags: Any) -> None:
    """Fail if a change makes signatures slower, or wrong.

    The exit status is 1 if a row is surely over the threshold, 0 if all are surely under it, and
    otherwise 3. Builds are made apart, and your files, index and branch are never touched.

    An hbsbench.toml at the repository's root can hold --build, --library and other flags.
    """
    flags |= _from_the_repository(flags)
    _check_combination(flags)
    reports = _reports(flags, [flags["baseline"]])
    _warn_of_a_ratio(flags["threshold"])
    chosen = Selection(**{kind: flags[kind] for kind in Selection.model_fields})
    plugin = None
    if flags["plugin"]:
        from hbsbench.gate.plugins import Gate

        plugin = Gate(flags)
    if comparison := (_count if flags["counts"] else _time)(flags, chosen, plugin):
        _conclude(comparison, form, reports)


@click.command(epilog=options.examples("hbsbench compare old.json new.json --threshold 5"))
@click.argument("base", type=options.PATH, metavar="BASE.json")
@click.argument("new", type=options.PATH, metavar="NEW.json")
@_judging()
@_percentage(
    "--drift",
    None,
    "The machine may change this much between runs, beyond noise. "
    "[default: 0 for a row that was quiet in both, and otherwise 1]",
)
def compare(
    base: Path, new: Path, threshold: float, drift: float | None, form: str, **flags: Any
) -> None:
    """Judge one stored run against another, as `gate` would.

    It allows for drift, so it settles only larger changes. The exit status is as for `gate`.
    """
    before, after = results.load(base), results.load(new)
    reports = _reports(flags, [base, new])
    _warn_of_a_ratio(threshold)

    from hbsbench.analysis.signatures import Analysis
    from hbsbench.gate import stored

    title = files.printable(f"Cycles of {new.name} against {base.name}")
    _conclude(
        stored.compare(title, Analysis(before), Analysis(after), threshold, drift), form, reports
    )
