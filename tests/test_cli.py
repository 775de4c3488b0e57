"""The commands, run as a user runs them. Nothing here asserts a speed."""

import json
import re
from hashlib import sha256

import jsonschema
import pytest
from hbsbench.analysis import doctor
from hbsbench.analysis.signatures import Analysis
from hbsbench.commands.cli import hbsbench as group
from hbsbench.formats.results import Result
from hbsbench.toolchain import worker
from libhbs import HASHES, ISAS, has_tier, vectors
from support import (
    BUILD,
    QUICK,
    ROOT,
    cold_start,
    hbsbench,
    made_up_result,
    refused,
    rows_of,
    succeeds,
)

CASE = vectors("sphincs256")["cases"][1]
KAT = ["kat", "--scheme", "sphincs256", "--seed", CASE["seed"], "--message", CASE["message"]]
RUN = ["run", "--scheme", "sphincs256", *QUICK]


def test_list():
    names = json.loads(succeeds("list", "--format", "json"))
    assert (len(names["schemes"]), names["hashes"]) == (1 + 22 + 77 + 36 + 40, HASHES)
    assert {"sphincs256", "xmssmt-20/4-masked", "XMSS-SHA2_10_256"} < set(names["schemes"])
    assert names["isas"] == list(filter(has_tier, ISAS))
    assert "\nisas     portable\n" in succeeds("list", HBSBENCH_DISABLE="aes")


@pytest.mark.parametrize("command", ["", *group.list_commands(None)])
def test_help_shows_examples(command):
    text = succeeds(*command.split(), "--help")
    assert f"hbsbench {command}" in text.split("Examples:")[1]
    assert max(map(len, text.splitlines())) <= 80


@pytest.mark.parametrize(
    ("flags", "name"), [([], "chacha12"), (["--hash", "Areion", "--engine", "PAPER"], "areion")]
)
def test_kat(flags, name):
    answer, expected = json.loads(succeeds(*KAT, *flags)), CASE["expected"][name]
    assert list(answer) == ["public_key", "signature", "verified"]
    assert answer["public_key"] == CASE["seed"][64:2112] + expected["root"]
    assert sha256(bytes.fromhex(answer["signature"])).hexdigest() == expected["signature_sha256"]
    assert answer["verified"] is True


def test_kat_of_the_empty_message():
    case = vectors("sphincs256")["cases"][0]
    answer = json.loads(succeeds(*KAT, "--seed", case["seed"].upper(), "--message", ""))
    expected = case["expected"]["chacha12"]["signature_sha256"]
    assert sha256(bytes.fromhex(answer["signature"])).hexdigest() == expected


@pytest.fixture
def verify(tmp_path):
    """Runs `verify` on a good Haraka signature, after passing each named file through a change."""
    answer = json.loads(succeeds(*KAT, "--hash", "haraka")) | {"message": CASE["message"]}

    def run(hash_="haraka", **changes):
        flags = []
        for part in ("public_key", "signature", "message"):
            (tmp_path / part).write_bytes(changes.get(part, bytes)(bytes.fromhex(answer[part])))
            flags += ["--" + part.replace("_", "-"), tmp_path / part]
        return hbsbench("verify", "--scheme", "sphincs256", "--hash", hash_, *flags)

    return run


def test_verify_accepts_raw_and_hex(verify):
    assert verify().stdout == "valid\n"
    done = verify(
        public_key=lambda key: (key.hex() + "\r\n").encode("utf-16"),
        signature=lambda signature: signature.hex("\n", 32).upper().encode(),
    )
    assert (done.returncode, done.stdout) == (0, "valid\n")


def test_verify_rejects(verify):
    refused(verify(message=lambda message: message + b"\n"), "does not match", status=1)
    refused(verify("areion"), "with areion", status=1)
    refused(verify(signature=lambda signature: signature[:-1]), "40999 bytes", status=1)
    refused(verify(signature=lambda signature: b""), "0 bytes", status=1)
    refused(verify(public_key=lambda key: key + b"x"), "1057 bytes", "1056")
    refused(
        verify(signature=lambda signature: b"g" + signature.hex()[1:].encode()), "not hex", status=1
    )
    refused(verify(public_key=lambda key: b"0x" + key.hex().encode()), "'x' at place 2 is not hex")


