"""What is measured for each published table, and what a reader must know about that."""

from typing import Literal, NamedTuple, get_args

from hbsbench.formats import published
from hbsbench.formats.published import HashRow, HashTable

Mode = Literal["latency", "throughput"]
MODES: tuple[Mode, ...] = get_args(Mode)
AESENC = "aesenc"
LIBRARY = "library"


class Job(NamedTuple):
    name: str
    mode: Mode
    bytes: int
    inputs: int = 1
    ad_bytes: int = 0


class Reading(NamedTuple):
    """The papers seldom say whether they time latency or throughput. Where their figures do not
    show it either, we give both."""

    modes: tuple[Mode, ...]
    note: str = ""


_LONGER = (
    "×1.2 and ×1.5 have 12 and 15 AES rounds. Their constants after the 40th continue the digits "
    "of pi, and the 15th round has no mix after it: both are our choice."
)
_MD = (
    "The MD rows include the padding block, with a 32-bit length as in the code of Areion's "
    "designers. Simpira512-MD keeps the first half of each output, which is our choice."
)
_AD = "A byte is one of the message or of the associated data, which fits the published figures."
_OURS = "IVs, fixed keys, constants and byte order are our choice, and there is no padding."
_L: tuple[Mode, ...] = ("latency",)
_T: tuple[Mode, ...] = ("throughput",)

READINGS = {
    "haraka-table4": Reading(MODES),
    "haraka-table5": Reading(
        MODES,
        "Simpira is in the Davies-Meyer mode, as in the signatures; the paper does not say. "
        "SPHINCS-256-F and H run through the signature schemes' batch interface.",
    ),
    "haraka-table7": Reading(()),
    "slides-hashes": Reading(
        MODES,
        "The slides do not say per how many bytes a compression is counted; we take 64. OpenSSL "
        "does not offer Keccak-f alone, so that row is one call of it in our own SHAKE256. The "
        "other Keccak rows are SHA3-256.",
    ),
    "slides-inputs": Reading(MODES, "Multiple is 8, which is our choice."),
    "areion-table2": Reading(MODES),
    "areion-table8": Reading(_L, _LONGER),
    "areion-table9": Reading(_T, _LONGER),
    "areion-table10": Reading(_L, _LONGER),
    "areion-table11": Reading(_T, f"{_MD} {_LONGER} For Hirose-DBL, {_OURS}"),
    "areion-table12": Reading(_T, f"The measured columns are not from a mobile CPU. {_MD}"),
    "areion-table13": Reading(_T, f"{_AD} KWF is fitted to the paper's two test vectors."),
    "areion-table14": Reading(
        _T, f"{_AD} Keys have 16 bytes and tags 32. OTR is fitted to the paper's two test vectors."
    ),
    "aesni-table2": Reading(
        _L, "1KyE encrypts y blocks under one new key. A figure is for the whole operation."
    ),
    "aesni-table3": Reading(_L, _OURS),
    "shavite3-table4": Reading(
        _T,
        "The derived calls are counted from the AES rounds that SHAvite-3 ran, and follow from the "
        "padding for SHA-256. As in the paper, HMAC's two key blocks are hashed beforehand.",
    ),
    "shavite3-table5": Reading(_L, "Messages have 4096 bytes, and the salt is zero."),
}

MIXES = ("mix", "blend", "shuffle-xor")
MIX_CAVEAT = (
    "The T rounds run in a loop, on up to 2 inputs at once; Table 5's are unrolled, on up to 4."
)
MIX_ROUNDS = range(1, 9)
MIX_CASES: tuple[tuple[Mode, int], ...] = (("latency", 1), ("throughput", 1), ("throughput", 4))
COPY = Job("copy", "latency", 32)


def mix_job(mix: str, rounds: int, mode: Mode, inputs: int) -> Job:
    return Job(f"haraka512-{mix}-t{rounds}", mode, 64, inputs)


FIGURE9 = [mix_job(m, t, *case) for case in MIX_CASES for m in MIXES for t in MIX_ROUNDS]


def of_row(table: HashTable, row: HashRow) -> list[Job]:
    """Where a table has both modes, parallel inputs are timed for throughput only."""
    modes = READINGS[table.id].modes
    if row.mode:
        modes = (row.mode,)
    elif row.inputs > 1 and len(modes) > 1:
        modes = _T
    name = row.primitive
    return [Job(name, mode, row.bytes, row.inputs, row.ad_bytes) for mode in modes] if name else []


def of_table(table: HashTable) -> list[Job]:
    return [job for row in table.rows for job in of_row(table, row)]


def of_all_papers() -> list[Job]:
    """Lists the jobs of all tables, and adds long hashes' latency and every form of SHAvite-3."""
    jobs = [job for paper in published.papers() for t in paper.tables for job in of_table(t)]
    shavite = [f"shavite3-{bits}{mac}" for bits in (224, 256, 384, 512) for mac in ("", "-mac")]
    jobs += [
        job._replace(mode="latency") for job in of_table(published.hash_table("areion-table11"))
    ]
    jobs += [*FIGURE9, COPY, *(Job(name, "latency", 4096) for name in shavite)]
    return list(dict.fromkeys(jobs))
