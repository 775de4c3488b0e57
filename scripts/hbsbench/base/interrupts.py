"""Ctrl-C, SIGTERM and SIGHUP. They end a command at once, unless it has rounds to save first."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Interrupted(KeyboardInterrupt):
    """A signal ended the work."""

    def __init__(self, number: int) -> None:
        self.signal = signal.Signals(number)


class WorkerInterrupted(Interrupted):
    """A signal ended a worker, whose lines so far are still of use."""


_received: list[signal.Signals] = []
_held: list[signal.Signals] = []
_stops: list[Callable[[], None]] = []


def _handle(number: int, _frame: FrameType | None) -> None:
    """`timeout`, make and job schedulers may each repeat SIGTERM, so only Ctrl-C counts twice."""
    if not _stops or (number == signal.SIGINT and _received):
        raise Interrupted(number)
    _received.append(signal.Signals(number))
    _stops[-1]()


def install() -> None:
    """A signal that was ignored stays so, as under nohup."""
    for number in SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _handle)


def received() -> signal.Signals | None:
    """Gives the signal that is being held back."""
    return next(iter(_received + _held), None)


def hold(number: signal.Signals) -> None:
    """Holds back a signal that reached only a worker, as if it had come to this process."""
    _held.append(number)


def are_deferred() -> bool:
    return bool(_stops)


@contextmanager
def deferred(stop: Callable[[], None]) -> Iterator[None]:
    """Within the block, a signal only calls `stop`, and takes effect once the block has ended."""
    _stops.append(stop)
    try:
        yield
    finally:
        _stops.pop()
        if number := received():
            _received.clear()
            _held.clear()
            raise Interrupted(number)
