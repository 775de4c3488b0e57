"""`hbsbench hashes` and `papers`, and the tables, claims and figures that follow from a result."""

import json
import shutil
from xml.etree import ElementTree

import pytest
from hbsbench.analysis.stats import Estimate
from hbsbench.formats import jobs, published, results
from hbsbench.formats.jobs import Job
from hbsbench.papers import claims, export, figures, gnuplot, primitives, tables
from hbsbench.render import folder
from support import CLI, QUICK, hbsbench, made_up_result, refused, require, rows_of, succeeds

NASTY = "=1 <b>&_%$x$|`touch owned`'@data\"\\input{y};#7"


def made_up(cases, cpu="Made-up CPU", **method):
    """`cases` maps jobs to the cycles of a call. AESENC has a latency of 4, at two a cycle."""

    def series(job, cycles, **more):
        values = [round(1000 * cycles) + i % 3 - 1 for i in range(21)]
        return {
            "name": job.name,
            "family": "haraka",
            "isa": "aesni",
            "mode": job.mode,
            "input_bytes": job.bytes,
            "ad_bytes": job.ad_bytes,
            "inputs": job.inputs,
            "calls": 1000,
            "check": "known-answer",
            "samples": {
                "values": values,
                "ticks": [2 * value + 100 for value in values],
                "calibration_ticks": None,
            },
            **more,
        }

    hashes = [series(job, n, aes_rounds=20 * job.inputs) for job, n in cases.items()]
    for entry in hashes:
        entry["aes_depth"] = 10.0 * (entry["mode"] == "latency")
    hashes += [series(Job("aesenc", m, 16), n) for m, n in (("latency", 4), ("throughput", 0.5))]
    document = made_up_result(cpu) | {"series": [], "aes_peaks": [], "hashes": hashes}
    document["method"] |= method
    return results.Result.model_validate(document)


def whole_table(id_, cycles_per_byte=2):
    wanted = jobs.of_table(published.hash_table(id_))
    return {job: cycles_per_byte * job.inputs * (job.bytes + job.ad_bytes) for job in wanted}


def cells_of(document):
    return [list(row) for t in document.tables for section in t.sections for row in section]


def measured(*arguments, **options):
    text = succeeds("hashes", *arguments, *QUICK, "--format", "csv", **options)
    return rows_of(text)


def test_published_rows_name_a_primitive_at_a_defined_size_or_give_a_reason():
    every = [table for paper in published.papers() for table in paper.tables]
    assert [table.id for table in every] == list(jobs.READINGS)
    for table in every:
        for row in table.rows:
            assert len(row.values) == len(table.columns)
            if table.unit != "hexadecimal" and row.primitive != "aesenc":
                assert row.not_run or primitives.catalogue()[row.primitive].takes(row.bytes)


def test_every_claim_is_about_what_papers_measures():
    cases = [case for paper in claims.CLAIMS.values() for claim in paper for case in claim.cases]
    assert {job for case in cases for job in case} <= set(jobs.of_all_papers())


def test_a_row_has_the_published_figures_the_measured_ones_and_their_bounds():
    documents = tables.documents(made_up(whole_table("haraka-table5")))
    rows = cells_of(documents["haraka-table5"])
    latency, throughput = (
        ["2.00", "±0.6%", "unknown", "1.25", "1.60"],
        ["2.00", "±0.6%", "unknown", "0.31", "6.41"],
    )
    assert rows[0] == ["Haraka-256 v2", "P = 1", "1.25", "0.72", *latency, *throughput]
    assert rows[11] == ["Haraka-256 v2", "P = 8", "1.14", "0.66", *[""] * 5, *throughput]
    assert [row[-3] for row in cells_of(documents["haraka-table4"])] == ["4.00", "0.50"]
    assert [row[-1] for row in cells_of(documents["haraka-table7"])] == ["yes"] * 40
    assert "areion-table8" not in documents


def test_rows_that_are_not_run_stay_with_their_reason():
    document = tables.documents(made_up(whole_table("aesni-table3")))["aesni-table3"]
    assert ["Peyrin et al. (I)", "b = 16", "12.50–16.30", "15.09", *[""] * 5] in cells_of(document)
    assert any("Published only" in note and "Peyrin" in note for note in document.notes)

    ours = {job: n for job, n in whole_table("shavite3-table5").items() if "shavite" in job.name}
    notes = tables.documents(made_up(ours))["shavite3-table5"].notes
    assert "Published only, as the run had no OpenSSL: MD5; SHA-1; SHA-256; SHA-512." in notes


