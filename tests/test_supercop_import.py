"""SUPERCOP's data files, in small samples of our own, and its method in our worker."""

import gzip
import json

import pytest
from hbsbench.analysis import stats
from hbsbench.analysis.signatures import Analysis
from hbsbench.base.errors import HbsError
from hbsbench.formats import results, supercop_method
from hbsbench.running import selection
from hbsbench.supercop import data, names
from hbsbench.supercop.importing import Choices, import_run
from support import hbsbench, refused, rows_of, succeeds

CC = "gcc_-O3"
OPERATIONS = {"keypair_cycles": 1000, "cycles": 50_000, "open_cycles": 400}


def samples(base, number, legacy=False):
    return [base + 100 * number + (7 * i) % 16 for i in range(15 if legacy else 16)]


def block(
    primitive="sphincs256", impl="avx2", scale=1, legacy=False, counter="amd64-tsc", host="myhost"
):
    start = f"{'20190101' if legacy else '20260330'} {host} amd64 20260401 crypto_sign {primitive}"
    start += "" if legacy else "/timingleaks"
    path = f"crypto_sign/{primitive}/{impl}"

    def spread(values):
        centre = values[3]
        return f"{centre} " + (
            " ".join(map(str, values)) if legacy else "".join(f"{v - centre:+}" for v in values)
        )

    lines = [f"try aa/bb ok 51000 9999 2000000000 {path} {CC}", f"implementation {path} -"]
    lines += ["outputbytes 41000", "publickeybytes 1056", "secretkeybytes 1088"]
    lines += ["cpuid GenuineIntel-00040651-bfebfbff_", "cpucycles_persecond 2000000000"]
    lines += [f"cpucycles_implementation {counter}", f"compiler {CC} 12.2.0"]
    for number in range(3):
        lines.append(f"keypair_cycles - {spread(samples(1000 * scale, number, legacy))}")
        for length in (0, 59, 96397):
            for kind, returned in (("", 41000), ("open_", 0)):
                base = OPERATIONS[f"{kind}cycles"] * scale + length
                lines.append(f"{kind}cycles {length} {spread(samples(base, number, legacy))}")
                lines.append(f"{kind}bytes {length} {spread([returned + length] * 16)}")
    return "".join(f"{start} {line} \n" for line in lines)


GOOD = block()


@pytest.fixture
def imported(tmp_path):
    def read(content, **choices):
        (tmp_path / "data").write_bytes(content.encode() if isinstance(content, str) else content)
        return import_run(tmp_path / "data", Choices(**choices))[0]

    return read


@pytest.mark.parametrize("legacy", [False, True])
def test_every_sample_and_length_is_kept(imported, legacy):
    result = imported(block(legacy=legacy))
    keygen, sign, verify = result.series

    def pooled(base):
        return [value for number in range(3) for value in samples(base, number, legacy)]

    assert [s.samples.values for s in (keygen, sign, verify)] == [
        pooled(n) for n in (1000, 50_059, 459)
    ]
    assert {other.message_bytes: other.samples.values for other in sign.other_lengths} == {
        0: pooled(50_000),
        96397: pooled(146_397),
    }
    assert (sign.scheme, sign.hash, sign.check, result.notices) == (
        "sphincs256",
        "chacha12",
        "checksum",
        [],
    )
    winner = sign.supercop
    assert (winner.path, winner.compiler, winner.compiler_version) == (
        "crypto_sign/sphincs256/avx2",
        CC,
        "12.2.0",
    )
    assert (result.machine.family, result.machine.model, sign.sizes.signature) == (6, 0x45, 41000)


def test_the_host_is_kept_only_if_asked(imported):
    assert "myhost" not in results.dumps(imported(GOOD))
    assert imported(GOOD, keep_host=True).machine.host == "myhost"


@pytest.mark.parametrize(
    ("counter", "unit"),
    [
        ("amd64-tsc", "ticks"),
        ("amd64cpuinfo", "ticks"),
        ("arm64-vct", "ticks"),
        ("amd64-pmc", "core-cycles"),
        ("default-perfevent", "core-cycles"),
    ],
)
def test_the_counter_decides_the_unit(imported, counter, unit):
    found = imported(block(counter=counter)).method
    assert (found.counter, found.unit) == (counter, unit)


OTHERS = (
    GOOD.replace("crypto_sign", "crypto_hash")
    + "+ === crypto_sign/x measuring a b c d e f\nspilt\n"
)


