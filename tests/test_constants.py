"""Round constants: where they come from, and what happens when one is wrong."""

import ctypes

import pytest
from hbsbench.papers import pi
from libhbs import vectors
from support import BUILD, QUICK, hbsbench

PRIMITIVES = vectors("primitives")
HARAKA = [bytes.fromhex(text) for text in PRIMITIVES["haraka_round_constants"]]
AREION = [bytes.fromhex(text) for text in PRIMITIVES["areion_round_constants"]]


def test_the_designers_constants_are_the_parities_of_the_digits_of_pi():
    assert [number.to_bytes(16, "little") for number in pi.haraka_constants(40)] == HARAKA


def simpira_constant(blocks, call):
    return b"".join((word ^ call ^ blocks).to_bytes(4, "little") for word in (0, 16, 32, 48))


@pytest.mark.parametrize(
    ("scheme", "engine"),
    [
        ("sphincs256", "tuned"),
        ("sphincs256", "paper"),
        ("xmss-10", "tuned"),
        ("xmssmt-40/8", "tuned"),
        ("slhdsa-128f", "tuned"),
    ],
)
@pytest.mark.parametrize(
    ("name", "constant"),
    [
        ("haraka", HARAKA[0] * 4),
        ("haraka", HARAKA[39] * 4),
        ("areion", AREION[12] * 4),
        ("simpira", simpira_constant(4, 20) * 4),
        ("shake256", bytes(ctypes.c_uint64(0x800000008000000A))),
    ],
    ids=["haraka-first", "haraka-last", "areion", "simpira", "shake256"],
)
def test_one_wrong_constant_is_refused_before_timing(tmp_path, name, constant, scheme, engine):
    program = (BUILD / "hbs-worker").read_bytes()
    assert constant in program
    wrong = bytes(byte ^ (i % 16 == 0) for i, byte in enumerate(constant))
    worker = tmp_path / "worker"
    worker.write_bytes(program.replace(constant, wrong))
    worker.chmod(0o755)

    output = tmp_path / "run.json"
    selection = ["--scheme", scheme, "--hash", f"chacha12,{name}", "--engine", engine]
    done = hbsbench("run", *selection, *QUICK, "--output", output, HBSBENCH_WORKER=str(worker))
    assert (done.returncode, done.stdout) == (1, "")
    _, complaint = done.stderr.splitlines()  # no progress in between, so no round was run
    assert f"with {name} ({engine} engine" in complaint
    assert "fails its known answer" in complaint
    assert not output.exists()
