"""A run keeps its samples through signals, a full disk, a broken standard error and no home."""

import os
import shutil
import signal
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from hbsbench.base import interrupts
from hbsbench.formats import results
from hbsbench.running import selection
from hbsbench.running.measuring import measure
from hbsbench.running.processes import Plan
from hbsbench.toolchain import worker
from support import CLI, QUICK, hbsbench, script, signal_worker, started

RUN = ["run", "--scheme", "sphincs256", "--hash", "haraka"]
LONG = [*RUN, "--rounds", "400", "--no-wait"]


def interrupted(number, victim, *arguments, cwd):
    with started(*LONG, *arguments, cwd=cwd, stdout=subprocess.PIPE) as command:
        assert any("25%" in line for line in command.stderr)
        if victim == "worker":
            signal_worker(command, number)
        else:
            os.kill(-command.pid if victim == "both" else command.pid, number)
        table, messages = command.communicate()
    assert command.returncode == 128 + number, messages
    assert subprocess.run(["pgrep", "--session", str(command.pid)]).returncode == 1
    return " ".join(table.split())


@pytest.mark.parametrize(
    ("number", "victim"),
    [(signal.SIGINT, "both"), (signal.SIGTERM, "command"), (signal.SIGHUP, "worker")],
)
def test_a_signal_saves_the_finished_rounds_and_prints_their_table(tmp_path, number, victim):
    table = interrupted(number, victim, "--output", "run.json", cwd=tmp_path)
    method = results.load(tmp_path / "run.json").method
    assert (method.cut_short, 50 <= method.rounds < 400) == (number.name, True)
    assert f"cut short by {number.name}" in table
    assert "verify Haraka" in table


@pytest.mark.parametrize("flags", [["--output", "run.json", "--force"], []])
def test_a_run_that_is_cut_short_gets_a_new_file(tmp_path, flags):
    (tmp_path / "run.json").write_text("earlier")
    interrupted(signal.SIGINT, "both", *flags, cwd=tmp_path)
    (saved,) = tmp_path.glob("**/*cut-short-*.json")
    assert results.load(saved).method.cut_short
    assert (tmp_path / "run.json").read_text() == "earlier"


def test_only_a_second_ctrl_c_stops_the_saving():
    stops = []
    with (
        pytest.raises(interrupts.Interrupted) as caught,
        interrupts.deferred(lambda: stops.append(1)),
    ):
        for number in (signal.SIGTERM, signal.SIGTERM, signal.SIGINT):
            interrupts._handle(number, None)
        stops.append("never")
    assert (stops, caught.value.signal) == ([1, 1], signal.SIGTERM)


def stopped_after(rounds, tmp_path, *scheme):
    """The worker's lines end after the summary that follows this many rounds."""
    real = worker.current().command[0]
    cutter = f"""awk '/"event":"round"/ && ++n > {rounds} {{next}} {{print}}'"""
    text = f'[ "$1" = run ] || exec "{real}" "$@"\n"{real}" "$@" | {cutter}\nkill -TERM $$'
    plan = replace(Plan(0, 48, 48, processes=1), wait=False)
    found = []
    with worker.using(script(tmp_path / "worker", text)):
        targets = selection.targets(scheme, ["haraka"])
        with pytest.raises(interrupts.Interrupted), interrupts.deferred(worker.stop_all):
            found.append(measure(targets, plan))
    return found[0] if found else None


def test_stateful_signing_keeps_only_whole_windows(tmp_path):
    whole = stopped_after(37, tmp_path, "xmssmt-20/4-masked")
    assert (whole.method.rounds, len(whole.series)) == (32, 3)
    part = stopped_after(5, tmp_path, "xmssmt-20/4-masked")
    assert (part.method.rounds, [s.operation for s in part.series]) == (5, ["keygen", "verify"])


def test_one_round_gives_no_result(tmp_path):
    assert stopped_after(1, tmp_path, "sphincs256") is None


def test_a_result_that_cannot_be_written_goes_elsewhere(tmp_path):
    """The worker puts a file in the place of the result's folder."""
    real, spare = worker.current().command[0], tmp_path / "spare"
    spare.mkdir()
    spoiler = script(tmp_path / "worker", f'[ "$1" != run ] || touch out\nexec "{real}" "$@"')
    settings = {"HBSBENCH_WORKER": str(spoiler), "TMPDIR": str(spare)}
    done = hbsbench(*RUN, *QUICK, "--output", "out/run.json", cwd=tmp_path, **settings)
    (saved,) = spare.glob("*/run.json")
    assert (done.returncode, "Haraka" in done.stdout) == (2, True)
    assert f"the result is in {saved}" in done.stderr.splitlines()[-1]
    assert results.load(saved).method.rounds == 10


@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full"])
def test_progress_never_costs_a_result(tmp_path, redirection):
    command = ["sh", "-c", f'"$@" {redirection}', "sh", CLI, *RUN, *QUICK, "--output", "run.json"]
    done = subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True)
    assert (done.returncode, "Haraka" in done.stdout) == (0, True)
    assert results.load(tmp_path / "run.json").method.rounds == 10


@pytest.mark.slow
@pytest.mark.parametrize("home", ["missing", "/dev/null"])
def test_a_plugin_and_a_chart_need_no_home_folder(tmp_path, home):
    (tmp_path / "tmp").mkdir()
    settings = {"HOME": str(tmp_path / home), "XDG_CACHE_HOME": "", "TMPDIR": str(tmp_path / "tmp")}
    shutil.copy(Path(__file__).parent / "fixtures" / "result-v2.json", tmp_path / "run.json")
    for arguments in (
        ["new-hash", "mine"],
        ["run", "--plugin", "mine.c", "--hash", "haraka", "--scheme", "sphincs256", *QUICK],
        ["tables", "run.json", "--out", "tables"],
    ):
        environment = {k: v for k, v in (os.environ | settings).items() if k != "MPLCONFIGDIR"}
        done = subprocess.run([CLI, *arguments], cwd=tmp_path, env=environment, capture_output=True)
        assert (done.returncode, b"atplotlib" in done.stderr) == (0, False), done.stderr
    assert not (tmp_path / "missing").exists()
    assert list((tmp_path / "tmp").iterdir()) == []
