"""The descriptions, the checker, and the committed cells and tables. None needs the solver."""

import ast
import json
import random
from xml.etree import ElementTree

import libhbs
import pytest
from hbsbench.base.errors import HbsError
from hbsbench.security import checker, drawing, paper, store, tables
from hbsbench.security.cells import Question, Trail
from hbsbench.security.permutations import BUILT_IN, Permutation
from pydantic import ValidationError
from support import ROOT, succeeds

CELLS = store.Store(ROOT / "results" / "security")
VERSION_1 = ROOT / "tests" / "fixtures" / "security-cell-v1.json"


def question(name, rounds, aes_rounds=1, mode="permutation", model="sboxes", reach=0):
    return Question(
        model=model,
        permutation=BUILT_IN[name],
        mode=mode,
        rounds=rounds,
        aes_rounds=aes_rounds,
        reach=reach,
    )


# ---- A description, run on real bytes ----


def double(byte):
    return (byte << 1 ^ 0x11B * (byte >> 7)) & 0xFF


def make_sbox():
    powers = [1]
    while len(powers) < 255:
        powers.append(powers[-1] ^ double(powers[-1]))
    inverses = [0] + [powers[-powers.index(x)] for x in range(1, 256)]
    spread = [x ^ x << 1 ^ x << 2 ^ x << 3 ^ x << 4 for x in inverses]
    return [(x ^ x >> 8 ^ 0x63) & 0xFF for x in spread]


SBOX = make_sbox()


def xor(a, b):
    return bytes(x ^ y for x, y in zip(a, b, strict=True))


def aes_round(block, kind):
    columns = [[SBOX[block[4 * ((c + r) % 4) + r]] for r in range(4)] for c in range(4)]
    if kind == "full":
        columns = [
            [double(c[r] ^ c[r - 3]) ^ c[r - 3] ^ c[r - 2] ^ c[r - 1] for r in range(4)]
            for c in columns
        ]
    return bytes(byte for column in columns for byte in column)


def columns_of(state, columns):
    return b"".join(state[4 * column : 4 * column + 4] for column in columns)


