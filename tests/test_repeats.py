"""No option of any command loses a repeated value unseen."""

import click
import pytest
from hbsbench.base.errors import HbsError
from hbsbench.commands import cli, repeats
from support import hbsbench, refused


def commands(group, path=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))
        else:
            yield (*path, name), command


def test_every_option_keeps_or_reports_a_second_value(capsys):
    reported = 0
    for path, command in commands(cli.hbsbench):
        for option in command.params:
            if not isinstance(option, click.Option) or option.is_flag:
                continue
            flag = option.opts[0]
            try:
                words = [*path, flag, "1", f"{option.opts[-1]}=2"]
                with click.Context(cli.hbsbench) as context:
                    cli.hbsbench.resolve_command(context, words)
                said = capsys.readouterr().err
            except HbsError as error:
                said = str(error)
            assert (f"{flag} " in said and "'1' and '2'" in said) != option.multiple, (path, flag)
            reported += bool(said)
    assert reported > 100


@pytest.mark.parametrize(
    "words",
    [
        ["gate", "--base", "main", "--counts", "--base", "HEAD"],
        ["gate", "--plugin", "a.c", "--plugin", "b.c", "--base", "HEAD"],
        ["verify", "--signature", "forged.sig", "--signature", "good.sig"],
    ],
    ids=" ".join,
)
def test_a_second_name_is_refused_where_it_could_change_a_verdict(tmp_path, words):
    refused(hbsbench(*words, cwd=tmp_path), "takes one value", "give it once")


def test_elsewhere_a_script_may_override_a_value(tmp_path):
    done = hbsbench("new-hash", "mine", "--output", "a.c", "--output", "b.c", cwd=tmp_path)
    assert (done.returncode, [path.name for path in tmp_path.iterdir()]) == (0, ["b.c"])
    assert done.stderr.endswith("--output was given 'a.c' and 'b.c', and the last one counts.\n")


def test_the_same_value_twice_and_a_value_that_looks_like_a_flag_are_no_repeats(capsys):
    context = click.Context(cli.hbsbench)
    gate = cli.hbsbench.get_command(context, "gate")
    repeats.check(gate, context, ["--base", "a", "--base=a", "--build", "--base", "--no-wait"])
    assert capsys.readouterr().err == ""
    repeats.check(gate, context, ["--threshold", "1", "--threshold", "5"])
    context.close()
    assert (
        capsys.readouterr().err == "--threshold was given '1' and '5', and the last one counts.\n"
    )
