"""The Python API, and the examples of its page."""

import re
import subprocess
import sys
from statistics import median

import hbsbench
import pytest
from support import ROOT, rows_of, succeeds

FIXTURES = ROOT / "tests" / "fixtures"
HASHES = ROOT / "results" / "measured" / "amd-epyc-25-17-hashes.json"


def test_importing_prints_nothing_and_loads_little():
    code = "import hbsbench, sys; assert 'numpy' not in sys.modules"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("result-v*.json")), ids=lambda p: p.name)
def test_rows_are_those_of_the_csv_with_numbers_as_numbers(path):
    rows, printed = hbsbench.load(path).rows(), rows_of(succeeds("show", path, "--format", "csv"))
    assert [list(row) for row in rows] == [list(row) for row in printed]
    assert [row["cycles"] for row in rows] == [int(row["cycles"]) for row in printed]
    assert {type(v) for row in rows for v in row.values()} == {str, int, float, type(None)}


def test_a_run_of_primitives_has_rows_and_samples_too():
    run = hbsbench.load(HASHES)
    assert {type(v) for row in run.rows() for v in row.values()} <= {str, int, float, type(None)}
    assert run.samples()[0].keys() >= {"name", "mode", "calls", "cycles"}


def test_the_pages_example_measures_and_its_samples_give_its_figures(tmp_path, monkeypatch, capfd):
    (example, *_) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/results.md").read_text(), re.S)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HBSBENCH_LIBCRYPTO", "")
    names = {}
    exec(example.replace("seconds=5", "rounds=11, no_wait=True"), names)
    assert capfd.readouterr().err == ""
    run = hbsbench.load("run.json")
    assert run.rows() == names["run"].rows()
    for row in run.rows():
        ours = [s for s in run.samples() if s["hash"] == row["hash"] and s["used"]]
        assert row["cycles"] == pytest.approx(median(s["cycles"] for s in ours), abs=0.5)


def test_errors_are_exceptions(tmp_path):
    with pytest.raises(hbsbench.HbsError, match="cannot read"):
        hbsbench.load(tmp_path / "none.json")
    with pytest.raises(hbsbench.HbsError, match=r"^unknown hash '--force'"):
        hbsbench.run("sphincs256", "--force")
    (tmp_path / "taken.json").write_text("mine")
    with pytest.raises(hbsbench.HbsError, match="exists"):
        hbsbench.load(FIXTURES / "result-v2.json").save(tmp_path / "taken.json")
