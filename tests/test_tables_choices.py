"""`show`, the author's choices, the PDF chart, the paragraph of method, and ASCII terminals."""

import json
import re
import shutil
import subprocess

import pytest
from hbsbench.analysis.signatures import Analysis
from hbsbench.formats.results import Result
from hbsbench.render import chart, method
from hbsbench.render.view import USUAL
from support import (
    QUICK,
    cold_start,
    hbsbench,
    made_up_result,
    refused,
    require,
    rows_of,
    succeeds,
    watched,
)


def three_hashes():
    """Areion takes twice the cycles of Haraka, but at twice the clock."""
    document = made_up_result()
    for series in made_up_result(haraka=(2_000_000, 40_000_000, 800_000))["series"][3:]:
        series["samples"]["ticks"] = [value + 100 for value in series["samples"]["values"]]
        document["series"].append(series | {"hash": "areion"})
    return watched(document)


@pytest.fixture
def run(tmp_path):
    (tmp_path / "run.json").write_text(json.dumps(three_hashes()))
    return tmp_path / "run.json"


def cells(run, *flags):
    lines = succeeds("show", run, "--format", "markdown", *flags).splitlines()
    rows = [[cell.strip() for cell in x.split("|")[1:-1]] for x in lines if x.startswith("|")]
    return [rows[0], *rows[2:]]


@pytest.mark.parametrize("form", ["table", "csv"])
@pytest.mark.parametrize(
    "command",
    [("run", "--scheme", "sphincs256", "--hash", "chacha12"), ("hashes", "--primitive", "mjh")],
)
def test_show_prints_what_was_printed(tmp_path, command, form):
    path = tmp_path / "run.json"
    printed = succeeds(*command, *QUICK, "--format", form, "--output", path)
    assert succeeds("show", path, "--format", form) == printed


def test_rows_order_labels_baseline_and_scale(run):
    flags = ["--rows", "Areion,HARAKA,", "--baseline", "haraka", "--label", "haraka=Ours"]
    assert cells(run, *flags, "--operation", "sign", "--scale", "millions", "--no-intervals") == [
        ["", "hash", "core", "measured<br>millions of<br>estimated-cycles",
         "speed-up<br>over<br>Ours", "in<br>time", "× AES<br>limit"],
        ["sign", "Areion", "quiet", "40.0", "×0.50", "×1.00", "400"],
        ["", "Ours", "quiet", "20.0", "", "", "200"],
    ]  # fmt: skip


def test_time_has_its_own_speedups(run):
    heading, *rows = cells(run, "--unit", "time", "--baseline", "haraka", "--operation", "verify")
    assert heading[3] == "measured<br>µs"
    assert [(row[1], row[3], row[5]) for row in rows] == [
        ("ChaCha12", "1,000", "×0.40"),
        ("Haraka", "400", ""),
        ("Areion", "400", "×1.00"),
    ]


def test_leaving_the_baseline_out_changes_no_figure(run):
    heading, row = cells(run, "--rows", "haraka", "--operation", "keygen", "--scale", "thousands")
    assert (heading[5], row[3], row[5]) == ("speed-up<br>over<br>ChaCha12", "1,000", "×3.00")


def test_without_intervals_a_tie_is_still_told(run):
    text = succeeds("show", run, "--no-intervals", "--operation", "sign", "--format", "markdown")
    assert "No difference from the baseline is shown for Areion in signing" in text
    assert not re.search("±|95%", text)


def test_csv_keeps_its_units_and_names_and_gains_the_label(run):
    flags = ["--rows", "areion", "--baseline", "haraka", "--label", "areion==a,b", "--unit", "time"]
    row = rows_of(succeeds("show", run, "--format", "csv", *flags, "--scale", "millions"))[0]
    assert (row["hash"], row["label"], row["cycles"]) == ("areion", "'=a,b", "2000000")
    assert (row["speedup"], row["speedup_over"]) == ("0.5000", "haraka")


