"""Mistakes in a plug-in of interface 2, and the line that each gets."""

import pytest
from hbsbench.base.errors import HbsError
from hbsbench.running import selection
from hbsbench.toolchain import active, compiling
from plugin_support import FAULTY_XOF, GIMLI, TEMPLATES, plugin_cache, saved
from support import hbsbench, refused

pytestmark = pytest.mark.usefixtures(plugin_cache.__name__)
slow = pytest.mark.slow
FAST = ["-O0"]
INPUT = "-byte input whose byte i is i mod 251"


def refusal(source, *flags):
    plugin = compiling.compiled(source, flags)
    with active.using([plugin], 20):
        return active.refusals.get(plugin.name, "")


@pytest.mark.parametrize(
    ("fault", "phrase"),
    [
        ("TRUNCATES", f"ignores input from byte 700 on, in the 1023{INPUT}"),
        ("SHORT_LENGTH", f"ignores input from byte 0 on, in the 65536{INPUT}"),
        ("SKIPS_THE_TAIL", f"ignores input from byte 0 on, in the 1{INPUT}"),
        ("PADS_WITH_ZEROS", f"ignores a zero byte after the 2{INPUT}"),
        ("WRITES_WORDS", f"writes past its output of 1 bytes, on the 64{INPUT}"),
        ("WRITES_32_BYTES", "leaves part of its output of 33 bytes unwritten"),
        ("FILLS_WITH_ZEROS", "byte 32 of its output is the same for every input"),
        ("KEEPS_STATE", f"keeps state between calls: the 1{INPUT}"),
        ("READS_ON", f"reads outside the 0{INPUT}"),
        ("CRASHES_IF_LONG", "with an input of 301 bytes and an output of 32, it crashed"),
    ],
)
def test_a_faulty_function_is_refused_with_the_input_that_shows_it(fault, phrase):
    assert phrase in refusal(FAULTY_XOF, f"-DFAULT={fault}", *FAST)


def test_a_wrong_answer_is_refused_with_the_right_one():
    right = refusal(FAULTY_XOF, '-DHBS_PLUGIN_ANSWER="0000"', *FAST).rpartition("it gives ")[2]
    assert len(right) == 4
    assert not refusal(FAULTY_XOF, f'-DHBS_PLUGIN_ANSWER="{right}"', *FAST)


@slow
@pytest.mark.parametrize(
    ("old", "new", "phrase"),
    [
        ("FIRST 0x1f", "FIRST 0x01", f"(scalar), in 32 bytes of output from the 0{INPUT}"),
        ("+ first;", "+ first + (VEC_LANES > 1);", f"(generic), on the 64{INPUT}"),
    ],
)
def test_vector_code_that_disagrees_with_the_function(tmp_path, old, new, phrase):
    function = GIMLI["plain"].partition('#include "hbs_plugin.h"')[2]
    text = f"#define HBS_PLUGIN_XOF\n{GIMLI['vector'].replace(old, new)}{function}"
    found = refusal(saved(tmp_path, text), "-O1", "-DHBS_SMALL_CODE")
    assert f"disagrees with its vector form {phrase}" in found


@slow
def test_an_aes_permutation_must_use_the_constants_that_it_is_given(tmp_path):
    text = (TEMPLATES / "aes.c").read_text().replace("&constants[", "&plugin_constants[")
    assert "plugin_permute512 ignores constants[0]" in refusal(saved(tmp_path, text), *FAST)


@slow
def test_the_kept_bytes_must_be_those_of_the_whole_permutation(tmp_path):
    kept = (
        "HBS_INLINE void plugin_permute512_kept(vec x[][4], size_t n, const hbs_aes_constant *c) "
        "{ plugin_permute512(x, n, c); }"
    )
    source = saved(tmp_path, (TEMPLATES / "aes.c").read_text() + kept)
    assert "_kept disagrees" in refusal(source, "-DHBS_PLUGIN_PERMUTE512_KEPT", *FAST)


