"""Every table compiles in a plain article, and fits its page."""

import json
import re
import shutil
import subprocess

import pytest
from hbsbench.render import tex
from hbsbench.render.document import Document, Table, latex
from support import hbsbench, made_up_result, require, succeeds, watched

from tools import paper_tables

# LNCS has this text block, and its \footnotesize has 9 pt. Debian's LaTeX does not have the class.
LNCS = r"\setlength{\textwidth}{122mm}\setlength{\textheight}{193mm}\let\footnotesize\small"
NASTY = 'a_b 5% & <c> #1 $x$ {y} ~^\\relax -- [z]* "q" é'


def compiled(folder, sources, preamble="", packages="booktabs,longtable,array,graphicx"):
    """Gives the text of the PDF. Any box that is too full fails the test."""
    require(shutil.which("pdflatex"), "texlive-latex-recommended")
    require(shutil.which("pdftotext"), "poppler-utils")
    lines = [rf"\documentclass{{article}}\usepackage{{{packages}}}{preamble}\begin{{document}}"]
    for number, source in enumerate(sources):
        (folder / f"part{number}.tex").write_text(source)
        lines.append(rf"\input{{part{number}}}\clearpage")
    (folder / "paper.tex").write_text("\n".join([*lines, r"\end{document}"]))
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper"]
    for _ in range(2):  # a longtable learns its widths in the first pass
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        assert done.returncode == 0, done.stdout[-2000:]
    assert re.findall(r"Overfull.*|Float too large.*|.*multiply defined.*", done.stdout) == []
    return subprocess.check_output(
        ["pdftotext", "-layout", "paper.pdf", "-"], cwd=folder, text=True
    )


@pytest.fixture(scope="module")
def committed():
    return [text for name, text in paper_tables.everything().items() if name.endswith(".tex")]


@pytest.mark.slow
@pytest.mark.parametrize("preamble", ["", LNCS], ids=["article", "LNCS"])
def test_every_table_of_the_committed_results_fits(committed, preamble, tmp_path):
    whole = "".join(committed)
    assert not re.search(r"resizebox|scalebox|\\scriptsize|\\tiny", whole)
    assert whole.count(r"\caption{") == whole.count(r"\label{tab:") > 50
    assert "52,249,518" in compiled(tmp_path, committed, preamble)


def test_a_wide_table_is_cut_into_panels_and_a_long_one_runs_on(tmp_path):
    def table(rows):
        header = [["name"], *([f"CPU {n}", "measured"] if n % 2 else ["95%"] for n in range(1, 15))]
        cells = [[f"row{r}", *(f"{r},{c:03},777" for c in range(14))] for r in range(rows)]
        return latex(
            Document([Table("Wide", header, [cells], 1)], ["Last."], ["First."]), f"t{rows}"
        )

    short, long = table(3), table(70)
    assert ("longtable" in short, "longtable" in long) == (False, True)
    text = compiled(tmp_path, [short, long], LNCS, "booktabs,longtable")
    assert len(re.findall(r"\d+,\d{3},777", text)) == 14 * 73
    assert re.findall(r"Table (\d): Wide|(First|Last)\.", text) == [
        (number, "") if number else ("", word)
        for table_number in "12"
        for number, word in [(table_number, ""), ("", "First"), ("", "Last")]
    ]
    assert re.search(r"measured +95% *\n", text)
    assert not re.search(r"name +95%", text)  # an interval stays with its figure


def test_a_label_stays_text_and_a_long_one_is_broken(tmp_path):
    (tmp_path / "my run_1.json").write_text(json.dumps(watched(made_up_result("X" * 90))))
    labels = ["--label", f"haraka={NASTY}", "--label", "chacha12=" + "W" * 120]
    succeeds("tables", "my run_1.json", *labels, "--out", "out", cwd=tmp_path)
    names = "my run_1.tex", "my run_1-method.tex", "table6.tex", "table6-cpus.tex"
    sources = [(tmp_path / "out" / name).read_text() for name in names]
    assert r"\label{tab:my+20run_1-sphincs256-paper}" in sources[0]
    assert "LuaLaTeX" not in "".join(sources)
    text = compiled(tmp_path, sources, packages="booktabs,longtable")
    for piece in ("5%", "&", "<c>", "#1", "{y}", "\\relax", "--", "[z]*"):
        assert piece in text


def test_a_non_latin_letter_is_written_as_utf8_with_a_note(tmp_path):
    (tmp_path / "run.json").write_text(json.dumps(watched(made_up_result())))
    flags = ["run.json", "--label", "haraka=Стрибог"]
    done = hbsbench("show", *flags, "--format", "latex", cwd=tmp_path)
    assert "& Стрибог &" in done.stdout
    assert "LuaLaTeX or XeLaTeX" in done.stdout.partition(r"\begin")[0]
    assert "LuaLaTeX or XeLaTeX" in done.stderr


def test_pdflatex_has_every_letter_that_gets_no_note(tmp_path):
    letters = [chr(n) for n in range(0xA1, 0x2130) if not tex.needs_other_engine(chr(n))]
    assert set("öéñçßřő") <= set(letters)
    assert compiled(tmp_path, [tex.paragraph(" ".join(letters))])
