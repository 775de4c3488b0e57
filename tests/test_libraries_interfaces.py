"""Each kind of API is found from its symbols, and its scheme by verifying."""

import json
import re

import pytest
from hbsbench.analysis.signatures import Analysis
from hbsbench.base.errors import HbsError
from hbsbench.formats import results
from hbsbench.running import libraries, selection
from hbsbench.toolchain import api_header
from library_support import TINY, library, scheme
from support import QUICK, ROOT, compile_c, hbsbench, refused, rows_of, succeeds

SHA2, SHAKE, LARGER = "SLH-DSA-SHA2-128f", "SLH-DSA-SHAKE-128f", "SLH-DSA-SHA2-192f"
STATEFUL = "XMSSMT-SHA2_20/4_256"


def found(path, *schemes, **request):
    ours = selection.targets(schemes) if schemes else []
    externals = libraries.externals(libraries.Request("x", path, **request), ours, 20)
    assert [one.examination.fault for one in externals] == [""] * len(externals)
    return [one.target for one in externals]


def identities(targets):
    return {target.name: target.library.interoperates for target in targets}


@pytest.mark.parametrize(
    ("macros", "interface"),
    [
        ([], "crypto_sign_signature"),
        (["CONTEXT"], "crypto_sign_signature"),
        (["CONTEXT", "ENDING=_ctx"], "crypto_sign_signature_ctx"),
        (["ATTACHED"], "crypto_sign"),
        (["ATTACHED", "CONTEXT"], "crypto_sign"),
        (["ATTACHED", "CONTEXT", "ENDING=_ctx"], "crypto_sign_ctx"),
        (["PREFIX=PQCLEAN_A_CLEAN_", "RANDOMBYTES=PQCLEAN_randombytes"], "crypto_sign_signature"),
    ],
    ids=str,
)
def test_an_interface_needs_no_flags(tmp_path, macros, interface):
    (target,) = found(library(tmp_path / "a.so", macros))
    assert (target.library.interface, target.library.interoperates) == (interface, SHA2)
    assert (target.sizes.public_key, target.sizes.signature) == (32, 17088)


@pytest.mark.parametrize(
    ("macros", "facts"),
    [
        ([scheme(SHAKE)], ("slhdsa-128f", "shake256", SHAKE)),
        (["SKIPPED=2"], (SHA2, "sha256", f"{SHA2} (internal interface)")),
        (["SCRAMBLED=1"], ("unknown", "unknown", None)),
    ],
    ids=str,
)
def test_equal_sizes_do_not_make_a_library_the_selected_scheme(tmp_path, macros, facts):
    (target,) = found(library(tmp_path / "a.so", macros), SHA2)
    assert (target.scheme, target.hash, target.library.interoperates) == facts


def test_sets_that_are_in_no_list_are_found_by_their_key_or_by_being_selected(tmp_path):
    hss, custom = "lms-n24-h5-w4-l2", "slhdsa-n16-h12-d4-a6-k20-lgw4"
    (target,) = found(library(tmp_path / "a.so", [scheme(hss), 'HASH="shake256"']))
    assert (target.scheme, target.hash, target.trees.layers) == (hss, "shake256", 2)
    path = library(tmp_path / "b.so", [scheme(custom), 'HASH="sha256"'])
    assert [found(path, *chosen)[0].scheme for chosen in ([], [custom])] == ["unknown", custom]


@pytest.fixture(scope="module")
def several(tmp_path_factory):
    """The prefix B_ is the end of A_B_, so a linker may store the two names as one."""
    sets = [["PREFIX=A_B_"], ["PREFIX=B_", scheme(SHAKE)], ["PREFIX=C_", scheme(LARGER)]]
    return library(tmp_path_factory.mktemp("several") / "all.so", *sets)


def test_several_parameter_sets_in_one_file_and_the_ways_to_choose(several):
    assert identities(found(several)) == {"x A_B": SHA2, "x B": SHAKE, "x C": LARGER}
    assert identities(found(several, LARGER)) == {"x C": LARGER}
    assert identities(found(several, algorithms=["*b"])) == {"x A_B": SHA2, "x B": SHAKE}
    assert identities(found(several, prefixes=["B_"])) == {"x": SHAKE}
    with pytest.raises(HbsError, match="no algorithm 'D'; it has A_B, B, C"):
        found(several, algorithms=["B", "D"])
    with pytest.raises(HbsError, match="lacks the symbols D_crypto_sign_keypair"):
        found(several, prefixes=["B_", "D_"])


def test_a_library_of_another_scheme_gets_a_table_of_its_own(several, tmp_path):
    flags = ["--library", f"x={several}", "--library-prefix", "A_B_", "--library-prefix", "B_"]
    output = ["--operation", "keygen", "--output", tmp_path / "run.json"]
    table = succeeds("run", "--scheme", SHA2, *flags, *QUICK, *output, HBSBENCH_LIBCRYPTO="")
    assert f"x A_B interoperates with {SHA2}" in " ".join(table.split())
    result = results.load(tmp_path / "run.json")
    assert [group.variants for group in Analysis(result).groups] == [["sha256", "x A_B"], ["x B"]]
    assert {series.check for series in result.series if series.name} == {"interoperates"}


