"""The commands `kat` and `verify`."""

import json
from contextlib import closing
from functools import partial
from itertools import groupby
from pathlib import Path

import click

from hbsbench.base import console
from hbsbench.base.errors import CheckFailed, HbsError
from hbsbench.commands import interfaces, options, plugins, signed_files
from hbsbench.formats.targets import Target
from hbsbench.running import estimates, facts, selection
from hbsbench.toolchain import worker

LONG_CALLS = 1 << 26  # a stateless key and signature with this many hash calls take seconds
_STEPS = {"keygen": "Making the key", "sign": "Signing"}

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
    for target in (first, *others):
        if target.hash == selection.own_hash(first.scheme):
            return target
    raise HbsError(f"{first.scheme} has no hash of its own; give --hash, for example haraka")


def _check_index(target: Target, index: int | None) -> int:
    if index is None:
        return 0
    if not target.trees:
        raise HbsError(f"{target.scheme} is stateless and chooses its own index; leave --index out")
    last = (1 << min(target.trees.height, 63)) - 1
    if index > last:
        raise HbsError(f"index {index} is past the last; {target.scheme} takes 0 to {last}")
    return index


def _announce(target: Target, index: int) -> bool:
    """Tells the user how long a slow answer will take. Returns whether it is one."""
    if target.trees:
        if estimates.is_tall(target):
            estimates.announce_keygen(target, index)
        return estimates.is_tall(target)
    blocks = facts.of(target).blocks
    if blocks["keygen"] + blocks["sign"] < LONG_CALLS:
        return False
    seconds = estimates.seconds(target, "keygen") + estimates.seconds(target, "sign")
    console.tell(f"Estimate: about {console.duration(seconds)} to make the key and sign.")
    return True


def _answer(target: Target, index: int, interface: str, inputs: list[bytes]) -> worker.Reply:
    is_long = _announce(target, index)
    replies = worker.replies("kat", target.spec, index, interface, inputs=inputs)
    with closing(replies):
        for step, lines in groupby(replies, lambda reply: reply.get("step")):
            if step is None:
                (answer,) = lines
            elif is_long:
                with console.progress(_STEPS[step]) as advance:
                    for line in lines:
                        advance(line["progress"])
                    advance(1)
    return answer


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
    help="For sphincs256 the secret key; for XMSS, SK_SEED, SK_PRF and PUB_SEED; for LMS, I and "
    "SEED; for SLH-DSA, SK.seed, SK.prf and PK.seed.",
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
@interfaces.flags
@click.option(
    "--randomness",
    metavar="HEX",
    callback=interfaces.optional_hex,
    help="Hedge SLH-DSA's signature with these n bytes. [default: deterministic]",
)
def kat(
    scheme: str,
    hash_: str | None,
    isa: str | None,
    engine: str,
    seed: bytes,
    message: bytes,
    index: int | None,
    interface: interfaces.Interface,
    randomness: bytes | None,
) -> None:
    """Sign a message with the key of a seed, and print the result as JSON."""
    target = _target(scheme, hash_, isa, engine)
    index = _check_index(target, index)
    interface.check(target, randomness)
    if len(seed) != target.sizes.seed:
        raise HbsError(
            f"the seed has {len(seed)} bytes; {target.scheme} needs {target.sizes.seed}, "
            f"which is {2 * target.sizes.seed} hex digits"
        )
    inputs = [seed, interface.signed(message), interface.context, randomness or b""]
    answer = _answer(target, index, interface.name, inputs)
    print(json.dumps(answer))
    if not answer["verified"]:
        raise CheckFailed("the signature does not verify; please report this")


@click.command(
    epilog=options.examples(
        "hbsbench verify --public-key key.pem --signature mail.sig --message mail.txt",
        "hbsbench verify --scheme sphincs256 --hash haraka \\",
        "    --public-key key.bin --signature mail.sig --message mail.txt",
    )
)
@click.option("--scheme", metavar="NAME", help="[default: the one that the key names]")
@hash_option
@plugins.as_hash
@isa_option
@engine_option
@click.option(
    "--public-key",
    required=True,
    type=options.PATH,
    metavar="FILE",
    help="It may be PEM, DER, an X.509 certificate, base64, hex or raw.",
)
@click.option(
    "--signature",
    required=True,
    type=options.PATH,
    metavar="FILE",
    help="It may be base64, hex or raw.",
)
@click.option(
    "--message", required=True, type=options.PATH, metavar="FILE", help="It is always read raw."
)
@interfaces.flags
def verify(
    scheme: str | None,
    hash_: str | None,
    isa: str | None,
    engine: str,
    public_key: Path,
    signature: Path,
    message: Path,
    interface: interfaces.Interface,
) -> None:
    """Check a signature: exit status 0 if it is valid, and 1 if not.

    One of the files may be -, for standard input.
    """
    find = partial(_target, isa=isa, engine=engine)
    given = signed_files.read(find, scheme, hash_, (public_key, signature, message))
    target, interface = given.target, given.suited(interface)
    interface.check(target)
    inputs = [given.key, given.signature, interface.signed(given.message), interface.context]
    verdict = worker.ask("verify", target.spec, interface.name, inputs=inputs)
    if "owners" in verdict:
        raise given.refuse_key(public_key, hash_)
    if not verdict["verified"]:
        reason = f"it does not match this {interface.inputs}"
        reason += f" under {target.scheme} with {target.hash}"
        raise CheckFailed(f"bad signature: {given.wrong_length or reason}")
    print("valid")
