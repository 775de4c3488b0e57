"""The Action's step, on checkouts and events such as GitHub makes."""

import json
import os
import subprocess
import sys

import pytest
from library_support import BUILD_TINY, tiny_repository
from support import ROOT, git, script

ACTION = ROOT / ".github" / "actions" / "gate"
ZEROS = "0" * 40


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    """main has root, fork and tip. topic leaves it at fork, with first and second. merge joins tip
    and second, and lost is what topic held before a forced push."""
    folder = tiny_repository(tmp_path_factory.mktemp("origin") / "project")
    git(folder, "config", "uploadpack.allowAnySHA1InWant", "true")
    commits = {"root": git(folder, "rev-parse", "HEAD").strip()}
    for name, *parents in [
        ("fork", "root"),
        ("tip", "fork"),
        ("first", "fork"),
        ("second", "first"),
        ("lost", "root"),
        ("merge", "tip", "second"),
    ]:
        flags = [word for parent in parents for word in ("-p", commits[parent])]
        commits[name] = git(folder, "commit-tree", "HEAD^{tree}", "-m", name, *flags).strip()
    for reference, name in [("heads/main", "tip"), ("heads/topic", "second"), ("tags/v1", "root")]:
        git(folder, "update-ref", f"refs/{reference}", commits[name])
    return folder, commits


def checkout(origin, folder, head, event_name, event):
    """Fetches one commit, as actions/checkout does, and gives the event's variables."""
    source, commits = origin
    folder.mkdir()
    git(folder, "init", "-q")
    git(folder, "remote", "add", "origin", source.as_uri())
    git(folder, "fetch", "-q", "--no-tags", "--depth=1", "origin", commits[head])
    git(folder, "checkout", "-q", "FETCH_HEAD")
    text = json.dumps(event | {"repository": {"default_branch": "main"}})
    for name, commit in commits.items():
        text = text.replace(f'"<{name}>"', f'"{commit}"')
    (folder.parent / "event.json").write_text(text)
    return {"GITHUB_EVENT_NAME": event_name, "GITHUB_EVENT_PATH": str(folder.parent / "event.json")}


REQUEST = {"pull_request": {"base": {"sha": "<fork>"}, "head": {"sha": "<second>"}}}
MOVED_ON = {"pull_request": {"base": {"sha": "<tip>"}, "head": {"sha": "<second>"}}}


@pytest.mark.parametrize(
    ("head", "event_name", "event", "given", "expected"),
    [
        ("merge", "pull_request", REQUEST, "", "tip"),
        ("second", "pull_request", MOVED_ON, "", "fork"),
        ("tip", "pull_request_target", REQUEST, "", "give the input `base`"),
        ("merge", "merge_group", {"merge_group": {"base_sha": "<tip>"}}, "", "tip"),
        ("second", "push", {"before": "<first>"}, "", "first"),
        ("second", "push", {"before": ZEROS}, "", "fork"),
        ("second", "push", {"before": ZEROS}, ZEROS, "fork"),
        ("second", "push", {"before": "<lost>", "forced": True}, "", "fork"),
        ("tip", "push", {"before": "<lost>", "forced": True}, "", "root"),
        ("tip", "push", {"before": "1" * 40, "forced": True}, "", "fork"),
        ("root", "push", {"before": ZEROS}, "", None),
        ("second", "workflow_dispatch", {}, "", "fork"),
        ("tip", "workflow_dispatch", {}, "", "Give the input `base`"),
        ("tip", "schedule", {}, "", "Give the input `base`"),
        ("tip", "schedule", {}, "v1", "root"),
        ("tip", "schedule", {}, "HEAD~1", "fork"),
        ("second", "schedule", {}, "origin/main", "tip"),
        ("tip", "schedule", {}, "--all", "cannot be fetched"),
    ],
)
def test_the_base_of_each_event(origin, tmp_path, head, event_name, event, given, expected):
    variables = checkout(origin, tmp_path / "work", head, event_name, event)
    done = subprocess.run(
        [sys.executable, "-S", ACTION / "choose_base.py", given],
        cwd=tmp_path / "work",
        env=os.environ | variables,
        capture_output=True,
        text=True,
    )
    if commit := origin[1].get(expected):
        assert (done.returncode, done.stdout) == (0, f"{commit}\n"), done.stderr
        assert git(tmp_path / "work", "cat-file", "-t", f"{commit}^{{tree}}") == "tree\n"
    elif expected:
        assert (done.returncode, done.stdout, expected in done.stderr) == (1, "", True)
    else:
        assert (done.returncode, done.stdout) == (0, "")


def step(origin, tmp_path, **inputs):
    variables = checkout(origin, tmp_path / "work", "merge", "pull_request", REQUEST)
    script(tmp_path / "make", "")  # the tests run on what is built already
    variables |= {
        "PATH": f"{tmp_path}:{os.environ['PATH']}",
        "GITHUB_ACTION_PATH": ACTION,
        "RUNNER_TEMP": tmp_path,
        "GITHUB_OUTPUT": tmp_path / "output",
        "GITHUB_STEP_SUMMARY": tmp_path / "summary",
    }
    if "BASE_LIBRARY" in inputs:
        subprocess.run(BUILD_TINY, shell=True, cwd=tmp_path / "work", check=True)
    command = ["bash", ACTION / "gate.sh"]
    done = subprocess.run(
        command, cwd=tmp_path / "work", env=variables | inputs, capture_output=True, text=True
    )
    return done, (tmp_path / "output").read_text().split()


@pytest.mark.slow
def test_the_step_builds_a_pull_request_and_warns_of_a_threshold_of_103(origin, tmp_path):
    build = f"{BUILD_TINY}\ncp tiny.so 'the other.so'"
    inputs = {
        "LIBRARY": "tiny.so\r\n\n  the other.so\n",
        "ARGUMENTS": "--operation sign\n--no-wait",
    }
    done, outputs = step(origin, tmp_path, BUILD_COMMAND=build, THRESHOLD="103", **inputs)
    assert (done.returncode, outputs) == (0, [f"base={origin[1]['tip']}", "status=0"]), done.stderr
    assert "::warning::" in done.stdout
    assert ("give threshold: 3." in done.stdout, "--threshold 3." in done.stderr) == (True, True)
    assert "the other" in (tmp_path / "summary").read_text()


@pytest.mark.slow
@pytest.mark.parametrize(("strict", "status"), [("false", 0), ("true", 3)])
def test_an_undecided_step_fails_only_if_asked_to(origin, tmp_path, strict, status):
    inputs = {"BASE_LIBRARY": "tiny.so", "LIBRARY": "tiny.so", "ARGUMENTS": "--seconds 0.001"}
    done, outputs = step(origin, tmp_path, FAIL_IF_UNDECIDED=strict, **inputs)
    assert (done.returncode, outputs) == (status, ["status=3"]), done.stderr
    assert (tmp_path / "summary").read_text().startswith("## Cycles of tiny.so against tiny.so")
