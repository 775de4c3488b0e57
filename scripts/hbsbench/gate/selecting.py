"""Resolves a selection in the baseline and the candidate, which may know different names."""

from collections.abc import Sequence

from hbsbench.base.errors import CheckFailed, HbsError
from hbsbench.formats.fields import Model
from hbsbench.formats.targets import Target
from hbsbench.gate.builds import Build
from hbsbench.running import selection
from hbsbench.toolchain import worker

TIMED_SCHEMES = ("sphincs256",)  # More rows could not be decided in a few minutes.
COUNTED_SCHEMES = (*TIMED_SCHEMES, "xmssmt-20/4", "slhdsa-128f", "lms-n32-h5-w4-l2")


class Selection(Model):
    """These are the names as the user typed them."""

    schemes: tuple[str, ...] = ()
    hashes: tuple[str, ...] = ()
    isas: tuple[str, ...] = ()
    engines: tuple[str, ...] = ()


def targets(chosen: Selection, builds: Sequence[Build]) -> list[list[Target]]:
    """Gives the targets of each build. A name is refused only if no build knows it."""
    schemes = chosen.schemes or TIMED_SCHEMES
    found, used = [], set()
    for build in builds:
        with worker.using(build.worker):
            its_schemes = [name for name in schemes if selection.knows("scheme", name)]
            its_hashes = [name for name in chosen.hashes if selection.knows("hash", name)]
            used |= {*its_schemes, *its_hashes}
            some = its_schemes and (its_hashes or not chosen.hashes)
            names = its_schemes, its_hashes, chosen.isas, chosen.engines
            found.append(selection.targets(*names) if some else [])
    if not used >= {*schemes, *chosen.hashes}:
        with worker.using(builds[-1].worker):
            selection.targets(schemes, chosen.hashes)  # This raises the usual error for a name.
        raise HbsError("neither build knows one of the names; see `hbsbench list`")
    if any(target.hash.startswith("openssl-") for some in found for target in some):
        raise HbsError("the OpenSSL rows are not our code, and cannot be gated; leave them out")
    return found


def check(target: Target) -> tuple[bool, str]:
    """Tells whether an independent known answer was checked, and why the check failed if it did."""
    try:
        return worker.ask("check", target.spec)["check"] == "known-answer", ""
    except CheckFailed as error:
        return True, str(error).removesuffix(", so no figure is given")
