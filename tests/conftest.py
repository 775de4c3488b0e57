import os
from collections import Counter

import libhbs
import pytest

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy's idle threads would spin.


@pytest.fixture(params=libhbs.ISAS)
def isa(request):
    """Gives each tier. One that the CPU lacks is skipped even in CI, which cannot install it."""
    libhbs.require_tier(request.param)
    return request.param


def pytest_terminal_summary(terminalreporter):
    """Names every tier and tool that was skipped. The C tests pass over a tier under the same
    condition as the `isa` fixture."""
    missing = [tier for tier in [*libhbs.ISAS, "armv8"] if not libhbs.has_tier(tier)]
    reasons = Counter(
        report.longrepr[2].removeprefix("Skipped: ")
        for report in terminalreporter.stats.get("skipped", [])
    )
    terminalreporter.section("not tested here")
    terminalreporter.line(
        f"This CPU lacks {', '.join(missing)}, which no C or Python test ran natively."
    )
    for reason, count in sorted(reasons.items()):
        terminalreporter.line(f"{count} skipped: {reason}")
    if not reasons:
        terminalreporter.line("No tool was missing.")
