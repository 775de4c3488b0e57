"""Each paper's headline claims, and whether they hold on the measured CPU."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from hbsbench.analysis.stats import Estimate
from hbsbench.formats.jobs import Job, Mode
from hbsbench.papers.figures import Figure, Figures
from hbsbench.render import words
from hbsbench.render.document import Document, Record, Table


class Claim(NamedTuple):
    text: str
    cases: Sequence[tuple[Job, ...]]
    """The claim must hold in every case."""
    figure: Callable[..., Estimate]
    """This computes the claimed quantity from the figures of one case."""
    limit: float
    below: bool
    what: str


def _per_byte(text: str, limit: float, *jobs: Job) -> Claim:
    return Claim(text, [(job,) for job in jobs], lambda f: f.per_byte, limit, True, "per byte")


def _per_call(text: str, limit: float, job: Job) -> Claim:
    return Claim(text, [(job,)], lambda f: f.per_call, limit, True, "per call")


def _ahead(text: str, *pairs: tuple[Job, Job], by: float = 1) -> Claim:
    return Claim(text, pairs, Figure.speedup, by, False, "speed-up")


def _pair(
    faster: str, slower: str, mode: Mode, size: int, inputs: int = 1, ad: int = 0
) -> tuple[Job, Job]:
    return Job(faster, mode, size, inputs, ad), Job(slower, mode, size, inputs, ad)


def _long(faster: str, *slower: str) -> list[tuple[Job, Job]]:
    return [_pair(faster, name, L, 4096) for name in slower if name != faster]


L: Mode = "latency"
T: Mode = "throughput"
_F, _H, _MD = "haraka256-dm", "haraka512-dm", "areion512-md"
_SIZES = (64, 128, 256, 512, 1024, 2048, 4096)
_FIXED_KEY = ("luffa-star", "lane-star", "lp231", "lp362", "shrimpton-stam")
_BOS = (
    *("abreast-dm", "rijndael256-dm", "hirose-dbl", "knudsen-preneel", "mdc2", "mjh"),
    *("mjh-double", "qpb-dbl", *_FIXED_KEY),
)

CLAIMS = {
    "Haraka v2": [
        _per_byte("Haraka-256 is under 1 cycle a byte", 1, Job(_F, T, 32)),
        _per_byte("Haraka-512 is under 1 cycle a byte", 1, Job(_H, T, 64)),
        _per_call("Haraka-256 has under 60 cycles of latency", 60, Job(_F, L, 32)),
        _per_call("Haraka-512 has under 60 cycles of latency", 60, Job(_H, L, 64)),
        *(
            _ahead(
                "Haraka beats Simpira on one input",
                _pair(_F, "simpira256-dm", mode, 32),
                _pair(_H, "simpira512-dm", mode, 64),
            )
            for mode in (L, T)
        ),
        _ahead("Haraka-512 beats AESQ", _pair(_H, "aesq", T, 64)),
        _ahead(
            "Haraka is 6.5 times ChaCha12 on one input",
            _pair(_F, "chacha12-f", T, 32),
            _pair(_H, "chacha12-h", T, 64),
            by=6.5,
        ),
        _ahead(
            "Haraka beats ChaCha12 on eight inputs",
            _pair(_F, "chacha12-f", T, 32, 8),
            _pair(_H, "chacha12-h", T, 64, 8),
        ),
    ],
    "Haraka slides": [
        _ahead("Haraka-512 beats SHA-256 on 64 bytes", _pair(_H, "sha256", T, 64)),
        _ahead("Haraka-512 beats Keccak on 64 bytes", _pair(_H, "sha3-256", T, 64)),
    ],
    "Areion": [
        _ahead("Areion-256 beats Simpira on one block", _pair("areion256", "simpira256", L, 32)),
        _ahead("Areion-512 beats Simpira on one block", _pair("areion512", "simpira512", L, 64)),
        _ahead("Areion-256 beats Simpira on eight", _pair("areion256", "simpira256", T, 32, 8)),
        _ahead("Areion512-DM beats Haraka ×1.2", _pair("areion512-dm", "haraka512-r12-dm", L, 64)),
        _per_byte("Areion512-MD is under 3 cycles a byte", 3, *(Job(_MD, T, n) for n in _SIZES)),
        _ahead(
            "It beats SHA-256 and SHA3-256 on 64 bytes",
            _pair(_MD, "sha256", T, 64),
            _pair(_MD, "sha3-256", T, 64),
        ),
        _ahead("It beats SHA-256 up to 4096 bytes", *(_pair(_MD, "sha256", T, n) for n in _SIZES)),
        _ahead(
            "Areion beats Simpira in KWF", _pair("areion512-kwf", "simpira512-kwf", T, 16, 1, 256)
        ),
        _per_byte(
            "OPP is under 2 cycles a byte at 64 bytes", 2, Job("areion256-opp", T, 64, 1, 128)
        ),
        _ahead(
            "Areion beats Simpira in OTR",
            *(
                _pair(f"areion256-otr{way}", f"simpira256-otr{way}", T, n, 1, 128)
                for way in ("", "-decrypt")
                for n in _SIZES[:-1]
            ),
        ),
    ],
    "Efficient Hashing": [
        _per_byte("All 13 take under 15 cycles a byte", 15, *(Job(n, L, 4096) for n in _BOS)),
        _ahead("MJH-Double is the fastest", *_long("mjh-double", *_BOS)),
        _ahead("MJH-Double beats SHA-256", *_long("mjh-double", "sha256")),
        _ahead("Hirose-DBL beats Abreast-DM", *_long("hirose-dbl", "abreast-dm")),
        _ahead("DM beats both of those", *_long("rijndael256-dm", "hirose-dbl", "abreast-dm")),
        _ahead("Luffa* is the fastest with fixed keys", *_long("luffa-star", *_FIXED_KEY)),
        _ahead("LP362 beats LP231 and Shrimpton-Stam", *_long("lp362", *_FIXED_KEY[2:])),
    ],
    "SHAvite-3": [
        _per_byte("256 bits take at most 5.6 cycles a byte", 5.6, Job("shavite3-256", L, 4096)),
        _per_byte("512 bits take at most 5.5 cycles a byte", 5.5, Job("shavite3-512", L, 4096)),
    ],
}


def judge(claim: Claim, figures: Figures) -> tuple[Estimate, str] | None:
    """Gives the claim's worst case and its verdict, or None if the run cannot tell. The claims are
    about CPUs with AES instructions, and a limit in cycles cannot be tested in ticks."""
    cases = [figures.found(case) for case in claim.cases]
    whole = all(len(case) == len(jobs) for case, jobs in zip(cases, claim.cases, strict=True))
    if not whole or figures.isa != "aesni" or (claim.below and figures.unit == "ticks"):
        return None
    each = [claim.figure(*case) for case in cases]
    pick = max if claim.below else min
    worst = Estimate(*(pick(getattr(e, part) for e in each) for part in ("value", "low", "high")))
    if worst.low <= claim.limit <= worst.high:
        return worst, "unclear"
    return worst, "holds" if (worst.value < claim.limit) == claim.below else "fails"


def document(figures: Figures) -> tuple[Document, list[Record]] | None:
    sections, shown = [], []
    records: list[Record] = []
    cpu = figures.result.machine.description
    for paper, claims in CLAIMS.items():
        rows: list[list[str]] = []
        for claim in claims:
            if not (judged := judge(claim, figures)):
                continue
            estimate, verdict = judged
            mode = claim.cases[0][0].mode
            test = f"{claim.what} {'<' if claim.below else '>'} {claim.limit:g}"
            measured = [f"{estimate.value:.2f}", words.margin(estimate)]
            rows.append([f"– {claim.text}", mode, test, *measured, verdict])
            shown += figures.found(job for case in claim.cases for job in case)
            records.append(
                {"paper": paper, "claim": claim.text, "mode": mode, "test": test}
                | {"value": estimate.value, "low": estimate.low, "high": estimate.high}
                | {"verdict": verdict, "kind": "measured", "cpu": cpu, "unit": figures.unit}
            )
        if rows:
            sections.append([[paper, "", "", "", "", ""], *rows])
    if not sections:
        return None
    header = [["claim"], ["timed as"], ["test"], ["measured"], ["95%"], ["here"]]
    table = Table(f"The papers' claims on {cpu}", header, sections, text_columns=3)
    note = (
        "Each claim was made for its paper's own CPUs and code, so one that fails here was not "
        "wrong there. A claim of several cases shows its worst. It holds or fails only if the "
        "whole interval is on one side. Our Areion512-MD includes its padding block."
    )
    notes = [n for n in figures.notes(shown) if not n.startswith(("The AES bound", "Below 1"))]
    return Document([table], [note, *notes]), records
