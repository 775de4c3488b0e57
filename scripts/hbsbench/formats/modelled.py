"""The file of a model's estimates. It has a format of its own, so that it cannot pass for a run."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Final, Literal

from pydantic import Field

from hbsbench.base import paths
from hbsbench.formats import documents, jobs, published
from hbsbench.formats.fields import Mean, Model, Positive, Text
from hbsbench.formats.jobs import Job, Mode
from hbsbench.formats.published import HashRow, HashTable
from hbsbench.formats.results import OPERATIONS, Operation
from hbsbench.formats.targets import Target

FORMAT: Final = "hbsbench-modelled"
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


def short_input_rows() -> Iterator[tuple[HashTable, HashRow, Job]]:
    """Haraka's Table 5 is of throughput: its single inputs take half of their latency."""
    for table in map(published.hash_table, SHORT_INPUT_TABLES):
        for row in table.rows:
            yield from ((table, row, job) for job in jobs.of_row(table, row)[-1:])


def dumps(model: Modelled) -> str:
    return model.model_dump_json(indent=1, exclude_defaults=True) + "\n"


def load(path: Path) -> Modelled:
    return documents.load(
        path, Modelled, FORMAT, VERSION, "model's file", "make one with `hbsbench model --output`"
    )


def committed() -> list[Modelled]:
    return list(map(load, sorted(paths.MODELLED.glob("*.json"))))
