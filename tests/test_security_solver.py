"""The models and the solver, on small cells."""

from importlib.util import find_spec

import pytest
from hbsbench.security import checker, paper
from hbsbench.security.cells import ATTACK_MODES, SBOX_MODES
from hbsbench.security.permutations import BUILT_IN, Permutation
from support import require, slow_if
from test_security_data import CELLS, question

if find_spec("ortools"):
    from hbsbench.security import export, formulation, models, nearby, solver
    from ortools.linear_solver.python import model_builder


@pytest.fixture(autouse=True)
def _solver():
    require(find_spec("ortools"), "OR-Tools, which `make security` installs")


def least(asked, **options):
    cell = solver.solve(asked, 600, **options)
    assert cell.proved
    assert checker.cost(asked, cell.trail) == cell.upper
    return cell.upper


def changed(name, **changes):
    return Permutation.model_validate(dict(BUILT_IN[name]) | changes)


@pytest.mark.parametrize("bytewise", [False, True])
def test_the_known_bounds_of_aes(bytewise):
    assert [least(question("aes", n), bytewise=bytewise) for n in (1, 2, 3, 4)] == [1, 5, 9, 25]


def test_small_cells_come_out_as_committed():
    small = [asked for asked in paper.published() if asked.steps <= 2]
    assert len(small) > 30
    assert list(map(least, small)) == [CELLS.get(asked).upper for asked in small]


def test_table_1_without_help_from_other_cells():
    found = [
        least(question(name, 5, 2, mode))
        for name in ("haraka256", "haraka512")
        for mode in SBOX_MODES
    ]
    assert found == [80, 80, 105, 130, 128, 134]


# Bundles of one, two and three columns, blocks that cannot be exchanged, and an uneven truncation.
LOPSIDED = changed("haraka256", mix=[5, 0, 2, 3, 7, 1, 6, 4], kept=[0, 1, 2, 5, 6])


def all_modes(design, rounds, aes_rounds):
    first = question("aes", rounds, aes_rounds).but(permutation=design)
    yield from (first.but(mode=mode) for mode in SBOX_MODES)
    for mode in ATTACK_MODES:
        yield first.but(model="attack", mode=mode, reach=int(mode != "no-freedom"))


@pytest.mark.parametrize(
    ("design", "rounds", "aes_rounds"),
    [
        (LOPSIDED, 1, 1),
        (LOPSIDED, 1, 2),
        pytest.param(LOPSIDED, 3, 1, marks=pytest.mark.slow),
        pytest.param(BUILT_IN["haraka512"], 2, 1, marks=pytest.mark.slow),
        pytest.param(LOPSIDED, 2, 2, marks=pytest.mark.slow),
        pytest.param(BUILT_IN["haraka256"], 3, 1, marks=pytest.mark.slow),
    ],
)
def test_bundles_lose_nothing_against_bytes(design, rounds, aes_rounds):
    for asked in all_modes(design, rounds, aes_rounds):
        assert least(asked) == least(asked, bytewise=True), asked.name


@pytest.mark.slow
def test_bounds_from_other_cells_change_no_answer():
    known = {}
    for rounds in 1, 2, 3:
        for asked in all_modes(LOPSIDED, rounds, 1):
            known[asked] = solver.solve(asked, 600, known.get)
    for asked, cell in known.items():
        assert cell.lower == least(asked), asked.name


def test_no_committed_trail_is_below_the_bound_from_other_cells():
    for asked in paper.published():
        assert models.floor(asked, CELLS.get) <= CELLS.get(asked).upper


@pytest.mark.slow
def test_a_longer_trail_of_areion_grows_from_a_shorter_one(monkeypatch):
    monkeypatch.setattr(nearby, "most_failures", lambda _: 3)
    monkeypatch.setattr(nearby, "SECONDS_A_TRY", 600)
    monkeypatch.setattr(solver._Search, "prove", lambda *_: None)
    known = {asked: CELLS.get(asked) for asked in (question("areion512", n) for n in (2, 3))}
    cell = solver.solve(question("areion512", 4), 600, known.get)
    assert cell.lower == 2 + 2  # from the shorter trails; the search nearby proves nothing
    assert 8 <= cell.upper < 4 * 5 * 16 // 10  # a tenth of the trail that it starts with