def test_associated_data_counts_and_gigabits_come_from_the_timer():
    documents = tables.documents(
        made_up(whole_table("areion-table13") | whole_table("areion-table12"))
    )
    assert cells_of(documents["areion-table13"])[0][5] == "2.00"
    assert cells_of(documents["areion-table12"])[0][9] == "4.00"  # a cycle is a nanosecond


@pytest.mark.parametrize(("cycles", "verdict"), [(59, "holds"), (60, "unclear"), (61, "fails")])
def test_a_verdict_follows_from_the_measurement(cycles, verdict):
    result = made_up({Job("haraka256-dm", "latency", 32): cycles})
    _, row = cells_of(tables.documents(result)["claims"])
    assert (row[3], row[-1]) == (f"{cycles}.00", verdict)


def test_a_claim_of_several_cases_takes_its_worst_and_ticks_are_not_cycles():
    cases = {"haraka256-dm": 50, "simpira256-dm": 100, "haraka512-dm": 100, "simpira512-dm": 80}
    cases = {Job(name, "latency", int(name[-6:-3]) // 8): n for name, n in cases.items()}
    _, row = cells_of(tables.documents(made_up(cases, unit="ticks"))["claims"])
    assert (row[0], row[3], row[-1]) == ("– Haraka beats Simpira on one input", "0.80", "fails")


def test_no_claim_is_judged_without_aes_instructions():
    result = made_up({Job("haraka256-dm", "latency", 32): 59})
    portable = [series.model_copy(update={"isa": "portable"}) for series in result.hashes]
    assert "claims" in tables.documents(result)
    assert "claims" not in tables.documents(result.model_copy(update={"hashes": portable}))


def test_cycles_per_byte_against_size():
    result = made_up({Job("a", "latency", 128, 2): 512, Job("a", "latency", 64, 2): 512})
    (curve,) = figures.curves(figures.Figures(result))
    assert [(size, estimate.value) for size, estimate in curve.points] == [(64, 4), (128, 2)]
    signatures = results.Result.model_validate(made_up_result())
    assert (figures.curves(figures.Figures(signatures)), tables.documents(signatures)) == ([], {})


def test_a_name_stays_text(tmp_path):
    require(shutil.which("gnuplot"), "gnuplot")
    cases = {Job(NASTY, "latency", size): 100 for size in (64, 128)}
    folder.write(tmp_path, export.contents(made_up(cases, cpu=NASTY)))
    row = rows_of((tmp_path / "hashes.csv").read_text())[0]
    assert row["cpu"] == row["primitive"] == "'" + NASTY
    assert r"\input" not in (tmp_path / "hashes.tex").read_text()
    assert "".join(ElementTree.parse(tmp_path / "hashes.svg").getroot().itertext()).count(NASTY) > 1
    assert "`" not in (tmp_path / "hashes.gp").read_text()
    assert (tmp_path / "hashes.pdf").read_bytes().startswith(b"%PDF")


def test_published_marks_are_hollow_and_dashed():
    points = [(1, Estimate(2, 2, 2))]
    lines = [gnuplot.Line("x", "#0072B2", 0, points, published=kind) for kind in (False, True)]
    script = gnuplot.script(gnuplot.Plot("", "", "", lines, ""), "plot")
    assert "yerrorlines pointtype 7" in script
    assert "linespoints dashtype 2 pointtype 6" in script


def test_without_gnuplot_the_script_and_data_are_written_with_a_notice(tmp_path):
    source = tmp_path / "run.json"
    source.write_text(results.dumps(made_up(whole_table("aesni-table3"))))
    done = hbsbench("tables", source, "--out", tmp_path, PATH=str(CLI.parent))
    assert done.returncode == 0
    assert "gnuplot is not installed" in done.stderr
    forms = {path.suffix for path in (tmp_path / "run").glob("aesni-table3.*")}
    assert forms == {".md", ".tex", ".csv", ".gp", ".dat"}


def test_a_table_never_replaces_its_result_file(tmp_path):
    source = tmp_path / "hashes" / "hashes.csv"
    source.parent.mkdir()
    source.write_text(results.dumps(made_up({jobs.COPY: 9})))
    refused(hbsbench("tables", source, "--out", tmp_path), "would replace")
    assert results.load(source).hashes


def test_a_published_row_from_other_cpus_does_not_take_its_columns():
    _, records = tables.sheets(figures.Figures(made_up(whole_table("shavite3-table5"))))[
        "shavite3-table5"
    ]
    rows = [r for r in records if r["kind"] == "published"]
    assert {r["detail"] for r in rows if r["cpu"].startswith("AMD")} == {"", "designers' C"}
    assert {r["cpu"] for r in rows if "PowerPC" in r["detail"]} == {"several PowerPC CPUs"}


def test_hashes_measures_each_defined_combination_into_a_result_file(tmp_path):
    selection = [
        "--primitive",
        "Haraka512-DM,areion256-ot?",
        "--bytes",
        "64,128",
        "--inputs",
        "1,5",
    ]
    rows = measured(*selection, "--isa", "portable", "--output", tmp_path / "run.json")
    cases = {(r["primitive"], r["mode"], r["input_bytes"], r["inputs"]) for r in rows}
    assert cases == {
        *(("haraka512-dm", mode, "64", n) for mode in jobs.MODES for n in "15"),
        *(("areion256-otr", "throughput", size, n) for size in ("64", "128") for n in "15"),
    }
    assert {(r["isa"], r["aes_bound"]) for r in rows} == {("portable", "")}
    assert len(results.load(tmp_path / "run.json").hashes) == len(rows)


def test_the_aes_work_is_that_of_the_definitions():
    expected = {
        "haraka256-dm": (20, 10),
        "haraka512-r15": (60, 15),
        "areion256": (30, 20),
        "simpira512": (60, 29),  # one of its 30 layers overlaps the next call
        "aesq": (80, 20),
        "aes256-e": (14, 14),
        "lp362": (4 * 60, 20 + 3 * 30),  # three stages a block, but the IV waits for nothing
        "shavite3-256": (2 * 52, None),  # a block, and the padding
        "shavite3-512": (168, None),
    }
    selection = ["--primitive", ",".join(expected), "--bytes", "16,32,64", "--mode", "latency"]
    document = json.loads(succeeds("hashes", *selection, *QUICK, "--format", "json"))
    found = {s["name"]: (s.get("aes_rounds"), s.get("aes_depth")) for s in document["hashes"]}
    for name, (rounds, depth) in expected.items():
        assert found[name][0] == rounds, name
        if depth:
            assert found[name][1] == depth, name


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        (["--primitive", "arieon256"], "did you mean areion256?"),
        (["--primitive", "areion256-otr", "--bytes", "96"], "in steps of 64"),
        (["--primitive", "aesq", "--bytes", "64,65"], "defined for 65 bytes"),
        (["--primitive", "areion256-opp", "--mode", "latency"], "use --mode throughput"),
        (["--inputs", "0"], "from 1 to 16"),
        (["--bytes", "6x"], "whole numbers"),
        (["--isa", "avx512"], "use portable"),
        (["--primitive", "*-mac,*-md", "--bytes", "1000000", "--inputs", "15,16"], "too much"),
    ],
)
def test_bad_selections_are_refused(arguments, phrase):
    refused(hbsbench("hashes", *arguments), phrase)


