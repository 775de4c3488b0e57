"""What the user sees: data on standard output, and progress and warnings on standard error."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol

from rich.console import Console, RenderableType
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.table import Table as Grid

from hbsbench.base.files import printable

PAGE_WIDTH = 80
SECONDS_BETWEEN_DELAYS = 5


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


def tell(message: str) -> None:
    sys.stderr.write(printable(_speaker.get() + message) + "\n")


class Advance(Protocol):
    def __call__(self, done: float, delay: str = "") -> None:
        """Takes the fraction done and, while something holds the work up, what that is."""


def no_progress(done: float, delay: str = "") -> None:
    """Shows nothing."""


@contextmanager
def progress(description: str) -> Iterator[Advance]:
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

            def draw(done: float, delay: str = "") -> None:
                bar.update(task, completed=done, description=delay or None)

            yield draw
        return

    quarters, told = 0, time.monotonic()

    def log(done: float, delay: str = "") -> None:
        nonlocal quarters, told
        if int(4 * done) > quarters:
            quarters, told = int(4 * done), time.monotonic()
            tell(f"{description}: {25 * quarters}%")
        elif delay and time.monotonic() - told >= SECONDS_BETWEEN_DELAYS:
            told = time.monotonic()
            tell(f"{description}: {done:.0%}, {delay}")

    tell(description)
    yield log
