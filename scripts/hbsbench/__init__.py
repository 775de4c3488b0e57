"""What a hash-based signature costs with a given hash on a given CPU. See docs/results.md."""

from hbsbench.api import Run, load, run
from hbsbench.base.errors import CheckFailed, HbsError

__all__ = ["CheckFailed", "HbsError", "Run", "load", "run"]