def test_a_cpu_without_aes_takes_the_portable_path():
    rows = measured("--primitive", "mjh", "--bytes", "16", HBSBENCH_DISABLE="aes")
    assert {row["isa"] for row in rows} == {"portable"}


@pytest.mark.parametrize(
    "disabled",
    [pytest.param("", marks=pytest.mark.slow), pytest.param("aes", marks=pytest.mark.exhaustive)],
)
def test_papers_writes_every_table_and_tables_writes_the_same_again(tmp_path, disabled):
    require(shutil.which("gnuplot"), "gnuplot")
    run = ["--output", "run.json", "--out", "first", *QUICK]
    text = succeeds("papers", *run, cwd=tmp_path, HBSBENCH_DISABLE=disabled)
    succeeds("tables", "run.json", "--out", "again", cwd=tmp_path)
    first, again = (
        {path.name: path.read_bytes() for path in (tmp_path / name / "run").iterdir()}
        for name in ("first", "again")
    )
    assert first == again
    assert {f"{name}.tex" for name in [*jobs.READINGS, "haraka-figure9"]} <= set(first)
    assert {"haraka-figure9-latency.pdf", "areion-table11.svg"} <= set(first)
    has_claims = not disabled and "aesni" in primitives.isas()
    assert ("claims.md" in first) == ("Haraka-512 beats AESQ" in text) == has_claims
