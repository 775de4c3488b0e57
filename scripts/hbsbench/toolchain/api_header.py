"""Reads the sizes of a library's keys and signature from its api.h."""

import ast
import operator
import re
from collections.abc import Mapping
from pathlib import Path

from hbsbench.base import files
from hbsbench.base.errors import HbsError
from hbsbench.formats.targets import Sizes

MOST_BYTES = 1 << 28
_ENDINGS = ("_PUBLICKEYBYTES", "_SECRETKEYBYTES", "_BYTES")
_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.floordiv,
}


def sizes_of(public_key: int, secret_key: int, signature: int) -> Sizes:
    if not all(0 < size <= MOST_BYTES for size in (public_key, secret_key, signature)):
        raise ValueError(f"each size must be from 1 to {MOST_BYTES} bytes")
    return Sizes(public_key=public_key, secret_key=secret_key, signature=signature)


def _expand(text: str, macros: Mapping[str, str]) -> str:
    """Expands macros as the preprocessor does, without adding brackets."""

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
    raise ValueError(f"{ast.unparse(node)[:80]} is not plain arithmetic")


def _header(path: Path, seen: set[Path]) -> str:
    """Reads a header and the local headers that it includes, without their comments."""
    seen.add(path.resolve())
    text = files.read_text(path).replace("\\\n", "")
    text = re.sub(r"/\*.*?\*/|//[^\n]*", " ", text, flags=re.S)
    for name in re.findall(r'^[ \t]*#[ \t]*include[ \t]*"([^"\n\0]{1,200})"', text, re.M):
        other = path.parent / name
        if other.is_file() and other.resolve() not in seen:
            text += "\n" + _header(other, seen)
    return text


def _macro(ending: str, stem: str, macros: Mapping[str, str]) -> str:
    """Finds the macro of one size. `stem` is what the library calls crypto_sign, and a header with
    several parameter sets gives each the prefix of its symbols."""
    usual = f"CRYPTO{ending}"
    prefix = stem.removesuffix("crypto_sign")
    by_capitals = {name.upper(): name for name in macros}
    for name in (prefix + usual, stem + ending, usual):
        if name.upper() in by_capitals:
            return by_capitals[name.upper()]
    prefixed = [name for name in macros if name.endswith(usual)]
    if len({macros[name].strip() for name in prefixed}) > 1:
        raise ValueError(f"it has several parameter sets, but no {prefix}{usual}")
    return prefixed[0] if prefixed else usual


def read_api(*paths: Path, stem: str = "crypto_sign") -> Sizes:
    """The three sizes may be arithmetic on other macros, and have a prefix."""
    seen: set[Path] = set()
    text = "\n".join(_header(path, seen) for path in paths)
    text = re.sub(r"\b(\d+|0[xX][0-9a-fA-F]+)[uUlL]+\b", r"\1", text)
    found = re.findall(r"^[ \t]*#[ \t]*define[ \t]+(\w+)[ \t]+(\S.*)", text, re.M)
    macros = dict(found)
    if len(set(found)) > len(macros):  # it chooses with #if, and we cannot tell how it was built
        macros = {
            name: value for name, value in found if {v for n, v in found if n == name} == {value}
        }
    try:
        names = [_macro(ending, stem, macros) for ending in _ENDINGS]
        sums = (ast.parse(_expand(name, macros).strip(), mode="eval") for name in names)
        return sizes_of(*(_evaluate(tree.body) for tree in sums))
    except (ValueError, SyntaxError, ZeroDivisionError, RecursionError) as error:
        named = " and ".join(map(str, paths))
        raise HbsError(
            f"cannot take the sizes from {named}: {error}; give --library-sizes PK,SK,SIG"
        ) from error
