"""A target is what a row measures: one of our schemes with a hash, tier and engine, or external
code."""

from typing import Annotated, Literal

from pydantic import (
    Field,
)

from hbsbench.formats import labels
from hbsbench.formats.fields import Count, Model, Positive, Text

UNKNOWN = "unknown"  # the scheme, hash or tier of code that is not ours
EXTERNAL = "external"  # its engine
MASKED = "-masked"  # ends the name of a scheme in that form


class Kernels(Model):
    """The SIMD back ends that ran batches, single calls and the PRG."""

    wide: Text
    narrow: Text
    prg: Text | None = None
    digest: Text | None = None
    """The back end that hashed the message, in the research forms of XMSS and SLH-DSA."""
    sha512_wide: Text | None = None
    """The back end of H and T in SLH-DSA's SHA2 sets with n > 16."""
    sha512_narrow: Text | None = None
    chains: Text | None = None
    """The back end of LMS's chains with SHA-256."""


class Sizes(Model):
    """The sizes in bytes. A size is 0 if external code does not tell it."""

    seed: Count = 0
    public_key: Count = 0
    secret_key: Count = 0
    signature: Count = 0


class Library(Model):
    """A shared library that the user built."""

    interface: Text
    file: Text
    """The file's name, without its folder."""
    sha256: Text | None = None
    algorithm: Text | None = None
    """The library's own name for this parameter set: liboqs's, or the prefix of its symbols."""
    interoperates: Text | None = None
    """Our scheme that accepted its signature, and whose signature it accepted. Without one, nothing
    shows which scheme the library implements."""


class Plugin(Model):
    """A user's own hash, or one that ships as a plug-in. See docs/plugins.md."""

    file: Text
    """The file's name, without its folder."""
    sha256: Text
    """Of the file. If it includes headers of its own or links files, of all their digests."""
    outputs: Text | None = None
    """A digest of its outputs on fixed inputs, which changes only if the hash does."""
    interface: Positive
    label: Text | None = None
    """Its name in tables."""
    shipped: bool = False
    gives: Literal["digest", "sponge"] | None = None
    """What it gives beyond F and H: a hash of any length, or an AES permutation."""
    form: Literal["single", "batched", "vector"]
    """The best form that the plug-in has, which is the one that ran."""
    known_answers: bool
    compiler: Text
    flags: Text


class Implementation(Model):
    """What SUPERCOP compiled, in its own words."""

    primitive: Text
    security: Text | None = None
    path: Text
    compiler: Text


class Winner(Implementation):
    """The implementation that SUPERCOP went on to measure."""

    version: Text | None = None
    compiler_version: Text | None = None


class Trees(Model):
    """The trees of a stateful scheme."""

    height: Annotated[int, Field(ge=1, le=200, strict=True)]
    """The height of all layers together."""
    layers: Positive

    @property
    def tree_height(self) -> int:
        return self.height // self.layers


class Description(Model):
    """How the worker described a target's family and hash."""

    family: Text
    own_hash: Text
    """The hash of the scheme's designers, which is the baseline of speed-ups."""
    scheme_label: Text
    hash_label: Text


class Target(Model):
    scheme: Text
    hash: Text
    isa: Text
    engine: Text
    isa_chosen: bool = False
    """This is true if the hash chose its best tier itself."""
    standard: Text | None = None
    """The standard parameter set that this is."""
    status: Literal["standard", "draft", "research"] | None = None
    """Whether the set with this hash is in a standard, in a draft of one, or in neither."""
    form: Literal["sponge", "generic", "digest"] | None = None
    """How a scheme uses a hash outside the standard: as SPHINCS+-Haraka does, by folding H, or in
    SHAKE256's place."""
    trees: Trees | None = None
    kernels: Kernels | None = None
    sizes: Sizes
    name: Text | None = None
    """This names a row that the scheme, hash, tier and engine do not tell apart, such as a
    library's."""
    library: Library | None = None
    plugin: Plugin | None = None
    supercop: Winner | None = None

    @property
    def described(self) -> Description:
        """Where no description is stored, the name tells the family."""
        family = "xmss" if self.trees else "sphincs256"
        if self.scheme.startswith(("slhdsa-", "SLH-DSA-")):
            family = "slhdsa"
        if self.scheme.startswith(("lms-", "LMS_")):
            family = "lms"
        return Description(
            family=family,
            own_hash="chacha12" if family == "sphincs256" else "sha256",
            scheme_label=labels.of(self.parameter_set),
            hash_label=(self.plugin and self.plugin.label) or labels.of(self.hash),
        )

    @property
    def family(self) -> str:
        return self.described.family

    @property
    def masked(self) -> bool:
        return self.scheme.endswith(MASKED)

    @property
    def parameter_set(self) -> str:
        """Gives the scheme without its form, which a table shows as a row."""
        return self.scheme.removesuffix(MASKED)

    @property
    def spec(self) -> str:
        """Writes the target for the worker. A chosen tier is left out, since the CPU may have it
        only in part."""
        hash_ = "" if self.scheme == self.standard else self.hash
        return f"{self.scheme}:{hash_}:{'' if self.isa_chosen else self.isa}:{self.engine}"


def label(target: Target) -> str:
    if target.name:
        return f"{target.name} {target.scheme}" if target.trees else target.name
    hash_ = [] if target.scheme == target.standard else [target.hash]
    return " ".join([target.scheme, *hash_, target.engine, target.isa])
