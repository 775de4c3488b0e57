"""Whole runs, from the C counter to the figures, on a simulated machine with known true cycles."""

from dataclasses import replace

import pytest
from hbsbench.analysis.signatures import Analysis
from hbsbench.formats.results import Result
from hbsbench.formats.targets import Target
from hbsbench.render import run
from hbsbench.running import estimates, facts
from hbsbench.running.measuring import measure
from hbsbench.running.processes import WAITING, Plan, Run
from hbsbench.toolchain import worker
from support import BUILD, made_up_result

FORTY_ROUNDS = Plan(seconds=0, min_rounds=40, max_rounds=40, seed=1)
SHORT, LONG, VERY_LONG = 25_000, 20_000_000, 500_000_000  # from 10 microseconds to over a second


@pytest.fixture(autouse=True)
def _no_facts(monkeypatch):
    """The simulated machine only measures."""
    monkeypatch.setattr(estimates, "announce_run", lambda *_: 0)
    monkeypatch.setattr(facts, "security_notices", lambda _: [])


def machine(**traits):
    program = worker.Program((str(BUILD / "tests" / "c" / "fake_machine"),))
    return worker.using(program.with_variables({f"FAKE_{k.upper()}": v for k, v in traits.items()}))


def simulate(plan=FORTY_ROUNDS, **traits):
    model = Result.model_validate(made_up_result())
    targets = [
        Target(**{key: getattr(s, key) for key in Target.model_fields}) for s in model.series[::3]
    ]
    with machine(**traits):
        return Analysis(measure(targets, plan))


def errors(analysis, scale=100_000):
    """Gives each row's figure over its true cycles."""
    (group,) = analysis.groups
    rows = [group.of(op)[name] for name in group.variants for op in ("keygen", "sign", "verify")]
    return [row.cycles.value / (scale * n) for n, row in enumerate(rows, 1)]


def cores(analysis):
    return {row.sampled.core for row in analysis.rows}


@pytest.mark.parametrize("rate", [1.0, 0.73, 1.6, 0.25])
def test_a_timer_of_any_rate_gives_the_cores_cycles(rate):
    analysis = simulate(rate=rate)
    method = analysis.result.method
    assert (method.counter, method.unit) == ("fake", "estimated-cycles")
    assert method.ticks_per_second == pytest.approx(1e9)
    assert method.calibration.interruption_cycles == pytest.approx(9000, rel=0.03)
    assert (analysis.result.notices, method.waited_seconds, cores(analysis)) == ([], 0, {"quiet"})
    assert errors(analysis) == pytest.approx([1] * 6, rel=0.003)


def test_speedups_count_cycles_and_time_apart():
    analysis = simulate(rate=0.73)
    row = analysis.groups[0].of("keygen")["haraka"]
    assert row.speedup.value == pytest.approx(1 / 4, rel=0.003)
    assert row.time_speedup.value == pytest.approx(1 / 8, rel=0.003)
    assert row.nanoseconds == pytest.approx(400_000 * 0.73 * 2, rel=0.003)
    (table,) = run.document(analysis).tables
    assert table.sections[0][1][table.header.index(["in", "time"])] == "×0.12"


@pytest.mark.parametrize("scale", [SHORT, LONG, VERY_LONG])
@pytest.mark.parametrize(
    "traits",
    [
        {},
        {"sibling": "bursty"},
        {"preempted": "yes"},
        {"clock": "changing"},
        {"sibling": "bursty", "clock": "changing", "perf": "working"},
    ],
    ids=lambda traits: "-".join(traits) or "idle",
)
def test_neighbours_and_the_clock_stay_out_of_the_figures(traits, scale):
    plan = replace(FORTY_ROUNDS, min_rounds=10, max_rounds=10) if scale > LONG else FORTY_ROUNDS
    analysis = simulate(plan, scale=scale, **traits)
    assert cores(analysis) == {"quiet"}
    assert errors(analysis, scale) == pytest.approx([1] * 6, rel=0.01)
    assert run.document(analysis).alerts == []
    if "clock" not in traits:
        assert analysis.rows[0].nanoseconds == pytest.approx(0.4 * scale, rel=0.01)


@pytest.mark.parametrize("scale", [SHORT, LONG])
def test_the_systems_own_interrupts_stay_out_of_the_figures(scale):
    analysis = simulate(scale=scale, ticks="yes")
    assert analysis.result.method.calibration.interrupt_share == pytest.approx(0.015, rel=0.1)
    assert errors(analysis, scale)[:5] == pytest.approx([1] * 5, rel=0.003)


def test_without_waiting_a_bursty_sibling_shows_in_the_figures_and_in_their_label():
    analysis = simulate(replace(FORTY_ROUNDS, wait=False), scale=5 * LONG, sibling="bursty")
    assert (cores(analysis), analysis.result.method.waited_seconds) == ({"shared"}, 0)
    assert min(errors(analysis, 5 * LONG)) > 1.15


def test_a_sibling_that_is_always_busy_is_no_narrower_core_and_ends_the_wait():
    analysis = simulate(Plan(seconds=0.5, seed=1), sibling="busy")
    assert cores(analysis) == {"shared"}
    assert analysis.result.method.waited_seconds == pytest.approx(9 * 0.5, rel=0.02)
    (alert,) = run.document(analysis).alerts
    assert "shared in every row" in alert
    assert "--core" in alert


def test_rounds_judged_before_the_true_width_showed_do_not_count():
    plan = replace(FORTY_ROUNDS, min_rounds=90, max_rounds=90, processes=1)
    analysis = simulate(plan, sibling="early", probe="modest")
    assert analysis.result.method.calibration.quiet_width == pytest.approx(6, rel=0.01)
    assert cores(analysis) == {"quiet"}
    assert errors(analysis) == pytest.approx([1] * 6, rel=0.003)
    assert all(row.sampled.cycles.rounds[0] > 10 for row in analysis.rows)


