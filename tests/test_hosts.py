"""run --host, against an sshd of the test's own. It is given each connection on loopback."""

import getpass
import json
import os
import shutil
import signal
import socketserver
import subprocess
import threading
import time
from pathlib import Path

import pytest
from hbsbench.formats import results
from support import QUICK, hbsbench, refused, require, rows_of, script, started

pytestmark = pytest.mark.slow

RUN = ["run", "--scheme", "sphincs256", "--hash", "haraka"]
SSHD = shutil.which("sshd", path="/usr/sbin:/usr/bin")


@pytest.fixture
def ssh(tmp_path):
    """Gives the variables under which `ssh` knows alpha and beta, which work; alien, which says
    that it is an ARM machine; and closed, which hangs up."""
    require(SSHD and shutil.which("ssh"), "openssh-server")
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)  # sshd's own, which its service would make
    for name in ("host_key", "user_key"):
        subprocess.run(
            ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / name], check=True
        )
    for name in ("remote tmp", "bin", "alien"):
        (tmp_path / name).mkdir()
    (tmp_path / "sshd_config").write_text(
        f"HostKey {tmp_path}/host_key\nAuthorizedKeysFile {tmp_path}/user_key.pub\nStrictModes no\n"
        f"UsePAM yes\nPasswordAuthentication no\n"
        f'SetEnv "TMPDIR={tmp_path}/remote tmp"\n'
    )

    class Connection(socketserver.BaseRequestHandler):
        def handle(self):
            command = [SSHD, "-i", "-f", tmp_path / "sshd_config", "-E", tmp_path / "log"]
            subprocess.run(command, stdin=self.request, stdout=self.request)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Connection) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, daemon=True).start()
        (tmp_path / "config").write_text(
            "Host closed\n ProxyCommand false\n"
            f"Host *\n HostName 127.0.0.1\n Port {server.server_address[1]}\n BatchMode yes\n"
            f" IdentityFile {tmp_path}/user_key\n IdentitiesOnly yes\n StrictHostKeyChecking no\n"
            " UserKnownHostsFile /dev/null\n LogLevel ERROR\n"
        )
        scripts = {
            "bin/ssh": '[ "$3" = alien ] && '
            f'set -- "$1" "$2" "$3" "PATH={tmp_path}/alien:/bin $4"\n'
            f'exec {shutil.which("ssh")} -F {tmp_path}/config "$@"',
            "alien/uname": "echo Linux aarch64",
        }
        for name, line in scripts.items():
            script(tmp_path / name, line)
        yield {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}
        server.shutdown()
    for _ in range(300):  # the other side cleans up after the connection has closed
        if not list((tmp_path / "remote tmp").iterdir()):
            return
        time.sleep(0.1)
    pytest.fail("a worker was left behind")


def test_hosts_that_fail_do_not_cost_the_others_results(ssh, tmp_path):
    flags = [
        "--host",
        "alpha,closed,alien,beta",
        "--output",
        tmp_path / "run.json",
        "--format",
        "csv",
    ]
    done = hbsbench(*RUN, *QUICK, *flags, **ssh)
    assert (done.returncode, len(rows_of(done.stdout))) == (2, 6), done.stderr
    assert "closed: it is unreachable" in done.stderr.splitlines()[-2]
    assert "alien: it is Linux aarch64" in done.stderr.splitlines()[-1]
    assert sorted(path.name for path in tmp_path.glob("run*")) == ["run-1.json", "run-4.json"]
    assert len(results.load(tmp_path / "run-4.json").series) == 3
    text = (tmp_path / "run-4.json").read_text()
    assert [word for word in ("beta", getpass.getuser(), str(tmp_path)) if word in text] == []


def test_the_hosts_name_is_kept_if_asked(ssh):
    flags = ["--host", f"{getpass.getuser()}@alpha", "--keep-host", "--format", "json"]
    assert json.loads(hbsbench(*RUN, *QUICK, *flags, **ssh).stdout)["machine"]["host"] == "alpha"


def test_ctrl_c_cleans_up(ssh):
    with started(*RUN, *QUICK, "--rounds", "100000", "--host", "alpha", **ssh) as command:
        assert any("alpha: Measuring" in line for line in command.stderr)
        command.send_signal(signal.SIGINT)
        assert command.wait(60) == 130


@pytest.mark.parametrize("name", ["-oProxyCommand=true", "a;true", "$(true)", "a b", ""])
def test_a_name_is_never_an_option_or_a_command(ssh, name):
    refused(hbsbench(*RUN, f"--host={name}", **ssh), "is no host name")
