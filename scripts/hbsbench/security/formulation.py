"""What the two formulations of a trail have in common: an integer program, and the sums that the
paper's objectives are made of."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence

from ortools.sat.python import cp_model

from hbsbench.security.cells import Question, Trail

BRANCH_NUMBER = 5

Sum = cp_model.LinearExpr
Value = Callable[[Sum], int]


def total(terms: Iterable[Sum | int]) -> Sum:
    return Sum.sum(list(terms))


def pattern(active: Sequence[int]) -> str:
    """Encodes the activity of bytes, given in memory order, as a Pattern."""
    columns = (active[i : i + 4] for i in range(0, len(active), 4))
    return "".join(f"{sum(bit << row for row, bit in enumerate(column)):x}" for column in columns)


class Formulation(ABC):
    """The solutions of `program` are the question's trails. All its constraints are linear, so that
    any MILP solver can take it."""

    sboxes: list[Sum]
    """These sum the active S-boxes that count in each step."""
    columns: list[Sum]
    """These sum the active columns of MixColumns in each step."""
    weights: list[Sum]
    """These sum the active bytes of each state."""
    matching: Sum
    """This sums the active bytes in the input's kept columns, if the output must match them."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self.program = cp_model.CpModel()

    def variable(self, name: str, most: int = 1) -> cp_model.IntVar:
        """Adds a variable, and numbers its name to make it unique."""
        return self.program.new_int_var(0, most, f"{name}_{len(self.program.proto.variables)}")

    def ends_round(self, step: int) -> bool:
        return (step + 1) % self.question.aes_rounds == 0

    def counts(self, step: int, column: int) -> bool:
        """Tells whether the S-boxes that feed this column of MixColumns count. In a hash, those of
        the last step do not if the column is truncated away."""
        question, design = self.question, self.question.permutation
        if question.mode == "permutation" or step < question.steps - 1:
            return True
        return design.mix.index(column) in design.kept

    @abstractmethod
    def trail(self, value: Value) -> Trail:
        """Reads the trail off a solution."""
