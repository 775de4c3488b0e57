"""What an x86-64 instruction in AT&T syntax reads and writes."""

import re
from dataclasses import dataclass
from functools import cache

_GENERAL = ("ax", "cx", "dx", "bx", "sp", "bp", "si", "di", *map(str, range(8, 16)))
# Registers are numbered from 1: the general ones, 32 vectors, 8 masks, and these two.
_VECTORS, _MASKS, FLAGS, LOADED = 17, 49, 57, 58
"""LOADED holds a memory operand between the micro-operations of its instruction."""
_RAX, _RDX = 1, 3

_REGISTER = re.compile(r"%(\w+)")
_OPERANDS = re.compile(r",\s*(?![^(]*\))")
_DECORATION = re.compile(r"\{.*\}|^\*")
_VECTOR_BYTES = {"x": 16, "y": 32, "z": 64}
_SUFFIX_BYTES = {"b": 1, "w": 2, "l": 4, "d": 4, "q": 8, "ss": 4, "sd": 8}

_MOVE = re.compile(r"v?mov(dq[au]\d*|[au]p[sd])|mov[lq]")
_WRITES_NO_OPERAND = re.compile(
    r"cmp[bwlq]?|test[bwlq]?|bt[wlq]?|v?ptest|v?u?comis.|j.*|push.?|.*call.?"
)
_WIDENING = re.compile(r"(i?mul|i?div)[bwlq]?")
# These overwrite their last operand without reading it. So does any other that has a VEX prefix.
_OVERWRITES = re.compile(
    r"mov(?![hl]p|hlps|lhps).*|lea.?|pop.?|rorx.?|s[ah][lr]x.?|andn[lq]?|bzhi.?|pshuf(d|[hl]w)|pextr."
    r"|pmov.*|[lt]zcnt.?|popcnt.?|bls.*|k.*"
)
_ACCUMULATES = re.compile(r"vpternlog.|vperm[it]2.*|vfn?m.*")
_SETS_FLAGS = re.compile(
    r"(add|adc|sub|sbb|andn?|or|xor|neg|inc|dec|cmp|test|bt.?|s[ah][lr]|ro[lr]|imul)[bwlq]?"
)
_USES_FLAGS = re.compile(r"j(?!mp).*|cmov.*|set.*|adc.?|sbb.?")
_ZEROING = re.compile(r"xor[lq]?|v?pxor[dq]?|v?xorp[sd]")


@dataclass(frozen=True)
class Access:
    address: str
    """The operand as LEA takes it."""
    registers: tuple[int, ...]
    bytes: int
    loads: bool
    stores: bool


@dataclass(frozen=True)
class Instruction:
    mnemonic: str
    form: str
    """Instructions of one form have the same latency and ports."""
    reads: tuple[int, ...]
    writes: tuple[int, ...]
    memory: Access | None
    vector: bool
    renamed: bool
    """A copy of a register, or a register's XOR with itself, needs no port."""

    @property
    def writes_vector(self) -> bool:
        return any(_VECTORS <= register < _MASKS for register in self.writes)


def number(name: str) -> int:
    """Gives 0 for a register on which nothing waits, such as RIP."""
    if vector := re.fullmatch(r"[xyz]mm(\d+)", name):
        return _VECTORS + int(vector[1])
    if mask := re.fullmatch(r"k(\d)", name):
        return _MASKS + int(mask[1])
    if general := re.fullmatch(r"r(\d+)[dwb]?|[re]?(..)l?", re.sub(r"^([a-d])[lh]$", r"\1x", name)):
        stem = general[1] or general[2]
        return _GENERAL.index(stem) + 1 if stem in _GENERAL else 0
    return 0


def _registers(text: str) -> tuple[int, ...]:
    return tuple(filter(None, map(number, _REGISTER.findall(text))))


