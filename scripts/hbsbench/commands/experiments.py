"""table6, xmss and slhdsa: fixed selections that end in a result file, tables and a chart."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from rich.text import Text

from hbsbench.base import console, files, paths
from hbsbench.commands import options
from hbsbench.commands.run import plan_of
from hbsbench.formats import published, results
from hbsbench.formats.targets import Target
from hbsbench.running import openssl, selection
from hbsbench.running.libraries import External
from hbsbench.running.measuring import measure

if TYPE_CHECKING:
    from hbsbench.analysis.signatures import Analysis


def _measure_and_save(
    name: str,
    targets: Sequence[Target],
    output: Path | None,
    force: bool,
    out: Path,
    externals: Sequence[External] = (),
    **schedule: Any,
) -> tuple["Analysis", str]:
    """Besides the analysis, this gives the lines that say where the files went."""
    from hbsbench.analysis.signatures import Analysis
    from hbsbench.report import export

    output = output or paths.new_result(name)
    files.check_new_file(output, replace=force)
    export.check_outputs([output], out)

    analysis = Analysis(measure(targets, plan_of(**schedule), externals))
    files.write(output, results.dumps(analysis.result))
    export.write_tables({output: analysis}, out)
    return analysis, f"\nEvery sample:     {output}\nTables and chart: {out}"


@click.command(
    "table6",
    epilog=options.examples(
        "hbsbench table6", "hbsbench table6 --seconds 60 --output mine.json --out my-tables"
    ),
)
@options.measuring(seconds=20)
@options.tables_folder
def reproduce_table6(**flags: Any) -> None:
    """Reproduce Table 6 of the Haraka v2 paper, then measure each hash with its best code.

    Without --output, the result file gets a new name in results/local.
    """
    from hbsbench.render import run, table6, words
    from hbsbench.render.document import Document, terminal

    paper, usable = published.table6(), selection.usable_isas()
    scheme = [table6.SCHEME]
    targets = selection.targets(scheme, table6.HASHES, [table6.isa_for(usable)], [table6.ENGINE])
    targets += selection.targets(scheme)
    analysis, where = _measure_and_save(table6.SCHEME, targets, **flags)

    experiment, tuned = table6.find_experiment(analysis), analysis.groups[-1]
    assert experiment
    method = " ".join([words.provenance(analysis), *run.notes(analysis, [tuned])])
    tables = [table6.table(paper, [experiment])], [run.table(analysis, tuned, name_tiers=True)]
    notes = [table6.code_note(experiment)], [method, *words.warnings(analysis)]
    console.show(
        *terminal(Document(tables[0], notes[0], words.alerts(analysis, [experiment.group]))),
        *terminal(Document(tables[1], notes[1], words.alerts(analysis, [tuned]))),
        Text(table6.conclusion(paper, experiment, tuned)),
    )
    print(where)


@click.command(
    epilog=options.examples("hbsbench xmss", "hbsbench xmss --rounds 128 --out my-tables")
)
@options.measuring(seconds=50)
@options.tables_folder
def xmss(**flags: Any) -> None:
    """Measure xmss-10 and xmssmt-20/4 with every hash and form.

    Without --output, the result file gets a new name in results/local.
    """
    from hbsbench.render import run
    from hbsbench.render.document import terminal

    sets = [name + form for name in ("xmss-10", "xmssmt-20/4") for form in ("", "-masked")]
    targets = selection.targets(sets)
    analysis, where = _measure_and_save("xmss", targets, **flags)
    console.show(*terminal(run.document(analysis)))
    print(where)


@click.command(
    epilog=options.examples("hbsbench slhdsa", "hbsbench slhdsa --rounds 64 --out my-tables")
)
@options.measuring(seconds=25)
@options.tables_folder
def slhdsa(**flags: Any) -> None:
    """Measure slhdsa-128f and slhdsa-128s with every hash, beside SPHINCS-256 and XMSS.

    OpenSSL's own SLH-DSA gets rows where version 3.5 or later is found. Without --output, the
    result file gets a new name in results/local.
    """
    from hbsbench.render import run
    from hbsbench.render.document import terminal

    targets = selection.targets(["slhdsa-128f", "slhdsa-128s"])
    targets += selection.targets(["sphincs256", "xmss-10"], ["sha256", "haraka"])
    externals = openssl.externals(targets)
    analysis, where = _measure_and_save("slhdsa", targets, externals=externals, **flags)
    absent = [] if externals else [Text(openssl.ABSENT)]
    console.show(*terminal(run.document(analysis)), *absent)
    print(where)
