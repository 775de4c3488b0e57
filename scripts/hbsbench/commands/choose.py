"""The command `choose`."""

import json
import math
import shlex
from collections.abc import Sequence
from pathlib import Path

import click

from hbsbench.base import console
from hbsbench.base.errors import CheckFailed, HbsError
from hbsbench.choose import catalogue, confirming, shortfall
from hbsbench.choose.advice import Advice
from hbsbench.choose.need import Need
from hbsbench.choose.search import Search
from hbsbench.commands import options, plugins, quantities
from hbsbench.formats.machine import Machine
from hbsbench.formats.results import USUAL_MESSAGE_BYTES
from hbsbench.render import document, folder
from hbsbench.running import selection
from hbsbench.toolchain import active, worker

STEM = "choice"
CHARTS = ("svg", "pdf")


def _seconds(text: str) -> float:
    try:
        seconds = (
            math.inf if text.strip().lower() == "none" else float(text.strip().removesuffix("s"))
        )
    except ValueError:
        seconds = math.nan
    if not seconds > 0:
        raise click.BadParameter(f"{text!r} is no time; give seconds above 0, or none")
    return seconds


def _signature_bytes(text: str) -> int:
    size = quantities.size(text)
    if size == 0:
        raise click.BadParameter("no signature is empty; give a size above 0")
    return size


def _message_bytes(text: str) -> int:
    size = quantities.size(text)
    if size > options.MOST_MESSAGE_BYTES:
        raise click.BadParameter(f"{size:,} bytes are over the limit of 256M")
    return size


def _hashes(typed: Sequence[str]) -> list[str]:
    """Without --hash, plug-ins join the standard hashes."""
    standard = catalogue.STANDARD_HASHES if list(typed) == active.given() else ()
    names = [selection.canonical("hash", name) for name in typed]
    for name in names:
        if name in worker.info()["openssl_hashes"]:
            raise HbsError(f"choose has no model of {name}; measure it with `run`")
    return list(dict.fromkeys([*standard, *names]))


def _plugin_arguments() -> list[str]:
    given = click.get_current_context().params
    flags = [f"--plugin-flags={shlex.join(given['plugin_flags'])}"] if given["plugin_flags"] else []
    return [*(word for path in given["plugin"] for word in ("--plugin", str(path))), *flags]


def _write(advice: Advice, out: Path, *, force: bool) -> None:
    from hbsbench.choose.chart import figure
    from hbsbench.render import chart

    whole = advice.document()
    whole = document.Document(whole.tables, whole.notes, [advice.sentence, advice.command])
    charts = {f"{STEM}.{kind}": chart.render(lambda: figure(advice), kind) for kind in CHARTS}
    folder.write(out, document.forms(STEM, whole, advice.records()) | charts, force=force)
    console.tell(f"Wrote {out / STEM}.{{{','.join([*document.FORMS, *CHARTS])}}}")


@click.command(
    epilog=options.examples(
        "hbsbench choose --signatures 2^20 --max-signature-bytes 4k",
        "hbsbench choose --signatures 1e9 --family slhdsa --minimise size --out best",
        "hbsbench choose --signatures 2^24 --scheme slhdsa-128s,xmssmt-40/4",
    )
)
@click.option(
    "--signatures",
    required=True,
    type=quantities.signatures(64),
    help="How many one key must give, such as 2^24 or 1e6.",
)
@click.option(
    "--security",
    type=quantities.level(256),
    default="128",
    show_default=True,
    help="The classical level after that many.",
)
@click.option(
    "--max-signature-bytes", type=_signature_bytes, metavar="N", help="Such as 3856 or 4k."
)
@options.names("--family", "families", f"[default: {', '.join(catalogue.FAMILIES)}]")
@options.names("--scheme", "schemes", "Rank only these sets.")
@options.names("--hash", "hashes", f"[default: {', '.join(catalogue.STANDARD_HASHES)}]")
@plugins.among_hashes
@click.option(
    "--message-bytes",
    type=_message_bytes,
    default=str(USUAL_MESSAGE_BYTES),
    show_default=True,
    metavar="N",
    help="Count the hashing of a message this long, such as 1M.",
)
@click.option(
    "--minimise",
    "--minimize",
    type=click.Choice(["verify", "sign", "keygen", "size"], case_sensitive=False),
    default="verify",
    show_default=True,
)
@click.option(
    "--max-keygen-seconds", type=_seconds, default="60", show_default=True, metavar="S|none"
)
@click.option(
    "--max-sign-seconds", type=_seconds, default="10", show_default=True, metavar="S|none"
)
@click.option(
    "--confirm",
    type=click.IntRange(0, 100),
    default=3,
    show_default=True,
    metavar="N",
    help="Measure the best N.",
)
@click.option("--recalibrate", is_flag=True, help="Time the parts again, whatever the cache holds.")
@options.no_wait
@options.output_format("table", "csv", "json")
@click.option("--out", type=options.PATH, metavar="DIR", help="Also write tables and a chart here.")
@click.option("--force", is_flag=True, help="Let --out replace files that hbsbench did not write.")
def choose(
    signatures: float,
    security: float,
    max_signature_bytes: int | None,
    families: list[str],
    schemes: list[str],
    hashes: list[str],
    message_bytes: int,
    minimise: str,
    max_keygen_seconds: float,
    max_sign_seconds: float,
    confirm: int,
    recalibrate: bool,
    no_wait: bool,
    form: str,
    out: Path | None,
    force: bool,
) -> None:
    """Find the scheme, hash and parameters that best meet a need on this CPU.

    It predicts cycles from a short calibration, and then measures the best few. The exit status is
    1 if nothing meets the need.
    """
    limits = {"size": max_signature_bytes, "keygen": max_keygen_seconds, "sign": max_sign_seconds}
    finite = {cost: limit for cost, limit in limits.items() if limit and limit < math.inf}
    need = Need(signatures, security, minimise, finite, message_bytes)
    if out:
        names = [f"{STEM}.{kind}" for kind in (*document.FORMS, *CHARTS)]
        folder.check(out, names, force=force)

    families, hashes, only_named = catalogue.families(families), _hashes(hashes), bool(schemes)
    if only_named:
        entries = catalogue.of_schemes(schemes, families, hashes)
    else:
        entries = catalogue.of_families(families, hashes)
    shortfall.check_hashes(entries, hashes, need, only_named=only_named)
    search = Search(entries, need, only_named=only_named, afresh=recalibrate, wait=not no_wait)
    answer = search.answer(need)
    if not answer.ranked:
        raise CheckFailed(shortfall.explanation(entries, need, only_named=only_named))
    if not all(calibration.quiet for calibration in search.calibrations.values()):
        console.tell(
            "Warning: the core was shared during calibration, so the model may be too high; "
            "use --recalibrate when the machine is quiet."
        )

    advice = Advice(
        need,
        answer,
        confirming.confirm(answer.ranked[:confirm], need, wait=not no_wait),
        Machine.model_validate(worker.info()["machine"]),
        next(iter(search.calibrations.values())).unit,
        only_named,
        _plugin_arguments() if answer.ranked[0].hash in active.given() else (),
    )
    if form == "json":
        print(json.dumps(advice.entries(), indent=2))
    elif form == "csv":
        print(document.comma_separated(advice.records()), end="")
    else:
        console.show(advice.sentence)
        print(f"\n    {advice.command}\n")
        console.show(*document.terminal(advice.document()))
    if out:
        _write(advice, out, force=force)
