"""Every way into a broken environment fails, with a `repair` command that works when pasted."""

import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.activation import SNAPSHOT, Shell, add_generation, posix_only
from torchrig import cli
from torchrig.activate import entry, files, launch
from torchrig.base.errors import RigError
from torchrig.store.prefix import Prefix

pytestmark = posix_only
DAMAGES = {"base": "python", "config": "python", "wiped": "files", "moved": "moved"}
SHELLS = ["bash", "dash", "zsh", "tcsh", "fish", pytest.param("pwsh", marks=pytest.mark.heavy)]


def damaged(tmp_path, damage):
    """Returns where the prefix is afterwards."""
    prefix = tmp_path / "it's my $env é"
    generation = add_generation(prefix)
    if damage == "base":
        generation.python.unlink()
        generation.python.symlink_to(tmp_path / "uninstalled/python3")
    elif damage == "config":
        (generation.path / "pyvenv.cfg").unlink()
    elif damage == "wiped":
        shutil.rmtree(generation.path)
        generation.path.mkdir()
    return prefix.rename(tmp_path / "Bob's new place") if damage == "moved" else prefix


@pytest.mark.parametrize("damage", DAMAGES)
@pytest.mark.parametrize("name", SHELLS)
def test_an_env_file_fails_and_its_hint_can_be_pasted(tmp_path, name, damage):
    shell, prefix = Shell(name, tmp_path), damaged(tmp_path, damage)
    (prefix / ".torchrig/tool").write_text("/usr/bin/printf '%s\\n'\n", encoding="utf-8")
    said = shell.run(shell.enter(prefix), code=1).stderr
    assert entry.PROBLEMS[DAMAGES[damage]] in said
    pasted = shell.run(next(line for line in said.splitlines() if " repair " in line)).stdout.splitlines()
    assert pasted == ["repair", "--prefix", str(prefix)]


@pytest.mark.parametrize("damage", ["base", "moved"])
@pytest.mark.parametrize("file", ["slurm.sh", "current/bin/activate"])
def test_the_other_files_fail_too_and_change_nothing(tmp_path, file, damage):
    shell, prefix = Shell("bash", tmp_path), damaged(tmp_path, damage)
    session = shell.run(SNAPSHOT, f"{shell.source(prefix / file)} || echo failed", SNAPSHOT)
    assert (session.stdout, session.snapshots[1]) == ("failed\n", session.snapshots[0])
    assert shlex.split(session.stderr.splitlines()[1]) == ["torchrig", "repair", "--prefix", str(prefix)]


@pytest.mark.heavy
@pytest.mark.parametrize("damage", DAMAGES)
def test_run_starts_no_other_python(tool, tmp_path, damage):
    prefix = damaged(tmp_path, damage)
    refused = tool("run", "--prefix", prefix, "--", "python3", "-c", "print('ran')", code=1)
    assert refused.stdout == "" and f"repair --prefix {shlex.quote(str(prefix))}" in refused.stderr


@pytest.mark.heavy
def test_the_hint_of_an_installed_env_file_mends_a_moved_prefix(world, tmp_path):
    world.install()
    shell, moved = Shell("bash", tmp_path), world.prefix.path.rename(tmp_path / "new place")
    hint = shell.run(shell.enter(moved), code=1).stderr.splitlines()[1]
    subprocess.run(hint, shell=True, check=True, cwd="/", env=world.tool.environment({}))
    assert shell.run(shell.enter(moved), SNAPSHOT).snapshots[0]["VIRTUAL_ENV"] == str(moved / "generations/2")


def test_env_prints_no_block_for_a_python_that_has_become_another(tmp_path, capsys):
    generation = add_generation(tmp_path / "prefix")
    (tmp_path / "python3.99").touch(0o755)
    generation.python.unlink()
    generation.python.symlink_to(tmp_path / "python3.99")
    assert cli.main(["env", "--prefix", str(tmp_path / "prefix"), "--json"]) == 1
    error = json.loads(capsys.readouterr().out)["error"]
    assert "has become 3.99" in error["message"] and "repair" in error["hint"]


@pytest.mark.parametrize(
    ("name", "words"), [("python3.99", "in the environment"), ("pip", "in the environment"), ("tqdm", "cannot be run")]
)
def test_run_does_not_take_another_pythons_program_from_path(tmp_path, monkeypatch, name, words):
    generation = add_generation(tmp_path / "prefix")
    (generation.scripts / "tqdm").touch(0o644)
    (tmp_path / name).touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(RigError, match=words):
        launch.exec_inside([name], generation, generation.receipt(), gpus=None, slurm=False)


def test_a_prefix_that_is_reached_through_a_link_has_not_moved(tmp_path):
    add_generation(tmp_path / "prefix")
    (tmp_path / "link").symlink_to("prefix")
    entry.check(Prefix(tmp_path / "link").active())
    (tmp_path / "prefix").rename(tmp_path / "new")
    with pytest.raises(RigError, match=f"moved or copied from {tmp_path / 'prefix'}"):
        entry.check(Prefix(tmp_path / "new").active())


@pytest.mark.heavy
def test_a_windows_prefix_in_powershell(tmp_path, monkeypatch):
    """The last screen's line enters it, until the Python that it was made from is uninstalled."""
    generation = add_generation(tmp_path / "it's Zo\xeb\u2019s", "strix-halo", platform="windows-x86_64")
    base = tmp_path / "Pyth\xf6n [3]/python.exe"
    for file in (base, generation.path / "Scripts/python.exe"):
        file.parent.mkdir()
        file.touch()
    (generation.path / "pyvenv.cfg").write_text(f"home = {base.parent}\nuv = 1\n", encoding="utf-8")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        patch.delenv("PROMPT", raising=False)
        line, in_cmd, file = (text for _, text in files.activation_choices(Prefix(generation.path.parents[1])))
    assert Path(file).is_file() and in_cmd.startswith("call ")
    # PowerShell has execution policies on Windows only. Here the arguments are only bound to the real cmdlet.
    policy, _, enter = line.partition("; ")
    command = f"{{{policy}}}.Ast.EndBlock.Statements[0].PipelineElements[0]"
    bound = f"[Management.Automation.Language.StaticParameterBinder]::BindCommand({command})"
    shell = Shell("pwsh", tmp_path)
    show = "$b.BindingExceptions.Count; 'ExecutionPolicy', 'Scope' | % { $b.BoundParameters[$_].ConstantValue }"
    session = shell.run(f"$b = {bound}", show, enter, SNAPSHOT)
    assert session.stdout.split() == ["0", "RemoteSigned", "Process"]
    assert session.snapshots[0]["VIRTUAL_ENV"] == str(generation.path)
    base.unlink()
    assert entry.PROBLEMS["python"] in shell.run(enter, code=1).stderr
