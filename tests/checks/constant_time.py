"""Run by `make test-constant-time` and `make test-constant-time-full`."""

import subprocess
from itertools import chain, product

import pytest
from libhbs import HASHES, ISAS
from support import BUILD, slow_if

PROGRAM = "tests/checks/constant_time"
VALGRIND = ["valgrind", "-q", "--error-exitcode=1", "--exit-on-first-error=yes"]
TOOLS = {"valgrind": [*VALGRIND, BUILD / "secrets" / PROGRAM], "msan": [BUILD / "msan" / PROGRAM]}
NO_TIER = 77
SCHEMES = ["sphincs256", "xmssmt-20/4", "lms-n32-h5-w2-l2", "slhdsa-128f"]

QUICK = [("valgrind", "portable"), ("valgrind", "aesni")]
FULL = [*QUICK, *product(["msan"], ISAS[2:])]
WATCHERS = [slow_if(w not in QUICK, *w) for w in FULL]


def run(tool, tier, jobs):
    done = subprocess.run([*TOOLS[tool], tier, *chain(*jobs)], capture_output=True, text=True)
    if done.returncode == NO_TIER:
        pytest.skip(f"this CPU lacks the {tier} tier")
    return done


def passes(tool, tier, jobs):
    done = run(tool, tier, jobs)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr


@pytest.mark.parametrize(("tool", "tier"), QUICK)
def test_every_hash_makes_keys(tool, tier):
    sets = [*product(["sphincs256", "slhdsa-128f"], HASHES), ("SLH-DSA-SHA2-192f", "")]
    passes(tool, tier, [("keygen", *names, "tuned") for names in sets])


@pytest.mark.parametrize(
    ("tier", "hash_", "engine"),
    [
        ("portable", "chacha12", "tuned"),
        ("aesni", "haraka", "tuned"),
        pytest.param("aesni", "haraka", "paper", marks=pytest.mark.slow),
    ],
)
def test_every_scheme_signs(tier, hash_, engine):
    passes("valgrind", tier, [("sign", scheme, hash_, engine) for scheme in SCHEMES])


@pytest.mark.parametrize("leak", ["leak-branch", "leak-address"])
@pytest.mark.parametrize(("tool", "tier"), WATCHERS)
def test_a_planted_leak_is_found(tool, tier, leak):
    done = run(tool, tier, [(leak, "sphincs256", "haraka", "tuned")])
    assert done.returncode != 0
    assert "uninitiali" in done.stderr
    assert ("branching_chains" if leak == "leak-branch" else "indexing_chains") in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("hash_", HASHES)
@pytest.mark.parametrize(("tool", "tier"), FULL)
def test_every_scheme_signs_with_every_hash(tool, tier, hash_):
    passes(tool, tier, [("sign", scheme, hash_, "tuned") for scheme in SCHEMES])


@pytest.mark.slow
@pytest.mark.parametrize(
    "names",
    [
        ("sphincs256", "chacha12", "paper"),
        ("lms-n24-h5-w2-l2", "sha256", "tuned"),
        ("xmss-10-masked", "haraka", "tuned"),
        ("slhdsa-192f", "haraka", "tuned"),
        ("slhdsa-192f", "sha256", "tuned"),
        ("slhdsa-n16-h10-d1-a3-k2-lgw1", "haraka", "tuned"),
        ("slhdsa-n24-h2-d2-a6-k5-lgw5", "sha256", "tuned"),
    ],
    ids=" ".join,
)
def test_the_other_forms_sign(names):
    passes("valgrind", "aesni", [("sign", *names)])
