"""Runs the command line in a new process, without the cost of starting Python each time.

A server imports all of hbsbench once, and forks for each command. The server itself runs no
command, so each child starts with empty caches, and has its own folder, variables and streams.
"""

import gc
import multiprocessing
import os
import pkgutil
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from importlib import import_module

import hbsbench
from hbsbench.__main__ import main


def _import_everything():
    for module in pkgutil.walk_packages(hbsbench.__path__, "hbsbench."):
        if not module.name.startswith("hbsbench.security."):  # these need the optional solver
            import_module(module.name)
    gc.freeze()  # The children then copy fewer pages.


@cache
def _server():
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _import_everything)


def _child(command, cwd, env, stdout, stderr):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    os.dup2(stdout.fileno(), 1)
    os.dup2(stderr.fileno(), 2)
    sys.argv, tempfile.tempdir = command, None  # tempfile has remembered the server's TMPDIR
    main()


def _serve(command, cwd, env):
    with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
        arguments = command, cwd, env, stdout, stderr
        child = multiprocessing.get_context("fork").Process(target=_child, args=arguments)
        child.start()
        child.join()
        stdout.seek(0)
        stderr.seek(0)
        return subprocess.CompletedProcess(command, child.exitcode, stdout.read(), stderr.read())


def run(command, cwd, env):
    """Gives what subprocess.run would give, with the output captured as text."""
    return _server().submit(_serve, command, cwd, env).result()
