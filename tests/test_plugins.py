"""A user's own hash: compiling it, refusing it, and measuring it."""

import json
import random

import libhbs
import pytest
from hbsbench.base.errors import CheckFailed, HbsError
from hbsbench.formats import results
from hbsbench.papers import primitives
from hbsbench.running import selection
from hbsbench.toolchain import active, compiling, naming, worker
from plugin_support import FAULTY, HARAKA, TUTORIAL, saved, signature, toy
from support import QUICK, hbsbench, refused, rows_of, succeeds

SCHEMES = [*active.default_schemes([]), "xmssmt-20/4-masked"]
slow = pytest.mark.slow


@pytest.fixture(autouse=True)
def cache(monkeypatch, tmp_path_factory):
    folder = tmp_path_factory.getbasetemp() / "cäche with spaces"
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder))
    return folder / "hbsbench"


def test_new_hash_works_as_it_is_and_is_labelled_everywhere(tmp_path):
    folder = tmp_path / "für mich"
    folder.mkdir()
    succeeds("new-hash", "my-own", cwd=folder)
    refused(hbsbench("new-hash", "my-own", cwd=folder), "my-own.c exists", "--force")
    flags = ["--scheme", "slhdsa-128f-generic", "--hash", "haraka", *QUICK, "--output", "run.json"]
    table = " ".join(succeeds("run", "--plugin", "my-own.c", *flags, cwd=folder).split())
    assert "my-own* (plug-in: single)" in table
    assert "my-own is the plug-in my-own.c" in table
    assert "This comparison is not fair to my-own" in table
    assert "an upper bound" in table
    assert {path.name for path in folder.iterdir()} == {"my-own.c", "run.json"}
    series = results.load(folder / "run.json").series
    forms = {(s.hash, s.plugin and s.plugin.form) for s in series}
    assert forms == {("haraka", None), ("my-own", "single")}
    assert len({s.work.calls for s in series if s.operation == "keygen"}) == 1


@pytest.mark.parametrize("isa", ["portable", "aesni"], indirect=True)
@pytest.mark.parametrize("form", ["single", "batched", pytest.param("vector", marks=slow)])
def test_the_tutorial_computes_its_hash(tmp_path_factory, form, isa):
    source = saved(tmp_path_factory.getbasetemp(), TUTORIAL[form], f"{form}.c")
    plugin = compiling.compiled(source, ["-Wextra", "-Werror"])
    assert (plugin.facts.form, plugin.facts.known_answers) == (form, form == "vector")
    with active.using([plugin], 20):
        assert not active.refusals
        for name, size in (("toy-f", 32), ("toy-h", 64)):
            inputs = [random.Random(i).randbytes(size) for i in range(11)]
            call = primitives.Call(name, b"".join(inputs), size, inputs=len(inputs))
            assert primitives.call([call], isa) == [b"".join(map(toy, inputs))]


@pytest.mark.parametrize(
    "scheme", [SCHEMES[0], *(pytest.param(s, marks=slow) for s in SCHEMES[1:])]
)
def test_plain_forms_sign_as_the_built_in_hash_that_they_call(tmp_path_factory, scheme):
    source = tmp_path_factory.getbasetemp() / "borrowed.c"
    source.write_text(
        '#define HBS_PLUGIN_VERSION 1\n#define HBS_PLUGIN_NAME "borrowed"\n'
        '#include "hbs_plugin.h"\n#include "hbs.h"\n'
        "static hbs_hash *hash;\n"
        "__attribute__((constructor)) static void start(void) "
        '{ hbs_hash_new(&hash, "haraka", 0); }\n'
        + "".join(
            f"static void plugin_{f}(uint8_t out[32], const uint8_t in[{size}]) "
            f"{{ hbs_{f}(hash, out, in, 1); }}\n"
            f"static void plugin_{f}_batch(uint8_t *out, const uint8_t *in, size_t count) "
            f"{{ hbs_{f}(hash, out, in, count); }}\n"
            for f, size in (("f", 32), ("h", 64))
        )
    )
    build = worker.current().command[0].rpartition("/")[0]
    for more in ([], ["-DHBS_PLUGIN_BATCHED"]):
        plugin = compiling.compiled(source, [*more, f"{build}/libhbs.so"])
        with active.using([plugin], 20):
            targets = selection.targets([scheme], ["haraka", "borrowed"], engines=libhbs.ENGINES)
            assert len(targets) == 4
            assert len(set(map(signature, targets))) == 1


