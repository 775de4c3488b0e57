"""What the user sees: data on standard output, and progress and warnings on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from rich.console import Console, RenderableType
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.table import Table as Grid

from hbsbench.base.files import printable

PAGE_WIDTH = 80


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


@contextmanager
def progress(description: str) -> Iterator[Callable[[float], None]]:
    """Gives a function that takes the fraction done. A terminal gets a bar, and a log a line for
    each quarter. Neither draws often enough to disturb a measurement."""
    console = Console(stderr=True)
    if console.is_terminal and not _speaker.get():
        columns = TextColumn(description), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
        with Progress(*columns, console=console, transient=True, refresh_per_second=2) as bar:
            task = bar.add_task(description, total=1)
            yield lambda done: bar.update(task, completed=done)
        return

    quarters = 0

    def log(done: float) -> None:
        nonlocal quarters
        if int(4 * done) > quarters:
            quarters = int(4 * done)
            tell(f"{description}: {25 * quarters}%")

    tell(description)
    yield log
