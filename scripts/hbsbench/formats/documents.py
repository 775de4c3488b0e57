"""Reads our versioned JSON files, and reports whatever is wrong with one in a single line."""

import json
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from hbsbench.base import files
from hbsbench.base.errors import HbsError

Document = TypeVar("Document", bound=BaseModel)


def explain(error: ValidationError) -> str:
    """Describes the first validation error, and names its field."""
    fault = error.errors()[0]
    field = ".".join(map(str, fault["loc"]))
    message = fault["msg"].removeprefix("Value error, ")
    return f"{field}: {message}" if field else message


def parse(path: Path, remedy: str) -> Any:
    data = files.read(path)
    if not data.strip():
        raise HbsError(f"{path} is empty; {remedy}")
    try:
        return json.loads(data)
    except RecursionError:
        raise HbsError(f"{path} nests too deeply to be a file of ours; {remedy}") from None
    except ValueError as error:
        place = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise HbsError(
            f"{path} is cut short or is not JSON{place}; copy it again, or {remedy}"
        ) from error


def has_format(path: Path, format_: str) -> bool:
    """Guesses a file's format without parsing it. Only `load` validates it."""
    return path.is_file() and f'"{format_}"' in files.read_text(path)


def load(
    path: Path, model: type[Document], format_: str, latest: int, kind: str, remedy: str
) -> Document:
    document = parse(path, remedy)
    if not isinstance(document, dict) or document.get("format") != format_:
        raise HbsError(f"{path} is not a {kind}; {remedy}")
    version = document.get("version")
    if isinstance(version, int) and version > latest:
        raise HbsError(
            f"{path} has format version {version}, and this hbsbench reads up to {latest}; "
            "upgrade hbsbench"
        )
    try:
        return model.model_validate(document)
    except ValidationError as error:
        raise HbsError(
            f"{path} is not a valid {kind} ({explain(error)}); mend it, or {remedy}"
        ) from error
