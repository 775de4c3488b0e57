"""From `--library NAME=FILE.so` to rows that the worker measures beside ours."""

import ast
import operator
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from hbsbench import files, selection, worker
from hbsbench.errors import HbsError
from hbsbench.results import EXTERNAL, UNKNOWN, Library, Sizes, Target

MOST_BYTES = 1 << 28
_MACROS = {
    "public_key": "CRYPTO_PUBLICKEYBYTES",
    "secret_key": "CRYPTO_SECRETKEYBYTES",
    "signature": "CRYPTO_BYTES",
}
_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.floordiv,
}


@dataclass(frozen=True)
class Request:
    """What the user said of one library."""

    name: str
    path: Path
    api: Path | None = None
    sizes: Sizes | None = None
    prefix: str = ""


@dataclass(frozen=True)
class Guest:
    target: Target
    argument: str
    """As measure/library.h defines it."""


def sizes_of(public_key: int, secret_key: int, signature: int) -> Sizes:
    if not all(0 < size <= MOST_BYTES for size in (public_key, secret_key, signature)):
        raise ValueError(f"each size must be from 1 to {MOST_BYTES} bytes")
    return Sizes(public_key=public_key, secret_key=secret_key, signature=signature)


def _expand(text: str, macros: Mapping[str, str]) -> str:
    """As the preprocessor does, without adding brackets."""

    def replace(name: re.Match[str]) -> str:
        if name[0] not in macros:
            raise ValueError(f"it does not say what {name[0]} is")
        return _expand(macros[name[0]], {k: v for k, v in macros.items() if k != name[0]})

    expanded = re.sub(r"\b[A-Za-z_]\w*", replace, text)
    if len(expanded) > 10_000:
        raise ValueError("its macros are too long")
    return expanded


def _evaluate(node: ast.expr) -> int:
    match node:
        case ast.Constant(value=int(number)):
            return number
        case ast.BinOp(left, ast.LShift(), right) if 0 <= (bits := _evaluate(right)) < 32:
            return _evaluate(left) << bits
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            return int(_OPERATORS[type(op)](_evaluate(left), _evaluate(right)))
    raise ValueError(f"{ast.unparse(node)[:80]} is no plain arithmetic")


def _header(path: Path, seen: set[Path]) -> str:
    """Without comments, and with the headers beside it that it includes."""
    seen.add(path.resolve())
    text = files.read_text(path).replace("\\\n", "")
    text = re.sub(r"/\*.*?\*/|//[^\n]*", " ", text, flags=re.S)
    for name in re.findall(r'^[ \t]*#[ \t]*include[ \t]*"([^"\n\0]{1,200})"', text, re.M):
        other = path.parent / name
        text += (
            "\n" + _header(other, seen) if other.is_file() and other.resolve() not in seen else ""
        )
    return text


def read_api(path: Path) -> Sizes:
    """The three sizes may be arithmetic on other macros, and have a prefix."""
    text = _header(path, set())
    text = re.sub(r"\b(\d+|0[xX][0-9a-fA-F]+)[uUlL]+\b", r"\1", text)
    found = re.findall(r"^[ \t]*#[ \t]*define[ \t]+(\w+)[ \t]+(\S.*)", text, re.M)
    macros = dict(found)
    if len(set(found)) > len(macros):  # it chooses with #if, and we cannot tell how it was built
        macros = {
            name: value for name, value in found if {v for n, v in found if n == name} == {value}
        }
    try:
        names = [next((m for m in macros if m.endswith(end)), end) for end in _MACROS.values()]
        sums = (ast.parse(_expand(name, macros).strip(), mode="eval") for name in names)
        return sizes_of(*(_evaluate(tree.body) for tree in sums))
    except (ValueError, SyntaxError, ZeroDivisionError, RecursionError) as error:
        raise HbsError(
            f"cannot take the sizes from {path}: {error}; give --library-sizes PK,SK,SIG"
        ) from error


def _sizes(request: Request) -> Sizes:
    beside = request.path.with_name("api.h")
    if not (request.sizes or request.api or beside.is_file()):
        raise HbsError(
            f"{request.path} has no api.h beside it; give --library-api FILE, or --library-sizes "
            "PK,SK,SIG"
        )
    return request.sizes or read_api(request.api or beside)


def guest(request: Request, interface: str, details: str, **facts: object) -> Guest:
    digest = files.digest(files.read(request.path, 1 << 30))
    library = Library(interface=interface, file=files.printable(request.path.name), sha256=digest)
    unknown = {"hash": UNKNOWN, "isa": UNKNOWN, "engine": EXTERNAL}
    target = Target.model_validate({"name": request.name, "library": library, **unknown, **facts})
    return Guest(target, f"@{interface},{details},{request.path.absolute()}")


def _crypto_sign(request: Request, ours: Sequence[Target]) -> Guest:
    """It is taken for the scheme whose public key and signature have the same sizes."""
    sizes = _sizes(request)
    alike = (
        target.scheme
        for target in ours
        if (target.sizes.public_key, target.sizes.signature) == (sizes.public_key, sizes.signature)
    )
    details = f"{sizes.public_key}:{sizes.secret_key}:{sizes.signature}:{request.prefix}"
    return guest(request, "crypto_sign", details, scheme=next(alike, UNKNOWN), sizes=sizes)


def _xmss_reference(request: Request, ours: Sequence[Target]) -> list[Guest]:
    """A row for each XMSS scheme. A shape stands for its SHA2_*_256 set, as with a drop-in."""
    schemes = dict.fromkeys(t.shape for t in ours if t.trees)
    if not schemes:
        raise HbsError(
            f"{request.path} has the XMSS reference's interface; say which set to measure, for "
            "example with --scheme XMSS-SHA2_10_256"
        )
    guests = []
    for scheme in schemes:
        twin = selection.one(scheme, "sha256")
        sizes = Sizes(public_key=twin.sizes.public_key, signature=twin.sizes.signature)
        facts = {"scheme": scheme, "trees": twin.trees, "sizes": sizes}
        guests.append(guest(request, "xmss-reference", twin.spec, **facts))
    return guests


def guests(request: Request, ours: Sequence[Target], patience: float) -> list[Guest]:
    """A library that crashes or hangs as it loads is left for the run to report."""
    if not request.path.is_file():
        raise HbsError(f"cannot read {request.path}: there is no such file; check the path")
    probe = worker.ask("probe", patience, request.prefix, request.path.absolute())
    fault = probe["fault"] or ""
    if fault.startswith("does not load"):
        raise HbsError(f"{request.path} {fault}; build it with -shared -fPIC and all that it needs")
    if fault:
        return [guest(request, "crypto_sign", "1:1:1:", scheme=UNKNOWN, sizes=Sizes())]
    if probe["interface"] == "crypto_sign":
        return [_crypto_sign(request, ours)]
    if probe["interface"] == "xmss-reference":
        return _xmss_reference(request, ours)
    raise HbsError(
        f"{request.path} lacks the symbols {request.prefix}crypto_sign_keypair, _sign and "
        "_sign_open, and those of the XMSS reference; export them, or give --library-prefix"
    )
