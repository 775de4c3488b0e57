"""Shows the targets. A miss is reported and is no failure, since they are set for one CPU."""

from hbsbench.base import console
from hbsbench.commands import cli
from hbsbench.render.document import terminal
from rich.text import Text

from tools.bench import hashes, lms, plugin, scaling, slhdsa, sphincs256, tiers, xmss


def main() -> None:
    console.show(
        *terminal(sphincs256.bench()),
        *terminal(xmss.bench()),
        *terminal(lms.bench()),
        *terminal(tiers.against_paper()),
        *terminal(tiers.against_aesni()),
        *terminal(hashes.bench()),
        *terminal(slhdsa.bench()),
        *terminal(slhdsa.any_parameters()),
        *terminal(plugin.bench()),
        *terminal(scaling.bench()),
        Text("The speed targets are set for AMD Zen 5 (family 26) with avx512."),
    )


cli.guarded(main)
