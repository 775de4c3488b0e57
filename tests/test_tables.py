"""Tables and charts, from result files alone."""

import json
import re
from xml.etree import ElementTree

import pytest
from hbsbench.analysis.signatures import Analysis
from hbsbench.analysis.stats import Estimate
from hbsbench.formats import published
from hbsbench.formats.results import Result
from hbsbench.render import run, table6, words
from hbsbench.render.document import latex, markdown, terminal
from support import (
    hbsbench,
    made_up_result,
    refused,
    rows_of,
    succeeds,
    watched,
)


def analysed(**changes):
    return Analysis(Result.model_validate(made_up_result(**changes)))


def tables_of(folder, **documents):
    paths = [folder / f"{name}.json" for name in documents]
    for path, document in zip(paths, documents.values(), strict=True):
        path.write_text(json.dumps(document))
    succeeds("tables", *paths, "--out", folder / "out")
    return {
        path.name: path.read_text("latin-1" if path.suffix == ".pdf" else None)
        for path in (folder / "out").iterdir()
    }


def test_the_same_files_give_the_same_bytes_in_any_order(tmp_path):
    one, two = made_up_result("One"), made_up_result("Two")
    assert tables_of(tmp_path, a=one, b=two) == tables_of(tmp_path, b=two, a=one)


def test_table6_has_the_papers_figures_and_the_measured_ones():
    table = table6.table(published.table6(), [table6.find_experiment(analysed())])
    assert table.header[2:5] == [
        ["Haswell", "published", "cycles"],
        ["Skylake", "published", "cycles"],
        ["Made-up CPU", "measured", "estimated-cycles"],
    ]
    assert [row[2:5] for section in table.sections for row in section] == [
        ["3,295,808", "2,839,018", "3,000,000"],
        ["2,060,864", "1,426,138", "1,000,000"],
        ["×1.60", "×1.99", "×3.00"],
        ["52,249,518", "43,517,538", "40,000,000"],
        ["34,938,076", "23,312,354", "20,000,000"],
        ["×1.50", "×1.87", "×2.00"],
        ["1,495,416", "1,291,980", "1,000,000"],
        ["695,222", "452,066", "400,000"],
        ["×2.15", "×2.86", "×2.50"],
    ]


@pytest.mark.parametrize(
    ("field", "value"), [("engine", "tuned"), ("isa", "portable"), ("message_bytes", 10**6)]
)
def test_another_experiment_gets_no_column_in_table6(field, value):
    document = made_up_result()
    for series in document["series"]:
        series[field] = value
    assert table6.find_experiment(Analysis(Result.model_validate(document))) is None


def test_derived_figures():
    analysis = analysed()
    chacha, haraka = run.records(analysis, analysis.groups)[:2]
    assert (haraka["cycles"], haraka["nanoseconds"], haraka["speedup"]) == (10**6, 10**6, 3)
    assert haraka["aes_limit_multiple"] == 10  # 200,000 rounds at 2 a cycle
    assert (chacha["speedup"], chacha["aes_limit_multiple"]) == (None, None)


def test_the_conclusion_follows_the_figures():
    analysis = analysed(haraka=(1_000_000, 80_000_000, 400_000))
    experiment = table6.find_experiment(analysis)
    text = table6.conclusion(published.table6(), experiment, analysis.groups[0])
    assert "×0.50 to ×3.00 here" in text
    assert "above the paper's for key generation" in text
    assert "below the paper's for signing" in text
    assert "in line with the paper's for verification" in text
    assert "ChaCha12 signs fastest," in text


def test_noise_and_ties_are_pointed_out():
    assert words.warnings(analysed()) == []
    assert "was noisy" in words.warnings(analysed(wobble=0.2))[0]
    tie = analysed(haraka=(3_000_000, 1, 1), wobble=0.0)
    assert any("includes 1" in note for note in run.document(tie).notes)


