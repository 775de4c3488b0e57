"""The entry point. Until the command line is loaded, Ctrl-C just ends the process."""

import os
import signal


def main() -> None:
    handler = signal.getsignal(signal.SIGINT)
    if handler is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    from hbsbench.base import paths
    from hbsbench.commands import cli

    os.environ.setdefault("MPLCONFIGDIR", str(paths.cache() / "matplotlib"))  # and not ~/.config
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle threads spin, and would be noise
    signal.signal(signal.SIGINT, handler)
    cli.main()


if __name__ == "__main__":
    main()
