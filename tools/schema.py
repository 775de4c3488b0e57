"""Writes the JSON Schema of result files: python -m tools.schema FILE."""

import json
import sys
from pathlib import Path

from hbsbench.base import files
from hbsbench.formats.results import Result


def schema_text() -> str:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | Result.model_json_schema(), indent=1) + "\n"


if __name__ == "__main__":
    files.write(Path(sys.argv[1]), schema_text())
