"""The gate's decisions on seeded synthetic samples, and its outputs. No clock is read."""

import json
import math
from collections import Counter
from xml.etree import ElementTree

import numpy as np
import pytest
from hbsbench.analysis.stats import Estimate
from hbsbench.formats.results import OPERATIONS, Result
from hbsbench.gate import outputs, pairs, runner, sequential
from hbsbench.gate.verdicts import Comparison, Row, decidable, judge
from hbsbench.render import history
from hbsbench.running.recording import Sample
from support import ROOT, hbsbench, made_up_result, refused, succeeds, watched

ROUNDS = 20


def column(values, doubts=None):
    """`doubts` has each sample's uncertainty as a share. Without it, the core was not watched."""
    doubts = [None] * len(values) if doubts is None else doubts
    return [Sample(v, 0, 0, d and d * v) for v, d in zip(values, doubts, strict=True)]


def machine(seed, slowdown=0.0, noise=0.01, layouts=0.004, drift=0.0, outliers=0.0, modes=0.0):
    """Gives a function that simulates a process of half a second. Only signing is slowed."""
    random = np.random.RandomState(seed)

    def build(shared, factor):
        layout = random.normal(0, layouts) + (modes if random.rand() < 0.3 else 0)
        spikes = np.where(random.rand(ROUNDS) < outliers, 5, 1)
        values = 1e6 * factor * shared * spikes * np.exp(layout + random.normal(0, noise, ROUNDS))
        return column(values)

    def measure(_case, operations, _left):
        shared = np.exp(drift * (random.normal() + random.normal(0, 0.3, ROUNDS).cumsum()))
        factors = {op: 1 + slowdown * (op == "sign") for op in operations}
        return {
            op: pairs.pair(build(shared, 1), build(shared, f)) for op, f in factors.items()
        }, 0.5

    return measure


def verdicts(measure, threshold=0.02, cases=1, budget=50):
    trials = sequential.sample(range(cases), measure, threshold, budget)
    return [{op: judge(t.ratio, threshold) for op, t in trial.tracks.items()} for trial in trials]


DISTURBANCES = [{}, {"drift": 0.2}, {"outliers": 0.1}, {"modes": 0.02}]


@pytest.mark.parametrize("disturbance", DISTURBANCES, ids=str)
def test_identical_code_passes(disturbance):
    found = Counter(
        v for seed in range(15) for v in verdicts(machine(seed, **disturbance))[0].values()
    )
    assert found == {"ok": 45}


@pytest.mark.parametrize("disturbance", DISTURBANCES, ids=str)
@pytest.mark.parametrize(("slowdown", "threshold"), [(0.10, 0.02), (0.03, 0.01)])
def test_a_slowdown_fails_its_own_row_only(disturbance, slowdown, threshold):
    for seed in range(5):
        (found,) = verdicts(machine(seed, slowdown, **disturbance), threshold)
        assert [op for op, verdict in found.items() if verdict == "slower"] == ["sign"]


def test_many_rows_right_at_the_threshold_seldom_give_an_alarm():
    runs = [verdicts(machine(seed, 0.02, modes=0.1), cases=8, budget=80) for seed in range(25)]
    assert sum(any(found["sign"] == "slower" for found in run) for run in runs) <= 1


def test_an_undecided_row_gets_more_processes_until_the_time_is_up():
    quiet, noisy = machine(1), machine(2, layouts=0.5)
    trials = sequential.sample([quiet, noisy], lambda one, *rest: one(None, *rest), 0.02, 30)
    assert trials[0].processes <= 12
    assert sum(trial.seconds for trial in trials) == 30
    assert judge(trials[1].tracks["sign"].ratio, 0.02) == "undecided"


def test_too_few_processes_decide_nothing():
    assert set(verdicts(machine(0, slowdown=1), budget=1)[0].values()) == {"undecided"}


def test_a_gain_is_listed_as_faster():
    assert verdicts(machine(0, -0.1)) == [{"keygen": "ok", "sign": "faster", "verify": "ok"}]