@slow
def test_haraka_as_a_vector_plug_in_signs_as_the_built_in_on_every_tier(isa):
    with active.using([compiling.compiled(HARAKA)], 20):
        for scheme in ("sphincs256", "slhdsa-128f-generic"):
            (built_in,) = selection.targets([scheme], ["haraka"])
            ours, theirs = selection.targets([scheme], ["haraka", "haraka-plugin"], [isa])
            assert theirs.kernels == ours.kernels
            assert signature(theirs) == signature(built_in)


@pytest.mark.parametrize(
    ("fault", "phrase"),
    [
        ("COUNTS", "F is not deterministic"),
        ("USES_PID", "not deterministic: two processes"),
        ("IGNORES_A_BIT", "H ignores part of its input: bit 5 of byte 63"),
        ("SKIPS_A_BYTE", "leave part of its output unwritten"),
        ("OVERRUNS", "F writes past its output"),
        ("UNDERRUNS", "F writes before its output"),
        ("WRITES_INPUT", "F writes to its input"),
        ("BATCH_DIFFERS", "H disagrees with its own batched form, on 17 inputs"),
        ("BATCH_OVERRUNS", "the batched F writes past its output"),
        ("CRASHES", "crashed (Abort"),
        ("HANGS", "raise --plugin-timeout"),
        ("EXITS", "exited with status 0"),
        ("PRINTS", "it prints"),
    ],
)
def test_a_faulty_plug_in_is_refused_by_name(fault, phrase):
    plugin = compiling.compiled(FAULTY, [f"-DFAULT={fault}", "-O0"])
    with active.using([plugin], 1 if fault == "HANGS" else 20):
        assert not active.plugins
        assert active.refusals["faulty"].startswith("the plug-in faulty is refused")
        assert phrase in active.refusals["faulty"]


def test_a_wrong_known_answer_is_refused_with_the_right_one(tmp_path):
    f, h = (toy(bytes(range(size))).hex() for size in (32, 64))
    flags = [f'-DHBS_PLUGIN_F_ANSWER="{f.upper()}"', f'-DHBS_PLUGIN_H_ANSWER="{f}"']
    with active.using([compiling.compiled(saved(tmp_path, TUTORIAL["single"]), flags)], 20):
        assert active.refusals["toy"].endswith(f"H fails its known answer: it gives {h}")


@slow
def test_a_round_that_is_wrong_on_one_unit_is_refused(tmp_path):
    text = TUTORIAL["vector"].replace("+= x[i];", "+= x[i] + (VEC_BITS == 128);")
    with active.using([compiling.compiled(saved(tmp_path, text), ["-O0"])], 20):
        assert "F disagrees with its own generic kernel" in active.refusals["toy"]


@pytest.mark.parametrize(("fault", "phrase"), [("CRASHES_LATE", "crashed"), ("HANGS_LATE", "hung")])
def test_a_late_fault_outside_a_run_is_named_too(fault, phrase):
    with active.using([compiling.compiled(FAULTY, [f"-DFAULT={fault}", "-O0"])], 2):
        (target,) = selection.targets(["sphincs256"], ["faulty"])
        with pytest.raises(CheckFailed, match=f"the plug-in faulty is refused: {phrase}"):
            signature(target)


