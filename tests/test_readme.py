"""The README's commands and example run, and the manual's figures come from committed runs."""

import os
import re
import shlex
import shutil
import subprocess

import pytest
from click.testing import CliRunner
from hbsbench.analysis.signatures import Analysis, time_speedup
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
    assert sample == printed(paths.MEASURED / "amd-epyc-26-2-sphincs256.json")[:9]


def test_every_other_figure_is_in_a_committed_table():
    pages = [*(ROOT / "paper-tables").glob("*.md"), ROOT / "docs" / "choosing.md"]
    tables = "".join(path.read_text() for path in pages)
    figures = re.findall(r"\d+(?:,\d{3})+|×\d+\.\d\d", README)
    assert [figure for figure in figures if figure not in tables] == []


@pytest.mark.parametrize(
    ("run", "ours", "peers"),
    [
        ("sphincs256", "haraka", ["kste-haraka"]),
        ("sphincs256", "chacha12", ["supercop-avx2"]),
        ("slhdsa-128f", "haraka", ["haraka-aesni"]),
        ("slhdsa-128f", "sha256", ["sha2-avx2", "parallel-sha2", "OpenSSL 4.0.1 SHA2"]),
        ("slhdsa-128s", "sha256", ["sha2-avx2", "parallel-sha2", "OpenSSL 4.0.1 SHA2"]),
        ("slhdsa-128f", "shake256", ["shake-avx2", "parallel-shake", "OpenSSL 4.0.1 SHAKE"]),
    ],
)
def test_gains_over_peers_are_those_of_the_committed_runs(run, ours, peers):
    (group,) = Analysis(results.load(paths.MEASURED / f"amd-epyc-26-2-peers-{run}.json")).groups
    rows = [group.of(operation) for operation in results.OPERATIONS]
    gains = [min(time_speedup(of[ours], of[peer]).value for peer in peers) for of in rows]
    multiples = [of[ours].aes_limit_multiple for of in rows]
    cells = [f"{gain:.2f}" for gain in gains] + [f"{m.value:.2f}" for m in multiples if m]
    assert " | ".join(cells) in (ROOT / "docs/performance.md").read_text(), " | ".join(cells)
