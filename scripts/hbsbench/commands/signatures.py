"""The commands `kat` and `verify`."""

import json
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NoReturn

import click

from hbsbench.base import console, files
from hbsbench.base.errors import CheckFailed, HbsError
from hbsbench.commands import options, plugins
from hbsbench.formats.targets import Target
from hbsbench.running import estimates, selection
from hbsbench.toolchain import worker

MOST_MESSAGE_BYTES = 1 << 30

scheme_option = click.option("--scheme", required=True, metavar="NAME", help="See `hbsbench list`.")
hash_option = click.option("--hash", "hash_", metavar="NAME", help="[default: the scheme's own]")
isa_option = click.option("--isa", metavar="NAME", help="[default: the hash's widest tier]")
engine_option = click.option(
    "--engine", default=selection.DEFAULT_ENGINE, show_default=True, metavar="NAME"
)


def _target(scheme: str, hash_: str | None, isa: str | None, engine: str) -> Target:
    hashes, isas = ([] if name is None else [name] for name in (hash_, isa))
    first, *others = selection.targets([scheme], hashes, isas, [engine])
    if not others:
        return first
    family = worker.info()["families"][worker.ask("details", first.spec)["family"]]
    for target in (first, *others):
        if target.hash == family["own_hash"]:
            return target
    raise HbsError(f"{first.scheme} has no hash of its own; give --hash, for example haraka")


def _check_index(target: Target, index: int | None) -> int:
    if index is None:
        return 0
    if not target.trees:
        raise HbsError(f"{target.scheme} is stateless and chooses its own index; leave --index out")
    last = (1 << target.trees.height) - 1
    if index > last:
        raise HbsError(f"index {index} is past the last; {target.scheme} takes 0 to {last}")
    return index


def _answer(target: Target, index: int, inputs: list[bytes]) -> worker.Reply:
    with ExitStack() as stack:
        advance = None
        if estimates.is_tall(target):
            estimates.announce_keygen(target, index)
            advance = stack.enter_context(console.progress("Making the key"))
        replies = worker.replies("kat", target.spec, index, inputs=inputs)
        for reply in stack.enter_context(closing(replies)):
            if advance:
                advance(reply.get("progress", 1))
    return reply


@click.command(
    epilog=options.examples(
        "SEED=$(printf '%02176d' 0)",
        "hbsbench kat --scheme sphincs256 --hash haraka --seed $SEED --message 616263",
        "SEED=$(printf '%0192d' 0)",
        "hbsbench kat --scheme xmssmt-60/12 --seed $SEED --message 00 --index 123456",
    )
)
@scheme_option
@hash_option
@plugins.as_hash
@isa_option
@engine_option
@click.option(
    "--seed",
    required=True,
    metavar="HEX",
    callback=options.hexadecimal,
    help="For sphincs256 the secret key; for XMSS, SK_SEED, SK_PRF and PUB_SEED; for SLH-DSA, "
    "SK.seed, SK.prf and PK.seed.",
)
@click.option(
    "--message", required=True, metavar="HEX", callback=options.hexadecimal, help="It may be empty."
)
@click.option(
    "--index",
    type=click.IntRange(min=0),
    metavar="N",
    help="The one-time key of a stateful scheme. [default: 0]",
)
def kat(
    scheme: str,
    hash_: str | None,
    isa: str | None,
    engine: str,
    seed: bytes,
    message: bytes,
    index: int | None,
) -> None:
    """Sign a message with the key of a seed, and print the result as JSON."""
    target = _target(scheme, hash_, isa, engine)
    index = _check_index(target, index)
    if len(seed) != target.sizes.seed:
        raise HbsError(
            f"the seed has {len(seed)} bytes; {target.scheme} needs {target.sizes.seed}, "
            f"which is {2 * target.sizes.seed} hex digits"
        )
    answer = _answer(target, index, [seed, message])
    print(json.dumps(answer))
    if not answer["verified"]:
        raise CheckFailed("the signature does not verify; please report this")


def _raw_or_hex(path: Path, size: int, fault: type[HbsError]) -> bytes:
    data = files.read(path)
    if len(data) == size:
        return data
    try:
        text = data.decode(json.detect_encoding(data))
    except ValueError:
        return data
    if not text.isascii() or not "".join(text.split()).isprintable():
        return data
    try:
        return options.parse_hex(text)
    except ValueError as error:
        raise fault(f"{path}: {error}") from error


def _check_context(target: Target, context: bytes) -> None:
    most = worker.ask("details", target.spec)["most_context_bytes"]
    if context and not most:
        raise HbsError(f"{target.scheme} with {target.hash} takes no context; leave --context out")
    if len(context) > most:
        raise HbsError(f"the context has {len(context)} bytes; give at most {most}")


def _refuse_foreign_key(path: Path, key: bytes, target: Target, owners: list[str]) -> NoReturn:
    if not owners:
        raise HbsError(f"{path} has the unknown OID 0x{key[:4].hex()}; give an XMSS public key")
    raise HbsError(
        f"{path} is a key of {' or '.join(owners)}, not of {target.scheme} with {target.hash}; "
        "change --scheme or --hash"
    )


@click.command(
    epilog=options.examples(
        "hbsbench verify --scheme sphincs256 --hash haraka \\",
        "    --public-key key.bin --signature letter.sig --message letter.txt",
    )
)
@scheme_option
@hash_option
@plugins.as_hash
@isa_option
@engine_option
@click.option(
    "--public-key", required=True, type=options.PATH, metavar="FILE", help="It may be raw or hex."
)
@click.option(
    "--signature", required=True, type=options.PATH, metavar="FILE", help="It may be raw or hex."
)
@click.option(
    "--message", required=True, type=options.PATH, metavar="FILE", help="It is always read raw."
)
@click.option(
    "--context",
    default="",
    metavar="HEX",
    callback=options.hexadecimal,
    help="SLH-DSA's context string, of up to 255 bytes. [default: empty]",
)
def verify(
    scheme: str,
    hash_: str | None,
    isa: str | None,
    engine: str,
    public_key: Path,
    signature: Path,
    message: Path,
    context: bytes,
) -> None:
    """Check a signature: exit status 0 if it is valid, and 1 if not."""
    target = _target(scheme, hash_, isa, engine)
    _check_context(target, context)
    sizes = target.sizes
    key = _raw_or_hex(public_key, sizes.public_key, HbsError)
    if len(key) != sizes.public_key:
        raise HbsError(
            f"{public_key} holds {len(key)} bytes; give a {target.scheme} public key of "
            f"{sizes.public_key} bytes, raw or in hex"
        )
    signed = _raw_or_hex(signature, sizes.signature, CheckFailed)
    verdict = worker.ask(
        "verify",
        target.spec,
        inputs=[key, signed, files.read(message, MOST_MESSAGE_BYTES), context],
    )
    if "owners" in verdict:
        _refuse_foreign_key(public_key, key, target, verdict["owners"])
    if not verdict["verified"]:
        inputs = "key, message and context" if context else "key and message"
        reason = (
            f"it does not match this {inputs} under {target.scheme} with {target.hash}"
            if len(signed) == sizes.signature
            else f"it has {len(signed)} bytes, not {sizes.signature}"
        )
        raise CheckFailed(f"bad signature: {reason}")
    print("valid")