def test_run_as_csv_and_as_a_file(tmp_path):
    output = tmp_path / "new folder" / "run.json"
    flags = ["--hash", "haraka,chacha12", "--hash", "HARAKA", "--engine", "paper,tuned"]
    rows = rows_of(succeeds(*RUN, *flags, "--format", "csv", "--output", output))
    columns = "scheme,hash,isa,engine,operation,cycles,low,high,nanoseconds,unit,counter,statistic"
    assert list(rows[0])[:12] == columns.split(",")
    assert len({(row["hash"], row["engine"], row["operation"]) for row in rows}) == len(rows) == 12
    assert all(0 < int(row["low"]) <= int(row["cycles"]) <= int(row["high"]) for row in rows)

    saved = json.loads(output.read_text())
    jsonschema.validate(saved, json.loads((ROOT / "docs" / "result.schema.json").read_text()))
    assert saved["method"]["rounds"] == 10
    assert {row["unit"] for row in rows} == {saved["method"]["unit"]}
    assert {series["check"] for series in saved["series"]} == {"known-answer"}
    assert saved["series"][1]["work"] == {"f": 451456, "h": 91251, "aes_rounds": 12679160}

    succeeds("tables", output, "--out", tmp_path)
    assert rows_of((tmp_path / "run.csv").read_text()) == rows


def test_run_as_json_on_the_tier_that_was_asked_for(isa, tmp_path):
    flags = ["--hash", "chacha12", "--isa", isa, "--counter", "timer", "--message-bytes", 0]
    result = Result.model_validate_json(succeeds(*RUN, *flags, "--format", "json", cwd=tmp_path))
    assert {(series.isa, series.message_bytes) for series in result.series} == {(isa, 0)}
    assert result.method.unit != "core-cycles"
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("lacking", ["vaes", "vaes,avx512"], ids=["skylake-server", "zen2"])
def test_hashes_on_different_tiers_are_still_compared(lacking):
    flags = ["--hash", "chacha12,haraka,sha256", "--format", "csv"]
    rows = rows_of(succeeds(*RUN, *flags, HBSBENCH_DISABLE=lacking))
    assert [row["speedup_over"] for row in rows] == ["", "chacha12", "chacha12"] * 3
    assert json.loads(succeeds(*KAT, HBSBENCH_DISABLE=lacking))["verified"]


def test_table6_through_a_pipe(tmp_path):
    text = succeeds("table6", *QUICK, cwd=tmp_path)
    assert max(map(len, text.splitlines())) <= 80
    assert "\x1b" not in text
    for phrase in ("52,249,518", "published", "measured", "SHAKE256", "signs fastest"):
        assert phrase in " ".join(text.split())
    (saved,) = (tmp_path / "results" / "local").iterdir()
    assert f"results/local/{saved.name}" in text
    written = {path.name for path in (tmp_path / "paper-tables" / "local").iterdir()}
    assert {"table6.md", "table6.tex", "table6.csv", f"{saved.stem}.svg"} <= written


@pytest.mark.slow
def test_table6_without_aes_ni_says_that_it_is_another_experiment(tmp_path):
    text = " ".join(succeeds("table6", *QUICK, cwd=tmp_path, HBSBENCH_DISABLE="aes").split())
    assert "This is not the paper's experiment" in text
    assert "Haraka portable" in text
    assert "AES limit" not in text


def test_doctor_covers_every_topic_with_a_remedy():
    text = succeeds("doctor")
    topics = [line.split()[0] for line in text.splitlines() if not line.startswith(" ")]
    assert topics == ["CPU", "tiers", "counter", "turbo", "governor", "quiet", "noise"]
    assert text.count("Remedy:") == 7


