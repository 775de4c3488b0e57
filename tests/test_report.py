"""The report: what it shows of which files, that text stays text, and that a browser takes it."""

import json
import re
import shutil
import subprocess
from html.parser import HTMLParser

import pytest
from hbsbench.analysis.signatures import Analysis
from hbsbench.formats import modelled, results
from hbsbench.report import charts, findings, page
from support import QUICK, ROOT, hbsbench, made_up_result, refused, require, succeeds, watched

NASTY = "=<script>x</script> & _a_ 5% \"q\" 'r' `s` {{7*7}} $x$"
SHORT_NASTY = '_<b>&% id="a" url(#b) `c`'
CHARTS = [
    "Speed-ups",
    "Each hash across tiers",
    "Where the cycles go",
    "Distance to the AES limit",
    "Signature size against signing time",
    "Cycles per byte against input size",
    "Spread of the samples",
]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.html, self.tags, self.attributes, self.texts = html, [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, text):
        self.texts += [(self.tags[-1], text.strip())] if text.strip() else []

    def of(self, *tags):
        return [text for tag, text in self.texts if tag in tags]


def result(isa="aesni", day=2, compiler="cc 1", **options):
    made_up = made_up_result(**options)
    made_up["created"] = f"2020-02-{day:02}T02:02:02Z"
    made_up["build"]["compiler"] = compiler
    for series in made_up["series"]:
        series["isa"] = isa
    return made_up


def valid(*made_up):
    return list(map(results.Result.model_validate, made_up))


@pytest.fixture(scope="module")
def runs():
    """Two tiers of one CPU in two files, the first with a library and phases; and another CPU."""
    first = result(cpu=NASTY)
    library = {"interface": "crypto_sign", "file": "x.so"}
    external = {"name": SHORT_NASTY, "library": library, "check": "round-trip", "work": None}
    externals = [series | external for series in first["series"][:3]]
    for series in first["series"]:
        series["phases"] = {"chains": 5, "trees": 2, "prg": 1, "message": 1, "rest": 1}
    first["series"] += externals
    other = result(day=4, cpu="Other")
    other["series"] = other["series"][:1]
    return valid(first, result("portable", 3, cpu=NASTY), other)


@pytest.fixture(scope="module")
def shown(runs):
    return Page(page.html(runs))


def test_it_shows_what_the_files_hold(shown):
    assert shown.of("h2") == ["Findings", "Across machines", NASTY, "Other"]
    assert shown.of("h3") == [
        *["Table 6 of the Haraka v2 paper", "Many machines"],
        "Warnings",
        *(title for title in CHARTS if "per byte" not in title),
        *["Tables", "Machine and method"],
        *["Warnings", "Costs", "Spread of the samples", "Tables", "Machine and method"],
    ]
    assert {"×3.00", "×2.00", "×2.50", "Haswell, published", "run 1, measured"} <= set(
        shown.of("text")
    )


def test_it_opens_with_its_findings_and_folds_the_rest(shown):
    top, _, rest = shown.html.partition("</section>")
    assert Page(top).tags.count("svg") == 3
    assert Page(top).of("li")[:3] == [
        f"The 16 measured figures here come from 3 runs on {NASTY} and Other, but the core was not "
        "watched in 16 of them, so those may be far too high.",
        "SPHINCS-256, paper engine on aesni: ChaCha12 generates keys in 3,000,000 estimated-cycles "
        "(run 3, on Other).",
        "SPHINCS-256, paper engine on portable: Haraka signs most cheaply, in 20,000,000 "
        f"estimated-cycles, at 2.00 times the speed of ChaCha12 (run 2, on {NASTY}).",
    ]
    unfolded = re.sub(r'<details class="topic".*?(?=<h2>|</main>)', "", rest, flags=re.DOTALL)
    assert set(Page(unfolded).tags) == {"h2"}
    assert "open" not in dict(shown.attributes)


def test_findings_tell_a_tie_and_another_winner_and_stop_at_ten():
    def said(*made_up):
        return findings.sentences([charts.Run(1, Analysis(r)) for r in valid(*made_up)])

    assert "(level with Haraka)" in said(result(haraka=(1, 40_000_000, 1)))[1]
    assert "; ChaCha12 verifies most cheaply." in said(result(haraka=(1, 9, 2_000_000)))[1]
    assert "a quiet core throughout" in said(watched(result()))[0]
    assert len(said(*[result()] * 12)) == 10


def test_names_stay_text(shown):
    assert not {"script", "b"} & set(shown.tags)
    assert NASTY in shown.of("td")
    assert SHORT_NASTY in shown.of("td")
    assert (
        shown.of("text").count(SHORT_NASTY) == 10
    )  # three operations in three charts, and a legend


def test_ids_are_distinct_and_every_reference_is_to_one(shown):
    ids = [value for name, value in shown.attributes if name == "id"]
    assert len(ids) == len(set(ids))
    links = {value for name, value in shown.attributes if name.endswith(("href", "src"))}
    links |= {value[4:-1] for name, value in shown.attributes if name == "clip-path"}
    assert len(links) > shown.tags.count("svg")
    assert links - {f"#{name}" for name in ids} == {"data:,"}


def test_the_same_files_give_the_same_page_in_any_order(runs, shown):
    assert page.html([*reversed(runs), runs[0]]) == shown.html


