"""Any line of text, quoted for a language, comes back from its real interpreter as it was."""

import random
import subprocess

import pytest

from support.activation import SNAPSHOT, Shell, posix_only
from support.needs import program
from torchrig.activate import quoting

_PIECES = [*" '\"\\`$!#%&;|<>()[]{}*?~^=-,@a0n\xe9\u2018\u201d\U0001f600", "$HOME", "$(id)", "!!", "\\!"]
_random = random.Random(0)
TEXTS = ["=ls", "~", "-n", *("".join(_random.choices(_PIECES, k=_random.randint(1, 8))) for _ in range(300))]


@pytest.mark.parametrize("name", ["bash", "dash", "zsh", "tcsh", "fish", pytest.param("pwsh", marks=pytest.mark.heavy)])
def test_shells(name, tmp_path):
    shell = Shell(name, tmp_path)
    [seen] = shell.run(*(shell.export(f"V{number}", text) for number, text in enumerate(TEXTS)), SNAPSHOT).snapshots
    assert [seen[f"V{number}"] for number in range(len(TEXTS))] == TEXTS


@posix_only
def test_tcl():
    script = "fconfigure stdout -translation binary\n" + "".join(f"puts stdout {quoting.tcl(text)}\n" for text in TEXTS)
    done = subprocess.run([program("tclsh")], input=script, capture_output=True, encoding="utf-8")
    assert done.stdout.splitlines() == TEXTS


def test_a_reason_cannot_run_on_into_the_next_line():
    assert quoting.comment("two\nlines \\ \\") == "two lines"
