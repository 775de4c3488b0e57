"""`hbsbench security`, as a user runs it."""

import json
import re
import shlex
import signal
import subprocess
import sys
import time
from importlib.util import find_spec
from xml.etree import ElementTree

import pytest
from hbsbench.security import store
from support import (
    ROOT,
    cold_start,
    hbsbench,
    made_up_result,
    refused,
    require,
    rows_of,
    started,
    succeeds,
)

SMALL = ["security", "sboxes", "--permutation", "haraka256", "--rounds", "3", "--aes-rounds", "2"]
STORED = ROOT / "results" / "security" / "haraka256-sboxes-permutation-t3-m2.json"


@pytest.fixture
def solving(tmp_path):
    require(find_spec("ortools"), "OR-Tools, which `make security` installs")
    return lambda *arguments: json.loads(succeeds(*arguments, "--format", "json", cwd=tmp_path))


def test_a_cell_as_json(solving):
    (cell,) = solving(*SMALL)
    assert (cell["lower"], cell["upper"], cell["published"]) == (35, 35, 35)
    assert (cell["mode"], cell["status"], cell["agreement"]) == ("permutation", "proved", "agrees")


@pytest.mark.slow
def test_a_time_out_then_a_proof_then_the_stored_cell(solving, tmp_path):
    (cell,) = solving(*SMALL, "--time-limit", "0")
    assert cell["lower"] < 35 < cell["upper"]
    assert (cell["status"], cell["agreement"]) == ("interval", "within interval")

    (cell,) = solving(*SMALL)
    assert (cell["lower"], cell["upper"], cell["status"]) == (35, 35, "proved")
    path = tmp_path / "results" / "local" / "security" / STORED.name
    written = path.stat().st_mtime_ns

    assert re.search(
        r"Haraka-256 +permutation +3 +2 +35 +35 +proved", succeeds(*SMALL, cwd=tmp_path)
    )
    assert path.stat().st_mtime_ns == written


@pytest.mark.slow
def test_an_interruption_keeps_the_cells_that_ended(solving, tmp_path):
    chosen = ["security", "sboxes", "--permutation", "areion512", "--store", tmp_path, "--rounds"]
    with started(*chosen, "2,15") as process:
        while not list(tmp_path.glob("*.json")) and process.poll() is None:
            time.sleep(0.05)
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        assert process.stderr.read().splitlines()[-1].startswith("hbsbench: interrupted")
    assert process.returncode == 130
    assert [path.name for path in tmp_path.iterdir()] == ["areion512-sboxes-permutation-t2-m1.json"]
    assert "Taking 1 of 2 cells" in hbsbench(*chosen, "2,3").stderr


@pytest.mark.slow
def test_a_users_own_permutation_is_never_taken_for_the_papers(solving, tmp_path):
    (example,) = re.findall(r"```json\n(.*?)```", (ROOT / "docs" / "security.md").read_text(), re.S)
    (tmp_path / "mine.json").write_text(example)
    chosen = ["--permutation", "haraka256,mine.json", "--rounds", "3", "--aes-rounds", "2"]
    cells = solving("security", "sboxes", *chosen, "--mix", "0-7")
    assert [(cell["upper"], cell["published"]) for cell in cells] == [(30, None)] * 2  # AES's own
    assert re.fullmatch("haraka256-[0-9a-f]{8}", cells[0]["permutation"])


@pytest.mark.slow
def test_attacks_in_every_mode(solving):
    modes = "no-freedom,second-preimage,collision"
    cells = solving(
        "security", "attack", "--permutation", "Haraka-256", "--rounds", 2, "--mode", modes
    )
    assert [(cell["reach"], cell["lower"]) for cell in cells] == [(0, 256), (2, 128), (2, 64)]


