"""The command `security`. Only the subcommands that solve or export load the solver."""

import json
import re
from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import click
from pydantic import ValidationError

from hbsbench.base import console, files, paths
from hbsbench.base.errors import CheckFailed, HbsError
from hbsbench.commands import options
from hbsbench.commands.tables import force_tables
from hbsbench.formats import documents
from hbsbench.security import store as storing
from hbsbench.security.cells import ATTACK_MODES, SBOX_MODES, Question
from hbsbench.security.permutations import BUILT_IN, Permutation
from hbsbench.security.store import Store

LOCAL_STORE = paths.LOCAL_RESULTS / "security"
PROJECT_STORE = paths.SOURCES / "results" / "security"
PROJECT_CYCLES = paths.MEASURED / "amd-epyc-25-17-hashes.json"


def _numbers(_context: click.Context, _option: click.Parameter, text: str | None) -> list[int]:
    numbers: list[int] = []
    for part in [] if text is None else text.split(","):
        match = re.fullmatch(r"\s*([0-9]{1,3})(?:-([0-9]{1,3}))?\s*", part)
        span = range(int(match[1]), int(match[2] or match[1]) + 1) if match else None
        if not span:
            raise click.BadParameter(
                f"{part!r} is out of range or no number; give small numbers such as 3, 1,2 or 1-10"
            )
        numbers += span
    return numbers


def _counts(flag: str, help: str, **more: Any) -> Callable[[options.Command], options.Command]:
    return click.option(flag, callback=_numbers, metavar="NUMBERS", help=help, **more)


def _store(default: Path, shown: str | bool = True) -> Callable[[options.Command], options.Command]:
    return click.option(
        "--store",
        type=options.PATH,
        default=default,
        show_default=shown,
        callback=lambda _context, _option, folder: Store(folder),
        metavar="DIR",
        help="The folder of solved cells.",
    )


_time_limit = click.option(
    "--time-limit",
    type=click.FloatRange(min=0),
    default=60,
    show_default=True,
    callback=options.finite,
    metavar="SECONDS",
    help="The CPU time for each cell. A cell that runs out of it gets an interval.",
)
_folder = click.option(
    "--out",
    type=options.PATH,
    default=paths.LOCAL_TABLES / "security",
    show_default=True,
    metavar="DIR",
    help="Write the tables and figures here.",
)
_out = options.stacked(_folder, force_tables)
_cycles = click.option(
    "--cycles",
    type=options.PATH,
    default=PROJECT_CYCLES,
    show_default="the project's own",
    metavar="FILE",
    help="Plot attack costs against this result file of `hbsbench hashes` or `papers`.",
)


def _choosing(modes: Sequence[str], default: str) -> Callable[[options.Command], options.Command]:
    return options.stacked(
        options.names(
            "--permutation",
            "designs",
            f"Name {', '.join(BUILT_IN)}, or a JSON file that describes one.",
            default=["haraka256,haraka512"],
            show_default=True,
        ),
        options.names(
            "--mode", "modes", f"Name {', '.join(modes)}.", default=[default], show_default=True
        ),
        _counts(
            "--rounds", "The rounds T, such as 3, 1,2 or 1-10.", default="5", show_default=True
        ),
        _counts("--aes-rounds", "The AES rounds m in each round.  [default: 2; 1 for AES, Areion]"),
        _counts(
            "--mix", "Another mix: the column that goes to each place, such as 0,4,2,6,1,5,3,7."
        ),
        _time_limit,
        _store(LOCAL_STORE),
        options.output_format("table", "csv", "json"),
        click.option("--bytewise", is_flag=True, help="Use the paper's slower formulation."),
        click.option(
            "--export",
            type=click.Choice(["lp", "mps"], case_sensitive=False),
            help="Solve nothing, but write the models into the store's folder, and list them.",
        ),
    )


