"""One run of hbs-hashes: from jobs to a result."""

from collections.abc import Sequence
from contextlib import closing
from itertools import product

from hbsbench.base import console
from hbsbench.base.errors import HbsError
from hbsbench.formats.jobs import AESENC, LIBRARY, Job, Mode
from hbsbench.formats.results import Result
from hbsbench.papers import primitives
from hbsbench.papers.primitives import Primitive
from hbsbench.running import plugin_rows
from hbsbench.running.measuring import Plan, Recorder, check_room, sort_events

# More time goes into more timings in each turn, which keeps the result file small.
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
    """A library's jobs run once, and the others on each path. On aesni the worker adds AESENC."""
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
    own = plugin_rows.primitive_checks()
    checks = {AESENC: "none"} | own
    for isa in dict.fromkeys(isa for _, isa in runs):
        checks |= primitives.check([j.name for j, p in runs if p == isa and j.name not in own], isa)

    fixed = plan.min_rounds == plan.max_rounds
    options: list[object] = [int(plan.try_perf), -1 if plan.core is None else plan.core, plan.seed]
    options += [plan.min_rounds, *((plan.max_rounds, 0) if fixed else (MOST_ROUNDS, plan.seconds))]
    options += [field for job, isa in runs for field in (job.name, isa, *job[1:])]
    events = []
    with (
        console.progress(f"Measuring {len(runs)} case{'s' * (len(runs) > 1)}") as advance,
        closing(primitives.replies("run", *options)) as run,
    ):
        for event in run:
            if event["event"] == "round":
                advance(event["progress"])
            events.append(event)

    lines, columns = sort_events(events)
    kept = plugin_rows.surviving_primitives(lines, columns)
    recorder = Recorder(lines, kept, plan)
    hashes = [
        {key: value for key, value in line.items() if key != "event"}
        | {"check": checks[line["name"]], "samples": recorder.samples(column)}
        for line, column in zip(lines["hash"], kept, strict=True)
    ]
    return recorder.result(series=[], aes_peaks=[], hashes=hashes)