@pytest.mark.parametrize(
    ("field", "change"),
    [
        ("machine", {"cpu": "Other"}),
        ("machine", {"host": "other"}),
        ("build", {"compiler": "cc 2"}),
        ("build", {"flags": "-O0"}),
        ("method", {"unit": "ticks"}),
        ("method", {"code_for": "Haswell"}),
        ("method", {}),
    ],
)
def test_only_runs_that_are_alike_share_a_chart(monkeypatch, field, change):
    monkeypatch.setattr(page.drawing, "inline", lambda *_: "")
    other = result("portable", 3)
    other[field] |= change
    assert ("across tiers" in page.html(valid(result(), other))) == (not change)


def test_a_shared_chart_takes_the_latest_figure():
    made_up = valid(result(), result("portable"), result(haraka=(500_000, 9_000_000, 100_000)))
    keygen, *_ = charts.tiers([charts.Run(n, Analysis(r)) for n, r in enumerate(made_up, 1)])
    assert [run.number for run in keygen.runs] == [2, 3]
    assert [dot.get_xdata()[0] for dot in keygen.draw().axes[0].lines] == [3e6, 3e6, 1e6, 5e5]


def test_published_bars_are_hollow():
    (table6,) = page._table6([charts.Run(1, Analysis(*valid(result())))])
    bars = table6.charts[0].draw().axes[0].patches
    assert [bar.get_facecolor() == (1, 1, 1, 1) for bar in bars] == [True, True, False] * 3


@pytest.mark.slow
def test_a_model_alone_and_where_the_page_may_go(tmp_path):
    target = {
        key: result()["series"][3][key] for key in ("scheme", "hash", "isa", "engine", "sizes")
    }
    model = {
        **{"format": modelled.FORMAT, "version": 1, "kind": "modelled", "cpu": "Haswell"},
        **{"model": "mca 1", "compiler": "cc 1", "flags": "-O2", "hashes": []},
        "aes": {"latency": 7, "per_cycle": 1, "corrected": False},
        "signatures": [{"target": target, "cycles": {"keygen": 1234, "sign": 2, "verify": 3}}],
    }
    (tmp_path / "model.json").write_text(json.dumps(model))
    (tmp_path / "mine.html").write_text("mine")
    report = ["report", "model.json", "--out"]
    refused(hbsbench(*report, "model.json", "--force", cwd=tmp_path), "would replace")
    refused(hbsbench(*report, "mine.html", cwd=tmp_path), "exists", "--force")
    refused(hbsbench("report", "mine.html", "--out", "new.html", cwd=tmp_path), "mine.html")
    assert (tmp_path / "mine.html").read_text() == "mine"

    succeeds(*report, "mine.html", "--force", cwd=tmp_path)
    page.check_output(tmp_path / "mine.html", [], replace=False)
    found = Page((tmp_path / "mine.html").read_text())
    assert found.of("h3") == ["Many machines", "Estimates"]
    assert "1,234" in found.of("td")


def in_chromium(html, folder):
    """The page as loaded, and its console. Its policy turns any request into a console error, and
    the browser itself can resolve no name."""
    require(shutil.which("chromium"), "chromium")
    (folder / "page.html").write_text(html)
    flags = ["--headless", "--no-sandbox", "--disable-gpu", f"--user-data-dir={folder / 'profile'}"]
    flags += ["--disable-background-networking", "--disable-component-update", "--no-proxy-server"]
    flags += ["--host-resolver-rules=MAP * ~NOTFOUND", "--enable-logging=stderr", "--dump-dom"]
    command = ["chromium", *flags, (folder / "page.html").as_uri()]
    done = subprocess.run(command, capture_output=True, text=True, check=True, timeout=600)
    return Page(done.stdout), re.findall(r".*:CONSOLE.*", done.stderr)


def test_chromium_has_no_error_and_makes_no_request(shown, tmp_path):
    loaded, console = in_chromium(shown.html, tmp_path)
    assert console == []
    assert loaded.tags.count("svg") == shown.tags.count("svg") > 10
    assert NASTY in loaded.of("h2")


@pytest.mark.slow
def test_chromium_would_tell_of_a_request(shown, tmp_path):
    _, console = in_chromium(shown.html.replace("<main>", '<main><img src="x.png">'), tmp_path)
    assert any("x.png" in line for line in console)


@pytest.mark.slow
def test_every_committed_result_has_its_charts(tmp_path):
    succeeds(
        "report", *(ROOT / "results" / "measured").glob("*.json"), "--out", tmp_path / "r.html"
    )
    loaded, console = in_chromium((tmp_path / "r.html").read_text(), tmp_path)
    assert console == []
    assert {"Many machines", "Speed-ups", CHARTS[5]} <= set(loaded.of("h3"))


@pytest.mark.slow
def test_papers_ends_with_every_chart(tmp_path):
    assert "out/run.html" in succeeds(
        "papers", "--output", "run.json", "--out", "out", *QUICK, cwd=tmp_path
    )
    signed = results.load(tmp_path / "run-signatures.json")
    assert {s.family for s in signed.series if s.phases} == {"sphincs256", "xmss", "slhdsa"}
    assert {s.isa for s in signed.series} == set(signed.machine.isas)
    found = Page((tmp_path / "out" / "run.html").read_text()).of("h3")
    need_aes = set() if "aesni" in signed.machine.isas else {CHARTS[1], CHARTS[3]}
    assert {*CHARTS, "Machine and method"} - need_aes <= set(found)
