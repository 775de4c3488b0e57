"""The command `info`: what follows from a scheme's parameters, without measuring."""

import json
from collections.abc import Sequence
from typing import Any

import click

from hbsbench.base import console
from hbsbench.commands import options, plugins, quantities
from hbsbench.formats.results import OPERATIONS
from hbsbench.formats.targets import Target
from hbsbench.running import facts, selection

Entry = dict[str, Any]


def _targets(schemes: Sequence[str], hashes: Sequence[str]) -> list[Target]:
    """By default a set takes its designers' hash, or else the first that it can."""
    found = selection.targets(schemes, hashes)
    if hashes:
        return found
    chosen: dict[str, Target] = {}
    for target in found:
        if target.scheme not in chosen or target.hash == selection.own_hash(target.scheme):
            chosen[target.scheme] = target
    return list(chosen.values())


def _entry(target: Target, known: facts.Facts, uses: float | None, bits: float | None) -> Entry:
    strength = known.strength
    uses = strength.designed_for if uses is None else uses
    entry = {
        "scheme": target.scheme,
        "hash": target.hash,
        "family": known.family,
        "status": known.status,
        "standard": target.standard,
        "source": known.source,
        "stateful": bool(target.trees),
        "parameters": known.parameters,
        "public_key_bytes": target.sizes.public_key,
        "secret_key_bytes": target.sizes.secret_key,
        "signature_bytes": target.sizes.signature,
        "hash_calls": {name: round(count) for name, count in known.calls.items()},
        "hash_blocks": {name: round(count) for name, count in known.blocks.items()},
        "after_log2_signatures": uses,
        "security_bits": strength.bits(uses),
        "assumes_ideal_hash": known.assumes_ideal_hash,
        "cautions": list(known.cautions),
    }
    if strength.few_time:
        key = "fors_bits" if strength.few_time.revealed == 1 else "horst_bits"
        entry[key] = strength.few_time.bits(uses)
    if bits is not None:
        entry["log2_signatures"] = strength.capacity(bits)
    return entry


def _number(value: float) -> str:
    return f"{round(value, 2):g}"


def _power(log2: float | None) -> str:
    return "none" if log2 is None else f"2^{_number(log2)}"


def _lines(entry: Entry, bits: float | None) -> list[tuple[str, str]]:
    status = f"{entry['status']}, in {entry['source']}" if entry["source"] else entry["status"]
    security = f"{_number(entry['security_bits'])} bits"
    security += f" after {_power(entry['after_log2_signatures'])} signatures"
    for name in ("fors", "horst"):
        if f"{name}_bits" in entry:
            security += f" ({name.upper()} alone: {_number(entry[f'{name}_bits'])})"
    if entry["stateful"] and not entry["security_bits"]:
        security += ", which is more than a key gives"

    def counts(key: str) -> str:
        return ", ".join(f"{name} {entry[key][name]:,}" for name in OPERATIONS)

    sizes = (
        f"{key} {entry[f'{key}_bytes']:,}" for key in ("signature", "public_key", "secret_key")
    )
    lines = [
        ("status", status),
        ("standard name", entry["standard"] if entry["standard"] != entry["scheme"] else None),
        ("parameters", ", ".join(f"{key} = {value}" for key, value in entry["parameters"].items())),
        ("state", "changes with every signature" if entry["stateful"] else "none"),
        ("bytes", ", ".join(sizes).replace("_", " ")),
        ("hash calls", counts("hash_calls")),
        ("in blocks", counts("hash_blocks")),
        ("security", security),
    ]
    if bits is not None:
        capacity = entry["log2_signatures"]
        reach = "it cannot reach" if capacity is None else f"{_power(capacity)} signatures at"
        lines.append(("capacity", f"{reach} {bits:g} bits"))
    return [(label, text) for label, text in lines if text]


def _show(entries: Sequence[Entry], bits: float | None) -> None:
    for entry in entries:
        print(f"{entry['scheme']} with {entry['hash']}")
        for label, text in _lines(entry, bits):
            print(f"  {label:<15}{text}")
        print()
    notes = (
        "Nothing was measured. Hash calls are the mean of those in chains and trees. Blocks count "
        "every compression, permutation or short-input call in them, as `run` does. Security is "
        "classical."
    )
    if ideal := dict.fromkeys(e["hash"] for e in entries if e["assumes_ideal_hash"]):
        notes += f" No level is stated for {', '.join(ideal)}, so this assumes an ideal hash."
    cautions = dict.fromkeys(caution for entry in entries for caution in entry["cautions"])
    console.show(" ".join([notes, *cautions]))


@click.command(
    epilog=options.examples(
        "hbsbench info --scheme SLH-DSA-SHA2-128s,SLH-DSA-SHA2-128-24,xmss-20",
        "hbsbench info --scheme slhdsa-n16-h20-d2-a18-k8-lgw4 --signatures 1e6",
    )
)
@options.names("--scheme", "schemes", "See `hbsbench list`.", required=True)
@options.names("--hash", "hashes", "[default: the scheme's own]")
@plugins.among_hashes
@click.option(
    "--signatures",
    type=quantities.signatures(128),
    help="Give the security after this many, such as 2^24 or 1e6. [default: what the set was made "
    "for, or 2^64]",
)
@click.option(
    "--security", type=quantities.level(512), help="Also give the signatures that keep this level."
)
@options.output_format("table", "json")
def info(
    schemes: list[str],
    hashes: list[str],
    signatures: float | None,
    security: float | None,
    form: str,
) -> None:
    """Give the sizes, hash calls, security and status of schemes, without measuring."""
    targets = _targets(schemes, hashes)
    described = zip(targets, facts.of_all(targets), strict=True)
    entries = [_entry(target, known, signatures, security) for target, known in described]
    if form == "json":
        print(json.dumps(entries, indent=2))
    else:
        _show(entries, security)