@pytest.mark.parametrize(
    "content",
    [
        GOOD.replace("\n", "\r\n"),
        GOOD.encode("utf-8-sig"),
        GOOD.encode("utf-16"),
        GOOD.replace("\n", "\n\n"),
        OTHERS + GOOD + OTHERS,
        GOOD * 3,
        gzip.compress(GOOD.encode("utf-8-sig")),
        b"\xff\xfd stray bytes\n" + GOOD.encode(),
    ],
    ids=["crlf", "bom", "utf-16", "blank", "others", "repeated", "gzip", "not-utf-8"],
)
def test_the_way_a_file_was_saved_changes_nothing(imported, content):
    assert imported(content) == imported(GOOD)


@pytest.mark.parametrize("legacy", [False, True])
def test_a_file_that_is_cut_anywhere_gives_its_whole_records_and_a_warning(imported, legacy):
    text = block(legacy=legacy)
    whole = {s.operation: s.samples.values for s in imported(text).series}
    for end in range(text.index(" bytes 96397"), text.rindex("open_cycles"), 97):
        result = imported(text[:end])
        assert "cut short" in result.notices[0]
        for series in result.series:
            values = series.samples.values
            assert len(values) % (15 if legacy else 16) == 0
            assert values == whole[series.operation][: len(values)]


def test_a_cut_gzip_file_is_read_and_a_damaged_one_is_refused(imported):
    packed = gzip.compress(GOOD.encode())
    assert "cut short" in imported(packed[:-40]).notices[0]
    with pytest.raises(HbsError, match="damaged gzip"):
        imported(packed[:-8] + bytes(8))


def test_a_failed_call_gives_no_figure(imported):
    bad = block("broken").replace("open_bytes 59 59 ", "open_bytes 59 -1 ")
    result = imported(bad + GOOD)
    assert {series.scheme for series in result.series} == {"sphincs256"}
    assert "broken/avx2, since a call failed" in result.failures[0].reason


def test_runs_are_never_pooled(imported):
    two = GOOD + block(scale=2, host="other")
    with pytest.raises(HbsError, match=r"2 runs .* --part"):
        imported(two)
    assert imported(two, part=2).series[0].samples.values[0] == 2000
    again = imported(GOOD + block(scale=2).replace(CC, "clang"))
    assert [s.name for s in again.series[::3]] == ["sphincs256/avx2", "sphincs256/avx2 (2)"]


def test_two_winners_of_one_primitive_are_told_apart(imported):
    both = block(impl="hbsbench-tuned-aesni") + block(impl="hbsbench-tuned-avx512")
    assert [series.isa for series in imported(both).series[::3]] == ["aesni", "avx512"]


@pytest.mark.parametrize("separate", [False, True])
@pytest.mark.parametrize(
    "scheme",
    ["sphincs256", "xmssmt-20/4", "xmssmt-20/4-masked", "slhdsa-128f", "slhdsa-128f-generic"],
)
def test_an_exported_plug_in_is_a_hash_beside_ours(imported, scheme, separate):
    ours = selection.one(scheme, "haraka", ["aesni"], ["tuned"], any_cpu=True)
    result = imported(
        "".join(
            block(names.primitive(target, separate=separate), names.implementation(target))
            for target in (ours, ours.model_copy(update={"hash": "my-aesni"}))
        )
    )
    series = result.series[-1]
    assert (series.scheme, series.hash, series.name) == (scheme, "myaesni", None)
    assert (series.engine, series.isa, series.isa_chosen) == ("tuned", "aesni", not separate)
    assert (series.form == "generic") == scheme.startswith("slhdsa")
    (group,) = Analysis(result).groups
    assert (group.engine, len(group.variants)) == ("tuned", 2)
    (notice,) = result.notices
    assert notice.startswith("myaesni is no built-in hash, and is taken for an exported plug-in")


@pytest.mark.parametrize(
    ("primitive", "impl"), [("sphincs256toy", "avx2"), ("ed25519", "hbsbench-tuned-aesni")]
)
def test_what_we_did_not_export_stays_others_code(imported, primitive, impl):
    result = imported(block(primitive, impl))
    assert {(s.name, s.engine) for s in result.series} == {(f"{primitive}/{impl}", "external")}
    assert result.notices == []


def test_too_many_samples_are_refused_with_a_remedy(imported, monkeypatch):
    monkeypatch.setattr(data, "MOST_SAMPLES", 400)
    with pytest.raises(HbsError, match="--primitive"):
        imported(block("one") + GOOD)
    assert len(imported(block("one") + GOOD, primitives=["one"]).series) == 3