def test_the_interval_is_yuens():
    found = sequential.interval([0.01, -9, 0.02, 0.03, 9], (0.025, 0.025))
    margin = 4.30265 * math.sqrt(0.0004 / 6)  # t with 2 degrees of freedom
    assert np.log([found.low, found.value, found.high]) == pytest.approx(
        [0.02 - margin, 0.02, 0.02 + margin], rel=1e-4
    )


def test_stateful_signing_is_judged_by_its_mean():
    base, new = (column(([1] * 7 + [last]) * 2 + [99] + [1] * 6 + [last]) for last in (1, 9))
    assert pairs.pair(base, new, stateful_signing=True).whole.log_ratio == pytest.approx(
        math.log(2)
    )


def test_a_round_is_quiet_only_if_it_was_for_both_builds():
    base = column([100] * 7, [0, 0, 0, 0, 0, 0.5, 0.5])
    new = column([150, 150, 101, 101, 101, 150, 150], [0.5, 0.5, 0, 0, 0, 0, 0])
    found = pairs.pair(base, new)
    assert np.exp([found.quiet.log_ratio, found.whole.log_ratio]) == pytest.approx([1.01, 1.5])
    assert not pairs.pair(base[:4], new[:4]).quiet


@pytest.mark.parametrize(("watched", "verdict"), [(True, "slower"), (False, "undecided")])
def test_quiet_processes_decide_what_the_shared_ones_would_blur(watched, verdict):
    random = np.random.RandomState(0)

    def measure(_case, _operations, _left):
        quiet = random.rand() < 0.4
        figures = pairs.Figures(1, 0.02 + random.normal(0, 0.002 if quiet else 0.2))
        return {"sign": pairs.Pair("ticks", figures, figures if quiet and watched else None)}, 1

    (trial,) = sequential.sample([0], measure, 0.01, 50, ["sign"])
    assert judge(trial.tracks["sign"].ratio, 0.01) == verdict


def test_a_few_quiet_processes_do_not_blunt_many_others():
    random = np.random.RandomState(0)
    figures = [pairs.Figures(1, ratio) for ratio in random.normal(0.02, 0.005, 40)]
    track = sequential.Track([pairs.Pair("ticks", one) for one in figures[3:]])
    track.pairs += [pairs.Pair("ticks", one, one) for one in figures[:3]]
    track.test((0.001, 0.001), 0.01)
    assert judge(track.ratio, 0.01) == "slower"


@pytest.mark.parametrize(
    ("seconds", "stateful", "undecided", "expected"),
    [
        ((0.001, 0.01), False, OPERATIONS, (OPERATIONS, 10, False)),
        ((0.02, 0.3), False, OPERATIONS, (OPERATIONS, 3, False)),
        ((0.3, 2), False, OPERATIONS, (OPERATIONS, 1, True)),
        ((0.3, 2), False, ["verify"], (["verify"], 10, True)),
        ((0.01, 0.002), True, OPERATIONS, (OPERATIONS, 16, False)),
        ((2, 0.01), True, OPERATIONS, (["keygen"], 1, True)),
        ((2, 0.01), True, ["sign", "verify", "keygen"], (["sign", "verify"], 16, True)),
    ],
)
def test_a_process_is_fitted_to_slow_operations(seconds, stateful, undecided, expected):
    fit = runner.fitted(*seconds, stateful, undecided, share=2)
    assert (fit.operations, fit.rounds, fit.slow) == expected


@pytest.mark.parametrize(
    ("low", "high", "said"),
    [
        (0.99, 1.0331, "--threshold 3.4 (a pass)"),
        (1.0125, 1.0331, "--threshold 3.4 (a pass) or 1.2 (a failure)"),
        (0, math.inf, ""),
    ],
)
def test_an_undecided_run_says_what_it_could_have_decided(low, high, said):
    rows = [Row("a", "sign", "undecided", ratio=Estimate(1.02, low, high)), Row("b", "", "new")]
    assert decidable(rows).removeprefix("this run could have decided ") == said


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [
        (1.051, 1.2, "slower"),
        (1.05, 1.2, "undecided"),
        (0.9, 1.051, "undecided"),
        (0.9, 1.05, "ok"),
    ],
)
def test_only_a_whole_interval_decides(low, high, verdict):
    assert judge(Estimate((low + high) / 2, low, high), 0.05) == verdict


