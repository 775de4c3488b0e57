"""Others' code beside ours: shared libraries, and OpenSSL's hashes."""

import json
import subprocess

import pytest
from hbsbench.base.errors import HbsError
from hbsbench.formats import results
from hbsbench.toolchain import api_header, building, worker
from support import BUILD, QUICK, ROOT, compile_c, hbsbench, refused, require, rows_of, succeeds

OURS = ["run", "--scheme", "sphincs256", "--hash", "haraka", *QUICK]
SIZES = ["--library-sizes", "68,68,2500"]
API = """#define CRYPTO_PUBLICKEYBYTES 68
#define CRYPTO_SECRETKEYBYTES 68
#define CRYPTO_BYTES 2500
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """toy.so has crypto_sign, and renamed.so has it only with a prefix."""
    folder = tmp_path_factory.mktemp("a folder, with = in it")
    flags = ["-O1", "-pthread", "-shared", "-fPIC", ROOT / "tests" / "peers" / "toy_signer.c"]
    compile_c(*flags, "-o", folder / "toy.so")
    renames = [f"-D{f}=PQ_{f}" for f in ("crypto_sign_keypair", "crypto_sign", "crypto_sign_open")]
    compile_c(*flags, *renames, "-o", folder / "renamed.so")
    compile_c(*flags, "-Dcrypto_sign_open=a", "-Dxmss_sign=b", "-o", folder / "neither.so")
    return folder


def test_a_library_is_a_row_of_the_same_table(built, tmp_path):
    (tmp_path / "toy.so").symlink_to(built / "toy.so")
    (tmp_path / "api.h").write_text(API)
    table = succeeds(*OURS, "--library", "mine=toy.so", "--output", "run.json", cwd=tmp_path)
    assert [line.split()[0] for line in table.splitlines() if "×" in line and "±" in line] == [
        "mine"
    ] * 3
    result = results.load(tmp_path / "run.json")
    mine = [series for series in result.series if series.name == "mine"]
    assert [(s.operation, s.check, s.scheme) for s in mine] == [
        (operation, "round-trip", "unknown") for operation in results.OPERATIONS
    ]
    assert str(tmp_path) not in (tmp_path / "run.json").read_text()


def test_a_prefix_and_a_library_alone(built):
    library = ["--library", f"x={built}/renamed.so", "--library-prefix", "x=PQ_", *SIZES]
    rows = rows_of(succeeds("run", *library, *QUICK, "--format", "csv"))
    assert [(row["name"], row["engine"], row["compiler"]) for row in rows] == [
        ("x", "external", "")
    ] * 3


def test_the_xmss_references_interface_is_timed_over_a_window(built):
    flags = [
        "--scheme",
        "xmss-10-masked",
        "--hash",
        "haraka",
        "--library",
        f"ref={built}/renamed.so",
    ]
    rows = rows_of(succeeds("run", *flags, *QUICK, "--rounds", "32", "--format", "csv"))
    (sign,) = (row for row in rows if (row["name"], row["operation"]) == ("ref", "sign"))
    assert (sign["statistic"], sign["window"], sign["worst"]) == ("mean", "1008", "")
    assert (sign["scheme"], sign["speedup_over"]) == ("xmss-10", "haraka-masked")


@pytest.mark.parametrize(
    ("fault", "phrase"),
    [
        ("crashes-loading", "crashed"),
        ("crashes", "crashed"),
        ("crashes-late", "crashed"),
        ("crashes-in-the-second-process", "crashed"),
        ("exits", "exited with status 0"),
        ("hangs", "hung"),
        ("hangs-late", "hung"),
        ("fails", "returned -3 from key generation"),
        ("rejects-all", "rejects its own signature"),
        ("goes-wrong-late", "rejects its own signature"),
        ("accepts-all", "accepts a damaged signature"),
    ],
)
def test_a_faulty_library_is_reported_and_the_other_rows_survive(built, tmp_path, fault, phrase):
    flags = ["--library", f"bad={built}/toy.so", *SIZES, "--output", tmp_path / "run.json"]
    if fault.startswith("hangs"):
        flags += ["--library-timeout", "1"]
    done = hbsbench(*OURS, *flags, "--format", "csv", cwd=tmp_path, TOY_FAULT=fault)
    assert done.returncode == 1
    assert f"bad {phrase}" in done.stderr.splitlines()[-1]
    assert [row["hash"] for row in rows_of(done.stdout)] == ["haraka"] * 3
    (failure,) = results.load(tmp_path / "run.json").failures
    assert (failure.kind, failure.name, phrase in failure.reason) == ("library", "bad", True)


@pytest.mark.parametrize("habit", ["sleeps", "starts-threads", "has-a-timer", "resets-signals"])
def test_a_library_that_cannot_be_interrupted_runs_whole_and_its_core_is_unknown(built, habit):
    flags = ["--library", f"odd={built}/toy.so", *SIZES, *QUICK, "--format", "csv"]
    done = hbsbench("run", *flags, TOY_FAULT=habit)
    assert done.returncode == 0, done.stderr
    assert {row["core"] for row in rows_of(done.stdout)} == {"unknown"}
    assert "signals, threads or sleeps" in done.stderr


def test_a_library_that_borrows_the_stack_pointer_is_watched_like_our_own_code(built):
    flags = ["--library", f"odd={built}/toy.so", *SIZES, "--format", "csv"]
    rows = rows_of(succeeds(*OURS, *flags, TOY_FAULT="borrows-the-stack-pointer"))
    assert len({row["core"] == "unknown" for row in rows if row["operation"] == "sign"}) == 1


def test_sizes_that_are_too_small_are_found_out(built):
    flags = ["--library", f"a={built}/toy.so", "--library-sizes", "60,68,2500"]
    done = hbsbench("run", *flags, *QUICK)
    assert (done.returncode, done.stdout) == (1, "")
    assert "wrote past the 60 bytes of a public key" in done.stderr


@pytest.mark.parametrize(
    ("flags", "phrase"),
    [
        (["a=neither.so", *SIZES], "lacks the symbols crypto_sign_keypair"),
        (["a=renamed.so"], "say which set"),
        (["a=none.so"], "no such file"),
        ([f"a={ROOT / 'README.md'}"], "does not load"),
        (["toy.so"], "not NAME=FILE.so"),
        (["haraka=toy.so"], "another row"),
        (["a=toy.so", "--library", "a=renamed.so"], "another row"),
        (["a=toy.so"], "no api.h"),
        (["a=toy.so", "--library-sizes", "1,2"], "not three sizes"),
        (["a=toy.so", "--library-sizes", "b=1,2,3"], "names no library"),
    ],
)
def test_a_mistake_gets_one_line(built, flags, phrase):
    refused(hbsbench(*OURS, "--library", *flags, cwd=built), phrase)


@pytest.mark.parametrize(
    "text",
    [
        API.replace("\n", " /* bytes */\r\n").encode("utf-8-sig"),
        API.replace("CRYPTO", "PQ_CRYPTO").replace("#define ", " # define\t").encode(),
        (API.replace("2500", "(4 + \\\n 78UL * N) // sum") + "#define N 0x20\n").encode(),
        (API.replace("2500", "2 * HALF") + '#include "params.h"\n#include "none.h"\n').encode(),
    ],
)
def test_api_h_as_people_write_it(tmp_path, text):
    (tmp_path / "params.h").write_text('#include "api.h"\n#define HALF (1 << 10) + 452\n')
    (tmp_path / "api.h").write_bytes(text)
    assert api_header.read_api(tmp_path / "api.h") == api_header.sizes_of(68, 68, 2500)


@pytest.mark.parametrize(
    "value", ["SPX_BYTES", "CRYPTO_BYTES", "1/0", "-5", "1\n#define CRYPTO_BYTES 2"]
)
def test_an_api_h_that_does_not_settle_the_sizes_is_refused(tmp_path, value):
    (tmp_path / "api.h").write_text(API.replace("2500", value))
    with pytest.raises(HbsError, match="--library-sizes"):
        api_header.read_api(tmp_path / "api.h")


@pytest.mark.parametrize("engine", ["tuned", "paper"])
@pytest.mark.parametrize("name", ["sha256", "shake256"])
@pytest.mark.parametrize(("scheme", "seed"), [("sphincs256", 1088), ("xmssmt-20/4", 96)])
def test_openssl_gives_the_same_bytes(scheme, seed, name, engine):
    require(worker.info()["openssl"], "libssl-dev")
    inputs = [bytes(i % 251 for i in range(seed)), b"m" * 300]
    ours, theirs = (
        list(worker.replies("kat", f"{scheme}:{hash_}::{e}", 0, inputs=inputs))[-1]
        for hash_, e in ((name, "tuned"), (f"openssl-{name}", engine))
    )
    assert theirs == ours
    assert theirs["verified"]


def test_an_openssl_row_names_its_version():
    require(worker.info()["openssl"], "libssl-dev")
    flags = ["--scheme", "sphincs256", "--hash", "openssl-sha256", *QUICK, "--format", "json"]
    series = json.loads(succeeds("run", *flags))["series"][0]
    assert (series["hash"], series["check"]) == ("openssl-sha256", "known-answer")
    assert series["kernels"]["wide"].startswith("OpenSSL ")


def test_without_openssl_the_worker_builds_and_says_what_to_install(tmp_path):
    (tmp_path / "have_openssl.h").write_text("#define HBS_HAVE_OPENSSL 0\n")
    asked = ["make", "-s", "--eval=objects: ; @echo $(WORKER_OBJECTS)", "objects"]
    objects = subprocess.check_output(asked, cwd=ROOT, env=building.environment(BUILD), text=True)
    rest = [name for name in objects.split() if not name.endswith("/openssl.o")]
    flags = [f"-I{tmp_path}", "-I.", "-Iinclude", "-pthread", "-o", tmp_path / "worker"]
    compile_c(
        *flags,
        "measure/checks/openssl.c",
        *rest,
        "-ldl",
        *(["-lcrypto"] if worker.info()["openssl"] else []),
        cwd=ROOT,
    )
    flags = ["--scheme", "sphincs256", "--hash", "openssl-sha256"]
    refused(hbsbench("run", *flags, HBSBENCH_WORKER=str(tmp_path / "worker")), "libssl-dev")
