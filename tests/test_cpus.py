"""Other CPUs: their names, their code under emulation, and their columns in one table."""

import json
import os
import re
import shutil
import subprocess

import libhbs
import pytest
from hbsbench.analysis.signatures import Analysis
from hbsbench.formats import cpus, modelled, published
from hbsbench.formats.machine import Machine
from hbsbench.formats.results import Result
from hbsbench.render import machines, table6, three_cpus
from hbsbench.running import selection
from support import (
    BUILD,
    QUICK,
    ROOT,
    hbsbench,
    made_up_result,
    refused,
    require,
    rows_of,
    script,
    succeeds,
    watched,
)

INTEL, AMD = "GenuineIntel", "AuthenticAMD"
RUN = ["run", "--scheme", "sphincs256", *QUICK]


@pytest.mark.parametrize(
    ("signature", "name"),
    [
        ((INTEL, 6, 0x3C, 3), "Haswell"),
        ((INTEL, 6, 0x3F, 2), "Haswell server"),
        ((INTEL, 6, 0x5E, 3), "Skylake"),
        ((INTEL, 6, 0x55, 4), "Skylake server"),
        ((INTEL, 6, 0x55, 7), "Cascade Lake"),
        ((INTEL, 6, 0x7E, 5), "Ice Lake"),
        ((INTEL, 6, 0x8F, 8), "Sapphire Rapids"),
        ((AMD, 0x17, 0x31, 0), "Zen 2"),
        ((AMD, 0x19, 0x01, 1), "Zen 3"),
        ((AMD, 0x19, 0x11, 1), "Zen 4"),
        ((AMD, 0x1A, 0x02, 1), "Zen 5"),
        ((INTEL, 6, 0xFE, 0), None),
        ((AMD, 6, 0x3C, 0), None),
        ((None, None, None, None), None),
    ],
)
def test_microarchitectures(signature, name):
    assert cpus.microarchitecture(*signature) == name


def test_a_title_names_the_kind_of_core_and_guesses_nothing():
    facts = made_up_result("i9")["machine"] | {"vendor": INTEL, "family": 6}
    assert Machine(**facts, model=0x97, core_kind="efficiency").title == "Alder Lake E-core (i9)"
    assert Machine(**facts, model=0xFE).description == "i9, family 6, model 254"


@pytest.mark.parametrize(
    ("model", "tier"), [("Haswell", "aesni"), ("Skylake-Client", "aesni"), ("Nehalem", "portable")]
)
def test_under_emulation_the_right_code_passes_its_answers_and_is_never_timed(
    tmp_path, model, tier
):
    require(shutil.which("qemu-x86_64"), "qemu-user")
    emulator = f"qemu-x86_64 -cpu {model},check=off"
    wrapper = script(tmp_path / "worker", f'exec {emulator} "{BUILD}/hbs-worker" "$@"')

    def ask(*arguments):
        return json.loads(subprocess.check_output([wrapper, *arguments]))

    specs = [f"slhdsa-128f:{name}::tuned" for name in ("haraka", "sha256", "shake256")]
    specs += ["sphincs256:chacha12::tuned", "xmssmt-20/4-masked:areion::paper"] * (
        model == "Haswell"
    )
    for spec in specs:
        assert (ask("describe", spec)["isa"], ask("check", spec)["check"]) == (tier, "known-answer")
    done = hbsbench(*RUN, "--output", tmp_path / "run.json", HBSBENCH_WORKER=str(wrapper))
    assert (done.returncode, "under QEMU" in done.stderr) == (2, True)
    assert not (tmp_path / "run.json").exists()


@pytest.mark.skipif(libhbs.call("isa_check", "aesni") != libhbs.OK, reason="this CPU lacks aesni")
def test_run_with_another_cpus_code_still_names_this_one():
    done = hbsbench(*RUN, "--hash", "sha256", "--cpu", "Haswell", "--format", "json")
    result = Result.model_validate_json(done.stdout)
    assert {(s.isa, s.kernels.wide, s.kernels.narrow) for s in result.series} == {
        ("aesni", "avx2", "bmi2")
    }
    assert result.machine.cpu == selection.worker.info()["machine"]["cpu"].strip()
    assert (result.method.code_for, "no Haswell measurement" in done.stderr) == ("Haswell", True)
    refused(hbsbench(*RUN, "--cpu", "skylake", "--isa", "vaes256"), "lacks the vaes256 tier")


