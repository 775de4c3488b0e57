"""The gate on a plug-in. Both versions run in this hbsbench, so only the plug-in differs."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hbsbench.base import files, paths
from hbsbench.base.errors import HbsError
from hbsbench.formats.targets import Target, label
from hbsbench.gate import builds, counts, timed
from hbsbench.gate.builds import Build
from hbsbench.gate.selecting import Selection
from hbsbench.gate.verdicts import Comparison, Row
from hbsbench.running import selection
from hbsbench.toolchain import active, compiling, standalone


@dataclass(frozen=True)
class PluginBuild(Build):
    plugin: active.Compiled

    @property
    def worker(self) -> Path:
        return paths.worker()


class Gate:
    """`built`, `targets` and `take` replace the functions of builds, selecting and counts."""

    def __init__(self, flags: Mapping[str, Any]) -> None:
        self._source: Path = flags["plugin"]
        self._base: Path | None = flags["base_plugin"]
        self._flags: list[str] = flags["plugin_flags"]
        self._timeout: float = flags["plugin_timeout"]

    def _at(self, reference: str, scratch: Path) -> PluginBuild:
        """Compiles the plug-in as it was at a commit, with the headers of that commit."""
        top = builds.extract(self._source, reference, scratch)

        def moved(path: Path) -> Path:
            real = path.resolve()
            return scratch / real.relative_to(top) if real.is_relative_to(top) else path

        if not moved(self._source).is_file():
            raise HbsError(f"{reference} has no {self._source}; commit it, or give --base-plugin")
        flags = [
            f"-I{moved(Path(flag[2:]))}" if flag.startswith("-I") else flag
            for flag in standalone.joined(self._flags)
        ]
        plugin = compiling.compiled(moved(self._source), flags)
        name = f"{files.printable(self._source.name)} at {reference}"
        return PluginBuild(name, paths.SOURCES, plugin)

    def _compile(self, source: Path) -> PluginBuild:
        plugin = compiling.compiled(source, self._flags)
        return PluginBuild(files.printable(str(source)), paths.SOURCES, plugin)

    @contextmanager
    def built(self, reference: str | None) -> Iterator[tuple[PluginBuild | None, PluginBuild]]:
        new = self._compile(self._source)
        with compiling.scratch_folder() as scratch:
            base = self._compile(self._base) if self._base else None
            base = base if reference is None else self._at(reference, Path(scratch))
        if base and (fault := self._fault(base)):
            raise HbsError(f"in the base, {fault}; choose another base")
        yield base, new

    def _fault(self, build: PluginBuild) -> str | None:
        with active.using([build.plugin], self._timeout):
            return active.refusals.get(build.plugin.name)

    def _targets(self, chosen: Selection, build: Build) -> list[Target]:
        """Gives no targets if the plug-in is refused."""
        assert isinstance(build, PluginBuild)
        if {name.lower() for name in chosen.hashes} - {build.plugin.name}:
            raise HbsError("with --plugin, only the plug-in is gated; leave --hash out")
        with active.using([build.plugin], self._timeout):
            schemes = chosen.schemes or active.default_schemes([build.plugin])
            names = active.given()
            return selection.targets(schemes, names, chosen.isas, chosen.engines) if names else []

    def targets(self, chosen: Selection, versions: Sequence[Build]) -> list[list[Target]]:
        return [self._targets(chosen, build) for build in versions]

    def take(
        self, build: Build, chosen: Selection, targets: Sequence[Target], *, instructions: bool
    ) -> tuple[counts.Baseline, dict[str, str]]:
        assert isinstance(build, PluginBuild)
        with active.using([build.plugin], self._timeout):
            found, faults = counts.take(build, chosen, targets, instructions=instructions)
            faults |= active.refusals
        tools = {"compiler": f"{found.compiler}; for the plug-in, {build.plugin.facts.compiler}"}
        tools["flags"] = files.printable(f"{found.flags}; for the plug-in, {self._flags}")
        return found.model_copy(update=tools), faults

    def time(
        self, reference: str | None, chosen: Selection, settings: timed.Settings
    ) -> Comparison:
        with self.built(reference) as (base, new), compiling.scratch_folder() as scratch:
            assert base
            title = f"Cycles of {new.name} against {base.name}"
            if fault := self._fault(new):
                return Comparison(title, [Row(new.plugin.name, "", "wrong", reason=fault)])
            old_copy, new_copy = Path(scratch, "old.so"), Path(scratch, "new.so")
            copied = [(base.plugin.library, old_copy), (new.plugin.library, new_copy)]
            for library, copy in copied:
                files.write(copy, files.read(library), durable=False)
            cases = [
                timed.Case(
                    label(b),
                    timed.external("plugin", a, old_copy),
                    timed.external("plugin", b, new_copy),
                    copied=copied,
                )
                for a, b in zip(*self.targets(chosen, [base, new]), strict=True)
            ]
            plan = replace(settings.plan, timeout=self._timeout)
            with active.using([], self._timeout):
                return timed.of_cases(title, cases, replace(settings, plan=plan))