@pytest.mark.parametrize("seconds", [0, 0.1])
def test_a_time_out_gives_an_interval_around_the_answer(seconds):
    for asked in question("haraka512", 7, 2, "collision"), question("areion512", 12):
        cell, best = solver.solve(asked, seconds), CELLS.get(asked)
        assert cell.lower < cell.upper == checker.cost(asked, cell.trail)
        assert cell.lower <= best.upper
        assert best.lower <= cell.upper


def test_an_attack_goes_on_from_the_starts_that_are_left():
    asked = question("haraka256", 2, 2, "collision", "attack", 2)
    first = solver.solve(asked, 0)
    assert (first.lower, first.upper, first.by_start) == (0, 256, (0,) * 5)
    assert least(asked, known={asked: first}.get) == 64
    # Bounds are taken on trust, so that made-up ones show which starts are searched.
    only_last = first.model_copy(update={"by_start": (256, 256, 256, 256, 0)})
    assert solver.solve(asked, 600, {asked: only_last}.get).trail.start == 4


@pytest.mark.parametrize("form", ["lp", "mps"])
@pytest.mark.parametrize(
    ("asked", "answer"),
    [
        (question("haraka256", 2, 2), 25),
        (question("areion256", 2), 6),
        (question("haraka256", 1, 2, "collision", "attack", 1), 96),
    ],
)
def test_another_solver_gets_the_same_from_the_exported_files(tmp_path, asked, answer, form):
    paths = export.write(asked, tmp_path, form, bytewise=False)
    assert len(paths) == len(models.starts(asked))
    if form == "lp":  # OR-Tools writes CPLEX's dialect, and reads another
        for path in paths:
            assert {"Minimize", "Subject to", "End"} <= set(path.read_text().splitlines())
        return
    minima = []
    for path in paths:
        model, other = model_builder.Model(), model_builder.Solver("scip")
        assert model.import_from_mps_file(str(path))
        assert other.solve(model) == model_builder.SolveStatus.OPTIMAL
        minima.append(round(other.objective_value))
    assert min(minima) == answer


# ---- What the tables say about each disagreement ----


def with_other_columns(asked, monkeypatch):
    def counts(_, step, column):  # as in the real hash
        return step < asked.steps - 1 or column in (1, 2, 4, 7, 9, 10, 12, 15)

    monkeypatch.setattr(formulation.Formulation, "counts", counts)
    other = asked.but(permutation=changed("haraka512", kept=[2, 3, 4, 5, 8, 9, 14, 15]))
    case = models.build(other, None, lambda _: None)
    return solver.minimise(case, 0, 1000, lambda: True)[0]


def least_attack(asked, cost):
    """`cost` takes a formulation, a start, and the conditions of each step."""
    best = 33
    for start in range(asked.steps):
        trails = models.Bundles(asked)
        conditions = [
            4 * columns - trails.weights[step + (step >= start)]
            for step, columns in enumerate(trails.columns)
        ]
        objective = cost(trails, start, conditions)
        best = solver.minimise(models.Case(trails, objective), 0, best, lambda: True)[0]
        if not best:
            break
    return 8 * best


def with_a_free_round(asked, _monkeypatch):
    return least_attack(asked, lambda trails, k, c: trails.matching + sum(c[:k] + c[k + 1 :]))


def with_a_free_match(asked, _monkeypatch):
    def cost(trails, start, conditions):
        left_over = trails.variable("left", 1000)
        trails.program.add(left_over >= trails.matching + sum(conditions) - trails.weights[start])
        return left_over

    assert asked.steps <= 2 * (asked.reach or 2)
    return least_attack(asked, cost)


EXPLANATIONS = {
    paper.OTHER_COLUMNS: with_other_columns,
    paper.FREE_ROUND: with_a_free_round,
    paper.FREE_MATCH: with_a_free_match,
}


@pytest.mark.parametrize(
    "asked",
    [
        slow_if(asked.steps > 2, asked, id=asked.name)
        for asked in paper.published()
        if paper.finding(CELLS.get(asked))
    ],
)
def test_each_finding_gives_the_papers_value(asked, monkeypatch):
    explanation = EXPLANATIONS[paper.finding(CELLS.get(asked))]
    assert explanation(asked, monkeypatch) == paper.published()[asked]
