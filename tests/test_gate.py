"""The gate on a copy of the project. No test depends on a timing."""

import json
import shutil
import signal

import pytest
from hbsbench.gate import builds, callgrind, timed
from hbsbench.gate.selecting import Selection
from hbsbench.running.processes import Plan
from library_support import LENIENT, edit, state_of
from support import (
    BUILD,
    ROOT,
    git,
    hbsbench,
    make_repository,
    refused,
    require,
    started,
)

from tools import gate_trials

pytestmark = pytest.mark.slow

ROW = ["--scheme", "sphincs256", "--hash", "haraka"]
CALLS = [*ROW, "--counts", "--no-instructions"]


@pytest.fixture
def clone(tmp_path):
    """The copy has the objects of our build, so that only a test's changes are compiled."""
    require(shutil.which("git"), "git")
    folder = tmp_path / "a clone"
    left_out = [".git", ".venv", ".*_cache", "tests", "results", "paper-tables", "scripts", "docs"]
    left_out += ["sanitized", "clang", "arm", "threads", "msan", "fuzz", "secrets"]  # other builds
    left_out += ["tools", "*.so", "*.a", "hbs-*"]
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(*left_out))
    make_repository(folder)
    (tmp_path / "scratch").mkdir()
    return folder


def gate(clone, *flags):
    done = hbsbench("gate", *flags, cwd=clone, TMPDIR=str(clone.parent / "scratch"))
    assert not list((clone.parent / "scratch").iterdir())
    return done


def test_a_timed_gate_lists_what_is_new_and_touches_nothing(clone):
    edit(clone / "primitives/hashes/table.c", "X(simpira)", "/* absent */")
    git(clone, "commit", "-qam", "without")
    edit(clone / "primitives/hashes/table.c", "/* absent */", "X(simpira)")
    git(clone, "add", ".")
    (clone / "notes.txt").write_text("not added")
    before = state_of(clone)
    flags = [*ROW, "--hash", "haraka, simpira", *LENIENT, "--benchmark", clone.parent / "out.json"]
    done = gate(clone, "--base", "HEAD", *flags)
    assert (done.returncode, "New: sphincs256 simpira" in done.stdout) == (0, True), done.stderr
    entries = json.loads((clone.parent / "out.json").read_text())
    assert [entry["name"].split()[-1] for entry in entries] == ["keygen", "sign", "verify"]
    assert state_of(clone) == before


def test_tall_sets_are_verified_without_their_keys(tmp_path):
    for name in ("old", "new"):
        (tmp_path / name / "build").mkdir(parents=True)
        for product in builds.PRODUCTS:
            (tmp_path / name / "build" / product).symlink_to(BUILD / product)
    chosen = Selection(schemes=("xmss-20", "slhdsa-128-24"), hashes=("sha256",))
    settings = timed.Settings(10, 600, Plan(0, wait=False, operations=["verify"]))
    pair = [builds.Build(name, tmp_path / name) for name in ("old", "new")]
    found = timed.of_builds(*pair, chosen, settings)
    assert [(row.what, row.verdict) for row in found.rows] == [("verify", "ok")] * 2


def test_a_base_that_lacks_every_selected_row_is_named(clone):
    edit(clone / "primitives/hashes/table.c", "X(simpira)", "/* absent */")
    git(clone, "commit", "-qam", "without")
    edit(clone / "primitives/hashes/table.c", "/* absent */", "X(simpira)")
    done = gate(clone, "--base", "HEAD", "--scheme", "SPHINCS-256", "--hash", "simpira")
    assert (done.returncode, ") lacks sphincs256 simpira" in done.stderr) == (2, True), done.stderr


@pytest.mark.parametrize("flags", [[*ROW, *LENIENT], CALLS], ids=["timed", "counts"])
def test_a_wrong_signature_fails_whatever_its_speed(clone, flags):
    edit(clone / "primitives/hashes/haraka/hash.c", "0x9d,0x7b", "0x9d,0x7c")
    done = gate(clone, "--base", "HEAD", *flags)
    assert (done.returncode, "fails its known answer" in done.stderr) == (1, True)


