"""Finds the points that no other beats, where less is better in every column."""

from bisect import bisect_left, bisect_right

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]
Indices = NDArray[np.intp]
_CHUNK = 1024


def unbeaten_of_few(points: Points) -> Indices:
    """Compares every pair, in any number of columns. Equal points do not beat each other."""
    no_worse = (points[:, None] <= points[None]).all(axis=2)
    return np.flatnonzero(~(no_worse & ~no_worse.T).any(axis=0))


def unbeaten(points: Points) -> Indices:
    """Takes three columns. Of equal points it keeps the first.

    In the order of the first column, a point is beaten if an earlier one is no worse in the other
    two. The best earlier ones form a staircase there, with x rising and y falling."""
    order = np.lexsort(points.T[::-1])
    xs, falling_ys = [-np.inf], [np.inf]
    kept = []
    for start in range(0, len(order), _CHUNK):
        chunk = order[start : start + _CHUNK]
        steps = np.searchsorted(xs, points[chunk, 1], side="right") - 1
        chunk = chunk[points[chunk, 2] < np.asarray(falling_ys)[steps]]
        for i, (x, y) in zip(chunk.tolist(), points[chunk, 1:].tolist(), strict=True):
            if falling_ys[bisect_right(xs, x) - 1] <= y:
                continue
            first = last = bisect_left(xs, x)
            while last < len(xs) and falling_ys[last] >= y:
                last += 1
            xs[first:last], falling_ys[first:last] = [x], [y]
            kept.append(i)
    return np.array(kept, dtype=np.intp)
