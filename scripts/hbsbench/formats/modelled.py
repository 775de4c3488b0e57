"""The file of a model's estimates. It has a format of its own, so that it cannot pass for a run."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Annotated, Final, Literal

from pydantic import AwareDatetime, Field

from hbsbench.base import paths
from hbsbench.formats import cpus, documents, jobs, published
from hbsbench.formats.fields import Mean, Model, Positive, Text
from hbsbench.formats.jobs import Job, Mode
from hbsbench.formats.published import HashRow, HashTable
from hbsbench.formats.results import OPERATIONS, Operation, Unit
from hbsbench.formats.targets import Target

FORMAT: Final = "hbsbench-modelled"
CHECK_FORMAT: Final = "hbsbench-model-check"
VERSION: Final = 1
INDICES = "0 to 127"  # of stateful signing, as in measure/model/driver.c
SHORT_INPUT_TABLES = ("haraka-table5", "areion-table8", "areion-table9", "areion-table10")


class Aes(Model):
    """llvm-mca's own figures for a 128-bit AES round."""

    latency: Mean
    per_cycle: Mean
    corrected: bool
    """Whether they differ from the papers', which were used instead."""


class Signatures(Model):
    target: Target
    cycles: Annotated[dict[Operation, Positive], Field(min_length=len(OPERATIONS))]


class Hash(Model):
    name: Text
    mode: Mode
    input_bytes: Positive
    inputs: Positive
    cycles: Mean
    """Of one call."""
    instructions: Mean | None = None
    """Of one call too."""

    @property
    def job(self) -> Job:
        return Job(self.name, self.mode, self.input_bytes, self.inputs)


class Modelled(Model):
    format: Literal["hbsbench-modelled"]
    version: Literal[1]
    kind: Literal["modelled"]
    cpu: Literal["Haswell", "Skylake", "Ice Lake"]
    model: Text
    compiler: Text
    flags: Text
    aes: Aes
    signatures: list[Signatures]
    hashes: list[Hash]


class CheckedRow(Model):
    target: Target
    operation: Operation
    measured: Positive
    modelled: Positive

    @property
    def error(self) -> float:
        return self.modelled / self.measured - 1


class Check(Model):
    """The model of a CPU, beside the quiet rows of a run on that CPU."""

    format: Literal["hbsbench-model-check"]
    version: Literal[1]
    cpu: Text
    """The name of the microarchitecture."""
    model: Text
    compiler: Text
    commit: Text | None = None
    """The commit whose code was modelled."""
    run_commit: Text | None = None
    run_created: AwareDatetime
    run_unit: Unit
    rows: Annotated[list[CheckedRow], Field(min_length=1)]


def short_input_rows() -> Iterator[tuple[HashTable, HashRow, Job]]:
    """Haraka's Table 5 is of throughput: its single inputs take half of their latency."""
    for table in map(published.hash_table, SHORT_INPUT_TABLES):
        for row in table.rows:
            yield from ((table, row, job) for job in jobs.of_row(table, row)[-1:])


def dumps(model: Modelled | Check) -> str:
    return model.model_dump_json(indent=1, exclude_defaults=True) + "\n"


def load(path: Path) -> Modelled:
    return documents.load(
        path, Modelled, FORMAT, VERSION, "model's file", "make one with `hbsbench model --output`"
    )


def committed() -> list[Modelled]:
    """Gives the project's own, from the oldest CPU to the newest."""
    order = [design.title for design in cpus.DESIGNS.values()]
    found = map(load, paths.MODELLED.glob("llvm-mca-*.json"))
    return sorted(found, key=lambda model: order.index(model.cpu))


def load_check(path: Path) -> Check:
    remedy = "make one with `hbsbench model --against`"
    return documents.load(path, Check, CHECK_FORMAT, VERSION, "check of the model", remedy)


@cache
def checks() -> list[Check]:
    """Gives the project's own, the oldest first."""
    found = map(load_check, sorted(paths.MODELLED.glob("check-*.json")))
    return sorted(found, key=lambda check: check.run_created)
