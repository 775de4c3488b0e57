"""What the tests share: the real CLI, other programs, and a made-up result with round figures."""

import csv
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import forking
import pytest

ROOT = Path(__file__).parent.parent
BUILD = ROOT / "build"
CLI = Path(sys.executable).with_name("hbsbench")
QUICK = ["--rounds", "10", "--no-wait"]


def hbsbench(*arguments, cwd=None, **env):
    return forking.run(["hbsbench", *map(str, arguments)], cwd or Path.cwd(), os.environ | env)


def cold_start(*arguments, cwd=None, **env):
    """Runs the installed script. It is slower than `hbsbench`, but shows what a command imports."""
    command = [CLI, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd, env=os.environ | env)


def _take_signals():
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def started(*arguments, cwd=None, stdout=None, **env):
    """Starts a command in its own session. It takes SIGINT and SIGHUP even if the tests run in the
    background or under nohup, where those signals are ignored."""
    return subprocess.Popen(
        [CLI, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | env,
        stdout=stdout,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=_take_signals,
    )


def signal_worker(command, number):
    """There is a moment between two workers in which the command has none."""
    while subprocess.run(["pkill", f"-{int(number)}", "-P", str(command.pid)]).returncode:
        assert command.poll() is None


def succeeds(*arguments, **options):
    done = hbsbench(*arguments, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def refused(done, *phrases, status=2):
    """Demands one line that holds the phrases. Without progress lines, nothing was measured."""
    assert (done.returncode, done.stdout) == (status, ""), done.stderr
    (line,) = done.stderr.splitlines()
    for phrase in phrases:
        assert phrase in line


def slow_if(condition, *values, **options):
    return pytest.param(*values, marks=[pytest.mark.slow] if condition else [], **options)


def require(present, what):
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    command = ["git", *identity, "-c", "commit.gpgsign=false", *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def make_repository(folder):
    """Makes a git repository with one commit of all that the folder holds."""
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "base"]):
        git(folder, *step)


def _samples(values):
    ticks = [2 * value + 100 for value in values]
    return {"values": values, "ticks": ticks, "calibration_ticks": [48100] * len(values)}


def made_up_result(cpu="Made-up CPU", haraka=(1_000_000, 20_000_000, 400_000), wobble=0.001):
    """ChaCha12 takes 3M, 40M and 1M cycles. A tick is half a cycle, and half a nanosecond."""
    rounds = 21

    def series(hash_, operation, cycles):
        return {
            "scheme": "sphincs256",
            "hash": hash_,
            "isa": "aesni",
            "engine": "paper",
            "kernels": {"wide": "aesni", "narrow": "aesni", "prg": "avx2"},
            "sizes": {"seed": 1088, "public_key": 1056, "secret_key": 1088, "signature": 41000},
            "operation": operation,
            "message_bytes": 59,
            "statistic": "median",
            "check": "known-answer",
            "work": {"f": 1, "h": 1, "aes_rounds": 200_000 if hash_ == "haraka" else 0},
            "samples": _samples(
                [round(cycles * (1 + wobble * (i % 3 - 1))) for i in range(rounds)]
            ),
        }

    figures = {"chacha12": (3_000_000, 40_000_000, 1_000_000), "haraka": haraka}
    return {
        "format": "hbsbench-result",
        "version": 1,
        "kind": "measured",
        "created": "2020-02-02T02:02:02Z",
        "machine": {
            "cpu": cpu,
            "architecture": "x86_64",
            "system": "Linux",
            "features": ["aes", "avx2"],
            "isas": ["portable", "aesni"],
        },
        "build": {"version": "0.1.0", "compiler": "cc 1", "flags": "-O2"},
        "method": {
            "name": "interleaved",
            "counter": "tsc",
            "unit": "estimated-cycles",
            "timer": "tsc",
            "ticks_per_second": 2_000_000_000,
            "timer_overhead": 100,
            "calibration": {"loop_cycles": 24000},
            "rounds": rounds,
            "core": 0,
            "seed": 1,
        },
        "notices": [],
        "series": [
            series(hash_, operation, cycles)
            for hash_, row in figures.items()
            for operation, cycles in zip(("keygen", "sign", "verify"), row, strict=True)
        ],
        "aes_peaks": [{"isa": "aesni", "aes_rounds": 1000, "samples": _samples([500] * rounds)}],
    }


def watched(document, shared=()):
    """Turns a made-up result into one of version 2, whose core is quiet except in these series."""
    rounds = document["method"]["rounds"]
    document["version"] = 2
    document["method"]["processes"] = [{"rounds": rounds // 3, "layout": i} for i in range(3)]
    for i, entry in enumerate(document["series"] + document["aes_peaks"]):
        values = entry["samples"]["values"]
        entry["samples"]["uncertainty"] = [value // 2 if i in shared else 0 for value in values]
    return document


def compile_c(*arguments, compiler="cc", cwd=None):
    """Compiles with our stand-ins for other projects' headers, and fails on any warning."""
    require(shutil.which(compiler), compiler)
    command = [compiler, f"-I{ROOT / 'tests' / 'stand-ins'}", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, cwd=cwd)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr


def rows_of(text):
    return list(csv.DictReader(text.splitlines()))