@slow
def test_an_aes_permutation_without_f_serves_only_the_schemes_that_need_none(tmp_path):
    text = (TEMPLATES / "aes.c").read_text().replace("#define HBS_PLUGIN_PERMUTE256", "")
    plugin = compiling.compiled(saved(tmp_path, text), FAST)
    with active.using([plugin], 20):
        assert len(selection.targets(active.default_schemes([plugin]), ["my-hash"])) == 2
        for scheme in ("sphincs256", "xmss-10-masked"):
            with pytest.raises(HbsError, match="needs F, which my-hash lacks"):
                selection.targets([scheme])


@pytest.mark.parametrize(
    ("old", "new", "phrase"),
    [
        ("RATE 16", "RATE 48", "toy.c:8: HBS_PLUGIN_RATE does not fit the state"),
        ("RATE 16", "RATE 128", "toy.c:8: HBS_PLUGIN_RATE does not fit the state"),
        ("RATE 16", "RATE 18", "toy.c:8: HBS_PLUGIN_RATE must be the bytes of a whole number"),
        ("RATE 16", "RATE 0", "toy.c:8: HBS_PLUGIN_RATE must be the bytes of a whole number"),
        ("STATE_WORDS 12", "STATE_WORDS 64", "toy.c:7: HBS_PLUGIN_STATE_WORDS must give"),
        ("VECTOR_WORDS 32", "VECTOR_WORDS 16", "toy.c:6: HBS_PLUGIN_VECTOR_WORDS must be 32 or 64"),
        ("#define HBS_PLUGIN_PAD_FIRST 0x1f", "", "toy.c: HBS_PLUGIN_PAD_FIRST must be defined"),
        ("VERSION 2", "VERSION 1", "toy.c:1: HBS_PLUGIN_VERSION must be 2"),
        ('"Gimli-Hash"', '"a\\nb"', "HBS_PLUGIN_LABEL must be one string"),
        ('"Gimli-Hash"', '" "', "HBS_PLUGIN_LABEL must be one string"),
    ],
)
def test_a_wrong_option_gets_one_line(tmp_path, old, new, phrase):
    saved(tmp_path, GIMLI["vector"].replace(old, new))
    refused(hbsbench("run", "--plugin", "toy.c", cwd=tmp_path), phrase)


def test_a_missing_function_gets_one_line(tmp_path):
    saved(tmp_path, GIMLI["plain"].replace("void plugin_xof", "void xof"))
    refused(hbsbench("run", "--plugin", "toy.c", cwd=tmp_path), "toy.c does not define plugin_xof")


def test_a_compiler_error_in_vector_code_shows_the_users_line(tmp_path):
    saved(tmp_path, GIMLI["vector"].replace("vec top[4];", "vec top[4] = missing;"))
    done = hbsbench("run", "--plugin", "toy.c", cwd=tmp_path)
    assert done.returncode == 2
    assert "toy.c:16:" in done.stderr
    assert "vec top[4] = missing;" in done.stderr


def test_the_fingerprint_covers_headers_and_linked_files_wherever_they_lie(tmp_path):
    def fingerprints(folder, in_header, in_source):
        (tmp_path / folder).mkdir()
        saved(tmp_path / folder, f"#define ADDED {in_header}\nextern int more;\n", "added.h")
        linked = saved(tmp_path / folder, f"int more = {in_source};\n", "more.c")
        text = FAULTY_XOF.read_text().replace("(x + 1)", "(x + ADDED + (uint64_t)more)")
        source = saved(tmp_path / folder, f'#include "added.h"\n{text}')
        with active.using([compiling.compiled(source, [str(linked)])], 20):
            facts = active.plugins["faulty"].facts
        return facts.sha256, facts.outputs

    first = fingerprints("a", 1, 1)
    assert fingerprints("b", 1, 1) == first
    other_header, other_source = fingerprints("c", 2, 1), fingerprints("d", 1, 2)
    assert len({first[0], other_header[0], other_source[0]}) == 3
    assert first[1] != other_header[1] == other_source[1]  # those two are the same hash
