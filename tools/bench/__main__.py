"""Shows the targets. A miss is reported and is no failure, since many are set for one CPU."""

from collections.abc import Callable

import click
from hbsbench.base import console
from hbsbench.commands import cli
from hbsbench.render.document import Document, terminal
from rich.text import Text

from tools.bench import (
    choosing,
    hashes,
    lms,
    messages,
    plugin,
    release,
    scaling,
    slhdsa,
    sphincs256,
    tiers,
    xmss,
)

PARTS: dict[str, list[Callable[[], Document]]] = {
    "sphincs256": [sphincs256.bench],
    "xmss": [xmss.bench],
    "lms": [lms.bench],
    "slhdsa": [slhdsa.bench, slhdsa.any_parameters],
    "tiers": [tiers.against_paper, tiers.against_aesni],
    "hashes": [hashes.bench],
    "messages": [messages.bench],
    "plugin": [plugin.bench],
    "choosing": [choosing.accuracy, choosing.ranking],
    "scaling": [scaling.bench],
    "release": [release.bench],
}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(parts: tuple[str, ...]) -> None:
    for bench in (bench for part in parts or PARTS for bench in PARTS[part]):
        console.show(*terminal(bench()), Text())
    console.show(Text("The speed targets are set for AMD Zen 5 (family 26) with avx512."))


cli.guarded(lambda: main(standalone_mode=False))
