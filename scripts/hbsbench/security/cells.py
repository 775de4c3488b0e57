"""A question of one of the tables, and the cell that answers it."""

import hashlib
from typing import Annotated, Final, Literal, get_args

from pydantic import Field, StringConstraints, model_validator

from hbsbench.formats.fields import Count, Mean, Model, Text
from hbsbench.security.permutations import BUILT_IN, Permutation

FORMAT: Final = "hbsbench-security-cell"
VERSION: Final = 1

MOST_ROUNDS = 10
MOST_BRANCHED_ROUNDS = 15  # all of Areion-512

SboxMode = Literal["permutation", "dm", "collision"]
AttackMode = Literal["no-freedom", "second-preimage", "collision"]
SBOX_MODES: tuple[SboxMode, ...] = get_args(SboxMode)
ATTACK_MODES: tuple[AttackMode, ...] = get_args(AttackMode)

Pattern = Annotated[str, StringConstraints(pattern=r"^([0-9a-f]{4})+$")]
"""A pattern has a hex digit for each column. Bit i is set if the byte in row i is active."""


class Question(Model):
    model: Literal["sboxes", "attack"]
    permutation: Permutation
    mode: SboxMode | AttackMode
    rounds: Count
    """This is the paper's T."""
    aes_rounds: Count
    """This is the paper's m, the AES rounds in each round."""
    reach: Count = 0
    """This is the paper's q: degrees of freedom cover so many AES rounds each way."""

    @property
    def steps(self) -> int:
        return self.rounds * self.aes_rounds

    @property
    def collides(self) -> bool:
        """Tells whether the input and output must have the same pattern in the kept columns."""
        return self.model == "attack" or self.mode == "collision"

    @property
    def design(self) -> str:
        """Gives the permutation's name, with a digest of its description unless it is built in."""
        name = self.permutation.name
        if BUILT_IN.get(name) == self.permutation:
            return name
        description = self.permutation.model_dump_json(exclude_defaults=True)
        return f"{name}-{hashlib.sha256(description.encode()).hexdigest()[:8]}"

    @property
    def name(self) -> str:
        """Gives a file name that no other question has."""
        reach = f"-q{self.reach}" if self.reach else ""
        return f"{self.design}-{self.model}-{self.mode}-t{self.rounds}-m{self.aes_rounds}{reach}"

    def but(self, **changes: object) -> "Question":
        return Question.model_validate(dict(self) | changes)

    @model_validator(mode="after")
    def _check(self) -> "Question":
        design = self.permutation
        most = MOST_ROUNDS if design.parallel else MOST_BRANCHED_ROUNDS
        if not 1 <= self.rounds <= most:
            raise ValueError(f"{self.rounds} rounds are out of range: give 1 to {most}")
        if not 1 <= self.aes_rounds <= MOST_ROUNDS:
            raise ValueError(
                f"{self.aes_rounds} AES rounds are out of range: give 1 to {MOST_ROUNDS}"
            )
        modes = SBOX_MODES if self.model == "sboxes" else ATTACK_MODES
        if self.mode not in modes:
            raise ValueError(f"{self.model} has no mode {self.mode}: give {', '.join(modes)}")
        if self.model == "sboxes" or self.mode == "no-freedom":
            if self.reach:
                raise ValueError(f"the mode {self.mode} uses no degrees of freedom: give no reach")
        elif not 1 <= self.reach <= MOST_ROUNDS:
            raise ValueError(
                f"a reach of {self.reach} is out of range: give 1 to {MOST_ROUNDS}, "
                "or the mode no-freedom"
            )
        if not design.parallel and (self.mode, self.aes_rounds) != ("permutation", 1):
            raise ValueError(
                f"{design.name} is not built as Haraka is: count the S-boxes of its permutation "
                "alone, and give no number of AES rounds"
            )
        return self


class Trail(Model):
    states: tuple[Pattern, ...]
    """These are the input of each step, and then the output of the last mix."""
    inner: tuple[Pattern, ...] = ()
    """These are the blocks after the AES rounds that do not end a branch, step by step."""
    start: Count | None = None
    """This is the paper's k, the state that an attack starts from."""


class Cell(Model):
    """The least count or cost lies between `lower` and `upper`."""

    format: Literal["hbsbench-security-cell"]
    version: Literal[1]
    kind: Literal["modelled"]
    question: Question
    lower: Count
    """The solver has proved this bound."""
    upper: Count
    """The trail has this count or cost."""
    trail: Trail
    by_start: tuple[Count, ...] = ()
    """While an attack is not proved, this holds the lower bound for each starting state."""
    solver: Text
    cpu_seconds: Mean
    """This covers all attempts at the cell, but not the cells whose bounds it used."""
    time_limit: Annotated[float, Field(ge=0, allow_inf_nan=False)]
    """This is the largest limit that an attempt ran out of, or 0."""

    @property
    def proved(self) -> bool:
        return self.lower == self.upper

    @model_validator(mode="after")
    def _check(self) -> "Cell":
        if self.lower > self.upper:
            raise ValueError("lower is above upper")
        if self.by_start and min(self.by_start) != self.lower:
            raise ValueError("lower is not the least of by_start")
        return self