def _bytes(mnemonic: str, operands: str) -> int:
    """The size of a memory operand."""
    if piece := re.search(r"(?:broadcast|insert|extract)[if](\d+)(?:x(\d))?", mnemonic):
        return int(piece[1]) // 8 * int(piece[2] or 1)
    narrow = r"(?:broadcast|pinsr|pextr|^v?mov|^kmov)([bwdq]|s[sd])$|^mov[sz]([bwl])[wlq]$"
    if element := re.search(narrow, mnemonic):
        return _SUFFIX_BYTES[element[1] or element[2]]
    if re.fullmatch(r"v?mov[hl]p[sd]", mnemonic):
        return 8
    if vector := re.search(r"%([xyz])mm", operands):
        broadcast = re.search(r"\{1to(\d+)", operands)
        return _VECTOR_BYTES[vector[1]] // (int(broadcast[1]) if broadcast else 1)
    if mnemonic.startswith("set"):
        return 1
    return _SUFFIX_BYTES.get(mnemonic[-1], 4 if re.search(r"%e|%r\d+d", operands) else 8)


def _kind(operand: str, mnemonic: str) -> str:
    if mnemonic.startswith("lea"):  # its latency depends on the parts of its address
        return re.sub(r"[^(),]+", "x", operand)
    if "(" in operand:
        return "memory"
    return re.sub(r"%(?:([xyz])mm|(k))?\w+|^\$.*|^[^%]+$", r"\1\2_", operand)


@cache
def parse(text: str) -> Instruction:
    text = re.sub(r"^(notrack|lock) |^rep (?=bsf)", "", " ".join(text.split()))
    mnemonic, _, rest = text.partition(" ")
    if mnemonic.startswith("rep"):  # a string instruction, whose length is not known
        return Instruction(mnemonic, text, (), (), None, vector=False, renamed=False)
    operands = _OPERANDS.split(rest) if rest else []
    vector = bool(re.search(r"%[xyz]mm", rest))
    last = _DECORATION.sub("", operands[-1]) if operands else ""
    widens = bool(_WIDENING.fullmatch(mnemonic)) and len(operands) == 1
    writes_last = not (widens or _WRITES_NO_OPERAND.fullmatch(mnemonic))
    merges = "{%k" in rest and "{z}" not in rest and "(" not in last
    if mnemonic.startswith("v"):
        reads_last = not writes_last or merges or bool(_ACCUMULATES.fullmatch(mnemonic))
    else:
        reads_last = not (_OVERWRITES.fullmatch(mnemonic) or mnemonic.startswith("set"))

    memory = None
    places = [_DECORATION.sub("", operand) for operand in operands if "(" in operand]
    computes_address = mnemonic.startswith(("lea", "nop", "prefetch"))
    if mnemonic.startswith(("push", "pop")) and mnemonic[:6] != "popcnt":
        pushes = mnemonic.startswith("push")  # the stack engine knows the address
        memory = Access("-8(%rsp)" if pushes else "(%rsp)", (), 8, not pushes, pushes)
    elif places and not computes_address and not re.search(r":|mm", places[0]):
        is_last = places[0] == last
        loads, stores = not is_last or reads_last, is_last and writes_last
        memory = Access(places[0], _registers(places[0]), _bytes(mnemonic, rest), loads, stores)

    sources = [
        o for o in operands[: None if reads_last else -1] if computes_address or "(" not in o
    ]
    reads = _registers(" ".join([*sources, *re.findall(r"\{%k\d", rest)]))
    writes = _registers(last) if writes_last and "(" not in last else ()
    if widens:
        reads, writes = (*reads, _RAX), (_RAX, _RDX)
    if mnemonic.startswith("sha256rnds2"):
        reads += (_VECTORS,)
    reads += (FLAGS,) if _USES_FLAGS.fullmatch(mnemonic) else ()
    writes += (FLAGS,) if _SETS_FLAGS.fullmatch(mnemonic) and not widens else ()

    plain = len(operands) > 1 and all(re.fullmatch(r"%\w+", operand) for operand in operands)
    zeroes = plain and bool(_ZEROING.fullmatch(mnemonic)) and operands[0] == operands[1]
    copies = plain and bool(_MOVE.fullmatch(mnemonic)) and (mnemonic == "movq") <= (not vector)
    form = " ".join([mnemonic, *(_kind(operand, mnemonic) for operand in operands)])
    reads = () if zeroes else tuple(dict.fromkeys(reads))
    return Instruction(mnemonic, form, reads, writes, memory, vector, zeroes or copies)
