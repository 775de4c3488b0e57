"""The gate in another project's repository: its builds, its settings and its mistakes."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from hbsbench.gate import trees
from library_support import (
    BUILD_TINY,
    LENIENT,
    TINY,
    edit,
    slow_down,
    state_of,
    tiny_repository,
)
from support import git, hbsbench, make_repository, refused

LOCAL = ["-c", "protocol.file.allow=always"]
UNMEASURED = ["--seconds", "0.001"]


@pytest.fixture
def project(tmp_path):
    (tmp_path / "scratch").mkdir()
    return tiny_repository(tmp_path / 'it\'s a "project"')


def gate(project, *flags, cwd=None, **variables):
    scratch, before = project.parent / "scratch", state_of(project)
    done = hbsbench("gate", *flags, cwd=cwd or project, TMPDIR=str(scratch), **variables)
    assert (list(scratch.iterdir()), state_of(project)) == ([], before)
    return done


def last_line(done):
    return done.stderr.splitlines()[-1]


@pytest.mark.slow
def test_the_example_passes_from_a_subfolder_and_fails_once_it_is_slower(project):
    shutil.copy(TINY / "hbsbench.toml", project)
    (project / "below").mkdir()
    done = gate(project, "--base", "HEAD", *LENIENT, "--format", "benchmark", cwd=project / "below")
    assert (done.returncode, "has another build command" in done.stderr) == (0, True), done.stderr
    names = [entry["name"] for entry in json.loads(done.stdout)]
    assert names == [f"{w} {op}" for w in ("w16", "w256") for op in ("keygen", "sign", "verify")]

    slow_down(project / "tiny.c")
    done = gate(project, "--base", "HEAD", *LENIENT, "--library", "w16.so", "--operation", "sign")
    assert (done.returncode, "failed: w16 sign +" in last_line(done)) == (1, True)


def test_a_base_gets_the_adapter_that_it_lacks_and_flags_stay_text(project):
    git(project, "rm", "-q", "--cached", "adapter.c", "hbsbench.toml")
    git(project, "commit", "-qm", "before the adapter")
    (project / "hbsbench.toml").unlink()
    build = BUILD_TINY.replace("tiny.so", "'$(a) \"b\".so'")
    done = gate(
        project, "--base", "HEAD", "--build", build, "--library", '$(a) "b".so', *UNMEASURED
    )
    assert (done.returncode, "lacks the adapter adapter.c" in done.stderr) == (3, True)
    assert '$(a) "b" sign was not measured in time' in last_line(done)


def test_a_changed_signature_is_wrong(project):
    edit(project / "tiny.c", "ROUNDS = 8", "ROUNDS = 7")
    done = gate(project, "--base", "HEAD", *UNMEASURED)
    assert (done.returncode, "no signature that the base accepts" in last_line(done)) == (1, True)


@pytest.mark.parametrize("whose", ["the working tree", "the base HEAD"])
@pytest.mark.parametrize(
    ("step", "phrase"),
    [
        ("exit 7", "does not build (the command ended with status 7)"),
        ("mv tiny.so other.so", "made no tiny.so, but other.so"),
        ("sleep 600 & wait", "did not build within 1.5 seconds; raise --build-timeout"),
    ],
)
def test_a_failed_build_gets_its_log_and_says_whose_it_is(project, whose, step, phrase):
    (project / "tiny.so").write_text("a committed one must not pass for new")
    (project / "step.sh").write_text("touch tiny.so")
    failing = f"seq 1 50; touch tiny.so; {step}"
    if whose == "the base HEAD":
        (project / "step.sh").write_text(failing)
    git(project, "add", ".")
    git(project, "commit", "-qm", "step")
    (project / "step.sh").write_text("touch tiny.so" if whose == "the base HEAD" else failing)
    timeout = ["--build-timeout", "1.5"] if "sleep" in step else []
    done = gate(project, "--base", "HEAD", "--build", "sh step.sh", *timeout)
    assert (done.returncode, done.stdout) == (2, "")
    assert last_line(done).startswith(f"hbsbench: {whose}")
    assert phrase in last_line(done)
    assert done.stderr.splitlines()[-21:-1] == [f"  {number}" for number in range(31, 51)]


def test_a_committed_library_does_not_pass_for_a_new_one(project):
    subprocess.run(BUILD_TINY, shell=True, cwd=project, check=True)
    git(project, "add", ".")
    done = gate(project, "--base", "HEAD", "--build", "true")
    assert (done.returncode, "made no tiny.so" in last_line(done)) == (2, True)


def test_a_hooks_variables_do_not_reach_the_build(project):
    variables = {"GIT_DIR": str(project / ".git"), "GIT_INDEX_FILE": str(project / ".git/index")}
    done = gate(project, "--base", "HEAD", "--build", "touch new; git add new", **variables)
    assert (done.returncode, "not a git repository" in done.stderr) == (2, True)


# ---- Copies ----


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_text() for path in files}


def repository(folder, **texts):
    folder.mkdir()
    for name, text in texts.items():
        (folder / name).write_text(text)
    make_repository(folder)
    return folder


@pytest.fixture
def nested(tmp_path):
    """The base has version 1 of a submodule within a submodule, and HEAD has version 2."""
    inner = repository(tmp_path / "inner", version="1")
    middle = repository(tmp_path / "middle", a="")
    top = repository(tmp_path / "top", b="")
    git(middle, *LOCAL, "submodule", "add", "-q", inner.as_uri(), "in ner")
    git(middle, "commit", "-qm", "inner")
    git(top, *LOCAL, "submodule", "add", "-q", "--name", "other name", middle.as_uri(), "mid")
    git(top, "commit", "-qm", "middle")
    (inner / "version").write_text("2")
    git(inner, "commit", "-qam", "2")
    git(middle / "in ner", *LOCAL, "pull", "-q")
    git(middle, "commit", "-qam", "2")
    git(top / "mid", *LOCAL, "pull", "-q")
    git(top, *LOCAL, "commit", "-qam", "2")
    git(top, *LOCAL, "submodule", "update", "-q", "--init", "--recursive")
    return top


def base_of(top, folder):
    before = state_of(top)
    empty = trees.copy_commit(top, git(top, "rev-parse", "HEAD~1").strip(), folder)
    assert state_of(top) == before
    return contents(folder).get("mid/in ner/version"), empty


def test_each_copy_has_its_own_version_of_the_submodules(nested, tmp_path):
    (nested / "mid" / "in ner" / "version").write_text("3, not committed")
    assert trees.copy_working_tree(nested, tmp_path / "new") == []
    assert contents(tmp_path / "new")["mid/in ner/version"] == "3, not committed"
    assert base_of(nested, tmp_path / "old") == ("1", [])

    git(nested, "rm", "-qrf", "mid")
    assert base_of(nested, tmp_path / "removed") == ("1", [])


def test_a_shallow_submodules_commit_is_fetched_elsewhere(nested, tmp_path):
    flags = ["--recurse-submodules", "--shallow-submodules"]
    git(tmp_path, *LOCAL, "clone", "-q", *flags, nested.as_uri(), "shallow")
    assert base_of(tmp_path / "shallow", tmp_path / "old") == ("1", [])


def test_a_submodule_that_is_not_checked_out_is_named(nested, tmp_path):
    git(tmp_path, "clone", "-q", nested, "plain")
    flags = ["--base", "HEAD~1", "--build", "cat mid/a", "--library", "a.so"]
    done = hbsbench("gate", *flags, cwd=tmp_path / "plain")
    assert (done.returncode, "the submodule mid is not checked out" in done.stderr) == (2, True)


def test_a_copy_keeps_modes_and_links_and_leaves_old_products_out(tmp_path):
    top = repository(
        tmp_path / "top", source="old", gone="", **{".gitattributes": "* export-ignore"}
    )
    (tmp_path / "outside").write_text("outside")
    links = {"relative": "source", "absolute": top / "source", "escaping": "../outside"}
    for name, goal in links.items():
        (top / name).symlink_to(goal)
    (top / "source").chmod(0o755)
    git(top, "add", ".")
    git(top, "commit", "-qm", "links")
    (top / "source").write_text("new")
    (top / "gone").unlink()
    (top / "out").mkdir()
    for name in ("added.c", "stale.o", "out/CMakeCache.txt", "out/Makefile"):
        (top / name).write_text("")

    old, new = tmp_path / "copies" / "old", tmp_path / "copies" / "new"
    trees.copy_working_tree(top, new)
    trees.copy_commit(top, "HEAD", old)
    for folder, text, own in ((old, "old", "gone"), (new, "new", "added.c")):
        trees.redirect_links(top, folder)
        same = dict.fromkeys(("source", "relative", "absolute"), text)
        rest = {".gitattributes": "* export-ignore", "escaping": "outside", own: ""}
        assert contents(folder) == same | rest
        assert os.access(folder / "source", os.X_OK)
        assert (folder / "relative").readlink() == Path("source")


# ---- Settings ----

SETTINGS = 'build = "echo made $((6 * 7))"\nlibrary = "a.so"\n'


@pytest.mark.parametrize(
    "data",
    [
        SETTINGS.replace("\n", "  # why\r\n").encode("utf-8-sig"),
        SETTINGS.encode("utf-16"),
        f"[gate]\n{SETTINGS}threshold = '3%'\nbuild_timeout = 60\n".encode(),
        SETTINGS.replace('"a.so"', '{ mine = "a.so" }\nlibrary-sizes = [1, 2, 3]').encode(),
    ],
)
def test_settings_as_people_write_them(project, data):
    (project / "hbsbench.toml").write_bytes(data)
    done = gate(project, "--base", "HEAD")
    assert ("  made 42\n" in done.stderr, "made no a.so" in done.stderr) == (True, True)


@pytest.mark.parametrize(
    ("line", "phrase"),
    [
        ("treshold = 3", "hbsbench.toml, line 3: unknown key 'treshold'; did you mean threshold?"),
        ("\n[colours]\nx = 1", "line 4: unknown key 'colours'; use build,"),
        ("threshold = -1", "line 3: threshold: '-1' is no percentage"),
        ("seconds = true", "line 3: seconds: give one string or number"),
        ("operation = ['sing']", "line 3: operation: 'sing' is no operation"),
        ("library-api = 'a'\nlibrary_api = 'b'", "line 4: library-api is given twice"),
        ("seconds = ", "not valid TOML: Invalid value (at line 3"),
    ],
)
def test_a_mistake_in_the_settings_is_named_with_its_line(project, line, phrase):
    (project / "hbsbench.toml").write_text(f"{SETTINGS}{line}\n")
    refused(gate(project, "--base", "HEAD"), phrase)


@pytest.mark.parametrize(
    ("flags", "phrase"),
    [
        (["--build", "make"], "--build needs --library"),
        (["--library", "a.so"], "needs the command that builds it"),
        (["--build", " ", "--library", "a.so"], "needs the command that builds it"),
        (["--build", "make", "--library", "../a.so"], "lies outside the repository"),
        (["--build", "make", "--library", "a.so", "--library", "a.so"], "two libraries"),
        (["--build", "make", "--library", "a.so", "--hash", "haraka"], "hbsbench's own code"),
        (["--build", "make", "--library", "a.so", "--scheme", "nothing"], "unknown scheme"),
        ([], "--build and --library, or in hbsbench.toml"),
    ],
)
def test_a_mistake_in_the_flags_gets_one_line(project, flags, phrase):
    (project / "hbsbench.toml").unlink()
    refused(gate(project, "--base", "HEAD", *flags), phrase)