def test_one_more_f_fails_against_a_commit_and_a_baseline_until_it_is_accepted(clone):
    require(callgrind.is_present(), "valgrind")
    stored = ["--counts", "--baseline", "counts.json"]
    assert gate(clone, *stored, *ROW, "--accept").returncode == 0
    baseline = json.loads((clone / "counts.json").read_text())
    (counts,) = baseline["targets"].values()
    assert (counts["sign"]["f"], counts["sign"]["h"], counts["sign"]["aes_rounds"]) == (
        451_456,
        91_251,
        12_679_160,
    )
    assert counts["sign"]["instructions"] > 12_679_160
    assert "Exactly as before: 12 figures" in gate(clone, *stored).stdout

    gate_trials.add_a_call_of_f(clone)
    for flags in (["--base", "HEAD", *CALLS], [*stored, "--no-instructions"]):
        done = gate(clone, *flags)
        assert (done.returncode, "451,457" in done.stdout, "sign F" in done.stderr) == (
            1,
            True,
            True,
        )
    assert "would lose" in gate(clone, *stored, "--accept", "--no-instructions").stderr
    assert gate(clone, *stored, "--accept", "--no-instructions", "--force").returncode == 0
    assert gate(clone, *stored, "--no-instructions").returncode == 0


@pytest.mark.parametrize(("compiler", "verdict"), [("cc 1", ["slower"]), ("cc 2", [])])
def test_instructions_are_compared_only_under_one_compiler(compiler, verdict):
    from hbsbench.gate import counts

    def baseline(name, instructions):
        row = {"sign": {"f": 1, "h": 0, "blocks": 0, "aes_rounds": 0, "instructions": instructions}}
        return counts.Baseline(
            format=counts.FORMAT,
            version=1,
            compiler=name,
            flags="-O2",
            selection={},
            targets={"t": row},
        )

    found = counts.compare("", baseline("cc 1", 100), baseline(compiler, 103), {}, 0.02)
    assert [row.verdict for row in found.rows if row.unit == "instructions"] == verdict


def test_a_profile_gives_only_the_programs_own_instructions():
    profile = "ob=/x/worker\nfn=a\n3 10\ncob=/lib/c\ncalls=1 0\n3 500\n4 7\nob=/lib/c\n0 500\n"
    assert callgrind.own_instructions(profile, "worker".__eq__) == 17


def test_a_base_that_does_not_build_is_named(clone):
    good = (clone / "lib/status.c").read_text()
    (clone / "lib/status.c").write_text("#error broken\n")
    git(clone, "commit", "-qam", "broken")
    (clone / "lib/status.c").write_text(good)
    done = gate(clone, "--base", "HEAD", *ROW)
    assert (done.returncode, done.stdout) == (2, "")
    assert "does not build (lib/status.c:1:2: error: " in done.stderr.splitlines()[-1]


def test_ctrl_c_leaves_nothing_behind(clone):
    scratch = clone.parent / "scratch"
    with started("gate", "--base", "HEAD", cwd=clone, TMPDIR=str(scratch)) as command:
        assert any("Building HEAD" in line for line in command.stderr)
        command.send_signal(signal.SIGINT)
        assert "interrupted" in command.stderr.read()
    assert (command.returncode, list(scratch.iterdir())) == (130, [])
    assert len(git(clone, "worktree", "list").splitlines()) == 1


def test_mistakes_get_one_line(clone, tmp_path):
    git(tmp_path, "clone", "-q", "--depth", "1", clone.as_uri(), "shallow")
    (tmp_path / "other").mkdir()
    git(tmp_path / "other", "init", "-q")
    refused(
        hbsbench("gate", "--base", "HEAD~5", cwd=tmp_path / "shallow"), "shallow", "--unshallow"
    )
    refused(hbsbench("gate", "--base", "HEAD", cwd=tmp_path / "scratch"), "outside git")
    refused(hbsbench("gate", "--base", "HEAD", cwd=tmp_path / "other"), "--base-library")
    for flags, phrase in [
        (["--base", "nothing"], "unknown reference 'nothing'"),
        (["--base", "--all"], "unknown reference '--all'"),
        (["--base", ""], "unknown reference ''"),
        (["--base", "HEAD", "--threshold", "-5"], "no percentage"),
        ([], "give one of --base"),
        (["--baseline", "x"], "needs --counts"),
        (["--counts", "--baseline", "none.json"], "No such file"),
        (["--counts", "--baseline", "README.md", "--accept"], "not JSON"),
        (["--base-library", "a.so"], "needs --library"),
    ]:
        refused(gate(clone, *flags), phrase)