def test_runs_are_never_pooled_and_names_never_collide(tmp_path):
    slow = made_up_result("Other", haraka=(2_000_000, 20_000_000, 400_000))
    tables = tables_of(tmp_path, table6=made_up_result(), slow=slow)
    assert {"table6.md", "table6-2.md", "slow.md"} <= set(tables)
    rows = rows_of(tables["table6.csv"])
    keygen = [
        r
        for r in rows
        if (r["kind"], r["hash"], r["operation"]) == ("measured", "haraka", "keygen")
    ]
    assert {row["cpu"]: row["cycles"] for row in keygen} == {
        "Made-up CPU": "1000000",
        "Other": "2000000",
    }


def test_a_run_of_another_experiment_leaves_table6_alone(tmp_path):
    measured = tables_of(tmp_path, first=made_up_result())["table6.md"]
    other = made_up_result()
    del other["series"][:3]
    assert tables_of(tmp_path, other=other)["table6.md"] == measured


def test_a_peak_that_is_no_whole_number_is_pointed_out():
    document = made_up_result()
    document["aes_peaks"][0]["aes_rounds"] = 900
    (warning,) = words.warnings(Analysis(Result.model_validate(document)))
    assert "read 1.80 rounds a cycle" in warning


def test_a_table_never_replaces_its_own_result_file(tmp_path):
    path = tmp_path / "run.csv"
    path.write_text(json.dumps(made_up_result()))
    refused(hbsbench("tables", path, "--out", tmp_path), "would replace")
    assert json.loads(path.read_text()) == made_up_result()


def test_a_cpu_name_stays_text_in_every_form(tmp_path):
    name = '=1 <b>&_%$x$|`"\\input{y}'
    tables = tables_of(tmp_path, run=made_up_result(name))
    assert rows_of(tables["run.csv"])[0]["cpu"] == "'" + name
    assert r'=1 \<b\>\&\_%\$x\$\|\`"\\input{y}' in tables["run.md"]
    assert r"\textless{}b\textgreater{}\&\_\%\$x\$\textbar{}" in tables["run.tex"]
    assert r"\input" not in tables["run.tex"] + tables["table6.tex"]
    assert name in "".join(ElementTree.fromstring(tables["run.svg"]).itertext())
    rows = [line for line in tables["table6.md"].splitlines() if line.startswith("|")]
    assert {len(re.findall(r"(?<!\\)\|", row)) for row in rows} == {8}


def test_a_row_that_is_not_quiet_is_named_above_the_figures_in_every_form():
    analysis = Analysis(Result.model_validate(watched(made_up_result(), shared=[4])))
    whole = run.document(analysis)
    (table,) = whole.tables
    assert [row[2] for row in table.sections[1]] == ["quiet", "shared"]
    assert [row["core"] for row in run.records(analysis, analysis.groups)].count("shared") == 1
    for text in (markdown(whole), latex(whole)):
        assert text.index("shared in 1 of 6 rows") < text.index("3,000,000")
    assert "shared in 1 of 6 rows" in terminal(whole)[0].plain
    assert run.document(Analysis(Result.model_validate(watched(made_up_result())))).alerts == []


def test_a_speedup_over_a_shared_row_is_shared_though_its_own_row_is_quiet():
    analysis = Analysis(Result.model_validate(watched(made_up_result(), shared=[1])))
    (table,) = run.document(analysis).tables
    haraka = table.sections[1][1]
    assert (haraka[2], haraka[6]) == ("quiet", "shared")
    assert run.records(analysis, analysis.groups)[3]["speedup_core"] == "shared"


def test_a_small_speedup_keeps_two_digits():
    slow = Estimate(0.00271, 0.00268, 0.00274)
    assert (words.factor(slow), words.interval(slow)) == ("×0.0027", "0.0026–0.0028")
    assert [words.factor(x) for x in (0.094, 0.71, 12.0)] == ["×0.094", "×0.71", "×12.00"]
