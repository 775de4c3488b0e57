"""OpenSSL's own SLH-DSA, as rows beside our standard sets, where version 3.5 or later is found."""

import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from hbsbench.base.errors import HbsError
from hbsbench.formats.targets import Sizes, Target
from hbsbench.running import libraries
from hbsbench.running.processes import TIMEOUT
from hbsbench.toolchain import worker

VARIABLE = "HBSBENCH_LIBCRYPTO"
ABSENT = f"OpenSSL 3.5 or later was not found, so its SLH-DSA has no rows; set {VARIABLE}."


@dataclass(frozen=True)
class Libcrypto:
    path: Path
    version: str
    """This is a text such as OpenSSL 3.5.0."""


def _usual_places() -> Iterator[Path]:
    prefixes = [Path(sys.prefix, "openssl"), os.environ.get("CONDA_PREFIX"), "/usr/local", "/usr"]
    for prefix in filter(None, prefixes):
        for folder in ("lib", "lib64", "lib/*-linux-gnu"):
            yield from sorted(Path(prefix).glob(f"{folder}/libcrypto.so.[3-9]"), reverse=True)


def _examine(path: Path) -> Libcrypto | None:
    interface = worker.ask("probe", TIMEOUT, path.absolute())["interface"] or ""
    return Libcrypto(path, interface) if interface.startswith("OpenSSL ") else None


def find() -> Libcrypto | None:
    """The variable names the file, or turns the search off if it is empty."""
    named = os.environ.get(VARIABLE)
    if named is None:
        return next(filter(None, map(_examine, _usual_places())), None)
    found = _examine(Path(named)) if named else None
    if named and not found:
        raise HbsError(
            f"{VARIABLE} is {named}, which is no libcrypto with SLH-DSA; name that of OpenSSL 3.5 "
            "or later, or leave it empty"
        )
    return found


def externals(ours: Sequence[Target]) -> list[libraries.External]:
    """Makes a row for each standard set of SLH-DSA among these targets."""
    twins = {(t.scheme, t.hash): t for t in ours if t.family == "slhdsa" and t.status == "standard"}
    libcrypto = find() if twins else None
    if not libcrypto:
        return []
    return [
        libraries.external(
            libraries.Request(f"{libcrypto.version} {family}", libcrypto.path),
            "EVP",
            twin.spec,
            scheme=twin.scheme,
            hash=twin.hash,
            standard=twin.standard,
            sizes=Sizes(**twin.sizes.model_dump(exclude={"seed"})),
        )
        for twin in twins.values()
        for family in ["SHA2" if twin.hash == "sha256" else "SHAKE"]
    ]
