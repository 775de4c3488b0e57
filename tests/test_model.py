"""The model's parts, each against something that is known without it."""

import ctypes
import json
import random
import re
import shutil

import libhbs
import pytest
from hbsbench.analysis.signatures import Analysis
from hbsbench.base.paths import MEASURED, MODELLED
from hbsbench.formats import modelled, results
from hbsbench.model import assembly, cores, instructions, program, tracing
from hbsbench.render import model, model_error
from hbsbench.running import selection
from support import ROOT, compile_c, hbsbench, made_up_result, refused, require, rows_of, succeeds

pytestmark = pytest.mark.skipif(
    not libhbs.has_tier("aesni"), reason="this CPU lacks the aesni tier"
)


@pytest.fixture(scope="module")
def simulator(tmp_path_factory):
    folder = tmp_path_factory.mktemp("core")
    allocate = "void *hbs_allocate(size_t n, size_t m) { return calloc(n, m); }"
    (folder / "allocate.c").write_text(f"#include <stdlib.h>\n{allocate}")
    sources = [ROOT / "measure" / "model" / name for name in ("core.c", "branches.c")]
    flags = "-shared", "-fPIC", f"-I{ROOT}", f"-I{ROOT / 'include'}"
    compile_c(*flags, *sources, folder / "allocate.c", "-o", folder / "core.so")
    library = ctypes.CDLL(str(folder / "core.so"))
    library.hbs_core_new.restype, library.hbs_core_run.restype = ctypes.c_void_p, ctypes.c_uint64
    library.hbs_core_run.argtypes = ctypes.c_void_p, ctypes.c_char_p, ctypes.c_uint64
    library.hbs_mispredicted.restype = ctypes.c_bool
    return library


def cycles_of(simulator, cpu, loop):
    """Gives the cycles of one turn of a loop, whose memory operands all have one address."""
    require(shutil.which("llvm-mca-19"), "llvm-19")
    (core,) = (core for core in cores.CORES if core.design.title == cpu)
    decoder = program.Decoder(core, [loop])
    state = simulator.hbs_core_new(decoder.sizes())
    uops = [uop.packed() for text in loop for uop in decoder.uops(text)]
    ends = [[simulator.hbs_core_run(state, uop, 4096) for uop in uops][-1] for _ in range(400)]
    return (ends[-1] - ends[199]) / 200


@pytest.mark.parametrize(
    ("cpu", "latency", "rate"), [("Haswell", 7, 1), ("Skylake", 4, 1), ("Ice Lake", 3, 2)]
)
def test_the_aes_round_is_the_papers(simulator, cpu, latency, rate):
    assert cycles_of(simulator, cpu, ["vaesenc (%rax), %xmm1, %xmm1"]) == latency
    apart = [f"vaesenc %xmm0, %xmm0, %xmm{i}" for i in range(1, 13)]
    assert cycles_of(simulator, cpu, apart) == 12 / rate


@pytest.mark.parametrize(
    ("cpu", "loop", "cycles"),
    [
        ("Ice Lake", "vaesenc %zmm0, %zmm0, %zmm1; vaesenc %zmm0, %zmm0, %zmm2", 2),
        ("Skylake", "imulq %rax, %rax; movq %rax, %rcx; movq %rcx, %rax", 3),  # copies are free
        ("Skylake", "xorl %eax, %eax; imulq %rax, %rax", 1),  # and zeroing ends a chain
        ("Skylake", "movq %rax, %rcx;" * 7 + "movq %rax, %rdx", 2),  # four a cycle
        ("Skylake", "popq %rbx; popq %rbp", 1),  # two loads a cycle
        ("Skylake", "addq %rax, (%rsi)", 6),  # through memory
        # The rest were timed on a Zen 3.
        ("Zen 3", "vmovdqa %ymm0, (%rsi); vmovdqa (%rsi), %ymm0; vpaddd %ymm1, %ymm0, %ymm0", 11),
        ("Zen 3", "vmovdqa %xmm0, (%rsi); vmovdqa (%rsi), %ymm0; vpaddd %ymm1, %ymm0, %ymm0", 21),
        ("Zen 3", "vpxor %ymm1, %ymm1, %ymm0" + "; vaesenc %ymm2, %ymm0, %ymm0" * 80, 132),
        ("Zen 3", "; ".join(f"sha256msg2 %xmm15, %xmm{i}" for i in range(8)), 16),
    ],
    ids=lambda value: str(value)[:16],
)
def test_loops_whose_cycles_are_known(simulator, cpu, loop, cycles):
    found = cycles_of(simulator, cpu, list(map(str.strip, loop.split(";"))))
    assert found == pytest.approx(cycles, rel=0.06)


def test_a_loops_end_is_learnt_and_a_random_branch_is_not(simulator):
    turns = [sum(map(simulator.hbs_mispredicted, [1] * 15 + [2])) for _ in range(40)]
    assert sum(turns[20:]) == 0
    coin = random.Random(1)
    assert 400 < sum(simulator.hbs_mispredicted(coin.choice([3, 4])) for _ in range(1000)) < 600


