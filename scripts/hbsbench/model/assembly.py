"""The compiler's assembly, cut into basic blocks, and a copy of it that writes a trace.

The copy must run on any CPU with the aesni tier. No branch of ours depends on a vector register,
so it can do without the vector instructions that such a CPU lacks, and still take the same path."""

import re
from collections.abc import Iterator, Sequence

from hbsbench.model.instructions import parse

Block = tuple[str, ...]

_FOR_DEBUGGERS = re.compile(r"\.LVL|\.Ltmp|\.loc|\.cfi_(?!endproc)|#")
_ENDS_BLOCK = re.compile(r"(notrack\s+)?(j[a-z]+|call|ret)")
_VECTOR = re.compile(r"%[xyz]mm|%k\d")
# The compiler may keep a pointer in a vector register, or copy a few with one.
_PLAIN_MOVE = re.compile(r"v(mov[dq]|movdq[au]|mov[au]ps|pextr[dq]|pinsr[dq]|punpcklqdq)\s")
_BEYOND_AVX2 = re.compile(r"%zmm|%k\d|mm(1[6-9]|[23]\d)\b")
_STORE = re.compile(r"v(?:mov|extract)\S*\s+(?:\$\w+,\s*)?%([xyz])mm\d+,\s*([^%{]*)(\(.*\))$")
_STORED_BYTES = {"x": 16, "y": 32, "z": 64}
_SCALAR_MOVE = re.compile(r"(?:vmov([dq])|kmov([bwdq]))\s+(.+?),\s*(?![^(]*\))(.+)")
_COPY = re.compile(r"vmov(?:dq[au]\d*|[au]p[sd])\s+(%xmm\d+),\s*(%xmm\d+)")
_ABSENT_REGISTER = re.compile(r"%(?:xmm(1[6-9]|[23]\d)|k(\d))")
_ABSENT_REGISTERS = 32  # the masks take the places of the first vectors, which are present
# How to load a scalar into a register, how to store it, and that register's suffix.
_WIDTHS = {
    "b": ("movzbl", "movb", "b"),
    "w": ("movzwl", "movw", "w"),
    "d": ("movl", "movl", "d"),
    "q": ("movq", "movq", ""),
}
# They mix, as the digits of a signature need. What they compute does not matter.
_SHA_STAND_INS = {"sha256rnds2": "aesenc", "sha256msg1": "paddd", "sha256msg2": "paddd"}

_LIBRARY_CALL = re.compile(r"^(call|jmp)q?\s+(memcpy|memset)(@PLT)?$")


def _library_function(name: str, start: str, load: str) -> str:
    return f"""\
    .text
    .globl hbs_traced_{name}
hbs_traced_{name}:
    cmpq $32, %rdx
    jb {name}@PLT
    {start}
    subq $32, %rdx
    xorl %ecx, %ecx
.LBB_{name}:
    {load.format("%rcx")}
    vmovdqu %ymm0, (%rdi,%rcx)
    addq $32, %rcx
    cmpq %rdx, %rcx
    jb .LBB_{name}
    {load.format("%rdx")}
    vmovdqu %ymm0, (%rdi,%rdx)
    movq %rdi, %rax
    vzeroupper
    ret
    .section .note.GNU-stack, "", @progbits
"""


# The C library is not instrumented, so these plain loops do its long copies and fills.
LIBRARY = _library_function("memcpy", "", "vmovdqu (%rsi,{}), %ymm0") + _library_function(
    "memset", "vmovd %esi, %xmm0\n    vpbroadcastb %xmm0, %ymm0", ""
)


def _place_of(operand: str) -> str | None:
    """In memory, of a register that only AVX-512 has."""
    absent = _ABSENT_REGISTER.fullmatch(operand)
    return absent and f"hbs_absent_registers+{8 * int(absent[1] or absent[2])}(%rip)"


def _scalar_move(width: str, source: str, target: str) -> Iterator[str]:
    """Compilers keep pointers and counters in those registers too. Touches no flag."""
    load, store, suffix = _WIDTHS[width]
    via = next(f"%r{n}" for n in range(8, 16) if f"%r{n}" not in source + target)
    whole = via if width == "q" else f"{via}d"
    yield f"movq {via}, hbs_block_spare(%rip)"

    if _place_of(source) or "(" in source:
        yield f"{load} {_place_of(source) or source}, {whole}"
    else:
        yield f"{'vmovq' if 'mm' in source else 'mov'} {source}, {whole}"

    if place := _place_of(target):
        yield f"movq {via}, {place}"
    elif "(" in target:
        yield f"{store} {via}{suffix}, {target}"
    else:
        yield f"{'vmovq' if 'mm' in target else 'mov'} {whole}, {target}"
    yield f"movq hbs_block_spare(%rip), {via}"


def _without_vectors(instruction: str) -> Iterator[str]:
    """A store becomes one of zeros, so that every run gives the same counts."""
    plain = _PLAIN_MOVE.match(instruction) and not _BEYOND_AVX2.search(instruction)
    if (move := _SCALAR_MOVE.fullmatch(instruction)) and _BEYOND_AVX2.search(instruction):
        yield from _scalar_move(move[1] or move[2], move[3], move[4])
    elif (copy := _COPY.fullmatch(instruction)) and _BEYOND_AVX2.search(instruction):
        yield from _scalar_move("q", copy[1], copy[2])
    elif not _VECTOR.search(instruction) or (plain and not _STORE.match(instruction)):
        yield instruction
    elif store := _STORE.match(instruction):
        if plain and store[1] == "x":
            yield instruction
            return
        size = _STORED_BYTES[store[1]]
        if instruction.startswith(("vextract", "vmovq", "vmovd\t", "vmovd ")):
            size = (
                32
                if re.match(r"\S*(64x4|32x8)", instruction)
                else 16
                if "extract" in instruction
                else 0
            )
        yield from (f"movq $0, {at}+{store[2] or 0}{store[3]}" for at in range(0, size, 8))


