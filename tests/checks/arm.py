"""Run by `make test-arm` and `make test-arm-full`: the cross-compiled code, under qemu-aarch64."""

import json
import subprocess

import libhbs
import pytest
from support import BUILD, ROOT, compile_c, hbsbench, refused, script, succeeds

ARM = BUILD / "arm"
QEMU = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]
CROSS = ["aarch64-linux-gnu-gcc"], ["clang", "--target=aarch64-linux-gnu"]
PRIMITIVES = libhbs.vectors("primitives")["hashes"]


def emulated(*command):
    done = subprocess.run([*QEMU, *command], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def worker(*arguments):
    return [json.loads(line) for line in emulated(ARM / "hbs-worker", *arguments).splitlines()]


@pytest.fixture
def on_arm(tmp_path):
    """Gives the environment in which hbsbench drives the emulated worker."""
    wrapper = script(tmp_path / "worker", f'exec {" ".join(QEMU)} "$ARM_WORKER" "$@"')
    (tmp_path / "libhbs.symbols").symlink_to(ARM / "libhbs.symbols")
    return {"HBSBENCH_WORKER": str(wrapper), "ARM_WORKER": str(ARM / "hbs-worker")}


QUICK = [
    *(f"sphincs256:{name}:armv8:tuned" for name in libhbs.HASHES),
    *(f"slhdsa-128f:{name}:armv8:tuned" for name in ("haraka", "sha256", "shake256")),
    *(f"xmssmt-20/4:{name}:armv8:tuned" for name in ("haraka", "sha256")),
]
SLOW = [
    *(f"xmssmt-20/4:{name}:armv8:tuned" for name in ("chacha12", "areion", "simpira", "shake256")),
    *(f"slhdsa-192f:{name}:armv8:tuned" for name in ("haraka", "sha256")),
    "xmssmt-20/4-masked:haraka:armv8:paper",
    "slhdsa-128f:haraka:portable:tuned",
]


@pytest.mark.parametrize("target", QUICK + [pytest.param(t, marks=pytest.mark.slow) for t in SLOW])
def test_known_answer(target):
    assert worker("check", target) == [{"check": "known-answer"}]


@pytest.mark.parametrize("program", ["test_dispatch", "test_hashes"])
def test_program(program):
    emulated(ARM / "tests" / "c" / program)


def test_the_features_and_the_core_are_found():
    names, found = worker("info")
    assert names["isas"] == found["machine"]["isas"] == ["portable", "armv8"]
    described = emulated("-cpu", "neoverse-n1", ARM / "hbs-worker", "info")
    assert '"cpu":"Arm Neoverse N1"' in described


def test_a_missing_tier_is_refused(on_arm):
    kat = ["kat", "--scheme", "sphincs256", "--hash", "haraka", "--seed", "00" * 1088]
    kat += ["--message", "", "--isa"]
    refused(hbsbench(*kat, "aesni", **on_arm), "lacks the aesni tier; use portable, armv8")
    refused(hbsbench(*kat, "armv8", **on_arm, HBSBENCH_DISABLE="aes"), "lacks the armv8 tier")


@pytest.mark.parametrize("cpu", ["max", "cortex-a72"])
def test_nothing_is_timed_under_emulation(on_arm, cpu, tmp_path):
    run = ["run", "--scheme", "sphincs256", "--hash", "haraka", "--output", tmp_path / "r.json"]
    done = hbsbench(*run, **on_arm, QEMU_CPU=cpu)
    assert (done.returncode, done.stdout) == (2, "")
    assert "timings under QEMU mean nothing" in done.stderr
    assert not (tmp_path / "r.json").exists()


def test_the_timer_gives_ticks():
    assert emulated(ARM / "tests" / "checks" / "timer") == "cntvct, not calibrated\n"


@pytest.mark.parametrize(
    ("name", "compiler", "made_on_arm"),
    [("haraka", CROSS[0], False), ("sha256", CROSS[1], False), ("areion", ["cc"], True)],
)
def test_a_dropin_is_right_on_the_other_architecture(tmp_path, on_arm, name, compiler, made_on_arm):
    env = on_arm if made_on_arm else {}
    succeeds("dropin", "sphincs256", "--hash", name, "--output", tmp_path / "hash.c", **env)
    sources = ["hash.c", ROOT / "tests" / "checks" / "dropin_user.c"]
    compile_c(*compiler[1:], "-Wall", "-Wextra", *sources, compiler=compiler[0], cwd=tmp_path)
    command = [tmp_path / "a.out"] if made_on_arm else [*QEMU, tmp_path / "a.out"]
    for case in (PRIMITIVES[name]["F"][-1], PRIMITIVES[name]["H"][-1]):
        assert (
            subprocess.check_output(command, input=bytes.fromhex(case["in"])).hex() == case["out"]
        )
