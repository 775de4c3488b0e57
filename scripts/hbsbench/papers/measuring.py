"""Measuring primitives by themselves: from jobs to a result."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from hbsbench.base.errors import HbsError
from hbsbench.formats.jobs import AESENC, LIBRARY, MODES, Job, Mode
from hbsbench.formats.results import Result
from hbsbench.papers import primitives
from hbsbench.papers.primitives import Primitive
from hbsbench.running.measuring import check_room, complete
from hbsbench.running.processes import Plan, Process
from hbsbench.running.recording import Recorder, cases_of
from hbsbench.toolchain import active

# More time goes into more timings in each round, which keeps the result file small.
MOST_ROUNDS = 100
USUAL_SIZES = (64, 256, 1024, 4096)
MOST_JOBS = 5000
MOST_BYTES_IN_ALL = 2**28


def _sizes_for(primitive: Primitive, sizes: Sequence[int]) -> list[int]:
    usual = [size for size in USUAL_SIZES if primitive.takes(size)] or [primitive.most]
    return [size for size in sizes if primitive.takes(size)] if sizes else usual


def combinations(
    chosen: Sequence[Primitive],
    sizes: Sequence[int],
    inputs: Sequence[int],
    modes: Sequence[Mode],
    ad_bytes: int,
) -> list[Job]:
    """Every combination that has a definition. Each primitive and size must be in one."""
    jobs = []
    for primitive in chosen:
        if not (fitting := _sizes_for(primitive, sizes)):
            raise HbsError(f"{primitive.name} has no such size; it takes {primitive.lengths}")
        own = [
            Job(primitive.name, mode, size, count, ad_bytes * primitive.aead)
            for size, count, mode in product(fitting, inputs, modes)
            if mode == "throughput" or (size and not primitive.aead)
        ]
        if not own:
            raise HbsError(
                f"{primitive.name} has no latency here, since neither an AEAD nor an empty input "
                "can be chained; use --mode throughput"
            )
        jobs += own
    for size in sizes:
        if not any(primitive.takes(size) for primitive in chosen):
            raise HbsError(
                f"no chosen primitive is defined for {size} bytes; "
                f"{chosen[0].name} takes {chosen[0].lengths}"
            )
    return jobs


def measure(jobs: Sequence[Job], isas: Sequence[str], plan: Plan) -> Result:
    """A library's jobs run once, and the others on each path. AESENC comes with aesni."""
    known = primitives.catalogue()
    runs = dict.fromkeys(
        (job, LIBRARY if known[job.name].from_library else isa)
        for isa, job in product(isas, jobs)
        if job.name != AESENC
    )
    held = sum(job.bytes * job.inputs + job.ad_bytes for job, _ in runs)
    if len(runs) > MOST_JOBS or held > MOST_BYTES_IN_ALL:
        raise HbsError(
            f"{len(runs):,} cases with {held:,} bytes of input are too much for one run; "
            f"stay within {MOST_JOBS:,} and {MOST_BYTES_IN_ALL:,}"
        )
    check_room(plan, len(runs) + 2)
    owners = {name: plugin for plugin in active.plugins.values() for name in plugin.primitives}
    checks = {AESENC: "none"}
    checks |= {n: "known-answer" if p.facts.known_answers else "none" for n, p in owners.items()}
    for isa in dict.fromkeys(isa for _, isa in runs):
        ours = [job.name for job, path in runs if path == isa and job.name not in owners]
        checks |= primitives.check(ours, isa)

    cases = list(runs)
    if "aesni" in isas and (not cases or any(isa == "aesni" for _, isa in cases)):
        cases += [(Job(AESENC, mode, 16, 1), "aesni") for mode in MODES]
    if not plan.has_fixed_rounds:
        plan = replace(plan, max_rounds=MOST_ROUNDS)

    def assemble(processes: Sequence[Process]) -> Result:
        measured = [
            (owners.get(job.name), case)
            for (job, _), case in zip(cases, cases_of(processes)[0], strict=True)
        ]
        for plugin, case in measured:
            if plugin and case.fault:  # it loses all its rows
                active.refuse(plugin.name, case.fault)
        kept = [(p, case) for p, case in measured if not (p and p.name in active.refusals)]
        if not kept:
            active.require_none_refused()
        recorder = Recorder(processes, (case for _, case in kept), plan)
        hashes = [
            {key: value for key, value in case.lines[0].items() if key != "event"}
            | {
                "plugin": plugin and plugin.facts,
                "check": checks[case.lines[0]["name"]],
                "samples": recorder.samples(case.columns[0]),
            }
            for plugin, case in kept
        ]
        return recorder.result(series=[], aes_peaks=[], hashes=hashes)

    arguments = ["+" + ":".join(map(str, (job.name, isa, *job[1:]))) for job, isa in cases]
    return complete(arguments, plan, assemble, "case")
