"""`hbsbench choose`: its search against a full one, its model, and its answers."""

import json
import random
from itertools import product

import numpy as np
import pytest
from hbsbench.analysis.strength import FewTime
from hbsbench.choose import calibration, catalogue, pareto, slhdsa
from hbsbench.choose.need import COSTS, TRADED, Need
from hbsbench.choose.slhdsa import Costs, Fors, Hypertree
from hbsbench.choose.space import Space
from hbsbench.running import facts, selection
from support import ROOT, hbsbench, refused, rows_of, slow_if, succeeds

# ---- The search ----


def beats(one, other):
    return one != other and all(a <= b for a, b in zip(one, other, strict=True))


@pytest.mark.parametrize("seed", range(4))
def test_the_sweep_finds_what_comparing_every_pair_finds(seed):
    points = np.random.default_rng(seed).integers(0, 30, (1500, 3)).astype(float)
    points[:, 2] += 60 - points[:, 0] - points[:, 1]
    found = [tuple(points[i]) for i in pareto.unbeaten(points)]
    assert sorted(found) == sorted({tuple(points[i]) for i in pareto.unbeaten_of_few(points)})
    assert not any(beats(tuple(point), kept) for point in points[:100] for kept in found)


class Bumpy:
    """Its costs rise only roughly with the parameters, as they do when lanes fill up."""

    n, cycles_per_second = 16, 1.0

    def hypertree(self, tree):
        bump = random.Random(str(tree)).uniform
        chains = slhdsa.chains_of(16, tree.lgw)
        keygen = (chains << tree.lgw + tree.h // tree.d) * bump(1, 2)
        verify = tree.d * (chains << tree.lgw) * bump(1, 2)
        return Costs(tree.h + tree.d * chains, verify, tree.d * keygen * bump(1, 2), keygen)

    def fors(self, fors):
        bump, size = random.Random(str(fors)).uniform, fors.k * (fors.a + 1)
        return Costs(size, size * bump(1, 2), (fors.k << fors.a) * bump(1, 2), 0)


TREES = [tree for tree in slhdsa.hypertrees() if 6 <= tree.h <= 10 and tree.lgw <= 3]
FORESTS = [fors for fors in slhdsa.forests() if 3 <= fors.a <= 9 and fors.k <= 14]


@pytest.mark.parametrize("minimise", COSTS)
@pytest.mark.parametrize("limits", [{}, {"size": 260, "keygen": 9000, "sign": 30000}])
def test_pruning_loses_nothing_that_a_full_search_finds(minimise, limits):
    need, model = Need(10, 40, minimise, limits), Bumpy()
    secure = {(h, f) for h in range(6, 11) for f in FORESTS if FewTime(h, *f).bits(10) >= 40}
    halves = {tree: model.hypertree(tree) for tree in TREES} | {f: model.fors(f) for f in FORESTS}
    everything = {
        (tree, fors): dict(zip(COSTS, np.add(halves[tree], halves[fors]), strict=True))
        for tree, fors in product(TREES, FORESTS)
        if (tree.h, fors) in secure
    }
    fitting = {s: c for s, c in everything.items() if all(c[k] <= v for k, v in limits.items())}

    def first_of(sets):
        return min(sets, key=lambda one: [fitting[one][cost] for cost in need.ranking])

    # The best set has a name, so the search must find the second best.
    named = first_of(fitting)
    sets = [one for one in fitting if one != named]
    points = np.array([[fitting[one][cost] for cost in TRADED] for one in sets])
    expected = {sets[i] for i in pareto.unbeaten_of_few(points)} | {first_of(sets)}
    found = Space(model, [named], TREES, FORESTS).search(need)
    assert {(one.tree, one.fors) for one in found} == expected
    assert 5 < len(expected) < len(sets)


def test_the_space_is_what_the_worker_takes():
    trees = set(slhdsa.hypertrees())
    for h, d in [
        (1, 1),
        (25, 1),
        (26, 1),
        (66, 33),
        (68, 17),
        (68, 34),
        (69, 3),
        (65, 65),
        (66, 66),
    ]:
        tree = Hypertree(h, d, 8)
        assert selection.knows_scheme(slhdsa.name(16, tree, Fors(1, 1))) == (tree in trees), tree
    (a, k), tree = max(slhdsa.forests()), Hypertree(1, 1, 1)
    for fors, known in ((Fors(a, k), True), (Fors(a + 1, k), False), (Fors(a, k + 1), False)):
        assert selection.knows_scheme(slhdsa.name(16, tree, fors)) == known


def test_every_xmss_and_lms_set_takes_part_once():
    entries = catalogue.of_families(["xmss", "lms"], catalogue.STANDARD_HASHES)
    assert len({entry.target.standard for entry in entries}) == len(entries) == 77 + 2 * 40 * 8


# ---- The model ----


def counting_calibration(n):
    """Every hash call costs 1 in any number of lanes, and nothing else costs anything."""
    lanes = list(range(33))
    parts = dict.fromkeys(["f", "h", "join"], lanes)
    parts |= {"paths": [9 * count for count in lanes], "hand_over": [0] * 33, "t": [32] * 9}
    steps = [1 + slhdsa.chains_of(n, lgw) * (2**lgw - 1) / 2 for lgw in range(1, 9)]
    parts |= {"one_time_verify": [0, *steps], "node": [1], "most_roots": [1], "digest": [0] * 8}
    parts |= {"keep": [0], "start": [0], "message": [0, 0], "wipe": [0, 0]}
    return calibration.Calibration(
        unit="ticks", cycles_per_second=1, quiet=True, secret_key_bytes=1, parts=parts
    )


def test_the_model_makes_the_calls_and_sizes_that_the_worker_states():
    draw = random.Random(1)
    trees, forests = list(slhdsa.hypertrees()), list(slhdsa.forests())
    sets = [
        (draw.choice([16, 24, 32]), draw.choice(trees), draw.choice(forests)) for _ in range(60)
    ]
    targets = selection.existing([(slhdsa.name(*one), "sha256") for one in sets])
    for (n, *_), target, known in zip(sets, targets, facts.of_all(targets), strict=True):
        costs = slhdsa.predict(slhdsa.Cycles(counting_calibration(n), n, 59), known.parameters)
        assert costs["size"] == target.sizes.signature
        assert costs["keygen"] == pytest.approx(known.calls["keygen"], abs=1)
        # The fewest calls leave out the last climb, which the engine makes.
        assert 0 < costs["sign"] - known.calls["sign"] <= known.calls["verify"] + 1
        assert costs["verify"] == pytest.approx(known.calls["verify"], rel=0.08)


# ---- The command. One cache serves all these tests, and each calibrates little. ----

SMALL = ["--family", "slhdsa", "--hash", "sha256", "--confirm", "0"]
UNLIMITED = ["--max-keygen-seconds", "none", "--max-sign-seconds", "none"]


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return {"XDG_CACHE_HOME": str(tmp_path_factory.mktemp("cache"))}


def chosen(cache, *flags):
    return json.loads(succeeds("choose", *flags, "--format", "json", **cache))


def costs_of(entry):
    return entry["signature_bytes"], entry["modelled"]["sign"], entry["modelled"]["verify"]


def test_the_answer_meets_the_need_and_is_no_worse_than_the_draft(cache):
    need = ["--signatures", "2^24", "--max-signature-bytes", "3,856", *SMALL, *UNLIMITED]
    found = chosen(cache, *need)
    (draft,) = chosen(cache, *need, "--scheme", "SLH-DSA-SHA2-128-24")
    assert any(costs_of(e) == costs_of(draft) or beats(costs_of(e), costs_of(draft)) for e in found)
    assert not any(beats(costs_of(a), costs_of(b)) for a in found for b in found)
    assert found == sorted(found, key=lambda entry: entry["modelled"]["verify"])

    sample = found[:: len(found) // 5]
    names = ",".join(entry["scheme"] for entry in sample)
    told = json.loads(
        succeeds("info", "--scheme", names, "--signatures", "2^24", "--format", "json")
    )
    for entry, fact in zip(sample, told, strict=True):
        assert entry["signature_bytes"] == fact["signature_bytes"] <= 3856
        assert entry["security_bits"] == fact["security_bits"] == 128
        assert "measured" not in entry


def test_a_long_message_counts_and_the_calibration_is_kept(cache):
    flags = ["--signatures", "1e6", "--scheme", "slhdsa-128s", *SMALL]
    (short,) = chosen(cache, *flags)
    done = hbsbench("choose", *flags, "--message-bytes", "1M", "--format", "json", **cache)
    assert "Calibrating" not in done.stderr
    (long,) = json.loads(done.stdout)
    assert long["modelled"]["keygen"] == short["modelled"]["keygen"]
    assert long["modelled"]["verify"] > short["modelled"]["verify"] + 2**20 / 4


def test_the_advice_names_its_winner_its_command_and_the_risks(cache, tmp_path):
    flags = [
        "--scheme",
        "slhdsa-128-24,slhdsa-128s,lms-n24-h5-w4-l2,lms-n24-h5-w4",
        "--hash",
        "sha256",
    ]
    flags += ["--signatures", "1000", "--minimise", "size", "--confirm", "1"]
    flags += ["--max-sign-seconds", "5", "--max-keygen-seconds", "none", "--out", tmp_path]
    text = " ".join(succeeds("choose", *flags, **cache).split())
    assert text.startswith("Use lms-n24-h5-w4-l2 with sha256, a standard set with state: ")
    for phrase in (
        "hbsbench run --scheme lms-n24-h5-w4-l2 --hash sha256 ",
        "stateless slhdsa-128s sha256 7,856",
        "The draft set slhdsa-128-24 with sha256 would fit, but needs",
        "state that must never be reused",
        "slhdsa-128s keeps 128 bits for 2^64.",
    ):
        assert phrase in text
    first, second = rows_of((tmp_path / "choice.csv").read_text())
    assert (first["signature_bytes"], second["scheme"]) == ("2812", "slhdsa-128s")
    assert all(int(first[f"measured_{name}"]) > 0 for name in ("keygen", "sign", "verify"))
    assert second["measured_verify"] == ""
    assert ">standard<" in (tmp_path / "choice.svg").read_text()

    (tmp_path / "choice.md").write_text("my notes")
    refused(hbsbench("choose", *flags, **cache), "choice.md", "--force")


def test_the_advice_has_the_cautions_of_its_sets_and_need_not_wait(cache):
    flags = ["--signatures", "1000", "--scheme", "xmssmt-20/4-masked", "--hash", "haraka"]
    done = hbsbench("choose", *flags, "--no-wait", **cache)
    advice = " ".join(done.stdout.split())
    assert "preimage attack" in advice
    assert "multi-target" in advice
    assert "waiting" not in done.stderr


def test_an_operation_that_would_take_minutes_is_not_measured(cache):
    flags = ["--signatures", "2^24", "--scheme", "SLH-DSA-SHA2-128-24", *UNLIMITED]
    (entry,) = chosen(cache, *flags)
    assert list(entry["measured"]) == ["verify"]


@pytest.mark.slow
def test_a_plug_in_takes_part_beside_the_standard_hashes(cache):
    flags = [
        "--plugin",
        ROOT / "plugins" / "templates" / "short.c",
        "--scheme",
        "slhdsa-128f,xmssmt-20/4",
    ]
    found = chosen(cache, "--signatures", "2^20", *flags, "--confirm", "0")
    ideal = {entry["hash"]: entry["assumes_ideal_hash"] for entry in found}
    assert len(found) == 6
    assert sorted(ideal.values()) == [False, False, True]


@pytest.mark.parametrize(
    ("flags", "phrases"),
    [
        slow_if(
            True,
            ["--max-signature-bytes", "1k"],
            ["nearest is the limit for a signature", "would fit --max-s"],
        ),
        (["--scheme", "slhdsa-128-24", "--max-sign-seconds", "1", *UNLIMITED[:2]], ["for signing"]),
        (
            ["--scheme", "slhdsa-128-24", "--max-sign-seconds", "1", "--max-keygen-seconds", "1"],
            ["lifting one is not enough"],
        ),
        (["--scheme", "slhdsa-128-24", "--signatures", "2^30"], ["which gives 2^24.1"]),
        (["--scheme", "slhdsa-128s", "--security", "192"], ["the strongest is slhdsa-128s"]),
    ],
)
def test_a_need_that_nothing_meets_is_explained(cache, flags, phrases):
    signatures = [] if "--signatures" in flags else ["--signatures", "2^24"]
    done = hbsbench("choose", *signatures, *SMALL, *flags, **cache)
    assert (done.returncode, done.stdout) == (1, "")
    for phrase in phrases:
        assert phrase in done.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("flags", "phrase"),
    [
        (["0"], "at least one signature"),
        ([str(2**64 + 1)], "at most 2^64"),
        (["many"], "write it as 2^24"),
        (["1", "--security", "257"], "1 to 256 bits"),
        (["1", "--security", "192", "--hash", "haraka", "--family", "slhdsa"], "reaches 128 bits"),
        (["1", "--max-signature-bytes", "0"], "above 0"),
        (["1", "--max-signature-bytes", "4x"], "is no size"),
        (["1", "--max-sign-seconds", "nan"], "or none"),
        (["1", "--family", "rsa"], "use slhdsa, xmss, lms"),
        (["1", "--scheme", "sphincs256"], "measure it with `run`"),
        (["1", "--scheme", "xmss-10", "--family", "lms"], "outside --family"),
        (["1", "--scheme", "xmss-10-masked"], "no masked form"),
        (["1", "--hash", "openssl-sha256"], "measure it with `run`"),
    ],
)
def test_a_mistake_gets_one_line(flags, phrase):
    refused(hbsbench("choose", "--signatures", *flags), phrase)
