"""The gate on libraries that are built already: their pairing, their checks and their counts."""

import json
import platform
import shutil

import pytest
from hbsbench.gate import callgrind, counts
from library_support import LENIENT, PEERS, TINY, edit, library, scheme, slow_down
from support import ROOT, compile_c, hbsbench, refused, require

UNMEASURED = ["--seconds", "0.001"]
TOY_SIZES = ["--library-sizes", "68,68,2500"]
SHAKE = scheme("SLH-DSA-SHAKE-128f")


def gate(folder, base, new, *flags, **variables):
    return hbsbench(
        "gate", "--base-library", base, "--library", new, *flags, cwd=folder, **variables
    )


def tiny(folder, name, change=None):
    shutil.copytree(TINY, folder / name)
    if change:
        change(folder / name / "tiny.c")
    flags = ["-O1", "-shared", "-fPIC", "-DSET=tiny_w16", "-o", folder / f"{name}.so"]
    compile_c(*flags, "adapter.c", "tiny.c", cwd=folder / name)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    source = (PEERS / "toy_signer.c").read_text()
    for name, old, new in [
        ("same", "", ""),
        ("other", "x * 33", "x * 35"),
        ("crash", 'has("crashes")', "1"),
        ("unloadable", 'has("crashes-loading")', "1"),
    ]:
        (folder / f"{name}.c").write_text(source.replace(old, new))
        compile_c("-shared", "-fPIC", f"{name}.c", "-o", f"{name}.so", cwd=folder)
    tiny(folder, "tiny")
    tiny(folder, "slow", slow_down)
    return folder


@pytest.mark.parametrize(
    ("base", "new", "status", "phrase"),
    [
        ("same", "other", 1, "no signature that the base accepts"),
        ("same", "crash", 1, "library crashed"),
        ("same", "unloadable", 1, "library crashed"),
        ("crash", "same", 2, "the base of library crashed"),
        ("unloadable", "same", 2, "the base of library crashed"),
    ],
)
def test_a_faulty_build(built, base, new, status, phrase):
    done = gate(built, f"{base}.so", f"{new}.so", *TOY_SIZES, *LENIENT)
    assert (done.returncode, phrase in done.stderr) == (status, True), done.stderr


@pytest.mark.parametrize(
    ("base", "new", "status", "phrase"),
    [
        ([[]], [["SCRAMBLED=1"]], 1, "no longer interoperates with SLH-DSA-SHA2-128f"),
        ([[]], [[SHAKE]], 1, "no longer interoperates with SLH-DSA-SHA2-128f"),
        ([["SCRAMBLED=1"]], [[]], 3, "library interoperates with SLH-DSA-SHA2-128f"),
        ([["SCRAMBLED=1", "ATTACHED"]], [["SCRAMBLED=1", "PREFIX=A_"]], 3, "is unknown"),
        ([["PREFIX=A_"], ["PREFIX=B_"]], [["PREFIX=A_"], ["PREFIX=C_"]], 3, "C. Gone: library B."),
        ([["PREFIX=A_"]], [["PREFIX=B_"], ["PREFIX=C_"]], 2, "no row is in both"),
    ],
    ids=["scrambled", "another hash", "mended", "another interface", "other sets", "no set"],
)
def test_what_a_library_implements_is_compared(tmp_path, base, new, status, phrase):
    done = gate(
        tmp_path, library(tmp_path / "a.so", *base), library(tmp_path / "b.so", *new), *UNMEASURED
    )
    said = " ".join((done.stdout + done.stderr).split())
    assert (done.returncode, phrase in said) == (status, True), said


def test_a_set_does_not_escape_the_selection_by_changing_its_sizes(tmp_path):
    base = library(tmp_path / "a.so", ["PREFIX=A_"], ["PREFIX=B_"])
    new = library(tmp_path / "b.so", ["PREFIX=A_"], ["PREFIX=B_", scheme("SLH-DSA-SHA2-192f")])
    done = gate(tmp_path, base, new, "--scheme", "slhdsa-128f", *UNMEASURED)
    assert (done.returncode, "library B no longer" in done.stderr) == (1, True)


@pytest.mark.slow
@pytest.mark.parametrize(
    "flags",
    [
        ["tiny.so", "a=slow.so", "--base-library", "tiny.so", "--library", "b=tiny.so"],
        ["b=slow.so", "a=slow.so", "--base-library", "a=tiny.so", "--library", "b=slow.so"],
    ],
    ids=["in order", "by name"],
)
def test_a_regression_in_the_first_of_two_libraries_fails(built, flags):
    done = gate(built, *flags, "--operation", "sign", *LENIENT, "--format", "benchmark")
    verdicts = {entry["name"]: entry["extra"].split(":")[0] for entry in json.loads(done.stdout)}
    assert (done.returncode, verdicts) == (1, {"a sign": "slower", "b sign": "ok"})


