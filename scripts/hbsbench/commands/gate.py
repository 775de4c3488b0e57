"""The commands `gate` and `compare`."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from rich.text import Text

from hbsbench.base import console, files
from hbsbench.base.errors import CheckFailed, HbsError, Inconclusive
from hbsbench.commands import library_options, options, plugins
from hbsbench.commands.options import Command
from hbsbench.formats import results
from hbsbench.gate.selecting import Selection
from hbsbench.running import selection
from hbsbench.running.processes import Plan

if TYPE_CHECKING:
    from hbsbench.gate.plugins import Gate
    from hbsbench.gate.timed import Settings
    from hbsbench.gate.verdicts import Comparison

_FILE_FORMS = {
    "markdown": "for a pull request or job summary",
    "junit": "as JUnit XML",
    "benchmark": "as github-action-benchmark's customSmallerIsBetter JSON",
}


def _fraction(_context: click.Context, _option: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    try:
        percent = float(text.strip().removesuffix("%"))
    except ValueError:
        percent = math.nan
    if not 0 <= percent < math.inf:
        raise click.BadParameter(f"{text!r} is no percentage; give 0 or more, such as 5 or 2.5%")
    return percent / 100


def _percentage(flag: str, default: str | None, help: str) -> Callable[[Command], Command]:
    return click.option(
        flag, default=default, show_default=True, callback=_fraction, metavar="PERCENT", help=help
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


def _count(
    base: str | None,
    stored: Path | None,
    chosen: Selection,
    threshold: float,
    accept: bool,
    force: bool,
    instructions: bool,
    plugin: "Gate | None",
) -> "Comparison | None":
    """Compares exact counts. With `accept`, it stores them instead and returns None."""
    from hbsbench.gate import builds, callgrind, counts, selecting

    before = None
    if stored and not (accept and (not stored.exists() or not stored.stat().st_size)):
        before = counts.load(stored)  # so that --accept replaces nothing else
        chosen = before.selection if chosen == Selection() else chosen
    if stored and accept:
        files.check_new_file(stored, replace=True)
    if instructions and not callgrind.is_present():
        console.tell("Only calls are counted. For instructions, install Debian's valgrind.")
        instructions = False

    take = plugin.take if plugin else counts.take
    with (plugin or builds).built(base) as (old, new):
        chosen = counts.with_defaults(chosen, new)
        *earlier, targets = (plugin or selecting).targets(chosen, [old, new] if old else [new])
        if old:
            before, faults = take(old, chosen, earlier[0], instructions=instructions)
            for fault in faults.values():
                console.tell(f"In the base, {fault}.")
        after, faults = take(new, chosen, targets, instructions=instructions)
    if stored and accept:
        if faults:
            raise CheckFailed(f"{next(iter(faults.values()))}, so nothing was accepted")
        if before and not force:
            counts.check_nothing_is_lost(stored, before, after)
        counts.save(stored, after)
        console.tell(f"Wrote {stored}")
        return None
    assert before
    title = f"Counts of {new.name} against {old.name if old else stored}"
    return counts.compare(title, before, after, faults, threshold)


def _time_libraries(
    base: str, new: str, chosen: Selection, settings: "Settings", flags: dict[str, Any]
) -> "Comparison":
    from hbsbench.gate import timed

    def split(text: str, default: str) -> tuple[str, Path]:
        if "=" in text and not Path(text).exists():
            return next(iter(library_options.named_files((text,)).items()))
        return default, Path(text)

    (name, new_path), (_, base_path) = split(new, "library"), split(base, "")
    baseline, candidate = (
        library_options.requests({name: path}, dict(flags))[0] for path in (base_path, new_path)
    )
    ours = selection.targets(chosen.schemes) if chosen.schemes else []
    return timed.of_libraries(baseline, candidate, ours, settings)


def _check_combination(given: set[str]) -> None:
    def flag(name: str) -> str:
        singular = {"hashes": "hash", "isas": "isa", "engines": "engine"}
        return "--" + singular.get(name, name).replace("_", "-")

    if len(bases := given & {"base", "base_library", "base_plugin", "baseline"}) != 1:
        what = "only one" if bases else "one"
        other = "plugin" if given & {"plugin", "base_plugin"} else "library"
        raise HbsError(f"give {what} of --base GIT_REF, --base-{other} FILE and --baseline FILE")
    needs = {"base_library": "library", "library": "base_library", "accept": "baseline"}
    needs |= {"baseline": "counts", "no_instructions": "counts"}
    needs |= {"base_plugin": "plugin", "plugin_flags": "plugin"}
    for name, other in needs.items():
        if name in given and other not in given:
            raise HbsError(f"{flag(name)} needs {flag(other)}; give that too")
    for name in ("counts", "hashes", "isas", "engines", "plugin"):
        if {name, "library"} <= given:
            raise HbsError(f"{flag(name)} is for hbsbench's own code; leave it out with --library")


@click.command(
    epilog=options.examples(
        "hbsbench gate --base origin/main",
        "hbsbench gate --base HEAD --scheme sphincs256 --hash haraka --threshold 5",
        "hbsbench gate --base-library old/sign.so --library new/sign.so",
        "hbsbench gate --counts --base origin/main --junit gate.xml",
        "hbsbench gate --counts --baseline counts.json --accept",
    )
)
@click.option("--base", metavar="GIT_REF", help="Compare the working tree with this commit.")
@click.option("--base-library", metavar="FILE.so", help="Or compare --library with this build.")
@click.option("--library", metavar="[NAME=]FILE.so", help="This is your library's new build.")
@options.selection("[default: sphincs256; for --counts also xmssmt-20/4 and slhdsa-128f]")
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
    help="Stop measuring after this long. [default: 50 for one target, else 160]",
)
@options.counter
@library_options.details()
@plugins.gated
def gate(threshold: float, form: str, **flags: Any) -> None:
    """Fail if a change makes signatures slower, or wrong.

    The exit status is 1 if a row is surely over the threshold, 0 if all are surely under it, and
    otherwise 3. Builds are made apart, and your files, index and branch are never touched.
    """
    _check_combination({name for name, value in flags.items() if value or value == ""})
    reports = _reports(flags, [flags["baseline"]])
    chosen = Selection(**{kind: flags[kind] for kind in Selection.model_fields})
    plugin = None
    if flags["plugin"]:
        from hbsbench.gate.plugins import Gate

        plugin = Gate(flags)
    if flags["counts"]:
        instructions = not flags["no_instructions"]
        if found := _count(
            flags["base"],
            flags["baseline"],
            chosen,
            threshold,
            flags["accept"],
            flags["force"],
            instructions,
            plugin,
        ):
            _conclude(found, form, reports)
        return

    from hbsbench.gate import builds, timed

    plan = Plan(timed.PROCESS_SECONDS, core=flags["core"], try_perf=flags["counter"] == "auto")
    settings = timed.Settings(
        threshold, flags["seconds"], replace(plan, timeout=flags["library_timeout"])
    )
    if plugin:
        comparison = plugin.time(flags["base"], chosen, settings)
    elif flags["library"]:
        comparison = _time_libraries(
            flags["base_library"], flags["library"], chosen, settings, flags
        )
    else:
        with builds.built(flags["base"]) as (base, new):
            assert base
            comparison = timed.of_builds(base, new, chosen, settings)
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

    from hbsbench.analysis.signatures import Analysis
    from hbsbench.gate import stored

    title = files.printable(f"Cycles of {new.name} against {base.name}")
    _conclude(
        stored.compare(title, Analysis(before), Analysis(after), threshold, drift), form, reports
    )
