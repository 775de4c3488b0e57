"""Good trails for long permutations with XORs, whose programs are too hard to search whole.

With most of one sparse state fixed, such a program takes a moment. So we fix a state of a trail
that we have, at the same step or one beside it, and solve for the rest. This proves nothing.
"""

import random
from collections.abc import Callable, Iterator

from hbsbench.security import models
from hbsbench.security.bytewise import Bytewise
from hbsbench.security.cells import MOST_BRANCHED_ROUNDS, Question, Trail
from hbsbench.security.formulation import total

EASY_ROUNDS = 5
SPARSEST = 4
SECONDS_A_TRY = 0.3


def most_failures(question: Question) -> int:
    """Gives the number of tries in a row that may fail before the search ends."""
    return 0 if question.permutation.parallel else 30 * max(question.rounds - EASY_ROUNDS, 0)


def cases(
    question: Question, known: models.Known, best: Callable[[], Trail], seed: int
) -> Iterator[models.Case]:
    """Yields programs without end, each near the best trail or one a round shorter or longer."""
    lengths = {question.rounds - 1, min(question.rounds + 1, MOST_BRANCHED_ROUNDS)}
    others = [cell.trail for n in sorted(lengths) if (cell := known(question.but(rounds=n)))]
    chance, blocks = random.Random(seed), range(question.permutation.blocks)
    while True:
        states = chance.choice([best(), best(), *others]).states
        steps = sorted(range(1, len(states) - 1), key=lambda i: int(states[i], 16).bit_count())
        step = chance.choice(steps[:SPARSEST])
        shifts = [0, len(best().states) - len(states), chance.choice([-1, 0, 1])]
        trails = Bytewise(question)
        fixed = chance.sample(blocks, chance.randint((len(blocks) + 1) // 2, len(blocks)))
        trails.fix(min(step + chance.choice(shifts), question.steps), fixed, states[step])
        yield models.Case(trails, total(trails.sboxes))
