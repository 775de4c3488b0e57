"""The model's parts, each against something that is known without it."""

import ctypes
import json
import re
import shutil

import libhbs
import pytest
from hbsbench.analysis.signatures import Analysis
from hbsbench.base.paths import MEASURED, MODELLED
from hbsbench.formats import cpus, modelled, results
from hbsbench.model import assembly, counting, mca
from hbsbench.render import model, model_error
from hbsbench.running import selection
from support import compile_c, hbsbench, made_up_result, refused, require, rows_of, succeeds

pytestmark = pytest.mark.skipif(
    not libhbs.has_tier("aesni"), reason="this CPU lacks the aesni tier"
)


@pytest.fixture
def llvm():
    require(shutil.which("llvm-mca-19"), "llvm-19")


@pytest.mark.parametrize(
    ("name", "latency", "rate"), [("haswell", 7, 1), ("skylake", 4, 1), ("icelake", 3, 2)]
)
def test_the_aes_round_is_the_papers(llvm, name, latency, rate):
    simulator = mca.Simulator(cpus.DESIGNS[name])
    assert simulator.aes_figures(corrected=True) == (latency, rate)
    assert simulator.needs_correction == (name == "icelake")
    keyed, popping = ("vaesenc (%rax), %xmm1, %xmm1",) * 10, ("popq %rbx", "popq %rbp") * 5
    found = simulator.cycles([keyed, popping])
    assert found[keyed] == pytest.approx(10 * latency, rel=0.02)
    assert found[popping] == pytest.approx(5, rel=0.1)  # two loads a cycle


def test_blocks_end_at_jumps_and_their_targets():
    blocks = []
    text = (
        "f:\n\tmovl $3, %eax\n.LVL1:\n\tnop\n.L2:\n\tdecl %eax # one\n\tjne .L2\n\tcall g\n\tret\n"
    )
    assembly.instrument(text, blocks, strip_vectors=False)
    assert blocks == [("movl $3, %eax", "nop"), ("decl %eax", "jne .L2"), (), ()]


def test_scalars_survive_in_the_registers_that_only_avx512_has(tmp_path):
    moves = [
        "vmovq %rdi, %xmm27", "kmovb %esi, %k1", "vmovd (%rdx), %xmm16", "movq %rcx, %r8",
        "vpaddd %zmm1, %zmm2, %zmm3", "xorl %edi, %edi", "vmovq %xmm27, %xmm3", "vmovq %xmm3, %rax",
        "kmovb %k1, %r9d", "addq %r9, %rax", "vmovd %xmm16, (%r8,%rdi)", "ret",
    ]  # fmt: skip
    blocks = []
    text = "\t.globl f\nf:\n" + "".join(f"\t{line}\n" for line in moves)
    source, library = tmp_path / "f.s", tmp_path / "f.so"
    source.write_text(
        assembly.instrument(text, blocks, strip_vectors=True) + assembly.storage(blocks)
    )
    compile_c("-shared", "-Wl,-Bsymbolic", source, "-o", library)

    f, words = ctypes.CDLL(str(library)).f, (ctypes.c_uint32 * 3)(77, 0, 5)
    f.restype = ctypes.c_uint64
    assert f(ctypes.c_uint64(3 << 40), 0x1FE, words, ctypes.byref(words, 4)) == (3 << 40) + 0xFE
    assert list(words) == [77, 77, 5]


def aes_rounds(profile):
    lanes = {"x": 1, "y": 2, "z": 4}
    found = (
        (re.match(r"vaesenc.*%(.)mm\d+$", line), n)
        for block, n in profile.items()
        for line in block
    )
    return sum(lanes[match[1]] * n for match, n in found if match)


@pytest.mark.slow
def test_counted_blocks_hold_the_known_aes_rounds_with_or_without_their_vectors():
    narrow, wide = selection.targets(["sphincs256"], ["haraka"], ["aesni", "avx512"], any_cpu=True)
    with counting.counter() as real, counting.counter(["aesni", "avx2"]) as hollow:
        keygen, sign, verify = real.of_target(narrow)
        assert (aes_rounds(keygen), aes_rounds(sign)) == pytest.approx(
            (728_920, 12_679_160), rel=0.01
        )
        assert aes_rounds(verify) == pytest.approx(170_000, rel=0.1)
        assert hollow.of_target(narrow)[0] == keygen
        assert list(map(aes_rounds, real.of_target(wide)))[:2] == pytest.approx(
            [728_920, 12_679_160], rel=0.03
        )
        assert real.of_target(wide) == real.of_target(wide)


@pytest.mark.slow
def test_the_command(llvm, tmp_path):
    flags = ["--cpu", "skylake", "--scheme", "xmssmt-20/4", "--hash", "haraka", "--engine", "tuned"]
    rows = rows_of(succeeds("model", *flags, "--format", "csv", "--output", tmp_path / "m.json"))
    assert {(row["kind"], row["cpu"]) for row in rows} == {("modelled", "Skylake")}
    assert 23_259_680 < int(rows[0]["cycles"]) < 2 * 23_259_680  # its AES rounds, at one a cycle
    assert "Against Table 6" in rows[0]["model_error"]
    succeeds("tables", tmp_path / "m.json", "--out", tmp_path)
    assert "xmssmt-20/4" in (tmp_path / "cpus.md").read_text()


@pytest.mark.parametrize(
    ("errors", "verdict"),
    [
        ([0, -7, 14], "7.0% in the median and 14.0% at worst, which meets"),
        ([0, 1, -16], "misses the target of 15% at worst"),
        ([8, 8, 0], "misses the target of 7% in the median."),
    ],
)
def test_a_miss_is_reported_as_a_miss(errors, verdict):
    row = modelled.checks()[0].rows[0]
    rows = [row.model_copy(update={"measured": 100, "modelled": 100 + e}) for e in errors]
    assert verdict in model_error.verdict("Zen 3", rows)


def test_a_committed_check_has_every_quiet_row_of_its_committed_run():
    paths = sorted(MODELLED.glob("check-*.json"))
    assert paths
    for path in paths:
        check = modelled.load_check(path)
        run = Analysis(results.load(MEASURED / path.name.removeprefix("check-")))
        assert (check.run_created, check.cpu) == (
            run.result.created,
            run.result.machine.microarchitecture,
        )
        assert [(row.target.hash, row.operation, row.measured) for row in check.rows] == [
            (row.series.hash, row.section, round(row.cycles.value))
            for row in run.rows
            if row.sampled.core == "quiet"
        ]


def test_a_run_that_cannot_judge_the_model_is_refused(tmp_path):
    def against(document):
        (tmp_path / "run.json").write_text(json.dumps(document))
        return hbsbench("model", "--against", tmp_path / "run.json")

    document = made_up_result()
    refused(against(document), "Made-up CPU", "does not know", "Zen 3")
    document["machine"] |= {"vendor": "GenuineIntel", "family": 6, "model": 0x5E}
    refused(against(document), "no quiet", "hbsbench table6")


def test_areions_table_3_is_instructions_over_cycles():
    document, records = model.instructions_per_cycle(modelled.committed())
    assert [row[2] for row in document.tables[0].sections[0]] == ["0.66", "0.46", "0.92", "0.52"]
    rates = {r["row"]: r["value"] for r in records if r["cpu"] == "Ice Lake"}
    # Areion-256 has 30 AES instructions, and 20 of them follow each other, with 3 cycles each.
    assert 30 / (20 * 3 + 15) < rates["Areion-256"] < 70 / (20 * 3)
