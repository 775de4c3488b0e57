"""The check of the C layout reports each kind of violation."""

import pytest

from tools import check_includes

SOUND = {
    "merkle/tree.h": ["primitives/common.h"],
    "primitives/common.h": [],
    "primitives/hashes/a/round.h": ["primitives/hashes/b/round.h"],
    "primitives/hashes/b/round.h": [],
    "one/family.c": ["merkle/tree.h"],
    "one/one.h": [],
    "two/family.c": [],
}


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({}, None),
        ({"primitives/common.h": ["merkle/tree.h"]}, "not in an earlier folder"),
        ({"primitives/common.h": ["../merkle/tree.h"]}, "not in an earlier folder"),
        ({"merkle/tree.h": ["one/one.h"]}, "not in an earlier folder"),
        ({"two/family.c": ["one/one.h"]}, "another family"),
        ({"primitives/hashes/b/round.h": ["primitives/hashes/a/round.h"]}, "include each other"),
        ({"measure/stray.c": []}, "in no folder"),
        ({f"lib/{i}.c": [] for i in range(26)}, "has 26 files"),
    ],
)
def test_a_violation_is_reported(tmp_path, changes, complaint):
    for name, headers in (SOUND | changes).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("".join(f'#include "{header}"\n' for header in headers))
    found = list(check_includes.violations(tmp_path))
    assert [complaint in line for line in found] == ([True] if complaint else [])
