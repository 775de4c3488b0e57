"""Turns `--library NAME=FILE.so` into rows that the worker measures beside ours."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from hbsbench.base import console, files
from hbsbench.base.errors import CheckFailed, HbsError
from hbsbench.formats.targets import EXTERNAL, UNKNOWN, Library, Sizes, Target, Trees
from hbsbench.running import library_checks, library_sets, selection
from hbsbench.running.library_checks import Examination
from hbsbench.running.library_sets import XMSS_REFERENCE, ParameterSet
from hbsbench.toolchain import api_header

MOST_SETS = 16  # that are measured without being chosen
MOST_NAMED = 12


@dataclass(frozen=True)
class Request:
    """This holds what the user said about one library."""

    name: str
    path: Path
    apis: Sequence[Path] = ()
    sizes: Sizes | None = None
    prefixes: Sequence[str] = ()
    algorithms: Sequence[str] = ()
    """These patterns choose among its parameter sets."""
    described_as: str = ""
    """Messages call the file this, if its path would mean nothing to the user."""

    def __str__(self) -> str:
        return self.described_as or str(self.path)


@dataclass(frozen=True)
class External:
    target: Target
    argument: str
    """This describes the library to the worker, as measure/cases/library.h defines."""
    examination: Examination | None = None
    path: Path | None = None
    """This is the file that the argument ends with, unless the library has failed."""

    def at(self, copy: Path) -> "External":
        return replace(
            self, argument=self.argument.removesuffix(str(self.path)) + str(copy), path=copy
        )


def external(request: Request, interface: str, details: str, **facts: object) -> External:
    digest = files.digest(files.read(request.path, library_sets.MOST_FILE_BYTES))
    library = Library(interface=interface, file=files.printable(request.path.name), sha256=digest)
    unknown = {"hash": UNKNOWN, "isa": UNKNOWN, "engine": EXTERNAL}
    target = Target.model_validate({"name": request.name, "library": library, **unknown, **facts})
    path = request.path.absolute()
    return External(target, f"@{interface},{details},{path}", path=path)


def names_of(sets: Sequence[ParameterSet]) -> str:
    more = f" and {len(sets) - MOST_NAMED} more" if len(sets) > MOST_NAMED else ""
    return ", ".join(one.name for one in sets[:MOST_NAMED]) + more


class Offer:
    """The parameter sets of one library, of which some are chosen to be measured. Making one raises
    CheckFailed with the bare fault if the library crashes or hangs as it loads."""

    def __init__(self, request: Request, ours: Sequence[Target], timeout: float) -> None:
        self.request, self._ours, self._timeout = request, ours, timeout
        self.sets = self._listed()
        self.usual = library_sets.usual(self.sets, prefix_given=bool(request.prefixes))
        if self.usual[0].interface == XMSS_REFERENCE and not request.algorithms:
            self.sets = self.usual = self._xmss_sets()
        else:
            self.sets = [one for one in self.sets if one.interface != XMSS_REFERENCE]

    def _listed(self) -> list[ParameterSet]:
        request = self.request
        if not request.path.is_file():
            raise HbsError(f"cannot read {request}: there is no such file; check the path")
        try:
            found = library_sets.listed(request.path, request.prefixes, self._timeout)
        except CheckFailed:
            raise
        except HbsError as error:
            raise HbsError(f"{request} {error}") from error
        stems = {one.symbol for one in found}
        lacking = [p for p in request.prefixes if p + library_sets.STEM not in stems]
        if lacking and (not found or len(lacking) < len(request.prefixes)):
            raise HbsError(
                f"{request} lacks the symbols {lacking[0]}crypto_sign_keypair and its companions; "
                "leave --library-prefix out, and they are found under any prefix"
            )
        if not found:
            raise HbsError(
                f"{request} lacks the symbols {library_sets.SOUGHT}; export one of these "
                "interfaces, or wrap yours with `hbsbench new-adapter NAME` and compile that in"
            )
        return found

    def _xmss_sets(self) -> list[ParameterSet]:
        """A scheme that names no hash stands for its SHA2_*_256 set."""
        selected = (t for t in self._ours if t.family == "xmss")
        schemes = dict.fromkeys(target.parameter_set for target in selected)
        if not schemes:
            raise HbsError(
                f"{self.request} has the XMSS reference's interface; say which set to measure, for "
                "example with --scheme XMSS-SHA2_10_256"
            )
        return [ParameterSet(XMSS_REFERENCE, scheme) for scheme in schemes]

    def _sizes(self, one: ParameterSet) -> Sizes:
        request = self.request
        if one.is_liboqs and not one.sizes:
            raise HbsError(
                f"{request} can only verify {one.name}; build it with "
                "-DOQS_HAZARDOUS_EXPERIMENTAL_ENABLE_SIG_STFL_KEY_SIG_GEN=ON"
            )
        if one.sizes and (one.is_liboqs or not (request.sizes or request.apis)):
            return one.sizes
        beside = request.path.with_name("api.h")
        if not (request.sizes or request.apis or beside.is_file()):
            raise HbsError(
                f"{request} has no api.h beside it, and no size from {one.symbol}_publickeybytes, "
                "_secretkeybytes and _bytes; fill in an adapter's sizes, or give --library-api "
                "FILE or --library-sizes PK,SK,SIG"
            )
        return request.sizes or api_header.read_api(*request.apis or [beside], stem=one.symbol)

    def chosen(self) -> list[ParameterSet]:
        """Takes the sets that the user named, or else those with the sizes of a selected scheme, or
        else all."""
        request = self.request
        if request.algorithms:
            return [one for one in self.sets if any(map(one.matches, request.algorithms))]
        if namesakes := [one for one in self.sets if one.name.lower() == request.name.lower()]:
            return namesakes
        if len(self.usual) == 1 or self.usual[0].interface == XMSS_REFERENCE:
            return self.usual
        signing = [one for one in self.usual if one.sizes or not one.is_liboqs] or self.usual
        wanted = {(target.sizes.public_key, target.sizes.signature) for target in self._ours}
        sized = ((one, self._sizes(one)) for one in signing)
        alike = [one for one, sizes in sized if (sizes.public_key, sizes.signature) in wanted]
        if not alike and len(signing) > MOST_SETS:
            raise HbsError(
                f"{request} has {len(signing)} parameter sets ({names_of(signing)}); choose some "
                "with --library-algorithm or --scheme"
            )
        return alike or signing

    def row_name(self, one: ParameterSet) -> str:
        alone = [one] == self.usual or one.interface == XMSS_REFERENCE
        namesake = one.name.lower() == self.request.name.lower()
        return self.request.name if alone or namesake else f"{self.request.name} {one.name}"

    def _unexamined(self, one: ParameterSet) -> list[External]:
        """Gives the ways in which the set may have to be called, with the likelier first."""
        request = replace(self.request, name=self.row_name(one))
        if one.interface == XMSS_REFERENCE:
            twin = selection.one(one.symbol, "sha256")
            sizes = Sizes(public_key=twin.sizes.public_key, signature=twin.sizes.signature)
            facts = {"scheme": one.symbol, "trees": twin.trees, "sizes": sizes}
            return [external(request, one.interface, twin.spec, **facts)]
        sizes = self._sizes(one)
        ways = [one.symbol]
        if one.is_crypto_sign:
            numbers = f"{sizes.public_key}:{sizes.secret_key}:{sizes.signature}"
            contexts = [1] if one.interface.endswith("_ctx") else [0, 1]
            ways = [f"{numbers}:{context}:{one.symbol}" for context in contexts]
        return [external(request, one.interface, way, scheme=UNKNOWN, sizes=sizes) for way in ways]

    def examined(self, one: ParameterSet) -> External:
        """Finds how to call the set, checks it and identifies its scheme. If it fails, the result
        stands for that failure."""
        faults = []
        for way in self._unexamined(one):
            examination = library_checks.examine(way.argument, self._timeout)
            if not examination.fault:
                return self._identified(one, replace(way, examination=examination))
            faults.append(examination.fault)
            if examination.has_hung:
                break
        # The wrong list of arguments makes a crash, so any other fault is the library's own.
        return _failed(way.target, min(faults, key=lambda fault: fault.startswith("crashed")))

    def _identified(self, one: ParameterSet, found: External) -> External:
        examination, library = found.examination, found.target.library
        assert examination and library
        asked = [selection.one(one.symbol, "sha256")] if one.interface == XMSS_REFERENCE else []
        identity = library_checks.identify(
            found.argument, examination, [*asked, *self._ours], self._timeout
        )
        recorded = {
            "algorithm": None if asked else one.name,
            "interoperates": identity and str(identity),
        }
        facts: dict[str, object] = {"library": library.model_copy(update=recorded)}
        if identity:
            ours = identity.target
            facts |= {"scheme": ours.scheme, "hash": ours.hash, "standard": ours.standard}
        if examination.signatures_per_key and not asked:
            height = (examination.signatures_per_key - 1).bit_length() or 1
            facts["trees"] = (identity and identity.target.trees) or Trees(height=height, layers=1)
        return replace(found, target=found.target.model_copy(update=facts))


def _failed(target: Target, fault: str) -> External:
    return External(target, f"@failed,{fault}", Examination(fault))


def check_choice(request: Request, sets: Sequence[ParameterSet]) -> None:
    for pattern in request.algorithms:
        if not any(one.matches(pattern) for one in sets):
            has = f"it has {names_of(sets)}" if sets else "choose its sets with --scheme"
            raise HbsError(f"{request} has no algorithm {pattern!r}; {has}")


def tell_of_the_rest(offer: Offer, chosen: Sequence[ParameterSet]) -> None:
    rest = [one for one in offer.sets if one not in chosen]
    if rest and not offer.request.algorithms:
        console.tell(
            f"{offer.request.name} also has {names_of(rest)}, which --library-algorithm can choose."
        )


def externals(request: Request, ours: Sequence[Target], timeout: float) -> list[External]:
    """A library that fails its checks is left for the run to report, beside the other rows."""
    try:
        offer = Offer(request, ours, timeout)
    except CheckFailed as fault:
        unknown = external(request, UNKNOWN, "", scheme=UNKNOWN, sizes=Sizes())
        return [_failed(unknown.target, str(fault))]
    check_choice(request, offer.sets)
    chosen = offer.chosen()
    found = list(map(offer.examined, chosen))
    tell_of_the_rest(offer, chosen)
    return found