def test_one_header_gives_the_sizes_of_each_prefix(tmp_path):
    sets = [["NO_SIZES", "PREFIX=a_"], ["NO_SIZES", "PREFIX=B_", scheme(LARGER)]]
    sizes = {"A": (32, 64, 17088), "B": (48, 96, 35664)}
    (tmp_path / "api.h").write_text(
        "".join(
            f"#define {prefix}_CRYPTO_{kind}BYTES {size}\n"
            for prefix, some in sizes.items()
            for kind, size in zip(("PUBLICKEY", "SECRETKEY", ""), some, strict=True)
        )
    )
    assert identities(found(library(tmp_path / "a.so", *sets))) == {"x a": SHA2, "x B": LARGER}
    with pytest.raises(HbsError, match="several parameter sets, but no C_CRYPTO_PUBLICKEYBYTES"):
        api_header.read_api(tmp_path / "api.h", stem="C_crypto_sign")


@pytest.fixture(scope="module")
def oqs(tmp_path_factory):
    return library(tmp_path_factory.mktemp("oqs") / "liboqs.so", source="toy_oqs.c")


def test_liboqs_offers_its_enabled_algorithms_but_not_the_prehash_ones(oqs):
    assert identities(found(oqs)) == {
        "x SLH_DSA_PURE_SHA2_128F": SHA2,
        "x SLH_DSA_PURE_SHA2_192F": LARGER,
        f"x {STATEFUL}": STATEFUL,
    }
    (target,) = found(oqs, algorithms=["*prehash*"])
    assert target.library.algorithm == "SLH_DSA_SHA2_256_PREHASH_SHA2_128F"


def test_a_file_with_too_many_sets_asks_for_a_choice(oqs, monkeypatch):
    monkeypatch.setattr(libraries, "MOST_SETS", 2)
    with pytest.raises(HbsError, match=r"has 3 parameter sets .* --library-algorithm"):
        found(oqs)


def test_a_liboqs_that_only_verifies_stateful_signatures_says_how_to_build_it(tmp_path):
    path = library(tmp_path / "liboqs.so", ["VERIFIES_ONLY"], source="toy_oqs.c")
    assert len(found(path)) == 2
    with pytest.raises(HbsError, match="SIG_STFL_KEY_SIG_GEN=ON"):
        found(path, algorithms=["XMSS*"])


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["liboqs", "adapter"])
def test_a_stateful_library_is_timed_over_a_window(oqs, tmp_path, kind):
    flags = ["--library", f"x={oqs}", "--library-algorithm", STATEFUL]
    if kind == "adapter":
        flags = ["--library", f"x={library(tmp_path / 'a.so', [scheme(STATEFUL)])}"]
    rows = rows_of(succeeds("run", *flags, *QUICK, "--format", "csv"))
    assert [(row["statistic"], row["scheme"]) for row in rows] == [
        (statistic, "xmssmt-20/4") for statistic in ("median", "mean", "median")
    ]


@pytest.mark.parametrize(
    ("algorithm", "operation"),
    [("*PURE*128F", "sign"), ("*PURE*128F", "verify"), (STATEFUL, "keygen"), (STATEFUL, "verify")],
)
def test_one_operation_by_itself(oqs, algorithm, operation):
    flags = ["--library", f"x={oqs}", "--library-algorithm", algorithm, "--operation", operation]
    rows = rows_of(succeeds("run", *flags, *QUICK, "--format", "csv"))
    assert [row["operation"] for row in rows] == [operation]


def test_a_library_that_takes_a_context_is_blamed_for_its_own_fault(tmp_path):
    path = library(tmp_path / "a.so", ["CONTEXT"])
    done = hbsbench("run", "--library", f"x={path}", "--library-sizes", "31,64,17088", *QUICK)
    assert (done.returncode, "wrote past the 31 bytes" in done.stderr) == (1, True)


def test_an_unknown_api_gets_the_symbols_and_the_adapter(tmp_path):
    compile_c("-shared", "-fPIC", TINY / "tiny.c", "-o", tmp_path / "a.so")
    done = hbsbench("run", "--library", "x=a.so", cwd=tmp_path)
    refused(done, "crypto_sign_signature", "OQS_SIG_new", "xmss_keypair", "new-adapter")


def test_a_new_adapter_builds_and_asks_for_its_sizes(tmp_path):
    succeeds("new-adapter", "mine", cwd=tmp_path)
    compile_c("-Wall", "-shared", "-fPIC", "mine.c", "-o", "mine.so", cwd=tmp_path)
    refused(hbsbench("run", "--library", "x=mine.so", cwd=tmp_path), "crypto_sign_publickeybytes")
    refused(hbsbench("new-adapter", "mine", cwd=tmp_path), "mine.c exists")
    for name in ("", "../up", "a */ b"):
        refused(hbsbench("new-adapter", name, cwd=tmp_path), "cannot be called")


def test_the_manuals_adapter_is_the_example_and_runs(tmp_path):
    (shown,) = re.findall(r"```c\n(.*?)```", (ROOT / "docs" / "libraries.md").read_text(), re.S)
    assert shown == (TINY / "adapter.c").read_text()
    sources = [TINY / "adapter.c", TINY / "tiny.c", "-o", tmp_path / "tiny.so"]
    compile_c("-O2", "-Wall", "-Wextra", "-shared", "-fPIC", "-DSET=tiny_w16", *sources)
    flags = ["--library", "tiny=tiny.so", *QUICK, "--format", "json"]
    series = json.loads(succeeds("run", *flags, cwd=tmp_path))["series"]
    assert [(s["scheme"], s["check"]) for s in series] == [("unknown", "round-trip")] * 3
