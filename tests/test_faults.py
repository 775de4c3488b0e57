"""Paths that cannot be written, interruptions and crashes: nothing is lost."""

import gzip
import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hbsbench.base import files
from hbsbench.base.errors import HbsError
from hbsbench.formats import results
from support import CLI, QUICK, hbsbench, refused, signal_worker, started, succeeds

RUN = ["run", "--scheme", "sphincs256", "--hash", "chacha12"]


@pytest.fixture
def earlier(tmp_path):
    path = tmp_path / "run.json"
    path.write_text("earlier")
    return path


def assert_untouched(earlier):
    assert list(earlier.parent.iterdir()) == [earlier]
    assert earlier.read_text() == "earlier"


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        ([*RUN, "--output", "run.json/new.json"], "Not a directory"),
        ([*RUN, "--output", "."], "not a regular file"),
        ([*RUN, "--output", "x" * 300], "too long"),
        ([*RUN, "--output", "run.json"], "--force"),
        (["table6", "--out", "run.json"], "Not a directory"),
        (["table6", "--output", "run.json/new.json"], "Not a directory"),
        (["table6", "--out", ".", "--output", "table6.md"], "would replace"),
        (["table6", "--out", "same", "--output", "same"], "would replace"),
        ([*RUN, "--output", "folder/"], "names no file"),
        (["tables", "--out", "run.json/tables"], "Not a directory"),
    ],
    ids=lambda value: value if isinstance(value, str) else value[0],
)
def test_a_bad_output_path_is_refused_before_measuring(earlier, arguments, phrase):
    refused(hbsbench(*arguments, cwd=earlier.parent), phrase)
    assert_untouched(earlier)


def test_force_replaces_a_file_through_a_link(earlier):
    link = earlier.with_name("link.json")
    link.symlink_to(earlier)
    succeeds(*RUN, *QUICK, "--output", link, "--force")
    assert link.is_symlink()
    assert results.load(earlier).method.rounds == 10


def test_a_write_that_fails_leaves_the_old_file(earlier, monkeypatch):
    def full_disk(_descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(HbsError, match="No space left"):
        files.write(earlier, "new")
    assert_untouched(earlier)


@pytest.mark.parametrize(
    "number",
    [
        (signal.SIGSEGV),
        (signal.SIGKILL),
    ],
)
def test_a_worker_that_dies_leaves_the_earlier_file(earlier, number):
    with started(*RUN, *QUICK, "--rounds", "200", "--output", earlier, "--force") as command:
        assert any("25%" in line for line in command.stderr)
        signal_worker(command, number)
        complaint = command.stderr.read()
    assert command.returncode == 1
    assert "the worker died" in complaint.splitlines()[-1]
    assert "Traceback" not in complaint
    assert_untouched(earlier)


def test_a_missing_worker_says_to_build_it(tmp_path):
    refused(hbsbench("list", HBSBENCH_WORKER=str(tmp_path / "none")), "run `make`")


def test_a_closed_pipe_is_no_error_to_report():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([CLI, "list"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_full_disk_behind_standard_output_gets_one_line():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([CLI, "list"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n"), "No space" in done.stderr) == (2, 1, True)


def test_two_writers_leave_one_whole_file(earlier):
    texts = ["a" * 300_000, "b" * 200_000]
    with ThreadPoolExecutor(2) as pool:
        writes = [pool.submit(files.write, earlier, text) for text in texts * 10]
        while not all(write.done() for write in writes):
            assert earlier.read_text() in ["earlier", *texts]
    assert [write.result() for write in writes] == [None] * 20
    assert list(earlier.parent.iterdir()) == [earlier]


def test_input_past_a_limit_is_refused(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(33 << 30)
    (tmp_path / "bomb.gz").write_bytes(gzip.compress(b"\n" * (20 << 20)))
    for arguments, phrase in [
        (["tables", "huge"], "over the limit of 64 MiB"),
        (["tables", "/dev/zero"], "over the limit of 64 MiB"),
        (["supercop", "import", "huge", "--output", "out"], "over 32 GiB"),
        (["supercop", "import", "bomb.gz", "--output", "out"], "expands more than"),
        ([*RUN, "--rounds", "1000000"], "too large to read"),
    ]:
        refused(hbsbench(*arguments, cwd=tmp_path), phrase)
    (tmp_path / "huge").unlink()