def _permutation(name: str, mix: Sequence[int]) -> Permutation:
    if name.lower().endswith(".json"):
        design = storing.load_permutation(Path(name))
    elif (key := name.strip().lower().replace("-", "")) in BUILT_IN:
        design = BUILT_IN[key]
    else:
        raise HbsError(f"there is no permutation {name!r}; give {', '.join(BUILT_IN)} or FILE.json")
    return Permutation.model_validate(dict(design) | {"mix": mix}) if mix else design


def _questions(
    model: str,
    designs: Sequence[str],
    modes: Sequence[str],
    rounds: Sequence[int],
    aes_rounds: Sequence[int],
    mix: Sequence[int],
    reach: Sequence[int] = (),
) -> list[Question]:
    from hbsbench.security import paper

    modes = [mode.strip().lower() for mode in modes]
    offered = SBOX_MODES if model == "sboxes" else ATTACK_MODES
    if unknown := [mode for mode in modes if mode not in offered]:
        raise HbsError(f"{model} has no mode {unknown[0]!r}; give {', '.join(offered)}")
    questions = []
    try:
        for design, mode in product([_permutation(name, mix) for name in designs], modes):
            usual = paper.HARAKA_AES_ROUNDS if design.parallel and design.blocks > 1 else 1
            reaches = reach or [paper.HARAKA_REACH]
            if model == "sboxes" or (mode == "no-freedom" and (not reach or len(modes) > 1)):
                reaches = [0]
            fixed = {"model": model, "permutation": design, "mode": mode}
            questions += [
                Question.model_validate(fixed | {"rounds": t, "aes_rounds": m, "reach": q})
                for t, m, q in product(rounds, aes_rounds or [usual], reaches)
            ]
    except ValidationError as error:
        raise HbsError(documents.explain(error)) from error
    return list(dict.fromkeys(questions))


def _answer(
    model: str,
    time_limit: float,
    store: Store,
    form: str,
    bytewise: bool,
    export: str | None,
    **choice: Any,
) -> None:
    from hbsbench.render.document import comma_separated, terminal
    from hbsbench.security import batch, paper, tables

    questions = _questions(model, **choice)
    if export:
        batch.require_solver()
        from hbsbench.security.export import write

        for question in questions:
            print(*write(question, store.folder, export, bytewise=bytewise), sep="\n")
        return

    cells = batch.solve(questions, store, time_limit, bytewise=bytewise)
    records = [
        {**paper.record(cell.question, cell), "file": str(store.path(cell.question))}
        for cell in cells
    ]
    if form == "json":
        trails = [{"trail": cell.trail.model_dump(exclude_defaults=True)} for cell in cells]
        print(json.dumps([r | trail for r, trail in zip(records, trails, strict=True)], indent=1))
    elif form == "csv":
        print(comma_separated(records), end="")
    else:
        console.show(*terminal(tables.listing(cells)))


@click.group(
    epilog=options.examples(
        "hbsbench security paper",
        "hbsbench security sboxes --permutation haraka256 --rounds 3 --aes-rounds 2",
        "hbsbench security attack --mode collision --rounds 4-6",
    )
)
def security() -> None:
    """Recompute the security tables of the Haraka and Areion papers.

    Each cell is stored as it ends, so the same command goes on after an interruption. Solving
    needs OR-Tools, which comes with `make security` or the package's extra `security`.
    """


@security.command(
    epilog=options.examples(
        "hbsbench security sboxes --permutation haraka256 --rounds 3 --aes-rounds 2 --format json",
        "hbsbench security sboxes --permutation areion512 --rounds 1-6 --time-limit 300",
        "hbsbench security sboxes --mode collision --export lp --store my-models",
    )
)
@_choosing(SBOX_MODES, "permutation")
def sboxes(**flags: Any) -> None:
    """Find the fewest active S-boxes of a differential trail."""
    _answer("sboxes", **flags)