def _runnable(instruction: str, strip_vectors: bool) -> Iterator[str]:
    mnemonic, *operands = re.split(r"[\s,]+(?![^(]*\))", instruction)
    if mnemonic in _SHA_STAND_INS:
        yield f"{_SHA_STAND_INS[mnemonic]} {', '.join(operands[-2:])}"
    elif strip_vectors:
        yield from _without_vectors(instruction)
    else:
        yield instruction


def _traced(to_rax: str) -> str:
    """Appends to the trace what this instruction leaves in RAX. Like all of the instrumentation, it
    touches neither the flags nor the stack."""
    rax, rcx, end = "hbs_block_spare(%rip)", "hbs_block_spare+8(%rip)", "hbs_trace_end(%rip)"
    save, restore = f"movq %rax, {rax}; movq %rcx, {rcx}", f"movq {rax}, %rax; movq {rcx}, %rcx"
    append = f"movq {end}, %rcx; movq %rax, (%rcx); leaq 8(%rcx), %rcx; movq %rcx, {end}"
    return "; ".join([save, to_rax, append, restore])


def _instrumented(number: int, codes: Sequence[str], strip_vectors: bool) -> Iterator[str]:
    """Counts a block, traps when measure/model/trace.c has asked for that, and runs one of two
    copies. Writing the trace is slow, so only the second copy does."""
    count, left = f"hbs_block_counts+{8 * number}(%rip)", "hbs_blocks_until_trap(%rip)"
    rcx, at = "hbs_block_spare(%rip)", f".Lblock{number}"
    runnable = [
        list(_runnable(_LIBRARY_CALL.sub(r"\1 hbs_traced_\2", code), strip_vectors))
        for code in codes
    ]
    yield f"movq %rcx, {rcx}; movq {count}, %rcx; leaq 1(%rcx), %rcx; movq %rcx, {count}"
    yield f"movq {left}, %rcx; leaq -1(%rcx), %rcx; movq %rcx, {left}; jrcxz {at}_trap"
    yield f"{at}_choose: movq hbs_is_tracing(%rip), %rcx; jrcxz {at}_plain; jmp {at}_traced"
    yield f"{at}_trap: int3; jmp {at}_choose"
    yield f"{at}_plain: movq {rcx}, %rcx"
    yield from (instruction for some in runnable for instruction in some)
    yield f"jmp {at}_end"
    yield f"{at}_traced: movq {rcx}, %rcx"
    yield _traced(f"movl ${number}, %eax")
    for code, some in zip(codes, runnable, strict=True):
        if memory := parse(_simulated(code)).memory:
            yield _traced(f"leaq {memory.address}, %rax")
        yield from some
    yield f"{at}_end:"


def _simulated(code: str) -> str:
    """A core predicts calls and returns, so they cost what a jump does."""
    return "jmp ." if code.startswith(("call", "ret")) else code


def _statements(text: str) -> Iterator[str]:
    """Inline assembly may have several on a line, and a label before one."""
    for line in re.sub(r"\b(rep\w*|lock);", r"\1 ", text).splitlines():
        if '"' in line:
            yield line.strip()
        else:
            parts = re.findall(r"\s*([\w.$]+:|[^;]+)", line.partition("#")[0])
            yield from filter(None, map(str.strip, parts))


def instrument(text: str, blocks: list[Block], *, strip_vectors: bool) -> str:
    """Adds the blocks to the list, whose places number them in the trace."""
    out: list[str] = []
    codes: list[str] = []

    def end_block() -> None:
        if codes:
            out.extend(_instrumented(len(blocks), codes, strip_vectors))
            blocks.append(tuple(map(_simulated, codes)))
            codes.clear()

    for code in _statements(text):
        is_instruction = not (code.startswith((".", "#")) or code.endswith(":"))
        if not (is_instruction or _FOR_DEBUGGERS.match(code)):
            end_block()
        (codes if is_instruction else out).append(code)
        if is_instruction and _ENDS_BLOCK.match(code):
            end_block()
    end_block()
    return "\n".join(out) + "\n"


def storage(blocks: list[Block]) -> str:
    addresses = (sum(bool(parse(text).memory) for text in block) for block in blocks)
    return f"""\
    .comm hbs_is_tracing, 8, 8
    .comm hbs_trace_end, 8, 8
    .comm hbs_blocks_until_trap, 8, 8
    .comm hbs_block_counts, {8 * len(blocks)}, 8
    .comm hbs_block_spare, 16, 8
    .comm hbs_absent_registers, {8 * _ABSENT_REGISTERS}, 8
    .section .rodata
    .globl hbs_block_total
hbs_block_total: .quad {len(blocks)}
    .globl hbs_most_trace_entries
hbs_most_trace_entries: .quad {1 + max(map(len, blocks))}
    .globl hbs_block_addresses
hbs_block_addresses: .long {", ".join(map(str, addresses))}
    .section .note.GNU-stack, "", @progbits
"""