def round_keys(asked):
    """By step, branch and place in the branch."""
    name, blocks = asked.permutation.name, asked.permutation.blocks
    constants = libhbs.vectors("primitives")[f"{name[:-3]}_round_constants"]
    if name.startswith("haraka"):
        return {(*divmod(i, blocks), 0): bytes.fromhex(key) for i, key in enumerate(constants)}
    return {(i, blocks // 4, 0): bytes.fromhex(key) for i, key in enumerate(constants)}


def run(asked, state):
    """Gives the states and the inner blocks."""
    keys, states, inner = round_keys(asked), [state], []
    for step in range(asked.steps):
        blocks, state = [state[i : i + 16] for i in range(0, len(state), 16)], b""
        for index, branch in enumerate(asked.permutation.branches):
            chain = [blocks[branch.source]]
            for place, kind in enumerate(branch.aes):
                key = keys.get((step, index, place), bytes(16))
                chain.append(xor(aes_round(chain[-1], kind), key))
            if branch.xor is not None:
                chain.append(xor(chain[-1], blocks[branch.xor]))
            inner += chain[1:-1]
            state += chain[-1]
        if (step + 1) % asked.aes_rounds == 0:
            state = columns_of(state, asked.permutation.mix)
        states.append(state)
    return states, inner


FULL = [
    question("haraka256", 5, 2),
    question("haraka512", 5, 2),
    question("areion256", 10),
    question("areion512", 15),
]


@pytest.mark.parametrize("asked", FULL, ids=lambda asked: asked.name)
def test_a_description_computes_the_real_hash(asked):
    design = asked.permutation
    message = random.Random(1).randbytes(16 * design.blocks)
    states, _ = run(asked, message)
    real = libhbs.Hash(design.name[:-3])
    digest = real.f(message) if design.blocks == 2 else real.h(message)
    assert columns_of(xor(states[-1], message), design.kept) == digest


@pytest.mark.parametrize("asked", FULL, ids=lambda asked: asked.name)
def test_the_checker_accepts_the_differences_of_real_pairs(asked):
    def pattern(a, b):
        difference = xor(a, b)
        columns = (difference[i : i + 4] for i in range(0, len(a), 4))
        return "".join(f"{sum(bool(x) << r for r, x in enumerate(c)):x}" for c in columns)

    one = random.Random(2).randbytes(16 * asked.permutation.blocks)
    for byte in range(0, len(one), 7):
        other = xor(one, bytes(i == byte for i in range(len(one))))
        states, inner = (
            list(map(pattern, *pair))
            for pair in zip(run(asked, one), run(asked, other), strict=True)
        )
        bound = CELLS.get(asked.but(rounds=5)).lower
        assert checker.cost(asked, Trail(states=states, inner=inner)) >= bound


@pytest.mark.parametrize(
    ("change", "phrase"),
    [
        ({"mix": [0, 0, 1, 2, 3, 4, 5, 6]}, "no permutation"),
        ({"mix": [0, 1, 2, 3]}, "no permutation"),
        ({"kept": []}, "keep one or more"),
        ({"kept": [1, 1]}, "keep one or more"),
        ({"kept": [8]}, "keep one or more"),
        ({"branches": [{"source": 0}, {"source": 0}]}, "cannot be undone"),
        ({"branches": [{"source": 0}, {"source": 2}]}, "cannot be undone"),
        ({"branches": [{"source": 0, "xor": 0}, {"source": 1}]}, "cannot be undone"),
        ({"branches": [{"source": 0, "xor": 1}, {"source": 1, "xor": 0}]}, "cannot be undone"),
        ({"name": "../up"}, "pattern"),
    ],
)
def test_a_description_must_be_a_permutation(change, phrase):
    with pytest.raises(ValidationError, match=phrase):
        Permutation.model_validate(dict(BUILT_IN["haraka256"]) | change)


# ---- The checker ----


def test_the_checker_imports_nothing_of_the_models():
    tree = ast.parse((ROOT / "scripts" / "hbsbench" / "security" / "checker.py").read_text())
    imported = {node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
    data = {"hbsbench.security.cells", "hbsbench.security.permutations"}
    assert imported == {"collections.abc", *data}


def test_the_checker_counts_the_classic_trail_of_aes():
    trail = Trail(states=["1248", "1000", "f000", "ffff", "1248"])
    assert checker.cost(question("aes", 4), trail) == 4 + 1 + 4 + 16


@pytest.mark.parametrize(
    ("mode", "reach", "start", "conditions"),
    [
        ("no-freedom", 0, 0, 3 + 0 + 0 + 12),
        ("no-freedom", 0, 1, 0 + 0 + 0 + 12),
        ("no-freedom", 0, 4, 0 + 3 + 12 + 0),
        ("second-preimage", 1, 2, 0 + max(3 + 0 - 4, 0) + 12),
        ("second-preimage", 2, 2, 0 + 3 + 0 + 12 - 4),
        ("collision", 2, 2, 0),
    ],
)
def test_the_checker_costs_an_attack(mode, reach, start, conditions):
    trail = Trail(states=["1248", "1000", "f000", "ffff", "1248"], start=start)
    assert checker.cost(question("aes", 4, 1, mode, "attack", reach), trail) == 8 * (4 + conditions)


@pytest.mark.parametrize(
    ("asked", "trail", "phrase"),
    [
        (question("aes", 1), {"states": ["0000", "0000"]}, "no difference"),
        (question("aes", 1), {"states": ["1000", "7000"]}, "branch number"),
        (question("aes", 1), {"states": ["2000", "f000"]}, "branch number"),
        (question("aes", 1), {"states": ["1000", "ff00"]}, "branch number"),
        (question("aes", 2), {"states": ["1000", "f000"]}, "length"),
        (question("haraka256", 1), {"states": ["1000", "f000"]}, "size"),
        (question("haraka256", 1), {"states": ["01000000", "0f000000"]}, "branch number"),
        (question("aes", 1, mode="collision"), {"states": ["1000", "f000"]}, "cancel"),
        (question("aes", 1, 1, "no-freedom", "attack"), {"states": ["ffff"] * 2}, "starts"),
        (question("aes", 1), {"states": ["1000", "f000"], "inner": ["0000"]}, "too many"),
        (question("areion256", 1), {"states": ["00001000", "10000000"]}, "too few"),
        (
            question("areion256", 1),
            {"states": ["00001000", "00000000"], "inner": ["0000", "0000"]},
            "XOR",
        ),
        (
            question("areion256", 1),
            {"states": ["20000000", "ffff2000"], "inner": ["000f", "ffff"]},
            "ShiftRows",
        ),
    ],
)
def test_the_checker_refuses(asked, trail, phrase):
    with pytest.raises(checker.BadTrail, match=phrase):
        checker.cost(asked, Trail(**trail))


# ---- The committed cells ----


def test_every_committed_trail_is_valid_and_has_its_count():
    cells = [cell for path in CELLS.folder.iterdir() for cell in store.load_each(path).values()]
    assert all(checker.cost(cell.question, cell.trail) == cell.upper for cell in cells)
    assert set(paper.published()) <= {cell.question for cell in cells}


def test_packing_loses_no_cell_and_a_cells_own_file_comes_first(tmp_path):
    packed, kept = CELLS.get(FULL[0]), store.load(VERSION_1)
    mine = Permutation.model_validate(dict(BUILT_IN["haraka512"]) | {"name": "mine"})
    own = kept.model_copy(update={"question": kept.question.but(permutation=mine)})
    first = store.Store(tmp_path)
    for cell in (packed, kept, own):
        first.put(cell)
    (tmp_path / "notes.json").write_text("{}")
    succeeds("security", "pack", "--store", tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {
        *("table3-cells.json", "table8-cells.json", "notes.json"),
        f"{own.question.name}.json",
    }
    assert [store.load(first.path(c.question)) for c in (packed, kept, own)] == [packed, kept, own]

    newer = kept.model_copy(update={"cpu_seconds": 9.0})
    first.put(newer)
    assert store.Store(tmp_path).get(kept.question) == newer
    store.Store(tmp_path).pack()
    assert store.load_pack(tmp_path / "table3-cells.json").cells == [newer]


def test_a_wrong_trail_in_a_pack_is_refused(tmp_path):
    text = (ROOT / "tests" / "fixtures" / "cells-v1.json").read_text()
    (tmp_path / "x-cells.json").write_text(text.replace('er":40', 'er":32'))
    with pytest.raises(HbsError, match="counts 40, not 32"):
        store.Store(tmp_path).get(store.load(VERSION_1).question)


def test_what_is_proved():
    for asked in paper.published():
        assert CELLS.get(asked).proved or (asked.steps > 6 and not asked.permutation.parallel)
    table1 = tables.questions_of("Table 1")
    assert [paper.published()[asked] for asked in table1] == [80, 80, 105, 130, 128, 134]
    assert [CELLS.get(asked).lower for asked in table1] == [80, 80, 105, 130, 128, 134]


@pytest.mark.parametrize(
    ("lower", "upper", "shown", "status", "agreement"),
    [
        (80, 80, "80", "proved", "agrees"),
        (70, 80, "70–80", "interval", "within interval"),
        (81, 90, "(?) 81–90", "interval", "disagrees"),
        (79, 79, "(?) 79", "proved", "disagrees"),
    ],
)
def test_a_cell_is_judged_by_its_whole_interval(lower, upper, shown, status, agreement):
    cell = CELLS.get(FULL[0]).model_copy(update={"lower": lower, "upper": upper})
    record = paper.record(cell.question, cell)
    assert (record["status"], record["agreement"]) == (status, agreement)
    document = tables.listing([cell])
    assert document.tables[0].sections[0][0][4:7] == ["80", shown, status]
    assert any("Disagrees" in note for note in document.notes) == (agreement == "disagrees")


def test_a_drawing_names_the_costs_that_add_up_to_the_attack():
    cell = store.load(VERSION_1)
    texts = [text.strip() for text in ElementTree.fromstring(drawing.svg(cell)).itertext()]
    costs = [f"{8 * n} bits" for n in checker.conditions(cell.question, cell.trail)]
    assert [text for text in texts if text.endswith(" bits") and text[0].isdigit()] == costs
    assert (texts.count("MC"), texts.count("mix")) == (6, 3)


# ---- The format ----


def test_a_cell_of_version_1_opens():
    cell = store.load(VERSION_1)
    assert cell.question == question("haraka512", 3, 2, "collision", "attack", 2)
    assert (cell.lower, cell.upper) == (40, 40)


@pytest.mark.parametrize(
    ("change", "phrase"),
    [
        ({"version": 2}, "upgrade hbsbench"),
        ({"format": "hbsbench-result"}, "not a cell"),
        ({"lower": 48}, "lower is above upper"),
        ({"lower": 32, "upper": 32}, "counts 40, not 32"),
        ({"upper": "40"}, "upper"),
        ({"by_start": [8]}, "by_start"),
        ({"trail": {"states": ["ffff"]}}, "wrong trail"),
    ],
)
def test_a_damaged_cell_is_refused(tmp_path, change, phrase):
    path = tmp_path / "cell.json"
    path.write_text(json.dumps(json.loads(VERSION_1.read_text()) | change))
    with pytest.raises(HbsError, match=phrase):
        store.load(path)
