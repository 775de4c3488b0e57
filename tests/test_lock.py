"""requirements.lock pins every Python package that `make` installs."""

import re

from support import ROOT


def names(pattern, *files):
    text = "".join((ROOT / file).read_text() for file in files)
    return set(re.findall(pattern, text, re.M))


def test_every_package_is_pinned_and_stays_so_when_the_lock_is_renewed():
    lists = names(r"^(?:dependencies|security|test|fuzz|lint) = \[([^]]*)\]", "pyproject.toml")
    declared = set(re.findall(r'"(\w[\w-]*)', "".join(lists)))
    by_name = names(r"\$\(PIP_INSTALL\) (\w[\w-]*)", "Makefile", "tests/rules.mk")
    assert {"click", "atheris", *by_name} <= declared
    assert declared <= names(r"^([\w-]+)==", "requirements.lock")
