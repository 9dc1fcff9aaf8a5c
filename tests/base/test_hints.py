"""Hints are pasted into a shell, in another folder, while another prefix is the default."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support.needs import ROOT
from support.world import run
from torchrig import cli
from torchrig.base import hints
from torchrig.base.errors import Finding
from torchrig.base.hints import pasteable, tool_command
from torchrig.store.prefix import Prefix

PYTHON = Path(sys.executable)


def paste(text, word, tool, env=None):
    """Run the command with that word, of those between backticks."""
    line = next(line for line in re.findall("`([^`]+)`", text) if f" {word}" in line)
    (elsewhere := tool.home.parent / "elsewhere").mkdir(exist_ok=True)
    options = {"env": tool.environment(env), "cwd": elsewhere, "encoding": "utf-8"}
    done = subprocess.run(line, shell=True, capture_output=True, **options)
    assert done.returncode == 0, f"{line}\n{done.stderr}"
    return done.stdout


@pytest.mark.heavy
def test_a_pasted_hint_acts_on_its_own_prefix(world):
    world.prefix, other = Prefix(world.folder / "ada's rig (1)"), Prefix(world.folder / "other")
    world.publish("einops")
    world.install()
    world("add", "einops")
    by_default = world.tool("rollback").stderr
    world.tool("install", "--recipe", world.recipe, "--prefix", other.path)
    world.tool("add", "einops")
    world.tool("rollback")

    paste(by_default, "rollback 2", world.tool)
    assert (world.active.number, other.active().number) == (2, 1)

    other.remember()
    by_flag = world.tool("rollback", "1", "--prefix", world.prefix.path.name, cwd=world.folder).stderr
    paste(by_flag, "rollback 2", world.tool)
    assert (world.active.number, other.active().number) == (2, 1)

    world.prefix.active_file.unlink()
    other.remember()
    paste(world("run", "--", "python", code=1).stderr, "repair", world.tool)
    assert (world.active.number >= 2, other.active().number) == (True, 1)


@pytest.mark.parametrize(
    ("start", "folder", "path"),
    [
        (["install.py"], ROOT, ""),
        (["install.py"], ROOT, str(PYTHON.parent)),
        (["-m", "torchrig"], ROOT / "installer", ""),
    ],
)
def test_a_pasted_hint_starts_the_tool_from_any_folder(tool, start, folder, path):
    env = {"PYTHONPATH": None, "PATH": path}
    refused = run(PYTHON, *start, "install", "--recipe", "none", env=tool.environment(env), cwd=folder)
    assert "pascal" in paste(refused.stderr, "recipes", tool, env)
    assert (str(PYTHON) in refused.stderr) == (not path)


def test_a_torchrig_command_that_is_not_on_the_path_is_named_in_full(tmp_path, monkeypatch):
    program = tmp_path / ("torchrig.exe" if os.name == "nt" else "torchrig")
    program.touch(0o755)
    monkeypatch.setattr("sys.argv", [str(program)])
    assert tool_command("list") == pasteable([program, "list"])
    monkeypatch.setenv("PATH", str(tmp_path))
    assert tool_command("list") == "torchrig list"


def test_windows_gets_its_launcher_and_its_quotes(monkeypatch):
    with monkeypatch.context() as windows:
        windows.setattr("sys.argv", ["install.py"])
        windows.setattr("shutil.which", {"py": "C:/Windows/py.exe"}.get)
        windows.setattr("sys.platform", "win32")
        line = tool_command("add", "numpy>=2", "C:\\R&D\\", "a b")
    assert line.startswith("py ") and line.endswith(r'install.py add "numpy>=2" "C:\R&D\\" "a b"')


@pytest.mark.parametrize("command", cli.COMMANDS)
def test_exactly_the_commands_that_take_a_prefix_are_given_it(command, tmp_path):
    hints.about(tmp_path)
    takes_one = "--prefix DIR" in cli.build_parser(command).format_usage()
    assert ("--prefix" in tool_command(command)) == takes_one
    assert Finding("x", "note", "", f"see `torchrig {command}`").hint == f"see `{tool_command(command)}`"


@pytest.mark.parametrize(
    ("written", "pasted"),
    [
        ("run -- python a.py --prefix b", "run {} -- python a.py --prefix b"),
        ("install --prefix other", "install --prefix other"),
        ("export --help", "export --help"),
    ],
)
def test_the_prefix_goes_where_the_tool_reads_it(written, pasted, tmp_path):
    hints.about(tmp_path)
    expected = "torchrig " + pasted.format(pasteable(["--prefix", tmp_path]))
    assert tool_command(*written.split()) == expected
    assert hints.spell(hints.spell(f"`torchrig {written}`")) == f"`{expected}`"


def test_a_hint_keeps_the_config_file(tool, tmp_path):
    (tmp_path / "site.yaml").write_text("prefix: rig\n", encoding="utf-8")
    hint = tool("verify", "--config", "site.yaml", "--json", cwd=tmp_path, code=2).json["error"]["hint"]
    assert pasteable(["install", "--prefix", tmp_path / "rig", "--config", tmp_path / "site.yaml"]) in hint
