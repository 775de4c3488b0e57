"""Result files: the schema, what is read, and what is refused."""

import json

import jsonschema
import pytest
from hbsbench.base.errors import HbsError
from hbsbench.formats import results
from support import ROOT, hbsbench, made_up_result, refused

from tools.schema import schema_text

SCHEMA = ROOT / "docs" / "result.schema.json"
GOOD = json.dumps(made_up_result(), indent=1)


def test_published_schema_is_current():
    assert SCHEMA.read_text() == schema_text(), "run `make tables`"


@pytest.mark.slow
def test_committed_results_follow_the_schema_and_are_read_whole():
    committed = list((ROOT / "results" / "measured").glob("*.json"))
    assert committed
    for path in committed:
        jsonschema.validate(json.loads(path.read_text()), json.loads(SCHEMA.read_text()))
        assert results.dumps(results.load(path)) == path.read_text()


@pytest.mark.parametrize(
    "data",
    [
        GOOD.encode("utf-8-sig"),
        GOOD.encode("utf-16"),
        GOOD.replace("\n", "\r\n").encode(),
        json.dumps(made_up_result(), sort_keys=True).encode(),
    ],
    ids=["byte-order-mark", "utf-16", "crlf", "key-order"],
)
def test_the_way_a_file_was_saved_changes_nothing(tmp_path, data):
    (tmp_path / "run.json").write_bytes(data)
    assert results.load(tmp_path / "run.json") == results.Result.model_validate(made_up_result())


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        (None, "No such file"),
        ("", "is empty"),
        (GOOD[:2000], "cut short"),
        ("[" * 100_000, "nests too deeply"),
        ("[1, 2]", "not a result file"),
        ('{"benchmarks": []}', "not a result file"),
        ((ROOT / "results/published/haraka-v2-table6.json").read_text(), "not a result file"),
        ('{"format": "hbsbench-result", "version": 1}', "kind: Field required"),
        ('{"format": "hbsbench-result", "version": 99}', "version 99"),
    ],
    ids=lambda value: (value or "none")[:12],
)
def test_a_bad_file_gets_one_line_and_no_table_is_written(tmp_path, text, phrase):
    good, bad, out = tmp_path / "good.json", tmp_path / "bad.json", tmp_path / "out"
    good.write_text(GOOD)
    if text is not None:
        bad.write_text(text)
    refused(hbsbench("tables", good, bad, "--out", out), "bad.json", phrase)
    assert not out.exists()


@pytest.mark.parametrize(
    ("field", "value", "phrase"),
    [
        ("series.0.samples.values.3", float("nan"), "series.0.samples.values.3"),
        ("series.0.samples.values.3", -5, "greater than 0"),
        ("series.0.samples.values.3", 10**400, "series.0.samples.values.3"),
        ("series.2.samples.values", [], "series.2.samples.values has 0 entries"),
        ("aes_peaks.0.samples.ticks", [1], "aes_peaks.0.samples.ticks has 1 entries"),
        ("series.1.operation", "keygen", "twice"),
        ("series", [], "at least 1"),
        ("method.unit", "core-cycles", "tsc gives no core-cycles"),
        ("method.unit", "cycles", "method.unit"),
        ("kind", "published", "kind"),
        ("machine.cpu", "red\x1b[31m", "machine.cpu"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_wrong_field_is_named(tmp_path, field, value, phrase):
    document = place = made_up_result()
    *parents, last = (int(key) if key.isdigit() else key for key in field.split("."))
    for key in parents:
        place = place[key]
    place[last] = value
    (tmp_path / "run.json").write_text(json.dumps(document))
    with pytest.raises(HbsError, match=phrase):
        results.load(tmp_path / "run.json")
