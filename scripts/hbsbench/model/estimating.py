"""From block counts and block cycles to a modelled result."""

from collections.abc import Sequence

from hbsbench.base import console, parallel
from hbsbench.base.errors import HbsError
from hbsbench.formats import modelled, published
from hbsbench.formats.cpus import Design
from hbsbench.formats.jobs import Job
from hbsbench.formats.modelled import Modelled
from hbsbench.formats.results import OPERATIONS
from hbsbench.formats.targets import Target
from hbsbench.model import counting, mca
from hbsbench.model.counting import Profile
from hbsbench.render import table6
from hbsbench.running import selection
from hbsbench.toolchain import worker

SCHEMES = ("sphincs256", "xmss-10", "xmss-10-masked", "slhdsa-128f")


def _targets(
    design: Design, schemes: Sequence[str], hashes: Sequence[str], engines: Sequence[str]
) -> list[Target]:
    """Those of Table 6 are always among them, since they tell the model's error."""
    engines = engines or worker.info()["engines"]
    chosen = selection.targets(schemes or SCHEMES, hashes, [design.isa], engines, any_cpu=True)
    if any(target.hash.startswith("openssl-") for target in chosen):
        raise HbsError("OpenSSL's code cannot be modelled; use sha256 or shake256")
    if any(machine.name == design.title for machine in published.table6().machines):
        names = [table6.SCHEME], table6.HASHES, [table6.ISA], [table6.ENGINE]
        chosen += selection.targets(*names, any_cpu=True)
    return list(dict.fromkeys(chosen))


def _modelled(
    design: Design, signatures: dict[Target, list[Profile]], hashes: dict[Job, Profile]
) -> Modelled:
    simulator = mca.Simulator(design)
    latencies = [profile for job, profile in hashes.items() if job.mode == "latency"]
    others = [profile for job, profile in hashes.items() if job.mode != "latency"]
    others += [profile for profiles in signatures.values() for profile in profiles]
    free = simulator.cycles({block: None for profile in others for block in profile})
    chained = simulator.cycles({block: None for p in latencies for block in p}, chained=True)

    def total(profile: Profile, latency: bool = False) -> float:
        return sum(count * (chained if latency else free)[b] for b, count in profile.items())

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
                {
                    "target": target,
                    "cycles": dict(
                        zip(OPERATIONS, (round(total(p)) for p in profiles), strict=True)
                    ),
                }
                for target, profiles in signatures.items()
            ],
            "hashes": [
                {
                    "name": job.name,
                    "mode": job.mode,
                    "input_bytes": job.bytes,
                    "inputs": job.inputs,
                    "cycles": round(total(profile, job.mode == "latency"), 2),
                }
                for job, profile in hashes.items()
            ],
        }
    )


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
