"""Predicts the cycles of XMSS and LMS. The worker says how often an operation needs each part."""

import numpy as np

from hbsbench.choose.calibration import WIPED_BYTES, Calibration
from hbsbench.choose.catalogue import Entry

ROW_LANES = 32
TIMED_PATH_NODES = 10


def _scattered_leaves(calibration: Calibration, count: float) -> float:
    """The leaves of one step share lanes, so that a few cost less each than one."""
    timed = calibration.parts["leaves"]
    most = len(timed) - 1
    return float(np.interp(count, range(most + 1), timed) * max(count / most, 1))


def predict(entry: Entry, calibration: Calibration, message_bytes: int) -> dict[str, float]:
    """Signing is the mean over a key's life."""
    needs, sizes = entry.facts.parts, entry.target.sizes

    def besides_leaves(operation: str) -> float:
        parts = ("node", "one_time_sign", "one_time_verify")
        return sum(needs[part][operation] * calibration.one(part) for part in parts)

    leaves = needs["leaf"]
    checksum = calibration.one("seal") * sizes.secret_key / calibration.secret_key_bytes
    message = calibration.message(message_bytes)
    return {
        "size": sizes.signature,
        "keygen": leaves["keygen"] * calibration.one("row_of_leaves") / ROW_LANES
        + besides_leaves("keygen")
        + checksum,
        # A signature checks the key and seals it again. It is drafted, copied and wiped.
        "sign": _scattered_leaves(calibration, leaves["sign"])
        + besides_leaves("sign")
        + message
        + 2 * checksum
        + calibration.writing(WIPED_BYTES + 3 * sizes.signature),
        "verify": needs["one_time_verify"]["verify"] * calibration.one("one_time_verify")
        + needs["node"]["verify"] * calibration.one("path") / TIMED_PATH_NODES
        + message,
    }