NAME = "<a>&|_b"
MIXED = Comparison(
    "title",
    [
        Row(NAME, "sign", "slower", "ticks", 100, 110, Estimate(1.1, 1.08, 1.12)),
        Row(NAME, "verify", "undecided", "ticks", 10, 10, Estimate(1, 0, math.inf)),
        Row("old", "", "gone"),
    ],
)


def test_outputs():
    suite = ElementTree.fromstring(outputs.as_junit(MIXED)).find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "skipped")] == ["3", "1", "2"]
    assert (
        suite.find("testcase/failure").get("message")
        == f"slower: {NAME} sign +10.0% (+8.0% to +12.0%)"
    )
    entries = json.loads(outputs.as_benchmark(MIXED))
    assert [(e["name"], e["unit"], e["value"]) for e in entries] == [
        (f"{NAME} sign", "ticks", 110),
        (f"{NAME} verify", "ticks", 10),
    ]
    text = outputs.as_markdown(MIXED)
    assert text.startswith("## title: failed\n")
    assert ("<a>" in text, "Gone: old." in text, "SLOWER" in text) == (False, True, True)


def test_junit_stays_valid_whatever_a_fault_holds():
    faulty = Comparison("a\x1b", [Row("b\x00", "", "wrong", reason="c\ud800\uffff")])
    failure = ElementTree.fromstring(outputs.as_junit(faulty).encode()).find(".//failure")
    assert failure.get("message") == "wrong: c\\ud800\\uffff"


def compare(folder, base, new, *flags):
    for name, document in (("base", base), ("new", new)):
        (folder / f"{name}.json").write_text(json.dumps(document))
    return hbsbench("compare", "base.json", "new.json", *flags, cwd=folder)


def with_signing(cycles, **more):
    return made_up_result(haraka=(1_000_000, cycles, 400_000), **more)