@pytest.mark.parametrize("fit", [True, False])
def test_doctor_tells_a_fit_machine_from_an_unfit_one(fit):
    document = made_up_result(wobble=0.001 if fit else 0.2)
    document["machine"] |= {"virtual": not fit, "turbo": not fit, "governor": "performance"}
    if fit:
        document["method"] |= {"counter": "perf", "unit": "core-cycles"}
    else:
        document["machine"] |= {"governor": "powersave", "isas": ["portable"]}
    shares = {0: 0.99, 1: 0.95 if fit else 0.2}
    findings = doctor.examine(Analysis(Result.model_validate(document)), ISAS, shares)
    assert {finding.status for finding in findings} == {"ok" if fit else "warn"}
    (quiet,) = (finding for finding in findings if finding.topic == "quiet")
    assert quiet.fact.startswith("CPU 0: 99%, CPU 1: ")
    assert ("--core 0" in quiet.remedy) == (not fit)


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        (["run", "--scheme", "sphincs"], "did you mean sphincs256?"),
        ([*RUN, "--hash", "haraka,harakka"], "did you mean haraka?"),
        ([*RUN, "--hash", "sha265"], "did you mean sha256?"),
        ([*RUN, "--hash", "qqq"], "use chacha12, haraka"),
        ([*RUN, "--hash", "haraka:aesni\n:paper"], "unknown hash"),
        ([*RUN, "--hash", ""], "unknown hash ''"),
        ([*RUN, "--isa", "avx-521"], "did you mean avx512?"),
        ([*RUN, "--isa", "avx512"], "lacks the avx512 tier; use portable"),
        ([*RUN, "--engine", "tunde"], "did you mean tuned?"),
        ([*RUN, "--format", "xml"], "--format"),
        ([*RUN, "--rounds", "3"], "--rounds"),
        ([*RUN, "--seconds", "nan"], "--seconds"),
        (["run"], "--scheme"),
        (["runn"], "No such command"),
        ([*KAT, "--seed", "12zz"], "'z' at place 3 is not hex"),
        ([*KAT, "--message", "123"], "odd number"),
        ([*KAT, "--seed", "00" * 32], "32 bytes; sphincs256 needs 1088"),
        ([*KAT, "--index", "3"], "stateless"),
        (
            [
                "verify",
                "--scheme",
                "sphincs256",
                "--public-key",
                "a\nb",
                "--signature",
                "s",
                "--message",
                "m",
            ],
            "a\\nb",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else value[0],
)
def test_a_mistake_gets_one_line(arguments, phrase):
    refused(hbsbench(*arguments, HBSBENCH_DISABLE="avx512"), phrase)


def test_version_and_completion():
    assert (
        cold_start("--version").stdout == f"hbsbench, version {worker.info()['build']['version']}\n"
    )
    assert "complete " in succeeds(_HBSBENCH_COMPLETE="bash_source")
    typed = {"COMP_WORDS": "hbsbench run --hash sha256,ha", "COMP_CWORD": "3"}
    assert succeeds(_HBSBENCH_COMPLETE="bash_complete", **typed) == "plain,sha256,haraka\n"


@pytest.mark.parametrize("no_color", ["", "1"])
def test_no_color(no_color):
    flags = ["--scheme", "sphincs256", "--hash", "haraka", *QUICK]
    done = hbsbench("run", *flags, TTY_COMPATIBLE="1", TERM="xterm", NO_COLOR=no_color)
    assert bool(re.search(r"\x1b\[[\d;]*[39]\dm", done.stdout + done.stderr)) == (not no_color)


def test_the_processes_of_a_run_take_layouts_whose_code_lies_elsewhere(tmp_path):
    succeeds(*RUN, "--hash", "haraka", *QUICK, "--output", tmp_path / "run.json")
    processes = json.loads((tmp_path / "run.json").read_text())["method"]["processes"]
    assert [process["layout"] for process in processes] == [0, 1, 2]
    programs = [path.read_bytes() for path in BUILD.glob("hbs-worker-layout*")]
    probe = bytes.fromhex("4531c0") * 100  # the width loop, which is aligned to a cache line
    if all(probe in program for program in programs):
        assert len({program.index(probe) % 4096 for program in programs}) > 4
    assert len({len(program) for program in programs}) == 7
