"""Exported folders, built by SUPERCOP's rules and tried as it tries them."""

import re
import subprocess

import libhbs
import pytest
from hbsbench.running import selection
from hbsbench.supercop import names
from support import ROOT, compile_c, hbsbench, refused, succeeds

ONE = ["--hash", "haraka", "--isa", "aesni", "--engine", "paper"]
FOLDER = "crypto_sign/sphincs256haraka/hbsbench-paper-aesni"


@pytest.fixture
def tree(tmp_path):
    (tmp_path / "crypto_sign").mkdir()
    (tmp_path / "do-part").write_text("theirs")
    return tmp_path


def contents(tree):
    return {str(p.relative_to(tree)): p.read_text() for p in tree.rglob("*") if p.is_file()}


def test_both_published_checksums_and_the_list_of_what_was_written(tree):
    listed = succeeds("supercop", "export", tree, "--hash", "chacha12").splitlines()
    primitive = tree / "crypto_sign" / "sphincs256"
    assert (primitive / "checksumsmall").read_text() == (
        "9b67cca32570e8b5f3f49d988a7ca7a56eee919fd3446712211e589aabf87f1f\n"
    )
    assert (primitive / "checksumbig").read_text() == (
        "87885c6e1f63decc67f3521b77c9f75a785384d54fddb2f5b999c7d19df8d567\n"
    )
    assert set(listed) == {*map(str, primitive.iterdir()), str(tree / "hbsbench-export.json")}
    assert len(list(primitive.glob("*/api.h"))) == len(libhbs.ISAS) * len(libhbs.ENGINES)
    assert "amd64\n" in (primitive / "hbsbench-tuned-aesni" / "architectures").read_text()


KINDS = [
    ("sphincs256", "chacha12", "aesni", "paper"),
    ("sphincs256", "haraka", "vaes256", "tuned"),
    ("sphincs256", "areion", "portable", "tuned"),
    ("sphincs256", "sha256", "avx512", "tuned"),
    ("xmssmt-20/4-masked", "simpira", "avx512", "tuned"),
    ("xmssmt-20/4", "haraka", "aesni", "tuned"),
    ("XMSSMT-SHAKE_20/4_256", None, "aesni", "paper"),
    ("slhdsa-128f", "haraka", "aesni", "tuned"),
    ("slhdsa-128f-generic", "chacha12", "aesni", "tuned"),
    ("SLH-DSA-SHA2-192f", None, "vaes256", "tuned"),
    ("lms-n24-h5-w2-l2", "sha256", "vaes256", "tuned"),
    ("slhdsa-n24-h4-d2-a5-k9-lgw3", "sha256", "aesni", "tuned"),
]
COMPILERS = [("gcc", "-O"), ("clang", "-O3"), ("gcc", "-O3"), ("clang", "-O")]


def marks(kind, compiler):
    """One case is quick. With the slow ones, each kind meets both compilers and both levels."""
    if (kind, compiler) == (7, 3):
        return []
    return pytest.mark.slow if compiler // 2 == kind % 2 else pytest.mark.exhaustive


@pytest.mark.parametrize(
    ("scheme", "hash_", "isa_", "engine", "compiler", "level"),
    [
        pytest.param(*kind, *compiler, marks=marks(i, j))
        for i, kind in enumerate(KINDS)
        for j, compiler in enumerate(COMPILERS)
    ],
)
def test_a_folder_builds_alone_and_meets_every_demand(
    tree, scheme, hash_, isa_, engine, compiler, level
):
    flags = ["--scheme", scheme, "--isa", isa_, "--engine", engine]
    if hash_:
        flags += ["--hash", hash_]
    succeeds("supercop", "export", tree, *flags)
    (api,) = tree.glob("crypto_sign/*/*/api.h")
    folder = api.parent
    assert re.fullmatch(r"[a-z0-9]+", folder.parent.name)
    assert re.fullmatch(r'(#define CRYPTO_[A-Z]+ (\d+|"[\w.-]+")\n){5}', api.read_text())

    rules = ["-march=native", level, "-fwrapv", "-fPIC", "-fPIE", "-Wall", "-DSUPERCOP"]
    rules.append("-DCRYPTO_NAMESPACE(name)=space_##name")
    compile_c(*rules, "-c", *folder.glob("*.c"), compiler=compiler, cwd=folder)
    objects = list(folder.glob("*.o"))
    symbols = subprocess.check_output(["nm", "-g", "--defined-only", *objects], text=True)
    assert {name[:6] for name in re.findall(r" [A-Z] (\w+)", symbols)} == {"space_"}

    driver = tree / "try"
    source = ROOT / "tests" / "peers" / "try_folder.c"
    compile_c(*rules, "-iquote", folder, source, *objects, "-o", driver, compiler=compiler)
    done = subprocess.run([driver], capture_output=True)
    if not libhbs.has_tier(isa_):
        assert b"crypto_sign_keypair" in done.stderr  # refused, and no illegal instruction
    libhbs.require_tier(isa_)
    assert (done.returncode, done.stderr) == (0, b"")
    ours = libhbs.Scheme(hash_, name=scheme)
    public, secret = ours.keygen(bytes(i % 256 for i in range(ours.size("seed"))))
    message = bytes(255 - i for i in range(59))
    assert done.stdout == public + secret + ours.sign_stateful(message, secret)[1] + message