@pytest.mark.parametrize(
    ("new", "flags", "status", "phrase"),
    [
        (with_signing(20_000_000), [], 0, "Passed: 6 ok"),
        (with_signing(15_000_000), [], 0, "1 faster"),
        (with_signing(22_000_000), [], 1, "haraka paper aesni sign +10.0%"),
        (with_signing(22_000_000), ["--threshold", "15%"], 0, "threshold is 15%"),
        (with_signing(20_500_000), [], 3, "interleave the two"),
        (with_signing(20_500_000), ["--drift", "0"], 1, "+2.5%"),
        (with_signing(22_000_000, wobble=0.1), [], 3, "undecided"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_compare(tmp_path, new, flags, status, phrase):
    done = compare(tmp_path, made_up_result(), new, *flags, "--junit", "out.xml")
    assert (done.returncode, phrase in " ".join(done.stdout.split())) == (status, True)
    assert ElementTree.parse(tmp_path / "out.xml").getroot().get("failures") == str(
        int(status == 1)
    )


def test_compare_allows_for_a_machine_that_was_slower_throughout(tmp_path):
    new = with_signing(24_000_000)
    new["aes_peaks"][0]["samples"]["values"] = [600] * 21
    assert compare(tmp_path, made_up_result(), new).returncode == 3


def test_compare_lists_rows_that_are_new_or_gone(tmp_path):
    new = made_up_result()
    for series in new["series"][3:]:
        series["hash"] = "areion"
    assert "3 ok, 3 new, 3 gone" in compare(tmp_path, made_up_result(), new).stdout


def test_compare_judges_a_fall_to_another_tier(tmp_path):
    base, new = made_up_result(), with_signing(40_000_000)
    for before, after in zip(base["series"], new["series"], strict=True):
        before["isa_chosen"] = after["isa_chosen"] = True
        after["isa"] = "portable"
    done = compare(tmp_path, base, new)
    assert (done.returncode, "(was sphincs256 haraka paper aesni) sign" in done.stderr) == (1, True)


def test_compare_fails_a_library_that_went_wrong(tmp_path):
    base, new = made_up_result(), made_up_result()
    base["series"] += [series | {"name": "mine"} for series in base["series"][:3]]
    new["notices"] = ["Left out: mine rejects its own signature."]
    done = compare(tmp_path, base, new)
    assert (done.returncode, done.stderr) == (
        1,
        "hbsbench: failed: mine rejects its own signature\n",
    )


@pytest.mark.parametrize("reason", ["mine rejects its own signature", "Omitted: it is broken"])
def test_compare_fails_a_library_whatever_the_wording_of_its_failure(tmp_path, reason):
    base, new = watched(made_up_result()), watched(made_up_result(), shared=range(6))
    base["series"] += [s | {"name": name} for s in base["series"][:3] for name in ("mine", "mi")]
    new["failures"] = [{"kind": "library", "name": "mine", "reason": reason}]
    new["notices"] = ["Left out: mi is only named in a notice."]
    done = compare(tmp_path, base, new)
    assert (done.returncode, done.stderr) == (1, f"hbsbench: failed: {reason}\n")


@pytest.mark.parametrize(
    ("base_shared", "new_shared", "status"), [((), (), 1), ((), [0], 1), ([4], (), 3), ((), [4], 3)]
)
def test_compare_decides_no_row_that_was_shared(tmp_path, base_shared, new_shared, status):
    base, new = (
        watched(made_up_result(), base_shared),
        watched(with_signing(30_000_000), new_shared),
    )
    assert compare(tmp_path, base, new).returncode == status


def test_compare_takes_a_run_of_version_1_against_one_of_version_2(tmp_path):
    assert compare(tmp_path, made_up_result(), watched(made_up_result())).returncode == 0
    assert compare(tmp_path, made_up_result(), watched(with_signing(22_000_000))).returncode == 1


def stored(*names):
    return [ROOT / "tests" / "fixtures" / "compare" / f"{name}.json" for name in names]


@pytest.mark.parametrize(
    "names", [("same-code-base", "same-code-new"), ("quiet-16M", "shared-core-43M")], ids=str
)
def test_compare_leaves_noisy_runs_of_one_binary_undecided(names):
    done = hbsbench("compare", *stored(*names))
    assert (done.returncode, "the run was noisy" in done.stderr) == (3, True)


def test_compare_tells_a_failed_library_from_one_whose_name_begins_its_name():
    done = hbsbench("compare", *stored("prefix-base", "prefix-new"), "--threshold", "500")
    verdicts = [line.split()[1] for line in done.stdout.splitlines() if line.startswith("sign ")]
    assert (done.returncode, verdicts[1:]) == (1, ["gone", "WRONG"])


def test_compare_refuses(tmp_path):
    base, ticks, apart = made_up_result(), made_up_result(), made_up_result()
    ticks["method"]["unit"] = "ticks"
    for series in apart["series"]:
        series["engine"] = "tuned"
    refused(compare(tmp_path, base, made_up_result("Other")), "CPU (Made-up CPU; Other)")
    refused(compare(tmp_path, base, ticks), "unit (estimated-cycles; ticks)")
    refused(compare(tmp_path, base, apart), "no row in common")
    refused(compare(tmp_path, base, base, "--markdown", "new.json"), "would be lost")
    for threshold in ("-1", "five", "nan", "inf", ""):
        refused(compare(tmp_path, base, base, "--threshold", threshold), "no percentage")


def test_history_has_a_panel_for_each_cpu_and_a_point_for_each_commit(tmp_path):
    runs = [with_signing(20_000_000 + 10**6 * i, cpu=cpu) for i, cpu in enumerate("ABA")]
    for i, run in enumerate(runs):
        run["build"]["commit"], run["created"] = f"c{i}", f"2020-02-0{9 - i}T00:00:00Z"
        (tmp_path / f"{i}.json").write_text(json.dumps(run))
    figure = history.figure(
        list(map(Result.model_validate, runs)),
        lambda s: (s.hash, s.operation) == ("haraka", "sign"),
    )
    first, second = figure.axes
    assert (first.get_title(), second.get_title()) == ("A", "B")
    assert [tick.get_text() for tick in first.get_xticklabels()] == ["c2", "c0"]
    assert list(first.lines[0].get_ydata()) == [22_000_000, 20_000_000]
    succeeds("history", *tmp_path.glob("*.json"), "--out", tmp_path / "h.svg")
    assert "c1" in ElementTree.parse(tmp_path / "h.svg").getroot().itertext()