@pytest.mark.parametrize(
    ("flags", "phrase"),
    [
        (["--library", "b.so"], "1 of --base-library and 2 of --library"),
        (["--library", "b.so", "--base-library", "c=c.so"], "needs one --library of that name"),
        (["--build", "make"], "built already"),
        (["--counts", "--no-instructions"], "hbsbench's own code"),
        ([*TOY_SIZES, "--library-sizes", "1,2,3"], "two --library-sizes"),
    ],
)
def test_a_mistake_gets_one_line(built, flags, phrase):
    refused(gate(built, "same.so", "same.so", *flags), phrase)


@pytest.mark.slow
def test_a_process_that_outlasts_the_time_is_stopped(built):
    """Were it not, the library would be found to hang, and the status would be 1."""
    flags = [*TOY_SIZES, "--seconds", "2", "--library-timeout", "100", "--operation", "sign"]
    done = gate(built, "same.so", "same.so", *flags, TOY_FAULT="hangs-late")
    assert (done.returncode, "not measured in time" in done.stderr) == (3, True)


def test_a_timeout_that_is_too_short_for_both_builds_blames_no_change(built):
    flags = [*TOY_SIZES, "--library-timeout", "0.1"]
    refused(gate(built, "same.so", "same.so", *flags, TOY_FAULT="hangs"), "both builds", "raise")


@pytest.mark.slow
def test_a_slow_stateful_library_is_measured_sparingly(tmp_path, monkeypatch):
    from hbsbench.gate import libraries, runner, timed
    from hbsbench.running.libraries import Request
    from hbsbench.running.processes import Plan

    monkeypatch.setattr(runner, "PLANNED_PROCESSES", 10**6)
    request = Request("x", library(tmp_path / "a.so", [scheme("XMSSMT-SHA2_20/4_256")]))
    settings = timed.Settings(10, 600, Plan(0, wait=False))
    found = libraries.compare(libraries.of_files([(request, request)]), [], settings)
    assert [(row.what, row.verdict) for row in found.rows] == [
        (operation, "ok") for operation in ("keygen", "sign", "verify")
    ]


# ---- Counts ----


@pytest.fixture
def valgrind():
    require(callgrind.is_present(), "valgrind")


def changes(done):
    return {entry["name"]: entry["extra"].split(":")[0] for entry in json.loads(done.stdout)}


@pytest.mark.slow
def test_counts_against_another_build_and_a_baseline(built, tmp_path, valgrind):
    done = gate(
        built, "tiny.so", "slow.so", "--counts", "--threshold", "0", "--format", "benchmark"
    )
    assert (done.returncode, list(changes(done).values())) == (1, ["ok", "slower", "ok"])

    stored = ["gate", "--counts", "--baseline", tmp_path / "counts.json", "--library"]
    assert hbsbench(*stored, "tiny.so", "--accept", cwd=built).returncode == 0
    assert "Exactly as before: 3 figures" in hbsbench(*stored, "tiny.so", cwd=built).stdout
    assert hbsbench(*stored, "slow.so", cwd=built).returncode == 1
    assert hbsbench(*stored, "slow.so", "--operation", "verify", cwd=built).returncode == 0


def test_a_stored_library_must_go_on_interoperating():
    before = counts.load(ROOT / "tests" / "fixtures" / "counts-library-v1.json")
    after = before.model_copy(update={"interoperates": {}})
    assert [counts.compare("", before, new, {}, 0).exit_status for new in (before, after)] == [0, 1]


@pytest.mark.slow
def test_counts_that_do_not_repeat_decide_nothing(tmp_path, valgrind):
    def unseeded(source):
        adapter = source.with_name("adapter.c")
        edit(adapter, "    randombytes(sk,", "    getentropy(sk,")
        edit(adapter, '#include "tiny.h"', '#include "tiny.h"\n#include <sys/random.h>')
        waiting = "for (volatile int i = *(uint16_t *)sk; i > 0;) i = i - 1;"
        edit(adapter, "    *siglen =", f"{waiting}\n*siglen =")

    tiny(tmp_path, "a", unseeded)
    done = gate(tmp_path, "a.so", "a.so", "--counts")
    assert (done.returncode, "library sign differ from run to run" in done.stderr) == (3, True)
    assert "keygen" not in done.stderr.splitlines()[-1]


@pytest.mark.slow
def test_code_that_valgrind_cannot_run_gets_a_remedy(tmp_path, valgrind):
    """The library takes an illegal instruction only under Valgrind, as AVX-512 code would."""
    require(platform.system() == "Linux", "Linux")

    def trapping(source):
        trap = 'if (getenv("LD_PRELOAD")) __asm__(".word 0xffff, 0xffff");'
        edit(source, "    node x = in;", f"    {trap}\n    node x = in;")
        edit(source, "#include <string.h>", "#include <stdlib.h>\n#include <string.h>")

    tiny(tmp_path, "a", trapping)
    done = gate(tmp_path, "a.so", "a.so", "--counts")
    assert (done.returncode, "such as AVX-512" in done.stderr.splitlines()[-1]) == (2, True)


def test_without_valgrind_a_library_cannot_be_counted(built, tmp_path):
    refused(gate(built, "tiny.so", "tiny.so", "--counts", PATH=str(tmp_path)), "Valgrind")
