"""table6, xmss, slhdsa and lms: fixed selections that end in a result file, tables and a chart."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from rich.text import Text

from hbsbench.base import console, files, paths
from hbsbench.commands import options, saving
from hbsbench.commands.run import plan_of
from hbsbench.formats import published
from hbsbench.formats.targets import Target
from hbsbench.running import openssl, selection
from hbsbench.running.libraries import External
from hbsbench.running.measuring import measure

if TYPE_CHECKING:
    from hbsbench.analysis.signatures import Analysis


@contextmanager
def _measured(
    name: str,
    targets: Sequence[Target],
    output: Path | None,
    force: bool,
    out: Path,
    externals: Sequence[External] = (),
    **schedule: Any,
) -> Iterator["Analysis"]:
    """The block gets the saved result, and prints it. The tables are written after that."""
    from hbsbench.analysis.signatures import Analysis
    from hbsbench.report import export

    output = output or paths.new_result(name)
    files.check_new_file(output, replace=force)
    export.check_outputs([output], out, force=force, with_table6=name == "sphincs256")

    with saving.keeping() as save:
        analysis = Analysis(measure(targets, plan_of(**schedule), externals))
        saved = save(analysis.result, output)
        yield analysis
        export.write_tables({saved or output: analysis}, out, force)
        print(f"\nEvery sample:     {saved or 'not saved'}\nTables and chart: {out}")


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
    with _measured(table6.SCHEME, targets, **flags) as analysis:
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
    with _measured("xmss", targets, **flags) as analysis:
        console.show(*terminal(run.document(analysis)))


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
    with _measured("slhdsa", targets, externals=externals, **flags) as analysis:
        absent = [] if externals else [Text(openssl.ABSENT)]
        console.show(*terminal(run.document(analysis)), *absent)


@click.command(epilog=options.examples("hbsbench lms", "hbsbench lms --rounds 64 --out my-tables"))
@options.measuring(seconds=50)
@options.tables_folder
def lms(**flags: Any) -> None:
    """Measure LMS and HSS beside XMSS and SLH-DSA.

    One set of each takes SHA-256, SHAKE256 and Haraka, and a few more take SHA-256. Without
    --output, the result file gets a new name in results/local.
    """
    from hbsbench.render import run
    from hbsbench.render.document import terminal

    compared = ["lms-n32-h10-w4", "xmss-10", "slhdsa-128s"]
    others = ["lms-n32-h10-w8", "lms-n24-h10-w4", "lms-n32-h5-w4-l4", "xmssmt-20/4", "slhdsa-128f"]
    targets = selection.targets(compared, ["sha256", "shake256", "haraka"])
    targets += selection.targets(others, ["sha256"])
    with _measured("lms", targets, **flags) as analysis:
        console.show(*terminal(run.document(analysis)))
