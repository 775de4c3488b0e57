"""Turns `--library NAME=FILE.so` into rows that the worker measures beside ours."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hbsbench.base import files
from hbsbench.base.errors import HbsError
from hbsbench.formats.targets import EXTERNAL, UNKNOWN, Library, Sizes, Target
from hbsbench.running import selection
from hbsbench.toolchain import api_header, worker


@dataclass(frozen=True)
class Request:
    """This holds what the user said about one library."""

    name: str
    path: Path
    api: Path | None = None
    sizes: Sizes | None = None
    prefix: str = ""


@dataclass(frozen=True)
class External:
    target: Target
    argument: str
    """This describes the library to the worker, as measure/cases/library.h defines."""


def _sizes(request: Request) -> Sizes:
    beside = request.path.with_name("api.h")
    if not (request.sizes or request.api or beside.is_file()):
        raise HbsError(
            f"{request.path} has no api.h beside it; give --library-api FILE, or --library-sizes "
            "PK,SK,SIG"
        )
    return request.sizes or api_header.read_api(request.api or beside)


def external(request: Request, interface: str, details: str, **facts: object) -> External:
    digest = files.digest(files.read(request.path, 1 << 30))
    library = Library(interface=interface, file=files.printable(request.path.name), sha256=digest)
    unknown = {"hash": UNKNOWN, "isa": UNKNOWN, "engine": EXTERNAL}
    target = Target.model_validate({"name": request.name, "library": library, **unknown, **facts})
    return External(target, f"@{interface},{details},{request.path.absolute()}")


def _crypto_sign(request: Request, ours: Sequence[Target]) -> External:
    """The library counts as the selected scheme with the same public key and signature sizes."""
    sizes = _sizes(request)
    alike = (
        target.scheme
        for target in ours
        if (target.sizes.public_key, target.sizes.signature) == (sizes.public_key, sizes.signature)
    )
    details = (
        f"{sizes.public_key}:{sizes.secret_key}:{sizes.signature}:0:{request.prefix}crypto_sign"
    )
    return external(request, "crypto_sign", details, scheme=next(alike, UNKNOWN), sizes=sizes)


def _xmss_reference(request: Request, ours: Sequence[Target]) -> list[External]:
    """Makes a row for each XMSS scheme. One that names no hash stands for its SHA2_*_256 set."""
    schemes = dict.fromkeys(t.parameter_set for t in ours if t.trees)
    if not schemes:
        raise HbsError(
            f"{request.path} has the XMSS reference's interface; say which set to measure, for "
            "example with --scheme XMSS-SHA2_10_256"
        )
    externals = []
    for scheme in schemes:
        twin = selection.one(scheme, "sha256")
        sizes = Sizes(public_key=twin.sizes.public_key, signature=twin.sizes.signature)
        facts = {"scheme": scheme, "trees": twin.trees, "sizes": sizes}
        externals.append(external(request, "xmss-reference", twin.spec, **facts))
    return externals


def externals(request: Request, ours: Sequence[Target], timeout: float) -> list[External]:
    """A library that crashes or hangs as it loads is left for the run to report."""
    if not request.path.is_file():
        raise HbsError(f"cannot read {request.path}: there is no such file; check the path")
    probe = worker.ask("probe", timeout, request.prefix, request.path.absolute())
    fault = probe["fault"] or ""
    if fault.startswith("does not load"):
        raise HbsError(f"{request.path} {fault}; build it with -shared -fPIC and all that it needs")
    if fault:
        return [
            external(request, "crypto_sign", "1:1:1:0:crypto_sign", scheme=UNKNOWN, sizes=Sizes())
        ]
    if probe["interface"] == "crypto_sign":
        return [_crypto_sign(request, ours)]
    if probe["interface"] == "xmss-reference":
        return _xmss_reference(request, ours)
    raise HbsError(
        f"{request.path} lacks the symbols {request.prefix}crypto_sign_keypair, _sign and "
        "_sign_open, and those of the XMSS reference; export them, or give --library-prefix"
    )