@pytest.mark.parametrize("slowdown", [1.1, 1.5], ids=["as the width loop", "more"])
def test_a_sibling_that_slows_the_latency_loop_passes_for_no_quiet_or_wider_core(slowdown):
    analysis = simulate(sibling="multiplying", multiplier=slowdown, scale=LONG)
    assert analysis.result.method.calibration.quiet_width == pytest.approx(6, rel=0.01)
    assert cores(analysis) == {"quiet"}
    assert errors(analysis, LONG) == pytest.approx([1] * 6, rel=0.01)


def test_a_probe_that_tells_nothing_gives_unknown_without_waiting():
    analysis = simulate(sibling="bursty", probe="blind")
    assert (cores(analysis), analysis.result.method.waited_seconds) == ({"unknown"}, 0)
    assert "unknown in every row" in run.document(analysis).alerts[0]


def test_an_operation_that_blocks_the_alarm_keeps_its_cycles_and_is_unknown():
    analysis = simulate(scale=LONG, signals="blocked")
    assert cores(analysis) == {"unknown"}
    assert errors(analysis, LONG) == pytest.approx([1] * 6, rel=0.003)


def test_perf_gives_core_cycles_and_keeps_the_time():
    analysis = simulate(perf="working")
    assert (analysis.result.method.counter, analysis.result.method.unit) == ("perf", "core-cycles")
    assert errors(analysis) == pytest.approx([1] * 6, rel=1e-4)
    assert analysis.rows[0].nanoseconds == pytest.approx(40_000, rel=0.003)


@pytest.mark.parametrize("fault", ["zero", "multiplexed", "failing"])
def test_faulty_perf_gives_way_to_the_timer_for_the_whole_run(fault):
    analysis = simulate(replace(FORTY_ROUNDS, processes=1), perf=fault)
    result = analysis.result
    assert (result.method.counter, result.method.unit) == ("fake", "estimated-cycles")
    assert "timer was used instead" in result.notices[0]
    assert result.method.perf_fault == "multiplexed"
    assert errors(analysis) == pytest.approx([1] * 6, rel=0.003)


def test_without_a_probe_the_figures_are_ticks_without_preemption_and_say_so():
    analysis = simulate(probe="none", preempted="yes", scale=LONG)
    assert (analysis.result.method.unit, analysis.result.method.calibration) == ("ticks", None)
    assert errors(analysis, LONG) == pytest.approx([0.4] * 3 + [0.8] * 3, rel=0.003)
    assert cores(analysis) == {"unknown"}
    (table,) = run.document(analysis).tables
    assert ["measured", "ticks"] in table.header
    assert "cycles" not in str([table.title, table.header, table.sections])


@pytest.mark.parametrize("scale", [100_000, LONG])
@pytest.mark.parametrize("preempted", ["no", "yes"])
def test_a_timer_of_25_mhz_gives_cycles_from_a_longer_loop(scale, preempted):
    analysis = simulate(probe="chain", timer="coarse", scale=scale, preempted=preempted)
    method = analysis.result.method
    assert (method.unit, cores(analysis)) == ("estimated-cycles", {"unknown"})
    assert method.ticks_per_second == pytest.approx(25e6, rel=0.001)
    assert errors(analysis, scale) == pytest.approx([1] * 6, rel=0.005)


def test_each_round_has_every_case_once_in_a_changing_order():
    with machine():
        processes = Run(["a", "b"], FORTY_ROUNDS).complete()
    orders = [process.events("case")[0]["order"] for process in processes]
    assert len(set(orders)) == len(processes) == 8
    for order, process in zip(orders, processes, strict=True):
        rounds = [order[i : i + 2] for i in range(0, len(order), 2)]
        assert set(rounds) == {"01", "10"}
        assert len(rounds) > len(process.events("round"))  # the warm-up is not kept


@pytest.mark.parametrize(("rounds", "expected"), [(10, [3, 3, 4]), (27, [3] * 5 + [4] * 3)])
def test_fixed_rounds_are_spread_over_processes(rounds, expected):
    method = simulate(replace(FORTY_ROUNDS, min_rounds=rounds, max_rounds=rounds)).result.method
    assert [process.rounds for process in method.processes] == expected


@pytest.mark.parametrize("traits", [{}, {"sibling": "bursty"}], ids=["idle", "bursty"])
@pytest.mark.parametrize(
    ("seconds", "expected"), [(0, range(15, 16)), (0.5, range(80, 115)), (100, range(400, 401))]
)
def test_quiet_time_decides_between_the_least_and_the_most_rounds(seconds, expected, traits):
    plan = Plan(seconds, min_rounds=15, max_rounds=400, seed=1, wait=seconds > 0)
    assert simulate(plan, **traits).result.method.rounds in expected  # a round takes about 5 ms


def test_waiting_reaches_the_progress_bar(tmp_path):
    talking = tmp_path / "worker"
    fake = BUILD / "tests" / "c" / "fake_machine"
    talking.write_text(f'#!/bin/sh\necho \'{{"event":"waiting"}}\'\nexec "{fake}" "$@"\n')
    talking.chmod(0o755)
    shown = []
    with worker.using(talking):
        Run(["a", "b"], FORTY_ROUNDS, lambda done, delay="": shown.append((done, delay))).complete()
    assert shown[0] == (0, WAITING)
    assert [done for done, _ in shown] == sorted(done for done, _ in shown)
    assert shown[-1][0] == pytest.approx(1)