def test_a_cpu_that_is_unknown_or_out_of_reach_is_refused():
    refused(hbsbench(*RUN, "--cpu", "pentium"), "haswell, skylake, icelake")
    refused(hbsbench("model", "--cpu", "pentium"), "haswell, skylake, icelake")
    refused(
        hbsbench(*RUN, "--cpu", "ice lake", HBSBENCH_DISABLE="avx512"), "avx512", "hbsbench model"
    )
    refused(hbsbench("model", "--cpu", "haswell", LLVM_MCA=os.devnull), "llvm-19")


def on(model, compiler="cc 1", day=1, **figures):
    document = made_up_result("i7", **figures)
    document["machine"] |= {"vendor": INTEL, "family": 6, "model": model}
    document["build"]["compiler"] = compiler
    document["created"] = f"2020-01-0{day}T00:00:00Z"
    return document


def analysed(*documents):
    return [Analysis(Result.model_validate(document)) for document in documents]


SKYLAKE = ["avx2", "adx"]
ICE_LAKE = [*SKYLAKE, "avx512", "sha", "vaes"]
GOLDEN_COVE = [*ICE_LAKE, "avx-vnni", "avx512-fp16", "amx"]


def with_traits(model, extensions, caches):
    document = on(model)
    document["machine"] |= {"extensions": extensions, "l1d_kib": caches[0], "l2_kib": caches[1]}
    return document


@pytest.mark.parametrize(
    ("model", "extensions", "caches", "name", "likely"),
    [
        (167, GOLDEN_COVE, (48, 2048), None, "Sapphire Rapids or Emerald Rapids or Granite Rapids"),
        (167, ICE_LAKE, (48, 512), "Rocket Lake", None),
        (0x5E, [*SKYLAKE, "avx512"], (32, 1024), None, "Skylake server or Cascade Lake"),
        (0x3C, ["avx2"], (48, 1280), None, "Ice Lake server"),  # only the caches tell
        (0x3C, ["avx2"], (32, 4096), "Haswell", None),  # QEMU makes these sizes up
        (0xCF, ICE_LAKE, (48, 2048), "Emerald Rapids", None),  # the hypervisor hides AMX
    ],
)
def test_a_model_number_is_held_against_the_cores_traits(model, extensions, caches, name, likely):
    machine = Machine.model_validate(with_traits(model, extensions, caches)["machine"])
    assert machine.microarchitecture == name
    assert ("masked" in machine.description) == bool(likely)
    assert not likely or f"consistent with {likely}" in machine.description


def test_a_masked_cpu_never_fills_a_named_cpus_column():
    runs = analysed(with_traits(0x3C, ICE_LAKE, (48, 1280)))
    table = table6.table(published.table6(), list(map(table6.find_experiment, runs)))
    assert [heading[0] for heading in table.header[2:5]] == [
        "Haswell",
        "Skylake",
        "Masked CPU (i7)",
    ]
    sheet = machines.sheets(runs, modelled.committed())["sphincs256", "paper"]
    assert [column.design for column in sheet if column.kind == "measured"] == [None]


def test_without_vaes_each_hash_takes_its_best_tier_and_isa_accepts_that_tier(tmp_path):
    libhbs.require_tier("avx512")
    options = {"cwd": tmp_path, "HBSBENCH_DISABLE": "vaes"}
    text = succeeds("table6", *QUICK, **options)
    assert re.search(r"sign +ChaCha12 +avx512 .*\n +Haraka +aesni ", text)
    flags = [*RUN, "--isa", "avx512", "--format", "csv", "--hash"]
    assert {row["isa"] for row in rows_of(succeeds(*flags, "chacha12", **options))} == {"avx512"}
    refused(hbsbench(*flags, "chacha12,haraka", **options), "not for haraka", "aesni")
    refused(hbsbench(*flags, "haraka", **options), "lacks the avx512 tier")


