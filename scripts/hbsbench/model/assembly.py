"""The compiler's assembly, cut into basic blocks, and a copy of it that counts their executions.

The copy must run on any CPU with the aesni tier. No branch of ours depends on a vector register,
so it can do without the vector instructions that such a CPU lacks, and still take the same path."""

import re
from collections.abc import Iterator

Block = tuple[str, ...]

_JUMP_TARGET = re.compile(r"(\.L\d+|\.LBB\w+|[A-Za-z_][\w.$]*):")
_ENDS_BLOCK = re.compile(r"(notrack\s+)?(j[a-z]+|call|ret)")
_VECTOR = re.compile(r"%[xyz]mm|%k\d")
# The compiler may keep a pointer in a vector register, or copy a few with one.
_PLAIN_MOVE = re.compile(r"v(mov[dq]|movdq[au]|mov[au]ps|pextr[dq]|pinsr[dq]|punpcklqdq)\s")
_BEYOND_AVX2 = re.compile(r"%zmm|%k\d|mm(1[6-9]|[23]\d)\b")
_STORE = re.compile(r"v(?:mov|extract)\S*\s+(?:\$\w+,\s*)?%([xyz])mm\d+,\s*([^%{]*)(\(.*\))$")
_STORED_BYTES = {"x": 16, "y": 32, "z": 64}
_SCALAR_MOVE = re.compile(r"(?:vmov([dq])|kmov([bwdq]))\s+(.+?),\s*(?![^(]*\))(.+)")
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


def _counter(number: int) -> str:
    """Touches neither the flags nor the stack."""
    count = f"hbs_block_counts+{8 * number}(%rip)"
    spare = "hbs_block_spare(%rip)"
    add = f"movq {count}, %rax; leaq 1(%rax), %rax; movq %rax, {count}"
    return f"\tmovq %rax, {spare}; {add}; movq {spare}, %rax"


def instrument(text: str, blocks: list[Block], *, strip_vectors: bool) -> str:
    """Adds the blocks to the list, whose places number the counters."""
    out, block = [], None
    for line in text.splitlines():
        code = line.partition("#")[0].strip()
        if _JUMP_TARGET.match(line):
            block = None
        if not code or not line[0].isspace() or code.startswith("."):
            out.append(line)
            continue
        if block is None:
            block = len(blocks)
            blocks.append(())
            out.append(_counter(block))
        if not code.startswith(("call", "ret")):  # llvm-mca cannot follow them
            blocks[block] += (code,)
        out += (f"\t{instruction}" for instruction in _runnable(code, strip_vectors))
        if _ENDS_BLOCK.match(code):
            block = None
    return "\n".join(out) + "\n"


def storage(blocks: list[Block]) -> str:
    return f"""\
    .comm hbs_block_counts, {8 * len(blocks)}, 8
    .comm hbs_block_spare, 8, 8
    .comm hbs_absent_registers, {8 * _ABSENT_REGISTERS}, 8
    .section .rodata
    .globl hbs_block_total
hbs_block_total: .quad {len(blocks)}
    .section .note.GNU-stack, "", @progbits
"""