@pytest.mark.parametrize(
    ("arguments", "phrases"),
    [
        ("sboxes --rounds 0", ["out of range", "1 to 10"]),
        ("sboxes --rounds 11", ["out of range", "1 to 10"]),
        ("sboxes --rounds -1", ["out of range", "1-10"]),
        ("sboxes --aes-rounds 11", ["AES rounds", "1 to 10"]),
        ("sboxes --permutation haraka256 --mix 0,0,1,2,3,4,5,6", ["no permutation", "0 to 7 once"]),
        ("sboxes --permutation sha256", ["no permutation 'sha256'", "haraka256"]),
        ("sboxes --mode second-preimage", ["no mode", "dm"]),
        ("attack --reach 0", ["out of range", "no-freedom"]),
        ("attack --permutation areion256", ["not built as Haraka"]),
    ],
)
def test_bad_input_gets_one_line(tmp_path, arguments, phrases):
    refused(hbsbench("security", *shlex.split(arguments), cwd=tmp_path), *phrases)
    assert list(tmp_path.iterdir()) == []


def test_only_solving_needs_the_solver(tmp_path):
    (tmp_path / "ortools.py").write_text("raise ImportError")
    without = {"cwd": tmp_path, "PYTHONPATH": str(tmp_path)}
    refused(cold_start(*SMALL, **without), "OR-Tools", "make security")
    assert "counts 35" in cold_start("security", "check", STORED, **without).stdout
    loads = "import sys, hbsbench.commands.cli; sys.exit('ortools' in sys.modules)"
    subprocess.run([sys.executable, "-c", loads], check=True)


@pytest.mark.slow
def test_a_drawing_replaces_no_file_unasked(tmp_path):
    draw = ["security", "draw", STORED, "--output", tmp_path / "trail.svg"]
    succeeds(*draw)
    assert "Modelled: 35" in "".join(ElementTree.parse(draw[-1]).getroot().itertext())
    refused(hbsbench(*draw), "exists", "--force")


def test_a_wrong_count_fails_the_check(tmp_path):
    path = tmp_path / STORED.name
    path.write_text(store.dumps(store.load(STORED)).replace(": 35,", ": 34,"))
    refused(hbsbench("security", "check", path), "counts 35, not 34", status=1)


@pytest.mark.slow
def test_cells_that_are_missing_are_shown_as_not_run(tmp_path):
    (tmp_path / STORED.name).write_text(store.dumps(store.load(STORED)))
    succeeds("security", "tables", "--store", tmp_path, "--out", tmp_path / "out")
    rows = rows_of((tmp_path / "out" / "table8.csv").read_text())
    assert [row["upper"] for row in rows if row["status"] != "not run"] == ["35"]
    assert (
        "1 proved, 0 with an interval, 209 not run" in (tmp_path / "out" / "table8.md").read_text()
    )


@pytest.mark.slow
def test_the_plot_takes_any_result_file_with_haraka_by_round_count(tmp_path):
    document = json.loads((ROOT / "results/measured/amd-epyc-25-17-hashes.json").read_text())
    (series,) = (
        s for s in document["hashes"] if (s["name"], s["mode"]) == ("haraka512-mix-t4", "latency")
    )
    series["samples"]["values"] = [70 * series["calls"]] * document["method"]["rounds"]
    document["hashes"], document["machine"]["cpu"] = [series], "$Other$ <CPU>"
    (tmp_path / "run.json").write_text(json.dumps(document))
    succeeds("security", "tables", "--cycles", "run.json", "--out", ".", cwd=tmp_path)
    rows = rows_of((tmp_path / "cost-against-cycles.csv").read_text())
    assert [(r["rounds"], r["measured_cycles"], r["goal"], r["modelled_lower"]) for r in rows] == [
        ("4", "70.0000", "second-preimage", "128"),
        ("4", "70.0000", "collision", "96"),
    ]
    text = "".join(ElementTree.parse(tmp_path / "cost-against-cycles.svg").getroot().itertext())
    assert "$Other$" in text
    assert "estimated-cycles, measured" in text

    (tmp_path / "run.json").write_text(json.dumps(made_up_result()))
    done = hbsbench("security", "tables", "--cycles", "run.json", cwd=tmp_path)
    refused(done, "no latencies of Haraka", "hbsbench hashes")
