"""The machine and the build, as a result file records them."""

from typing import Literal

from hbsbench.formats import cpus
from hbsbench.formats.fields import Count, Model, Positive, Text


class Machine(Model):
    """The machine of the run. A field is left out if the system did not tell it."""

    cpu: Text
    """The CPU's own name."""
    vendor: Text | None = None
    family: Count | None = None
    model: Count | None = None
    stepping: Count | None = None
    core_kind: Literal["performance", "efficiency"] | None = None
    """The kind of core that was measured, on a CPU that has both kinds."""
    virtual: bool | None = None
    host: Text | None = None
    """The host's name is stored only if the user asked for it."""
    architecture: Text
    system: Text | None = None
    governor: Text | None = None
    turbo: bool | None = None
    l1d_kib: Positive | None = None
    l2_kib: Positive | None = None
    extensions: list[Text] = []
    """The instruction sets that tell generations of cores apart, as the CPU reports them."""
    features: list[Text]
    """The instruction sets that the kernels were allowed to use."""
    isas: list[Text]
    """The tiers that it runs, from the narrowest."""

    @property
    def identity(self) -> cpus.Identity:
        """A virtual machine often hides the product name, and sometimes masks the model too."""
        named = cpus.microarchitecture(self.vendor, self.family, self.model, self.stepping)
        extensions = self.extensions or self.features
        return cpus.identify(self.vendor, named, extensions, (self.l1d_kib, self.l2_kib))

    @property
    def microarchitecture(self) -> str | None:
        """It is None if the model number is unknown or masked."""
        return self.identity.name

    @property
    def title(self) -> str:
        """The name for headings."""
        kind = f" {self.core_kind[0].upper()}-core" if self.core_kind else ""
        design = "Masked CPU" if self.identity.masked else self.microarchitecture
        return f"{design}{kind} ({self.cpu})" if design else self.cpu + kind

    @property
    def description(self) -> str:
        if self.family is None:
            return self.title
        text = f"{self.title}, family {self.family}, model {self.model}"
        if not self.identity.masked:
            return text
        likely = " or ".join(self.identity.consistent_with) or "no core that we know"
        return f"{text}, which is masked: the features and caches are consistent with {likely}"


class Build(Model):
    version: Text
    commit: Text | None = None
    """It ends in -dirty if tracked files had changed."""
    compiler: Text
    flags: Text
    """Every file got these flags. A kernel also gets the flags that enable its own instructions."""
