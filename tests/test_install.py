"""The package, installed in each way into a clean environment, and used outside any checkout."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from support import QUICK, ROOT, make_repository

pytestmark = pytest.mark.install
# These two ways compile everything again, which need not give fast code here.
QUICK_BUILD = {"CFLAGS": "-O0"}


def run(*command, cwd=None, **variables):
    env = {k: v for k, v in os.environ.items() if not k.startswith(("MAKE", "HBSBENCH", "XDG_"))}
    done = subprocess.run(command, cwd=cwd, env=env | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    folder = tmp_path_factory.mktemp("an énvironment")
    run(sys.executable, "-m", "venv", folder)
    return folder


def pip(venv, *arguments, **variables):
    run(venv / "bin/python", "-m", "pip", "-q", *arguments, **variables)


def install(venv, source, **variables):
    pip(venv, "uninstall", "-y", "hbsbench")
    pip(venv, "install", "-c", ROOT / "requirements.lock", source, **variables)


def listing(folder):
    return {
        path: path.stat().st_mtime_ns
        for path in folder.rglob("*")
        if path.suffix != ".pyc" and path.is_file()
    }


@pytest.fixture
def user(venv, tmp_path):
    """Runs hbsbench, and afterwards demands that it wrote only to its folder and the cache."""
    home, folder = tmp_path / "höme", tmp_path / "my résults"
    for path in (home, folder / "supercop" / "crypto_sign"):
        path.mkdir(parents=True)
    (folder / "supercop" / "do-part").touch()
    before = {}

    def hbsbench(*arguments):
        before.update(before or listing(venv))
        return run(venv / "bin/hbsbench", *arguments, cwd=folder, HOME=str(home))

    yield hbsbench
    assert listing(venv) == before
    assert {path.relative_to(home).parts[0] for path in home.iterdir()} <= {".cache"}


def smoke(user):
    answer = user(
        "kat", "--scheme", "slhdsa-128f", "--hash", "haraka", "--seed", "00" * 48, "--message", ""
    )
    assert json.loads(answer)["verified"]
    assert "hash_n_n" in user("dropin", "sphincs256", "--hash", "haraka")
    assert "haraka512" in user("hashes", "--list")


def test_a_wheel(venv, user, tmp_path):
    pip(venv, "wheel", "--no-deps", "-w", tmp_path, ROOT)
    install(venv, *tmp_path.glob("*.whl"))
    smoke(user)
    assert "Table 6" in user("table6", *QUICK, "--output", "six.json")
    user("run", "--scheme", "xmssmt-20/4", "--hash", "haraka", *QUICK, "--output", "run.json")
    assert "cpus.md" in user("tables", "six.json", "run.json")
    user("new-hash", "mine")
    assert "mine" in user("run", "--plugin", "mine.c", "--scheme", "slhdsa-128f-generic", *QUICK)
    user("report", "six.json", "run.json", "--out", "report.html")
    assert "hbsbench-tuned-aesni" in user("supercop", "export", "supercop", "--hash", "haraka")


def test_an_sdist(venv, user, tmp_path):
    pip(venv, "install", "setuptools>=77")
    code = "import sys, setuptools.build_meta as b; b.build_sdist(sys.argv[1])"
    run(venv / "bin/python", "-c", code, tmp_path, cwd=copy_of_the_project(tmp_path))
    install(venv, *tmp_path.glob("*.tar.gz"), **QUICK_BUILD)
    smoke(user)


def test_a_git_url(venv, user, tmp_path):
    copy = copy_of_the_project(tmp_path)
    make_repository(copy)
    install(venv, f"git+{copy.as_uri()}", **QUICK_BUILD)
    smoke(user)


def copy_of_the_project(tmp_path):
    left_out = shutil.ignore_patterns(".git", ".venv", "build", ".*_cache", "*.egg-info", "local")
    return shutil.copytree(ROOT, tmp_path / "copy", ignore=left_out)
