"""Each script is loaded into its real shell, which is then asked what it would complete."""

import json
import shlex
import subprocess
import sys

import pytest

from support.activation import Shell
from support.needs import program
from torchrig.commands.parsers import COMMANDS, build_parser
from torchrig.export import completion

CASES = {
    "torchrig det": ["detect"],
    "torchrig --dry": ["--dry-run"],
    "torchrig detect --sa": ["--save"],
    "torchrig install --recipe pas": ["pascal"],
    "torchrig --recipe my-si": ["my-site.yaml"],
    "torchrig export py": ["pylock"],
    "torchrig completion f": ["fish"],
}
# zsh completes only on a terminal, so a second zsh types into one.
ZSH_DRIVER = r"""
zmodload zsh/zpty
zpty shell zsh -f
zpty -w shell "PS1=; autoload -U compinit; compinit -uD; source ./completion.zsh"
zpty -w shell 'show() { print -r -- "<$BUFFER>" >> answers; BUFFER=; }; zle -N show; bindkey "^T" show'
for line in "$@"; zpty -w -n shell "$line"$'\t\C-t'
zpty -w shell exit
while zpty -r shell output; do :; done
cat answers
"""


def ask_bash(shell, script):
    lines = []
    for line in CASES:
        words = f"COMP_WORDS=({line}); COMP_CWORD={line.count(' ')}"
        lines.append(f'{words}; _torchrig; echo "${{COMPREPLY[*]}}"')
    output = shell.run("set +eu", shell.source(script), *lines).stdout
    return [line.split() for line in output.splitlines()]


def ask_fish(shell, script):
    lines = [f"echo (complete -C {shlex.quote(line)} | string split -f1 \\t)" for line in CASES]
    return [line.split() for line in shell.run(shell.source(script), *lines).stdout.splitlines()]


def ask_powershell(shell, script):
    matches = "(TabExpansion2 '{0}' {1}).CompletionMatches.ListItemText"
    lines = [f"ConvertTo-Json -Compress @({matches.format(line, len(line))})" for line in CASES]
    return [json.loads(line) for line in shell.run(shell.source(script), *lines).stdout.splitlines()]


def ask_zsh(shell, script):
    if sys.platform == "win32":
        pytest.skip("needs a POSIX terminal")
    command = [program("zsh"), "-fc", ZSH_DRIVER, "zsh", *CASES]
    done = subprocess.run(command, cwd=shell.scratch, capture_output=True, encoding="utf-8", timeout=120)
    return [[line.strip("<> =").split()[-1]] for line in done.stdout.splitlines()]


@pytest.mark.heavy
@pytest.mark.parametrize(
    ("name", "program_name", "suffix", "ask"),
    [("bash", "bash", "bash", ask_bash), ("zsh", "zsh", "zsh", ask_zsh), ("fish", "fish", "fish", ask_fish),
     ("powershell", "pwsh", "ps1", ask_powershell)],
)  # fmt: skip
def test_the_shell_completes_commands_options_recipes_and_files(tmp_path, name, program_name, suffix, ask):
    (tmp_path / "my-site.yaml").touch()
    script = tmp_path / f"completion.{suffix}"
    script.write_text(completion.script(name, {each: build_parser(each) for each in COMMANDS}), encoding="utf-8")
    answers = ask(Shell(program_name, tmp_path), script)
    # fish also offers what merely contains the typed text.
    typed = [line.split()[-1] for line in CASES]
    offered = [[word for word in words if word.startswith(start)] for words, start in zip(answers, typed, strict=True)]
    assert offered == list(CASES.values())


@pytest.mark.heavy
def test_the_command_prints_a_script_and_refuses_an_unknown_shell(tool):
    assert "complete -F _torchrig torchrig" in tool("completion", "bash").stdout
    assert "powershell" in tool("completion", "ksh", code=2).stderr
