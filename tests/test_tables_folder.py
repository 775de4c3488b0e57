"""`tables --out` replaces our own files and no others, and paper-tables/ is up to date."""

import json
import re

import pytest
from hbsbench.base.errors import HbsError
from hbsbench.formats import published
from hbsbench.render import chart, folder
from matplotlib.figure import Figure
from support import ROOT, hbsbench, made_up_result, refused, succeeds

from tools import paper_tables

RELEASED = ROOT / "tests" / "fixtures" / "tables-0.1.0"
THEIRS = {
    "run.md": "### My table\n\n| a |\n|---|\n| 1 |\n",
    "run.tex": "\\begin{table}\n\\end{table}\n",
    "run.csv": "scheme,hash,isa,engine,operation,cycles\n",
    "run.svg": "<svg/>",
    "run.pdf": "%PDF-1.5",
    "table6.md": "Measured on Monday.",
}


def test_a_users_files_are_named_and_left_unless_forced(tmp_path):
    (tmp_path / "run.json").write_text(json.dumps(made_up_result()))
    for name, text in THEIRS.items():
        (tmp_path / name).write_text(text)
    tables = ["tables", "run.json", "--out", "."]
    refused(hbsbench(*tables, cwd=tmp_path), *THEIRS, "--force")
    assert {p.name: p.read_text() for p in tmp_path.iterdir() if p.name != "run.json"} == THEIRS

    written = succeeds(*tables, "--force", cwd=tmp_path).split()
    assert set(THEIRS) < set(written)
    assert [name for name in written if not folder.is_ours(tmp_path / name)] == []


@pytest.mark.parametrize("kind", ["svg", "pdf"])
def test_a_users_own_matplotlib_chart_is_not_ours(tmp_path, kind):
    figure = Figure()
    figure.text(0, 0, "Measured on my laptop")
    figure.savefig(tmp_path / f"run.{kind}")
    with pytest.raises(HbsError, match="did not write"):
        folder.write(tmp_path, {f"run.{kind}": ""})


def test_the_files_of_the_release_are_ours():
    found = {path.name: folder.is_ours(path) for path in RELEASED.iterdir()}
    assert len(found) > 5
    assert found == dict.fromkeys(found, True)


def test_the_other_commands_leave_a_users_file_before_they_start(tmp_path):
    (tmp_path / "table1.tex").write_text("mine")
    (tmp_path / "run.md").write_text("mine")
    refused(hbsbench("security", "paper", "--out", ".", cwd=tmp_path), "table1.tex", "--force")
    refused(hbsbench("table6", "--output", "run.json", "--out", ".", cwd=tmp_path), "run.md")


@pytest.mark.slow
def test_committed_tables_are_those_of_the_committed_results(tmp_path):
    made = paper_tables.everything(["svg"])
    assert [p for p in folder.write(tmp_path, made) if not folder.is_ours(p)] == []
    committed = {name: path.read_text() for name, path in paper_tables.committed().items()}
    plots = {name[:-2] + "svg" for name in made if name.endswith(".gp")}
    assert set(committed) == set(filter(paper_tables.is_kept, made)) | plots, "run `make tables`"
    for name, text in committed.items():
        # Another version of matplotlib or gnuplot draws the same figures with other coordinates.
        if not name.endswith(".svg") or chart.CREATOR in text:
            assert text == made[name], f"{name} is out of date; run `make tables`"


def test_the_folders_stay_small_and_every_link_of_the_index_leads_somewhere():
    results = [
        p for p in (ROOT / "results").rglob("*.*") if "local" not in p.relative_to(ROOT).parts
    ]
    assert len(results) + len(paper_tables.committed()) <= 150
    index = (paper_tables.FOLDER / paper_tables.INDEX).read_text()
    links = [link.partition("#")[0] for link in re.findall(r"\]\((.*?)\)", index)]
    assert [link for link in links if not (paper_tables.FOLDER / link).exists()] == []
    assert set(paper_tables.committed()) - set(links) <= {
        "README.md",
    }


def test_the_index_has_every_table_of_the_papers():
    index = (paper_tables.FOLDER / paper_tables.INDEX).read_text()
    for paper, last in {
        "Haraka v2": 8,
        "Areion": 14,
        "Efficient Hashing": 3,
        "SHAvite-3": 5,
    }.items():
        assert re.findall(rf"\| {paper}, Table (\d+) \|", index) == [
            str(n + 1) for n in range(last)
        ]
    assert all(f"/{t.id}.md" in index for paper in published.papers() for t in paper.tables)
