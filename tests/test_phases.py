"""`run --phases`, with the real timer. tests/c/test_phases.c has the exact counts."""

import json
import os

import pytest
from hbsbench.analysis.signatures import Analysis
from hbsbench.formats import results
from hbsbench.render import phases as phase_tables
from hbsbench.running import phases
from hbsbench.toolchain import worker
from support import QUICK, hbsbench, made_up_result, refused, rows_of, script, succeeds

HARAKA = ["run", "--scheme", "sphincs256", "--hash", "haraka"]


def sampled(target, message_bytes):
    options = {"core": -1, "seed": 1, "samples": 500, "quiet_width": 0, "wait_factor": 0}
    arguments = worker.options(options | {"message_bytes": message_bytes})
    replies = worker.replies("phases", *arguments, "--", target)
    return {reply["operation"]: results.Phases(**reply["phases"]).shares for reply in replies}


def test_run_prints_and_stores_them(tmp_path):
    text = succeeds(*HARAKA, "--phases", "--output", tmp_path / "run.json", *QUICK)
    assert "Phases of SPHINCS-256" in text
    for series in results.load(tmp_path / "run.json").series:
        assert series.phases.total >= phases.SAMPLES
        assert series.phases.chains > series.phases.message
        assert bool(series.phases.prg) == (series.operation != "verify")


def test_they_are_sampled_as_on_another_cpu():
    if "aesni" not in worker.info()["machine"]["isas"]:
        pytest.skip("this CPU lacks aesni")
    rows = rows_of(succeeds(*HARAKA, "--phases", "--cpu", "haswell", "--format", "csv", *QUICK))
    assert [row["isa"] for row in rows] == ["aesni"] * 3
    for row in rows:
        total = sum(float(row[f"share_{phase}"]) for phase in phase_tables.NAMES)
        assert total == pytest.approx(1, abs=0.001)


@pytest.mark.slow
def test_they_are_sampled_on_a_host(tmp_path):
    """This ssh runs its command here, and keeps a log."""
    script(tmp_path / "ssh", 'shift 3\necho "$*" >>"$0.log"\nexec sh -c "$*"')
    path = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
    assert "Phases of" in succeeds(*HARAKA, "--phases", "--host", "stand-in", *QUICK, PATH=path)
    assert "hbs-worker phases " in (tmp_path / "ssh.log").read_text()


@pytest.mark.parametrize("scheme", ["sphincs256", "slhdsa-128f"])
def test_verifying_a_long_message_is_hashing_it(scheme):
    shares = sampled(f"{scheme}:haraka::tuned", 2**23)
    assert max(shares["verify"], key=shares["verify"].get) == "message"
    assert shares["keygen"]["message"] == 0


@pytest.mark.slow
def test_xmss_has_every_phase():
    shares = sampled("xmssmt-20/4-masked:haraka::tuned", 2**16)
    assert all(shares["sign"][phase] for phase in ("chains", "trees", "prg", "message"))
    assert shares["verify"]["prg"] == 0


def test_the_table_gives_shares():
    made_up = made_up_result()
    made_up["series"][1]["phases"] = {"chains": 50, "trees": 30, "prg": 15, "message": 1, "rest": 4}
    (group,) = Analysis(results.Result.model_validate(made_up)).groups
    (table,) = phase_tables.tables(group)
    assert table.sections == [[["sign", "ChaCha12", "unknown", "50%", "30%", "15%", "1%", "4%"]]]
    assert "up to 9.8 points" in phase_tables.notes([group])[0]


def test_what_has_no_phases_is_refused(tmp_path):
    refused(hbsbench(*HARAKA, "--phases", "--method", "supercop"), "--phases", "leave it out")
    refused(hbsbench("run", "--phases", "--library", "x=x.so"), "--phases", "--scheme")
    made_up = made_up_result()
    made_up["series"][0]["phases"] = dict.fromkeys(phase_tables.NAMES, 0)
    (tmp_path / "run.json").write_text(json.dumps(made_up))
    refused(hbsbench("tables", "run.json", cwd=tmp_path), "at least 1 sample")
