"""A wheel holds the workers, which the Makefile builds, and the sources and data of the project."""

import os
import shutil
import subprocess
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_py import build_py

ROOT = Path(__file__).parent


def shipped() -> list[str]:
    """Lists what MANIFEST.in puts into the sdist."""
    lines = (line.split() for line in (ROOT / "MANIFEST.in").read_text().splitlines())
    return [name for words in lines if words[:1] in (["graft"], ["include"]) for name in words[1:]]


class BuildWithWorkers(build_py):
    def run(self) -> None:
        package = Path(self.build_lib, "hbsbench")
        shutil.rmtree(package, ignore_errors=True)
        super().run()
        if self.editable_mode:  # it uses the checkout's build/
            return
        subprocess.run(
            ["make", f"-j{os.cpu_count() or 1}", "BUILD=build", "workers"], cwd=ROOT, check=True
        )
        targets = [
            "build/hbs-worker",
            *(f"build/{p.name}" for p in ROOT.glob("build/hbs-worker-layout*")),
        ]
        for name in (*shipped(), *targets, "build/settings", "build/libhbs.symbols"):
            copy = package / "project" / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, copy)


class Compiled(Distribution):
    def has_ext_modules(self) -> bool:
        return True


class ForAnyPython(bdist_wheel):
    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


setup(
    distclass=Compiled,
    cmdclass={"build_py": BuildWithWorkers, "bdist_wheel": ForAnyPython},
    options={"build": {"build_base": "build/python"}},
)
