"""The README's example builds and runs, and the manual's figures are those of committed runs."""

import os
import re
import shlex
import shutil
import subprocess

import pytest
from hbsbench.analysis.signatures import Analysis, speedup
from hbsbench.formats import results
from hbsbench.toolchain import building
from support import BUILD, ROOT, compile_c, require

README = (ROOT / "README.md").read_text()


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix") / "with a space"
    subprocess.run(
        ["make", "install", f"PREFIX={folder}"],
        cwd=ROOT,
        env=building.environment(BUILD),
        check=True,
    )
    return folder


@pytest.mark.parametrize("static", [False, True])
def test_c_example_against_the_installed_library(prefix, tmp_path, static):
    require(shutil.which("pkg-config"), "pkg-config")
    (source,) = re.findall(r"```c\n(.*?)```", README, re.DOTALL)
    (tmp_path / "example.c").write_text(source)
    variables = {"PKG_CONFIG_PATH": prefix / "lib/pkgconfig", "LD_LIBRARY_PATH": prefix / "lib"}
    asked = ["pkg-config", "--cflags", "--libs", "hbs"]
    flags = shlex.split(subprocess.check_output(asked, env=os.environ | variables, text=True))
    compile_c("-std=c11", "-Wall", "example.c", *flags, *["-static"] * static, cwd=tmp_path)
    assert subprocess.check_output([tmp_path / "a.out"], env=variables, text=True) == "success\n"
    assert (b"libhbs.so.0" in (tmp_path / "a.out").read_bytes()) == (not static)


@pytest.mark.parametrize("flags", [["-D", "libhbs.so"], ["-g", "libhbs.a"]])
def test_only_our_prefix_is_exported(prefix, flags):
    listed = subprocess.check_output(
        ["nm", "--defined-only", *flags], cwd=prefix / "lib", text=True
    )
    assert {name[:4] for name in re.findall(r" [A-Z] (\w+)", listed)} == {"hbs_"}


def test_figures_are_those_of_the_committed_tables():
    figures = re.findall(r"\d+(?:,\d{3})+|×\d+\.\d\d", README)
    tables = "".join(path.read_text() for path in (ROOT / "paper-tables").glob("*.md"))
    assert len(figures) > 50
    assert [figure for figure in figures if figure not in tables] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("run", "row", "operation", "ours", "peer"),
    [
        (
            "sphincs256",
            "the paper's code: keygen",
            "keygen",
            "haraka",
            "kste-haraka",
        ),
        ("sphincs256", "sign | about", "sign", "haraka", "kste-haraka"),
        ("sphincs256", "verify | ≥ 4", "verify", "haraka", "kste-haraka"),
        ("sphincs256", "against SUPERCOP's `avx2`", "sign", "chacha12", "supercop-avx2"),
        ("slhdsa", "against `haraka-aesni`", "sign", "haraka", "haraka-aesni"),
        ("slhdsa", "against `sha2-avx2`", "sign", "sha256", "sha2-avx2"),
        ("slhdsa", "against `shake-avx2`", "sign", "shake256", "shake-avx2"),
    ],
)
def test_gains_over_peers_are_those_of_the_committed_runs(run, row, operation, ours, peer):
    result = results.load(ROOT / f"results/measured/amd-epyc-25-17-peers-{run}.json")
    rows = Analysis(result).groups[0].of(operation)
    gain = speedup(rows[ours].series, over=rows[peer].series)
    page = (ROOT / "docs/performance.md").read_text()
    (line,) = (line for line in page.splitlines() if row in line)
    assert line.split("|")[3].strip() == f"{gain.value:.2f}"
