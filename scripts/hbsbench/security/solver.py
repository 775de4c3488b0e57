"""Answers a question with OR-Tools' CP-SAT, within a limit of CPU time."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from importlib.metadata import version
from time import process_time

from ortools.sat.python import cp_model

from hbsbench.base.errors import CheckFailed
from hbsbench.security import checker, models, nearby
from hbsbench.security.bytewise import Bytewise
from hbsbench.security.cells import FORMAT, VERSION, Cell, Question, Trail

NAME = f"OR-Tools CP-SAT {version('ortools')}"
POLL_SECONDS = 0.05


def _all_active(question: Question) -> Trail:
    """Makes the trail in which every byte is active, which is valid for every question."""
    design = question.permutation
    inner = sum(max(len(branch.aes) - (branch.xor is None), 0) for branch in design.branches)
    states = ("f" * design.columns,) * (question.steps + 1)
    return Trail(states=states, inner=("ffff",) * inner * question.steps)


def _best_known(question: Question, relatives: list[Cell]) -> tuple[int, Trail]:
    starts = range(question.steps + 1) if question.model == "attack" else [None]
    fitting = []
    for known in dict.fromkeys([*(cell.trail for cell in relatives), _all_active(question)]):
        with suppress(checker.BadTrail):
            for start in starts:
                trail = known.model_copy(update={"start": start})
                fitting.append((checker.cost(question, trail), trail))
    return min(fitting, key=lambda pair: pair[0])


def minimise(
    case: models.Case, lower: int, upper: int, go_on: Callable[[], bool]
) -> tuple[int, Trail | None]:
    """Looks for a trail below `upper`. Gives a proved bound, and the best such trail if any."""
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = 2  # the relaxation holds every constraint
    solver.parameters.cut_level = 0
    solver.parameters.catch_sigint_signal = False
    case.formulation.program.add(case.objective < upper)
    if isinstance(case.formulation, Bytewise):
        # This search follows the relaxation, which a lower bound would flatten.
        solver.parameters.search_branching = cp_model.LP_SEARCH
    else:
        case.formulation.program.add(case.objective >= lower)

    # CP-SAT's own limit is on the wall clock, and Python takes signals only in the main thread.
    with ThreadPoolExecutor(1) as pool:
        search = pool.submit(solver.solve, case.formulation.program)
        try:
            while wait([search], POLL_SECONDS).not_done and go_on():
                pass
        finally:
            stopped = not search.done()
            while not search.done():
                solver.stop_search()
                wait([search], POLL_SECONDS)

    status = search.result()
    if status == cp_model.MODEL_INVALID:
        raise CheckFailed(f"{NAME} refused the model: {solver.solution_info()}; report this")
    if status == cp_model.INFEASIBLE:
        return (lower if stopped else upper), None
    bound = min(max(math.ceil(solver.best_objective_bound - 1e-6), lower), upper)
    return bound, None if status == cp_model.UNKNOWN else case.formulation.trail(solver.value)


class _Search:
    """What is known about a question so far: the best trail, and a bound for each case."""

    def __init__(
        self, question: Question, known: models.Known, tick: Callable[[], float], bytewise: bool
    ) -> None:
        """`tick` gives the CPU time, and is called often."""
        self.question, self.known, self.tick, self.bytewise = question, known, tick, bytewise
        relatives = list(filter(None, map(known, models.relatives(question))))
        self.upper, self.trail = _best_known(question, relatives)
        floor = models.floor(question, known)
        self.bounds = dict.fromkeys(models.starts(question), floor)
        if earlier := known(question):
            for start, bound in zip(self.bounds, earlier.by_start, strict=False):
                self.bounds[start] = max(floor, bound)

    @property
    def lower(self) -> int:
        return min(self.upper, *self.bounds.values())

    def _improve(self, case: models.Case, start: int | None, deadline: float) -> int:
        """Takes any better trail of the case, and gives the case's bound."""
        unit = models.unit(self.question)
        lower, upper = self.bounds[start] // unit, self.upper // unit
        bound, found = minimise(case, lower, upper, lambda: self.tick() < deadline)
        if found:
            trail = found.model_copy(update={"start": start})
            try:
                cost = checker.cost(self.question, trail)
                if not bound * unit <= cost < self.upper:
                    raise checker.BadTrail(f"it counts {cost}, which is outside its bounds")
            except checker.BadTrail as error:
                raise CheckFailed(
                    f"the solver's trail for {self.question.name} is wrong ({error}); "
                    "try an empty --store, and report this if it stays"
                ) from error
            self.upper, self.trail = cost, trail
        return bound * unit

    def search_nearby(self, deadline: float) -> None:
        cases = nearby.cases(self.question, self.known, lambda: self.trail, seed=self.upper)
        failures, most = 0, nearby.most_failures(self.question)
        while failures < most and self.lower < self.upper and self.tick() < deadline:
            before = self.upper
            self._improve(next(cases), None, self.tick() + nearby.SECONDS_A_TRY)
            failures = failures + 1 if self.upper == before else 0

    def prove(self, deadline: float) -> None:
        """Each pass divides the remaining time among the cases that are still open."""
        while self.lower < self.upper and self.tick() < deadline:
            left = [start for start, bound in self.bounds.items() if bound < self.upper]
            for done, start in enumerate(left):
                if self.bounds[start] < self.upper and self.tick() < deadline:
                    case = models.build(self.question, start, self.known, bytewise=self.bytewise)
                    now = self.tick()
                    share = (deadline - now) / (len(left) - done)
                    self.bounds[start] = self._improve(case, start, now + share)


def solve(
    question: Question,
    seconds: float,
    known: models.Known = lambda _: None,
    *,
    bytewise: bool = False,
    progress: Callable[[float], None] = lambda _: None,
) -> Cell:
    """Starts from the bounds and trails of the known cells. `progress` gets the share of the
    time that is spent."""
    began, earlier = process_time(), known(question)

    def tick() -> float:
        spent = process_time() - began
        progress(spent / seconds if spent < seconds else 1)
        return spent

    search = _Search(question, known, tick, bytewise)
    search.search_nearby(0.75 * seconds)
    search.prove(seconds)
    open_ = search.lower < search.upper
    return Cell(
        format=FORMAT,
        version=VERSION,
        kind="modelled",
        question=question,
        lower=search.lower,
        upper=search.upper,
        trail=search.trail,
        by_start=tuple(search.bounds.values()) if open_ and question.model == "attack" else (),
        solver=NAME,
        cpu_seconds=round(tick() + (earlier.cpu_seconds if earlier else 0), 2),
        time_limit=seconds if open_ else 0,
    )