def test_failures_are_reported(tmp_path):
    start = "20260330 myhost amd64 20260401 crypto_sign sphincs256/timingleaks"
    records = [
        f"fromcompiler crypto_sign/sphincs256/avx2 {CC} a.c warning: error is unused",
        f"fromcompiler crypto_sign/sphincs256/typo {CC} a.c /home/me/a.c:1: error: no",
        f"try aa fails 5 6 7 crypto_sign/sphincs256/wrong {CC}",
        f"tryfails crypto_sign/sphincs256/crash {CC} error 139",
    ]
    (tmp_path / "data").write_text("".join(f"{start} {record}\n" for record in records) + GOOD)
    done = hbsbench("supercop", "import", "data", "--output", "run.json", cwd=tmp_path)
    assert done.returncode == 0
    for phrase in (
        "typo failed to build",
        "a.c:1: error: no",
        "wrong failed its checksum",
        "crash crashed",
    ):
        assert phrase in done.stderr
    assert "avx2" not in done.stderr
    assert "/home/me" not in (tmp_path / "run.json").read_text()
    verdicts = [trial.verdict for trial in results.load(tmp_path / "run.json").supercop.trials]
    assert verdicts == ["ok", "build-failed", "wrong-checksum", "test-failed"]


@pytest.mark.parametrize(
    ("text", "speedups", "note"),
    [
        (
            block("sphincs256", "hbsbench-paper-aesni", 100)
            + block("sphincs256haraka", "hbsbench-paper-aesni", 50),
            3,
            "as the paper's code did",
        ),
        (
            block("sphincs256chacha12paperaesni", "hbsbench-paper-aesni", 100)
            + GOOD
            + block("sphincs256harakapaperaesni", "hbsbench-paper-aesni", 50),
            3,
            "as the paper's code did",
        ),
        (block(scale=100) + block("sphincs256haraka", "aesni", 50), 3, "winners"),
        (block(scale=100), 0, "winners"),
    ],
    ids=["ours", "separate", "theirs", "one-hash"],
)
def test_an_import_alone_fills_a_column_of_table6(tmp_path, text, speedups, note):
    (tmp_path / "data").write_text(text)
    succeeds("supercop", "import", "data", "--output", "run.json", cwd=tmp_path)
    succeeds("tables", "run.json", "--out", "out", cwd=tmp_path)
    rows = [
        r for r in rows_of((tmp_path / "out/table6.csv").read_text()) if r["kind"] == "measured"
    ]
    assert (rows[0]["hash"], rows[0]["cycles"], rows[0]["unit"]) == ("chacha12", "100108", "ticks")
    assert [float(r["speedup"]) for r in rows if r["speedup"]] == pytest.approx(
        [2] * speedups, rel=0.01
    )
    assert note in (tmp_path / "out/table6.md").read_text()


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        (None, "No such file"),
        ("", "no signature results"),
        (OTHERS, "no signature results"),
        ("x" * 2**21, "line of over"),
        (GOOD.replace("20260401", "20269999"), "damaged record"),
    ],
    ids=["absent", "empty", "others", "long", "date"],
)
def test_a_bad_file_gets_one_line(tmp_path, text, phrase):
    if text is not None:
        (tmp_path / "data").write_text(text)
    refused(hbsbench("supercop", "import", "data", "--output", "run.json", cwd=tmp_path), phrase)
    assert not (tmp_path / "run.json").exists()


def test_stabilised_quartiles():
    assert stats.stabilised_quartiles([3, 0, 2, 1]) == [0.5, 1.5, 2.5]
    assert stats.stabilised_quartiles([10, 20, 60]) == pytest.approx([70 / 6, 20, 320 / 6])


def test_a_pass_is_pooled_in_time_order():
    columns = iter(
        [[(task, i, number) for number in range(3)] for task in range(97) for i in range(16)]
    )
    keygen, sign, verify = supercop_method.series_of_pass(supercop_method.pooled(columns))
    assert keygen["samples"] == [(0, i, number) for number in range(3) for i in range(16)]
    place = supercop_method.LENGTHS.index(59)
    assert (sign["samples"][0], verify["samples"][0]) == (
        (1 + 2 * place, 0, 0),
        (2 + 2 * place, 0, 0),
    )


def test_run_samples_as_supercop_does():
    flags = ["--scheme", "xmssmt-20/4-masked", "--hash", "haraka", "--counter", "timer"]
    flags.append("--no-wait")  # QUICK would name a number of rounds, which this method refuses.
    result = json.loads(succeeds("run", *flags, "--method", "supercop", "--format", "json"))
    assert (result["method"]["name"], result["method"]["unit"]) == ("supercop", "ticks")
    verify = result["series"][2]
    lengths = {
        other["message_bytes"]: other["samples"]["values"] for other in verify["other_lengths"]
    }
    assert (len(lengths), min(lengths), max(lengths), verify["message_bytes"]) == (47, 0, 96397, 59)
    assert ({len(values) for values in lengths.values()}, verify["statistic"]) == ({48}, "stq2")
    refused(hbsbench("run", *flags, "--method", "supercop", "--rounds", "10"), "leave --rounds out")