@pytest.mark.parametrize(
    ("text", "reads", "writes", "memory"),
    [
        ("addl %r8d, %eax", "r8 rax", "rax flags", None),
        ("leaq 8(%rsi,%rdi,2), %rax", "rsi rdi", "rax", None),
        ("rorx $7, %esi, %edi", "rsi", "rdi", None),
        ("cmovne %rcx, %rax", "rcx rax flags", "rax", None),
        ("mulq %rsi", "rsi rax", "rax rdx", None),
        ("sha256rnds2 %xmm3, %xmm2", "xmm3 xmm2 xmm0", "xmm2", None),
        ("vpternlogd $150, %zmm1, %zmm2, %zmm3", "zmm1 zmm2 zmm3", "zmm3", None),
        ("vmovdqa32 %zmm1, %zmm2{%k1}", "zmm1 zmm2 k1", "zmm2", None),
        ("vpaddd 4(%rax){1to16}, %zmm1, %zmm2", "zmm1", "zmm2", ("4(%rax)", 4, True, False)),
        ("vbroadcasti128 (%rax), %ymm1", "", "ymm1", ("(%rax)", 16, True, False)),
        ("movzbl 1(%rsi), %eax", "", "rax", ("1(%rsi)", 1, True, False)),
        ("movaps %xmm1, -8(%rbp)", "xmm1", "", ("-8(%rbp)", 16, False, True)),
        ("cmpb $0, (%rdi)", "", "flags", ("(%rdi)", 1, True, False)),
        ("pushq %rbx", "rbx", "", ("-8(%rsp)", 8, False, True)),
    ],
)
def test_what_an_instruction_reads_and_writes(text, reads, writes, memory):
    def numbers(names):
        return {
            instructions.FLAGS if x == "flags" else instructions.number(x) for x in names.split()
        }

    it = instructions.parse(text)
    assert (set(it.reads), set(it.writes)) == (numbers(reads), numbers(writes))
    access = it.memory
    assert (access and (access.address, access.bytes, access.loads, access.stores)) == memory


def test_blocks_end_at_jumps_and_their_targets():
    blocks = []
    text = "f:\n\tmovl $3, %eax\n.LVL1:\n\tnop\n\t1: decl %eax; jne 1b # one\n\tcall g\n\tret\n"
    assembly.instrument(text, blocks, strip_vectors=False)
    assert blocks == [("movl $3, %eax", "nop"), ("decl %eax", "jne 1b"), ("jmp .",), ("jmp .",)]


def test_scalars_survive_in_the_registers_that_only_avx512_has(tmp_path):
    moves = [
        "vmovq %rdi, %xmm27", "kmovb %esi, %k1", "vmovd (%rdx), %xmm16", "movq %rcx, %r8",
        "vpaddd %zmm1, %zmm2, %zmm3", "xorl %edi, %edi", "vmovdqa64 %xmm27, %xmm19",
        "vmovq %xmm19, %xmm3", "vmovq %xmm3, %rax",
        "kmovb %k1, %r9d", "addq %r9, %rax", "vmovd %xmm16, (%r8,%rdi)", "ret",
    ]  # fmt: skip
    blocks = []
    text = "\t.globl f\nf:\n" + "".join(f"\t{line}\n" for line in moves)
    source, library = tmp_path / "f.s", tmp_path / "f.so"
    source.write_text(
        assembly.instrument(text, blocks, strip_vectors=True) + assembly.storage(blocks)
    )
    compile_c("-shared", "-Wl,-Bsymbolic", source, "-o", library)

    loaded, trace = ctypes.CDLL(str(library)), (ctypes.c_uint64 * 3)()
    ctypes.c_void_p.in_dll(loaded, "hbs_trace_end").value = ctypes.addressof(trace)
    ctypes.c_uint64.in_dll(loaded, "hbs_is_tracing").value = 1
    f, words = loaded.f, (ctypes.c_uint32 * 3)(77, 0, 5)
    f.restype = ctypes.c_uint64
    assert f(ctypes.c_uint64(3 << 40), 0x1FE, words, ctypes.byref(words, 4)) == (3 << 40) + 0xFE
    assert list(words) == [77, 77, 5]
    assert list(trace) == [0, ctypes.addressof(words), ctypes.addressof(words) + 4]


def aes_rounds(cost):
    lanes = {"x": 1, "y": 2, "z": 4}
    found = (
        (re.match(r"vaesenc.*%(.)mm\d+$", line), n)
        for block, n in cost.executions.items()
        for line in block
    )
    return sum(lanes[match[1]] * n for match, n in found if match)


@pytest.mark.slow
def test_counted_blocks_hold_the_known_aes_rounds_with_or_without_their_vectors():
    narrow, wide = selection.targets(["sphincs256"], ["haraka"], ["aesni", "avx512"], any_cpu=True)
    with tracing.tracer() as real, tracing.tracer(stripped=["aesni", "avx2"]) as hollow:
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
def test_the_command(tmp_path):
    require(shutil.which("llvm-mca-19"), "llvm-19")
    flags = ["--cpu", "skylake", "--scheme", "xmssmt-20/4", "--hash", "haraka", "--engine", "tuned"]
    rows = rows_of(succeeds("model", *flags, "--format", "csv", "--output", tmp_path / "m.json"))
    assert {(row["kind"], row["cpu"]) for row in rows} == {("modelled", "Skylake")}
    # It has 23,259,680 AES rounds, at one a cycle, but the kernel skips 5% that are constant.
    assert 0.95 < int(rows[0]["cycles"]) / 23_259_680 < 2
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
