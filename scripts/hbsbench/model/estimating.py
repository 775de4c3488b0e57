"""Models signatures and short inputs on CPUs that are not here."""

from collections.abc import Mapping, Sequence

from hbsbench.base import console, parallel
from hbsbench.base.errors import HbsError
from hbsbench.formats import modelled
from hbsbench.formats.cpus import Design
from hbsbench.formats.jobs import Job
from hbsbench.formats.modelled import Modelled
from hbsbench.formats.results import OPERATIONS, Operation
from hbsbench.formats.targets import Target
from hbsbench.model import cores, mca, tracing
from hbsbench.model.cores import Core
from hbsbench.model.program import Decoder
from hbsbench.model.tracing import Cost
from hbsbench.render import table6, three_cpus
from hbsbench.running import selection
from hbsbench.toolchain import worker

SCHEMES = ("sphincs256", "xmss-10", "xmss-10-masked", "slhdsa-128f")


def _targets(
    design: Design, schemes: Sequence[str], hashes: Sequence[str], engines: Sequence[str]
) -> list[Target]:
    """Those of Table 6 are always among them, for the table of the three CPUs."""
    engines = engines or worker.info()["engines"]
    chosen = selection.targets(schemes or SCHEMES, hashes, [design.isa], engines, any_cpu=True)
    if any(target.hash.startswith("openssl-") for target in chosen):
        raise HbsError("OpenSSL's code cannot be modelled; use sha256 or shake256")
    names = [table6.SCHEME], three_cpus.HASHES, [table6.ISA], [table6.ENGINE]
    chosen += selection.targets(*names, any_cpu=True)
    return list(dict.fromkeys(chosen))


def by_operation(costs: Sequence[Cost], core: Core) -> dict[Operation, int]:
    return {op: round(cost.cycles[core]) for op, cost in zip(OPERATIONS, costs, strict=True)}


def _modelled(
    decoder: Decoder, signatures: Mapping[Target, Sequence[Cost]], hashes: Mapping[Job, Cost]
) -> Modelled:
    core, build = decoder.core, worker.info()["build"]
    return Modelled.model_validate(
        {
            "format": modelled.FORMAT,
            "version": modelled.VERSION,
            "kind": "modelled",
            "cpu": core.design.title,
            "model": name(),
            "compiler": build["compiler"],
            "flags": build["flags"],
            "aes": {
                "latency": decoder.aes.latency,
                "per_cycle": 1 / decoder.aes.cycles_apart,
                "corrected": decoder.corrects_aes,
            },
            "signatures": [
                {"target": target, "cycles": by_operation(costs, core)}
                for target, costs in signatures.items()
            ],
            "hashes": [
                {
                    "name": job.name,
                    "mode": job.mode,
                    "input_bytes": job.bytes,
                    "inputs": job.inputs,
                    "cycles": round(cost.cycles[core], 2),
                    "instructions": round(cost.instructions, 2),
                }
                for job, cost in hashes.items()
            ],
        }
    )


def name() -> str:
    return f"a simulated core with the tables of {mca.version()}"


def estimate(
    designs: Sequence[Design],
    schemes: Sequence[str] = (),
    hashes: Sequence[str] = (),
    engines: Sequence[str] = (),
) -> list[Modelled]:
    wanted = {cores.of(design): _targets(design, schemes, hashes, engines) for design in designs}
    targets = list(dict.fromkeys(target for some in wanted.values() for target in some))
    jobs = list(dict.fromkeys(job for *_, job in modelled.short_input_rows()))
    mca.program()

    with console.progress("Simulating") as advance, tracing.tracer(list(wanted)) as tracer:

        def trace(target: Target) -> list[Cost]:
            return tracer.of_target(target, [core for core in wanted if target in wanted[core]])

        costs = dict(zip(targets, parallel.each(trace, targets, advance), strict=True))
        calls = dict(zip(jobs, tracer.of_jobs(jobs, list(wanted)), strict=True))
    return [
        _modelled(tracer.decoders[core], {target: costs[target] for target in some}, calls)
        for core, some in wanted.items()
    ]
