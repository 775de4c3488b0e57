"""`replay` measures the same rows with the same inputs, or nothing."""

import json
import shutil

import pytest
from hbsbench.formats import results
from support import QUICK, ROOT, compile_c, hbsbench, refused, succeeds

FIXTURES = ROOT / "tests" / "fixtures"


def replayed(path, *flags, cwd):
    done = hbsbench(
        "replay", path, "--output", "again.json", "--force", "--no-wait", *flags, cwd=cwd
    )
    assert done.returncode == 0, done.stderr
    return results.load(cwd / "again.json"), done.stderr


def rows(result):
    return [(s.spec, s.name, s.operation, s.message_bytes, s.work) for s in result.series]


def test_the_same_rows_seed_and_inputs(tmp_path):
    flags = ["--hash", "haraka,areion", "--operation", "verify", "--message-bytes", "0,1k"]
    succeeds("run", "--scheme", "slhdsa-128f", *flags, *QUICK, "--output", tmp_path / "run.json")
    stored, (again, told) = results.load(tmp_path / "run.json"), replayed("run.json", cwd=tmp_path)
    assert (rows(again), again.method.seed) == (rows(stored), stored.method.seed)
    assert "are as they were" in told


def test_it_says_how_the_machine_and_the_build_differ(tmp_path):
    document = json.loads(
        succeeds("run", "--scheme", "sphincs256", "--hash", "haraka", *QUICK, "--format", "json")
    )
    document["machine"]["cpu"], document["build"]["compiler"] = "Made-up CPU", "cc 1"
    (tmp_path / "run.json").write_text(json.dumps(document))
    lines = [line for line in replayed("run.json", cwd=tmp_path)[1].splitlines() if "(was " in line]
    assert [line.split(":")[0].strip() for line in lines] == ["CPU", "compiler"]
    assert "Made-up CPU" in lines[0].partition("(was ")[2]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["result-v1.json", "result-hashes-v1.json"])
def test_a_run_of_the_release(tmp_path, name):
    stored, (again, _) = results.load(FIXTURES / name), replayed(FIXTURES / name, cwd=tmp_path)
    assert [row[:4] for row in rows(again)] == [row[:4] for row in rows(stored)]
    assert {(h.name, h.mode, h.input_bytes) for h in again.hashes} == {
        (h.name, h.mode, h.input_bytes) for h in stored.hashes
    }


@pytest.mark.slow
def test_a_plugin_and_a_library_must_be_the_same_ones(tmp_path):
    code = tmp_path / "code"
    code.mkdir()
    succeeds("new-hash", "mine", cwd=code)
    flags = [
        "--plugin",
        code / "mine.c",
        "--plugin-flags=-O1",
        "--hash",
        "mine",
        "--scheme",
        "sphincs256",
    ]
    flags += ["--library", f"toy={code / 'toy.so'}"]
    compile_c("-shared", "-fPIC", ROOT / "tools/trust/known_loops.c", "-o", code / "toy.so")
    succeeds("run", *flags, "--library-sizes", "1,1,59", *QUICK, "--output", tmp_path / "run.json")

    def attempt(*more):
        return hbsbench("replay", "run.json", "--no-wait", *more, cwd=tmp_path)

    right = ["--search", code, "--plugin-flags=-O1"]
    refused(attempt(), "plug-in mine.c is gone", "--search")
    refused(attempt("--search", code), "give --plugin-flags=-O1")
    again, _ = replayed("run.json", *right, cwd=tmp_path)
    assert rows(again) == rows(results.load(tmp_path / "run.json"))
    with (code / "toy.so").open("ab") as file:
        file.write(b"\0")
    refused(attempt(*right), "toy.so has changed")
    (code / "toy.so").unlink()
    refused(attempt(*right), "library toy.so is gone")
    with (code / "mine.c").open("a") as file:
        file.write("/* changed */\n")
    refused(attempt(*right), "mine.c has changed")


def test_what_cannot_be_replayed(tmp_path):
    refused(hbsbench("replay", FIXTURES / "result-import-v1.json"), "imported from SUPERCOP")
    path = shutil.copy(FIXTURES / "result-v2.json", tmp_path)
    refused(hbsbench("replay", path, "--output", path, "--force"), "is the stored run")
