"""What the user sees: data on standard output, and progress and warnings on standard error."""

import io
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar, copy_context
from typing import Any, Protocol

from rich.console import Console, RenderableType
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.table import Table as Grid

from hbsbench.base import signs
from hbsbench.base.files import printable

PAGE_WIDTH = 80
SECONDS_BETWEEN_DELAYS = 5
SECONDS_BETWEEN_FORECASTS = 30


def show(*items: RenderableType) -> None:
    """Prints tables and paragraphs, with a blank line between them. A table that is wider than
    the page overflows it, since a squeezed one would cut digits off."""
    console = Console(markup=False, emoji=False, highlight=False)
    page = min(console.width, PAGE_WIDTH) if console.is_terminal else PAGE_WIDTH
    blocks = []
    for item in items:
        console.width = 10_000 if isinstance(item, Grid) else page
        with console.capture() as capture:
            console.print(item)
        blocks.append("".join(line.rstrip() + "\n" for line in capture.get().splitlines()))
    print(*blocks, sep="\n", end="")


_speaker: ContextVar[str] = ContextVar("speaker", default="")


@contextmanager
def speaking_for(name: str) -> Iterator[None]:
    """Within the block, this thread's messages start with the name, and no bar is drawn."""
    token = _speaker.set(f"{name}: ")
    try:
        yield
    finally:
        _speaker.reset(token)


def plural(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


class _Harmless(io.FileIO):
    def write(self, data: Any) -> int:
        with suppress(OSError):
            super().write(data)
        return len(data)


def make_messages_harmless() -> None:
    """Lets standard error be closed, full or a broken pipe, since no message is worth a result."""
    if sys.stderr is None:  # otherwise the next file that is opened would take its place
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        os.set_inheritable(2, True)
    sys.stderr = io.TextIOWrapper(
        _Harmless(2, "w", closefd=False),
        getattr(sys.stderr, "encoding", None),
        errors=signs.ERRORS,
        write_through=True,
    )


def duration(seconds: float) -> str:
    for unit, length in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:.0f} {unit}"
    return f"{max(seconds, 2):.0f} seconds"


def tell(message: str) -> None:
    sys.stderr.write(printable(_speaker.get() + message) + "\n")


class Advance(Protocol):
    def __call__(self, done: float, delay: str = "") -> None:
        """Takes the fraction done and, while something holds the work up, what that is."""


def no_progress(done: float, delay: str = "") -> None:
    """Shows nothing."""


@contextmanager
def progress(description: str, seconds: float = 0) -> Iterator[Advance]:
    """Shows the progress that is reported. If the work should take these `seconds`, it also moves
    on by the clock between reports, so that one long operation does not look like a hang."""
    with _display(description) as advance:
        if not seconds:
            yield advance
            return
        reported, when, shown = 0.0, time.monotonic(), 0.0
        finished = threading.Event()

        def report(done: float, delay: str = "") -> None:
            nonlocal reported, when
            if done > reported or delay:
                reported, when = done, time.monotonic()
            advance(max(done, shown), delay)

        def forecast() -> None:
            nonlocal shown
            while not finished.wait(1):
                if (silent := time.monotonic() - when) > 1:
                    shown = max(shown, min(reported + silent / seconds, 0.99))
                    advance(shown, left=(1 - shown) * seconds)

        clock = threading.Thread(target=copy_context().run, args=[forecast], daemon=True)
        clock.start()
        try:
            yield report
        finally:
            finished.set()
            clock.join()


class _Display(Protocol):
    def __call__(self, done: float, delay: str = "", left: float = 0) -> None:
        """Takes what Advance does, or an estimate of the seconds that are left."""


def _remark(delay: str, left: float) -> str:
    return f"about {duration(left)} left" if left else delay


@contextmanager
def _display(description: str) -> Iterator[_Display]:
    """A terminal gets a bar, and a log gets a line for each quarter and for each long delay.
    Neither draws often enough to disturb a measurement."""
    console = Console(stderr=True)
    if console.is_terminal and not _speaker.get():
        columns = TextColumn(description), BarColumn(20), TaskProgressColumn(), TimeElapsedColumn()
        with Progress(
            *columns,
            TextColumn("{task.description}"),
            console=console,
            transient=True,
            refresh_per_second=2,
        ) as bar:
            task = bar.add_task("", total=1)

            def draw(done: float, delay: str = "", left: float = 0) -> None:
                bar.update(task, completed=done, description=_remark(delay, left) or None)

            yield draw
        return

    quarters, told = 0, time.monotonic()

    def log(done: float, delay: str = "", left: float = 0) -> None:
        nonlocal quarters, told
        pause = SECONDS_BETWEEN_FORECASTS if left else SECONDS_BETWEEN_DELAYS
        if int(4 * done) > quarters:
            quarters, told = int(4 * done), time.monotonic()
            tell(f"{description}: {25 * quarters}%")
        elif (delay or left) and time.monotonic() - told >= pause:
            told = time.monotonic()
            tell(f"{description}: {done:.0%}, {_remark(delay, left)}")

    tell(description)
    yield log
