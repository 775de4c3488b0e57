"""The C test programs, as built plainly and under ASan and UBSan, and the libraries' symbols."""

import re
import subprocess

import pytest
from support import BUILD, QUICK, ROOT, require, slow_if, succeeds

PROGRAMS = sorted(path.stem for path in (ROOT / "tests" / "c").glob("test_*.c"))
SANITIZED = BUILD / "sanitized"


@pytest.mark.parametrize("program", [slow_if(p == "test_secrets", p) for p in PROGRAMS])
@pytest.mark.parametrize(
    "build", [BUILD, pytest.param(SANITIZED, marks=pytest.mark.slow)], ids=["plain", "sanitized"]
)
def test_program(build, program):
    if build == SANITIZED:
        require((build / "hbs-worker").exists(), "a compiler with ASan and UBSan")
    done = subprocess.run([build / "tests" / "c" / program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.slow
def test_worker_is_clean_under_sanitizers():
    require((SANITIZED / "hbs-worker").exists(), "a compiler with ASan and UBSan")
    run = ["run", "--scheme", "sphincs256", "--hash", "haraka", *QUICK]
    assert "Haraka" in succeeds(*run, HBSBENCH_WORKER=str(SANITIZED / "hbs-worker"))


def symbols(*arguments):
    listing = subprocess.check_output(["nm", "--defined-only", *arguments], text=True)
    return set(re.findall(r"^\w+ [A-Z] (\S+)$", listing, re.MULTILINE))


def test_shared_library_exports_the_header_and_nothing_else():
    header = (ROOT / "include" / "hbs.h").read_text()
    declared = set(re.findall(r"^HBS_(?:API|CHECKED) .*?(hbs_\w+)\(", header, re.MULTILINE))
    assert symbols("-D", BUILD / "libhbs.so") == declared


def test_static_library_keeps_to_its_prefix():
    found = symbols(BUILD / "libhbs.a")
    assert "hbs_sign" in found
    assert [name for name in found if not name.startswith("hbs_")] == []
