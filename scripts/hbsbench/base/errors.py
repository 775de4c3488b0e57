"""Errors that end a command with one line and an exit status."""


class HbsError(Exception):
    """The usage or the input is bad. The message names the cause and the remedy."""

    exit_status = 2


class CheckFailed(HbsError):
    """A signature, a known answer or the worker itself failed."""

    exit_status = 1


class Inconclusive(HbsError):
    """The measurements do not settle the question."""

    exit_status = 3
