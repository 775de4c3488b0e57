"""The C sampler, then the result and its statistics, on a machine whose true cycles are known."""

import json
import subprocess

import pytest
from hbsbench.analysis.signatures import Analysis
from hbsbench.formats.results import Result, Target
from hbsbench.render import run
from hbsbench.running.measuring import Plan, assemble
from support import BUILD, made_up_result

TRUE_CYCLES = [100_000 * n for n in range(1, 7)]


def simulate(rate=1.0, perf="absent", calibrated="yes", rounds=(40, 40), seconds=0):
    program = BUILD / "tests" / "c" / "fake_machine"
    arguments = map(str, [rate, perf, calibrated, *rounds, seconds])
    done = subprocess.run([program, *arguments], capture_output=True, text=True, check=True)

    model = Result.model_validate(made_up_result())
    targets = [
        Target(**{key: getattr(s, key) for key in Target.model_fields}) for s in model.series[::3]
    ]
    events = [{"event": "machine", "core": 0, "machine": model.machine, "build": model.build}]
    events += map(json.loads, done.stdout.splitlines())
    events += [{"event": "target", "check": "known-answer", "work": [model.series[0].work] * 3}] * 2
    return assemble(events, targets, Plan(seconds)), done.stderr


@pytest.mark.parametrize("rate", [1.0, 0.73, 1.6, 0.05])
def test_a_timer_of_any_rate_gives_the_cores_cycles(rate):
    result, _ = simulate(rate)
    assert (result.method.counter, result.method.unit) == ("fake", "estimated-cycles")
    assert result.method.ticks_per_second == pytest.approx(1e9)
    assert result.notices == []
    for series, cycles, slowdown in zip(result.series, TRUE_CYCLES, [1] * 3 + [2] * 3, strict=True):
        assert series.samples.values == pytest.approx([cycles] * 40, rel=0.002)
        assert series.samples.ticks == pytest.approx([cycles * rate * slowdown] * 40, rel=0.002)


def test_speedups_count_cycles_and_nanoseconds_count_time():
    (group,) = Analysis(simulate(0.73)[0]).groups
    row = group.of("keygen")["haraka"]
    assert row.speedup.value == pytest.approx(1 / 4, rel=0.002)
    assert row.nanoseconds == pytest.approx(400_000 * 0.73 * 2, rel=0.002)


def test_perf_gives_exact_core_cycles_and_keeps_the_ticks():
    result, _ = simulate(0.73, "working")
    assert (result.method.counter, result.method.unit) == ("perf", "core-cycles")
    assert [set(series.samples.values) for series in result.series] == [{n} for n in TRUE_CYCLES]
    assert result.series[0].samples.ticks == pytest.approx([73_000] * 40, rel=0.002)


@pytest.mark.parametrize("fault", ["zero", "multiplexed", "failing"])
def test_faulty_perf_gives_way_to_the_timer_for_the_whole_run(fault):
    result, _ = simulate(0.73, fault)
    assert (result.method.counter, result.method.unit) == ("fake", "estimated-cycles")
    assert "timer was used instead" in result.notices[0]
    assert result.series[0].samples.values == pytest.approx([100_000] * 40, rel=0.002)


def test_without_calibration_the_figures_are_ticks_and_say_so():
    result, _ = simulate(0.73, calibrated="no")
    assert (result.method.unit, result.method.calibration) == ("ticks", None)
    assert result.series[0].samples.values == pytest.approx([73_000] * 40, rel=0.002)
    (table,) = run.document(Analysis(result)).tables
    assert ["measured", "ticks"] in table.header
    assert "cycles" not in str(table)


def test_each_round_has_every_subject_once_in_a_changing_order():
    result, turns = simulate()
    rounds = [turns[i : i + 2] for i in range(0, len(turns), 2)]
    assert set(rounds) == {"01", "10"}
    assert len(rounds) == result.method.rounds + 1  # the warm-up is not kept


@pytest.mark.parametrize(
    ("seconds", "expected"), [(0, range(15, 16)), (0.5, range(40, 46)), (100, range(90, 91))]
)
def test_the_time_decides_between_the_least_and_the_most_rounds(seconds, expected):
    result, _ = simulate(rounds=(15, 90), seconds=seconds)  # a round takes about 12 ms
    assert result.method.rounds in expected
