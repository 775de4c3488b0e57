"""The README's commands and example run, and the manual's figures come from committed runs."""

import os
import re
import shlex
import shutil
import subprocess

import pytest
from click.testing import CliRunner
from hbsbench.analysis.signatures import Analysis, speedup
from hbsbench.base import paths
from hbsbench.commands import experiments
from hbsbench.formats import results
from hbsbench.report import export
from hbsbench.toolchain import building
from support import BUILD, QUICK, ROOT, compile_c, require, succeeds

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
    if static:
        flags.append("-static")
    compile_c("-std=c11", "-Wall", "example.c", *flags, cwd=tmp_path)
    assert subprocess.check_output([tmp_path / "a.out"], env=variables, text=True) == "success\n"
    assert (b"libhbs.so.0" in (tmp_path / "a.out").read_bytes()) == (not static)


def lines_in(language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", README, re.DOTALL)).splitlines()


def commands(program):
    words = (shlex.split(line, comments=True) for line in lines_in("sh"))
    return [command[1:] for command in words if command[:1] == [program]]


def test_its_commands_run_one_after_another(tmp_path):
    assert commands("hbsbench")
    for name, *arguments in commands("hbsbench"):
        if "--rounds" in succeeds(name, "--help"):
            arguments += QUICK
        assert succeeds(name, *arguments, cwd=tmp_path) or name == "new-hash"
    assert (tmp_path / "mine.c").exists()


def test_its_make_targets_lead_to_commands():
    assert commands("make")
    for arguments in commands("make"):
        dry_run = ["make", "--dry-run", *arguments]
        plan = subprocess.check_output(
            dry_run, cwd=ROOT, env=building.environment(BUILD), text=True
        )
        assert re.search(r"bin/(hbsbench|pytest)", plan), arguments


def table_rows(lines):
    """Gives the figures of each line that has columns, without the words around them."""
    rows = (re.findall(r"(?<=  )[×±]?\d[\d,.–]*%?(?=  |$)", line) for line in lines)
    return [row for row in rows if len(row) > 1]


def test_its_sample_output_is_what_table6_prints_for_a_committed_run(tmp_path, monkeypatch):
    def printed(path):
        monkeypatch.setattr(experiments, "measure", lambda *_: results.load(path))
        done = CliRunner().invoke(experiments.reproduce_table6, ["--output", path.name])
        return table_rows(done.stdout.splitlines())

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(export, "write_tables", lambda *_: [])
    sample = table_rows(lines_in("console"))
    assert len(sample) == 9
    assert sample == printed(paths.MEASURED / "amd-epyc-25-1-sphincs256.json")[:9]


def test_every_other_figure_is_in_a_committed_table():
    pages = [*(ROOT / "paper-tables").glob("*.md"), ROOT / "docs" / "choosing.md"]
    tables = "".join(path.read_text() for path in pages)
    figures = re.findall(r"\d+(?:,\d{3})+|×\d+\.\d\d", README)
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
    gain = speedup(rows[ours], over=rows[peer])
    page = (ROOT / "docs/performance.md").read_text()
    (line,) = (line for line in page.splitlines() if row in line)
    assert line.split("|")[3].strip() == f"{gain.value:.2f}"