@security.command(
    epilog=options.examples(
        "hbsbench security attack --rounds 1-6",
        "hbsbench security attack --permutation haraka512 --mode collision --reach 1-3",
    )
)
@_choosing(ATTACK_MODES, "second-preimage")
@_counts("--reach", "Degrees of freedom cover q AES rounds each way.  [default: 2]")
def attack(**flags: Any) -> None:
    """Find the cheapest truncated-differential attack, in bits."""
    _answer("attack", **flags)


@security.command(
    "paper",
    epilog=options.examples(
        "hbsbench security paper", "hbsbench security paper --all --time-limit 600"
    ),
)
@click.option("--all", "everything", is_flag=True, help="Solve the slow cells too.")
@_time_limit
@_store(LOCAL_STORE)
@_cycles
@_out
def reproduce(
    everything: bool, time_limit: float, store: Store, cycles: Path, out: Path, force: bool
) -> None:
    """Solve the papers' quick cells, and write their tables."""
    from rich.text import Text

    from hbsbench.render import folder
    from hbsbench.render.document import FORMS, terminal
    from hbsbench.security import batch, outputs, paper, tables

    folder.check(out, [f"{stem}.{form}" for stem in outputs.TABLES for form in FORMS], force=force)
    measured, questions = outputs.load_cycles(cycles), list(paper.published())
    batch.solve([q for q in questions if everything or paper.is_quick(q)], store, time_limit)
    folder.write(out, outputs.contents(store, measured), force=force, sources=[cycles])
    console.show(
        *terminal(tables.document("Table 1", store))[:2],
        *terminal(tables.document("Table 3", store)),
        Text(f"All tables together. {tables.tally(questions, store)}"),
    )
    print(f"\nCells and trails:   {store.folder}\nTables and figures: {out}")


@security.command(
    "tables",
    epilog=options.examples(
        "hbsbench security tables", "hbsbench security tables --store results/local/security"
    ),
)
@_store(PROJECT_STORE, "the project's own")
@_cycles
@_out
def write_tables(store: Store, cycles: Path, out: Path, force: bool) -> None:
    """Write the tables and figures of stored cells, and list them.

    Every trail is checked, and nothing is solved.
    """
    from hbsbench.render import folder
    from hbsbench.security import outputs

    _require_folder(store)
    made = outputs.contents(store, outputs.load_cycles(cycles))
    print(*folder.write(out, made, force=force, sources=[cycles]), sep="\n")


def _require_folder(store: Store) -> None:
    if not store.folder.is_dir():
        raise HbsError(f"{store.folder} is not a folder; give one that holds solved cells")


@security.command(epilog=options.examples("hbsbench security pack --store results/security"))
@_store(LOCAL_STORE)
def pack(store: Store) -> None:
    """Move stored cells into one file for each table, and list those files.

    Cells of your own permutations keep their own files.
    """
    _require_folder(store)
    print(*store.pack(), sep="\n")


@security.command(epilog=options.examples("hbsbench security check results/security/*.json"))
@click.argument("cell_files", nargs=-1, required=True, type=options.PATH, metavar="FILE...")
def check(cell_files: tuple[Path, ...]) -> None:
    """Check the trails of stored cells, and their counts."""
    for path in cell_files:
        for place, cell in storing.load_each(path, CheckFailed).items():
            print(f"{place}: the trail is valid, and counts {cell.upper}")


@security.command(
    epilog=options.examples(
        "hbsbench security draw results/security/haraka256-sboxes-dm-t5-m2.json --output trail.svg"
    )
)
@click.argument("cell_file", type=options.PATH, metavar="FILE")
@options.output("Write the SVG file here.", required=True)
def draw(cell_file: Path, output: Path, force: bool) -> None:
    """Draw the trail of a stored cell, as in the paper's Figure 3."""
    from hbsbench.security import drawing

    cell = storing.load(cell_file)
    if output.suffix.lower() != ".svg":
        raise HbsError(f"the drawing is an SVG file, which {output} is not; end its name in .svg")
    files.check_new_file(output, replace=force)
    files.write(output, drawing.svg(cell))