def test_a_real_haswell_stands_beside_the_published_one_with_its_deviation():
    table = table6.table(published.table6(), list(map(table6.find_experiment, analysed(on(0x3C)))))
    assert [heading[0] for heading in table.header[2:]] == [
        "Haswell",
        "Haswell (i7)",
        "95%",
        "core",
        "against",
        "Skylake",
    ]
    assert [row[6] for row in table.sections[0]] == ["-9%", "-51%", "+88%"]


def columns(*documents):
    sheet = machines.sheets(analysed(*documents), modelled.committed())["sphincs256", "paper"]
    return [
        (column.cpu, column.kind, column.entries["sign", "Haraka"].cycles.value)
        for column in sheet
        if ("sign", "Haraka") in column.entries and column.cpu.startswith("Haswell")
    ]


def test_a_quiet_measurement_takes_the_models_place_and_nothing_is_pooled():
    assert [column[1] for column in columns()] == ["published", "published", "modelled"]
    assert "modelled" in [column[1] for column in columns(on(0x3C))]
    ticks = on(0x3C, haraka=(1, 4, 1))
    ticks["method"]["unit"] = "ticks"
    runs = on(0x3C), on(0x3C, day=2, haraka=(1, 2, 1)), on(0x3C, "cc 2", haraka=(1, 3, 1)), ticks
    assert columns(*map(watched, runs)) == [
        ("Haswell", "published", 34_938_076),
        ("Haswell", "published", 33_640_796),
        *(("Haswell (i7)", "measured", n) for n in (2, 3, 4)),
    ]


def three(*documents):
    found = three_cpus.columns(analysed(*documents), modelled.committed())
    return {(column.cpu, column.kind, column.source): column for column in found}


def test_the_three_cpus_have_published_and_modelled_columns():
    found = three()
    assert [key[:2] for key in found] == [
        *(
            (cpu, kind)
            for cpu in ("Haswell", "Skylake")
            for kind in ("published", "published", "modelled")
        ),
        ("Ice Lake", "modelled"),
    ]
    later = found["Skylake", "published", "later code"]
    assert later.speedup(("sign", "simpira")) == 43_495_454 / 28_408_658
    assert later.speedup(("verify", "haraka")) is None
    assert len(found["Ice Lake", "modelled", ""].cycles) == 12


def test_among_the_three_only_quiet_rows_replace_the_model_and_no_speedup_mixes_kinds():
    assert three(on(0x5E)) == three(watched(on(0x97))) == three()
    before, found = three(), three(watched(on(0x5E), shared=[4]))  # Haraka's signing
    measured, model = found["Skylake", "measured", "quiet"], found["Skylake", "modelled", ""]
    assert set(before) < set(found)
    assert (measured.speedup(("keygen", "haraka")), measured.speedup(("sign", "haraka"))) == (
        3,
        None,
    )
    assert ("keygen", "haraka") not in model.cycles
    for place in (("sign", "haraka"), ("keygen", "areion")):
        assert model.speedup(place) == before["Skylake", "modelled", ""].speedup(place)


def test_the_readme_has_the_table_of_the_three_cpus():
    lines = (ROOT / "paper-tables" / "table6-cpus.md").read_text().splitlines()
    table = "\n".join(line for line in lines if line.startswith("|"))
    assert table in (ROOT / "README.md").read_text(), "copy it from paper-tables/table6-cpus.md"


def test_tables_merges_files_and_quotes_the_models_error(tmp_path):
    for name, model in (("a", 0x5E), ("b", 0x97)):
        (tmp_path / f"{name}.json").write_text(json.dumps(on(model)))
    succeeds("tables", "a.json", "b.json", "--out", ".", cwd=tmp_path)
    text = (tmp_path / "cpus.md").read_text()
    for phrase in (
        "Skylake (i7)",
        "Alder Lake (i7)",
        "20,000,000 (-14%)",
        "the model is off by",
    ):
        assert phrase in text
