"""From block counts and block cycles to a modelled result."""

from collections.abc import Mapping, Sequence

from hbsbench.base import console, parallel
from hbsbench.base.errors import HbsError
from hbsbench.formats import modelled
from hbsbench.formats.cpus import Design
from hbsbench.formats.jobs import MODES, Job
from hbsbench.formats.modelled import Modelled
from hbsbench.formats.results import OPERATIONS, Operation
from hbsbench.formats.targets import Target
from hbsbench.model import counting, mca
from hbsbench.model.assembly import Block
from hbsbench.model.counting import Profile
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


def _total(profile: Profile, cycles: Mapping[Block, float]) -> float:
    return sum(count * cycles[block] for block, count in profile.items())


def _signatures(
    simulator: mca.Simulator, profiles: Mapping[Target, Sequence[Profile]]
) -> dict[Target, dict[Operation, int]]:
    cycles = simulator.cycles({b: None for some in profiles.values() for p in some for b in p})
    return {
        target: {op: round(_total(p, cycles)) for op, p in zip(OPERATIONS, some, strict=True)}
        for target, some in profiles.items()
    }


def _modelled(
    design: Design, signatures: dict[Target, list[Profile]], hashes: dict[Job, Profile]
) -> Modelled:
    simulator = mca.Simulator(design)
    by_mode = {
        mode: simulator.cycles(
            {block: None for job, p in hashes.items() if job.mode == mode for block in p},
            chained=mode == "latency",
        )
        for mode in MODES
    }
    build = worker.info()["build"]
    latency, per_cycle = simulator.aes_figures(corrected=False)
    return Modelled.model_validate(
        {
            "format": modelled.FORMAT,
            "version": modelled.VERSION,
            "kind": "modelled",
            "cpu": design.title,
            "model": mca.version(),
            "compiler": build["compiler"],
            "flags": build["flags"],
            "aes": {
                "latency": latency,
                "per_cycle": per_cycle,
                "corrected": simulator.needs_correction,
            },
            "signatures": [
                {"target": target, "cycles": cycles}
                for target, cycles in _signatures(simulator, signatures).items()
            ],
            "hashes": [
                {
                    "name": job.name,
                    "mode": job.mode,
                    "input_bytes": job.bytes,
                    "inputs": job.inputs,
                    "cycles": round(_total(profile, by_mode[job.mode]), 2),
                    "instructions": sum(len(block) * count for block, count in profile.items()),
                }
                for job, profile in hashes.items()
            ],
        }
    )


def cycles_of(design: Design, targets: Sequence[Target]) -> dict[Target, dict[Operation, int]]:
    mca.program()
    with console.progress("Counting basic blocks") as advance, counting.counter() as counter:
        found = parallel.each(counter.of_target, targets, advance)
    console.tell(f"Simulating {design.title}")
    return _signatures(mca.Simulator(design), dict(zip(targets, found, strict=True)))


def estimate(
    designs: Sequence[Design],
    schemes: Sequence[str] = (),
    hashes: Sequence[str] = (),
    engines: Sequence[str] = (),
) -> list[Modelled]:
    wanted = {design: _targets(design, schemes, hashes, engines) for design in designs}
    targets = list(dict.fromkeys(target for some in wanted.values() for target in some))
    jobs = list(dict.fromkeys(job for *_, job in modelled.short_input_rows()))
    mca.program()

    with console.progress("Counting basic blocks") as advance, counting.counter() as counter:
        found = parallel.each(counter.of_target, targets, advance)
        profiles = dict(zip(targets, found, strict=True))
        calls = dict(zip(jobs, counter.of_jobs(jobs), strict=True))

    models = []
    for design, some in wanted.items():
        console.tell(f"Simulating {design.title}")
        models.append(_modelled(design, {target: profiles[target] for target in some}, calls))
    return models