def test_only_what_is_checked_for_constant_time_claims_it(tree):
    succeeds("supercop", "export", tree, "--hash", "haraka")
    for goal in ("goal-constbranch", "goal-constindex"):
        claims = {path.parent.name.removeprefix("hbsbench-") for path in tree.rglob(goal)}
        assert claims == {"tuned-portable", "tuned-aesni", "tuned-vaes256", "paper-aesni"}


def test_xmss_is_labelled_as_for_benchmarking_only(tree):
    succeeds("supercop", "export", tree, "--scheme", "xmssmt-20/4", *ONE)
    (primitive,) = (tree / "crypto_sign").iterdir()
    assert primitive.name == "xmssmt20d4harakabenchonly"
    for path in [primitive / "description", *primitive.glob("*/*.c")]:
        assert "FOR BENCHMARKING ONLY" in path.read_text()


def test_separate_gives_each_its_own_primitive(tree):
    succeeds("supercop", "export", tree, "--hash", "chacha12", "--isa", "aesni", "--separate")
    assert sorted(path.parent.parent.name for path in tree.glob("*/*/*/api.h")) == [
        "sphincs256chacha12paperaesni",
        "sphincs256chacha12tunedaesni",
    ]


def test_every_name_is_its_own_and_leads_back():
    schemes = ["sphincs256", "xmss-10", "xmssmt-40/2", "xmssmt-20/4-masked"]
    targets = selection.targets(schemes, ["chacha12", "haraka"], ["avx512"], any_cpu=True)
    targets += selection.targets(["XMSS-SHAKE256_10_192"], [], ["portable"], ["paper"])
    for target in targets:
        for separate in (False, True):
            name = names.primitive(target, separate=separate)
            back = names.our_target(name, f"crypto_sign/{name}/{names.implementation(target)}")
            assert back.model_copy(update={"isa_chosen": False}).spec == target.spec


def test_their_files_are_left_alone(tree):
    theirs = tree / "crypto_sign" / "sphincs256"
    (theirs / "ref").mkdir(parents=True)
    (theirs / "ref" / "api.h").write_text("theirs")
    (theirs / "checksumsmall").write_text("other\n")
    before = contents(tree)
    done = hbsbench("supercop", "export", tree, "--hash", "chacha12", "--isa", "aesni")
    assert (done.returncode, "other checksums" in done.stderr) == (0, True)
    assert before.items() < contents(tree).items()
    assert (theirs / "checksumbig").exists()


@pytest.mark.parametrize("exported_before", [False, True])
def test_a_file_that_is_in_the_way_stops_the_whole_export(tree, exported_before):
    if exported_before:
        succeeds("supercop", "export", tree, *ONE)
    (tree / FOLDER).mkdir(parents=True, exist_ok=True)
    (tree / FOLDER / "api.h").write_text("the user's")
    before = contents(tree)
    done = hbsbench("supercop", "export", tree, "--hash", "areion,haraka", "--isa", "aesni")
    assert (done.returncode, done.stdout) == (2, "")
    assert "api.h was not written by hbsbench" in done.stderr.splitlines()[-1]
    assert contents(tree) == before


def test_an_earlier_export_is_replaced_whole(tree, monkeypatch):
    from hbsbench.supercop import exporting, folders

    real = folders.implementation
    with monkeypatch.context() as patch:
        patch.setattr(folders, "implementation", lambda t: real(t) | {"api.h": "", "old.c": ""})
        targets = selection.targets(["sphincs256"], ["haraka"], ["aesni"], ["paper"], any_cpu=True)
        exporting.export(tree, targets, separate=False)
    (tree / FOLDER / "notes.c").write_text("the user's")
    succeeds("supercop", "export", tree, *ONE)
    found = {path.name: path.read_text() for path in (tree / FOLDER).iterdir()}
    assert found == real(targets[0]) | {"notes.c": "the user's"}


@pytest.mark.parametrize(
    ("flags", "phrase"),
    [
        (["--scheme", "xmss-20"], "time out"),
        (["--hash", "openssl-sha256"], "openssl-sha256 needs"),
        (["--hash", "harka"], "did you mean haraka"),
    ],
)
def test_what_cannot_be_exported_is_refused(tree, flags, phrase):
    refused(hbsbench("supercop", "export", tree, *flags), phrase)
    assert list(contents(tree)) == ["do-part"]


def test_a_folder_that_is_no_tree_is_refused(tmp_path):
    refused(hbsbench("supercop", "export", tmp_path), "no SUPERCOP tree")
    assert not list(tmp_path.iterdir())