@pytest.mark.parametrize(
    ("command", "flags", "kept"),
    [
        ("run --scheme slhdsa-128f --hash haraka", "-DFAULT=CRASHES_LATE -DLATE=2000000", "hash"),
        *(
            pytest.param(*case, marks=slow)
            for case in [
                ("run --scheme slhdsa-128f --hash faulty,haraka", "-DFAULT=OVERRUNS", "hash"),
                ("run --scheme xmssmt-20/4 --hash haraka", "-DFAULT=CRASHES_LATE", "hash"),
                (
                    "hashes --primitive haraka512-dm",
                    "-DFAULT=CRASHES_LATE -DLATE=20000",
                    "primitive",
                ),
            ]
        ),
    ],
)
def test_the_other_rows_survive(command, flags, kept):
    plugin = ["--plugin", FAULTY, "--plugin-flags", flags]
    done = hbsbench(*command.split(), *plugin, *QUICK, "--format", "csv")
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("hbsbench: the plug-in faulty is refused: ")
    assert {row[kept][:6] for row in rows_of(done.stdout)} - {"aesenc"} == {"haraka"}


@slow
def test_hashes_measures_f_and_h():
    flags = ["--primitive", "chacha12-f", "--inputs", "1,5", *QUICK, "--format", "csv"]
    rows = rows_of(succeeds("hashes", "--plugin", FAULTY, *flags))
    ours = [(row["primitive"], row["plugin"]) for row in rows if row["plugin"]]
    assert ours == [("faulty-f", "batched")] * 4 + [("faulty-h", "batched")] * 4


def test_kat_and_verify(tmp_path):
    common = ["--scheme", "slhdsa-128f", "--plugin", FAULTY]
    answer = json.loads(succeeds("kat", *common, "--seed", "01" * 48, "--message", "61"))
    key, signed = (saved(tmp_path, answer[part], part) for part in ("public_key", "signature"))
    common += ["--public-key", key, "--signature", signed, "--message"]
    assert succeeds("verify", *common, saved(tmp_path, "a", "message")) == "valid\n"
    refused(hbsbench("verify", *common, key), "bad signature", "with faulty", status=1)


def test_a_compile_error_shows_the_compilers_message(tmp_path):
    saved(tmp_path, TUTORIAL["single"].replace("x[a] += x[b];", "x[a] += missing;"))
    done = hbsbench("run", "--plugin", "toy.c", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert "toy.c:6:" in done.stderr
    assert "missing" in done.stderr
    assert done.stderr.splitlines()[-1].startswith("hbsbench: toy.c does not compile")


@pytest.mark.parametrize(
    ("old", "new", "phrase"),
    [
        ("VERSION 1", "VERSION 3", "toy.c:1: HBS_PLUGIN_VERSION must be 1 or 2"),
        ("void plugin_h", "void other", "does not define plugin_h"),
        ('#include "hbs_plugin.h"', "", "is no plug-in"),
        ('"toy"', '"haraka"', "built-in name"),
    ],
)
def test_what_is_no_plug_in_of_this_version(tmp_path, capsys, old, new, phrase):
    with pytest.raises(HbsError) as error:
        compiling.compiled(saved(tmp_path, TUTORIAL["single"].replace(old, new)), ["-O0"])
    assert phrase in capsys.readouterr().err + str(error.value)


@pytest.mark.parametrize(
    "name",
    [
        "",
        "sphincs256",
        "sha512",
        "1a",
        "a b",
        "a:b",
        "../a",
        "a" * 33,
        "sha-256",
        "a-masked",
        "openssl-a",
        "sign",
    ],
)
def test_names_that_would_mislead(name):
    with pytest.raises(HbsError):
        naming.check(name)


def test_the_cache_follows_headers_and_flags_and_mends_itself(tmp_path, cache):
    folder = tmp_path / "a #$ ü"
    folder.mkdir()
    header = saved(folder, "#define FAULT NONE\n", "my choice.h")
    source = saved(folder, f'#include "my choice.h"\n{FAULTY.read_text()}')

    def built(*flags):
        library = compiling.compiled(source, ["-O0", *flags]).library
        assert library.is_relative_to(cache)
        return library, library.stat().st_ino

    first = built()
    assert built() == first
    assert built("-O1")[0] != first[0]
    whole = first[0].read_bytes()
    first[0].write_bytes(whole[:100])
    assert built()[0].read_bytes() == whole
    header.write_text("#define FAULT EXITS\n")
    assert built()[0].read_bytes() != whole
