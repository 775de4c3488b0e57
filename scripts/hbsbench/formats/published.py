"""Figures from papers, as kept in results/published/."""

from functools import cache
from typing import Literal

from hbsbench.base import files, paths
from hbsbench.formats.fields import Count, Model, Positive, Text
from hbsbench.formats.results import Operation


class Source(Model):
    authors: list[Text]
    title: Text
    table: Text
    method: Text


class PublishedMachine(Model):
    name: Text
    cpu: Text
    cycles: dict[str, dict[Operation, Positive]]
    """The keys are the hash and then the operation."""


class PublishedTable(Model):
    format: Literal["hbsbench-published"]
    version: Literal[1]
    kind: Literal["published"]
    source: Source
    unit: Text
    scheme: Text
    machines: list[PublishedMachine]


def table6() -> PublishedTable:
    return PublishedTable.model_validate_json(files.read(paths.PUBLISHED / "haraka-v2-table6.json"))


def later() -> PublishedTable:
    """Kölbl's figures for signing with his later code."""
    return PublishedTable.model_validate_json(files.read(paths.PUBLISHED / "sphincs-later.json"))


Value = float | tuple[float, float] | str | None
"""A cell holds a figure, a range, a constant or nothing."""


class HashColumn(Model):
    name: Text
    cpu: Text | None = None


class HashRow(Model):
    label: Text
    detail: str = ""
    values: list[Value]
    """There is one value for each column."""
    cpu: Text | None = None
    """This is set only if the row was measured on other CPUs than its columns name."""
    primitive: Text | None = None
    """This is our name for the primitive, as `hbsbench hashes --list` prints it."""
    not_run: Text | None = None
    """This says why hbsbench does not measure the row."""
    bytes: Count = 0
    ad_bytes: Count = 0
    inputs: Positive = 1
    mode: Literal["latency", "throughput"] | None = None
    """This is set only if the paper says what it timed."""


class HashTable(Model):
    id: Text
    name: Text
    caption: Text
    unit: Literal[
        "cycles per byte", "cycles", "Gbit/s", "calls", "hexadecimal", "instructions per cycle"
    ]
    decimals: Count
    columns: list[HashColumn]
    notes: list[Text]
    """These list the scanning errors that we corrected, and the paper's own contradictions."""
    rows: list[HashRow]


class Paper(Model):
    format: Literal["hbsbench-published-hashes"]
    version: Literal[1]
    kind: Literal["published"]
    authors: list[Text]
    title: Text
    method: Text
    tables: list[HashTable]


PAPERS = ("haraka-v2", "haraka-slides", "areion", "hashing-with-aes-ni", "shavite-3")


@cache
def papers() -> list[Paper]:
    return [Paper.model_validate_json(files.read(paths.PUBLISHED / f"{p}.json")) for p in PAPERS]


def areion_table3() -> HashTable:
    """It stands apart from its paper's other tables, as it is modelled and not measured."""
    return HashTable.model_validate_json(files.read(paths.PUBLISHED / "areion-table3.json"))


def hash_table(id_: str) -> HashTable:
    """Finds a table by an identifier such as haraka-table5 or areion-table8."""
    return next(table for paper in papers() for table in paper.tables if table.id == id_)
