"""Stored runs of a plug-in that changes from one to the next, in tables, reports and `compare`."""

import json

import pytest
from hbsbench.analysis.signatures import Analysis
from hbsbench.formats import results
from hbsbench.gate import stored
from hbsbench.render import history, machines
from hbsbench.report import charts
from support import made_up_result


@pytest.fixture
def run(tmp_path):
    """ChaCha12 beside a plug-in from that file, or beside its refusal."""

    def make(file, isa="aesni", outputs="same"):
        made = made_up_result()
        facts = {"file": file, "sha256": f"hash of {file}", "interface": 1, "form": "single"}
        facts |= {"known_answers": False, "compiler": "cc (Debian) 1", "flags": "-O2"}
        facts |= {"outputs": outputs}
        for series in made["series"][3:]:
            series |= {"hash": "toy", "isa": isa, "plugin": facts}
        if not file:
            del made["series"][3:]
            made["notices"] = ["Left out: the plug-in toy is refused: it hangs."]
        (tmp_path / "run.json").write_text(json.dumps(made))
        return Analysis(results.load(tmp_path / "run.json"))

    return make


def test_compare_fails_a_plug_in_that_the_new_run_refused(run):
    rows = stored.compare("", run("old.c"), run(None), 1, 0).rows
    assert {row.verdict for row in rows if "toy" in row.target} == {"wrong"}


def test_compare_and_history_say_what_the_plug_in_is(run):
    old, new = run("old.c"), run("new.c")
    base_note, new_note, _ = stored.compare("", old, new, 1, 0).notes
    assert ("plug-in old.c" in base_note, "plug-in new.c" in new_note) == (True, True)
    lines = history.lines_of([old.result, new.result], lambda series: series.hash == "toy")
    assert {name for name, _ in lines} == {"sphincs256 toy paper aesni (plug-in: single)"}


@pytest.mark.parametrize(("earlier", "drawn"), [("new.c", 3), ("old.c", 0)])
def test_two_versions_are_not_drawn_as_one_hash_on_two_tiers(run, earlier, drawn):
    runs = [charts.Run(1, run(earlier, "portable")), charts.Run(2, run("new.c"))]
    assert len(list(charts.tiers(runs))) == drawn


def test_it_shares_its_runs_column_and_its_file_is_named(run):
    runs = [run("old.c"), run("new.c")]
    (columns,) = machines.sheets(runs, []).values()
    assert [len(column.entries) for column in columns if column.kind == "measured"] == [6]
    notes = " ".join(machines.document(runs, []).notes)
    assert ("In (2), toy is the plug-in new.c" in notes, "old.c" in notes) == (True, False)
    assert {r["plugin"] for r in machines.records(runs, []) if r["hash"] == "toy"} == {"single"}


def test_two_hashes_of_one_name_never_share_a_row(run):
    runs = [run("toy.c", outputs="11111111"), run("toy.c", outputs="22222222")]
    names = {f"toy (plug-in: single) {digit * 8}" for digit in "12"}
    (columns,) = machines.sheets(runs, []).values()
    (measured,) = (column for column in columns if column.kind == "measured")
    assert {name for _, name in measured.entries} == {"ChaCha12", *names}
    lines = history.lines_of([r.result for r in runs], lambda series: series.hash == "toy")
    assert {name[-8:] for name, _ in lines} == {"11111111", "22222222"}
    compared = stored.compare("", *runs, 1, 0).rows
    assert {row.verdict for row in compared if "toy" in row.target} == {"wrong"}