@pytest.mark.parametrize("command", ["show", "tables"])
@pytest.mark.parametrize(
    ("flags", "phrases"),
    [
        (["--rows", "haraka,sha3"], ["no row 'sha3'", "chacha12, haraka, areion"]),
        (["--baseline", "sha256"], ["no baseline 'sha256'", "chacha12, haraka, areion"]),
        (["--label", "x=y"], ["no row 'x'"]),
        (["--label", "haraka"], ["ROW=TEXT"]),
        (["--engine", "tuned"], ["no engine 'tuned'", "paper"]),
    ],
)
def test_a_name_that_the_file_lacks_is_refused(run, command, flags, phrases):
    refused(hbsbench(command, run, *flags, cwd=run.parent), *phrases)
    assert list(run.parent.iterdir()) == [run]


def test_the_pdf_has_a_columns_width_its_fonts_and_the_authors_text(run, tmp_path):
    require(shutil.which("pdffonts"), "poppler-utils")
    label = "Ж_5% & <b> $x$"
    succeeds("tables", run, "--label", f"haraka={label}", "--scale", "thousands", "--out", tmp_path)

    def said(tool, *more):
        return subprocess.check_output([tool, tmp_path / "run.pdf", *more], text=True)

    assert 220 < float(re.search(r"Page size: +([\d.]+)", said("pdfinfo"))[1]) < 241
    fonts = said("pdffonts").splitlines()[2:]
    assert fonts
    assert all(re.search(r"TrueType .* yes +yes +yes", font) for font in fonts)
    assert said("pdftotext", "-").count(label) == 3
    assert "52,250" in (tmp_path / "table6.md").read_text()


def test_bars_that_differ_tenfold_get_a_log_scale():
    analysis = Analysis(Result.model_validate(made_up_result(haraka=(290_000, 4_100_000, 9000))))
    panels = next(chart._pages(analysis, USUAL)).axes
    assert [axes.get_xscale() for axes in panels] == ["log", "linear", "log"]
    assert ["log scale" in axes.get_xlabel() for axes in panels] == [True, False, True]


def test_several_message_sizes_get_a_table_each_and_a_line_for_each_row(tmp_path):
    document = made_up_result()
    longer = made_up_result(haraka=(1, 1, 900_000))["series"]
    document["series"] += [series | {"message_bytes": 1024} for series in longer]
    document["series"] = [s for s in document["series"] if s["operation"] == "verify"]
    (tmp_path / "run.json").write_text(json.dumps(document))
    assert re.findall(r"([\d,]+)-byte", succeeds("show", tmp_path / "run.json")) == ["59", "1,024"]
    *_, last = chart._pages(Analysis(Result.model_validate(document)), USUAL)
    lines = [line.get_xydata().tolist() for line in last.axes[0].lines]
    assert lines == [[[59, 1e6], [1024, 1e6]], [[59, 4e5], [1024, 9e5]]]


def test_the_method_claims_only_what_the_run_did():
    def paragraph(document):
        return method.paragraph(Analysis(Result.model_validate(document)))

    quiet = paragraph(watched(made_up_result()))
    for fact in ("Made-up CPU", "cc 1 with -O2", "21 rounds, in 3 processes", "are estimated"):
        assert fact in quiet
    assert "For every figure, only those samples count" in quiet
    assert "For 1 of the 6 figures the core was shared" in paragraph(watched(made_up_result(), [0]))
    assert "only those samples" not in paragraph(made_up_result())


def test_an_ascii_terminal_gets_ascii_signs_in_straight_columns(run):
    flags = ["--unit", "time", "--label", "haraka=Kölbl"]
    text = cold_start("show", run, *flags, PYTHONIOENCODING="ascii").stdout
    assert text.isascii()
    assert "?" not in text
    assert re.search(r"Kolbl +quiet +1,000 +\+/-0\.6% +x3\.00 +2\.9\d-3\.0\d", text)
    assert len({line.index("%") for line in text.splitlines() if "+/-" in line}) == 1
    latex = cold_start("show", run, *flags, "--format", "latex", PYTHONIOENCODING="ascii").stdout
    assert "Kölbl" in latex
