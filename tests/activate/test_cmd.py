"""env.bat, in cmd.exe: Windows' own, or wine's."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from support.activation import add_generation
from torchrig.activate.entry import PROBLEMS

pytestmark = pytest.mark.heavy
TEXT = "a b&c|d<e>f^g(h)%PATH%!x"


@pytest.fixture(scope="module")
def cmd(tmp_path_factory):
    """Runs batch lines in a folder with an accent in its name, which holds the prefixes `one` and `two`."""
    if sys.platform == "win32":
        folder = tmp_path_factory.mktemp("cmd") / "Zoë Åström"

        def batch(*lines, code=0):
            (folder / "script.bat").write_text("\n".join(["@echo off", *lines, ""]), "ascii")
            done = subprocess.run(["cmd", "/c", "script.bat"], cwd=folder, capture_output=True, encoding="oem")
            assert done.returncode == code, done.stdout + done.stderr
            return done

        yield _with_prefixes(folder, batch, sys.executable)
        return
    from support import wine
    from support.needs import RIGS

    with wine.session() as windows:
        yield _with_prefixes(windows.profile, windows.batch, wine.windows_path(RIGS / "wine/python/python.exe"))


def _with_prefixes(folder, batch, python):
    site = {"env": {"SITE_TEXT": TEXT, "SITE_DATA": r"{home}\data", "MINE": "site"}}

    def add(name, recipe="pascal", **fields):
        generation = add_generation(folder / name, recipe, platform="windows-x86_64", **fields)
        batch(rf'"{python}" -m venv --without-pip "{name}\generations\1"')
        return generation

    add("one (x86)", "strix-halo", site=site, device_env={"HIP_VISIBLE_DEVICES": "1"})
    add("two")
    snapshot = f'"{python}" -I -c "import json, os; print(json.dumps(dict(os.environ)))"'

    def run(*lines, code=0):
        done = batch(*(snapshot if line == "SNAPSHOT" else line for line in lines), code=code)
        return [json.loads(line) for line in done.stdout.splitlines()], done.stderr

    run.folder, run.add, run.batch, run.snapshot = folder, add, batch, snapshot
    return run


ONE, TWO = r'call "one (x86)\env.bat"', r"call two\env.bat"


def test_activation_sets_the_variables_and_deactivate_restores_them(cmd):
    users = ('set "MINE=mine"', 'set "UV_CONSTRAINT=mine.txt"', r'set "PYTHONHOME=C:\a & b"')
    lines = (*users, "SNAPSHOT", ONE, "SNAPSHOT", ONE, "SNAPSHOT", "call deactivate", "SNAPSHOT")
    (before, inside, twice, after), _ = cmd(*lines)
    assert inside["VIRTUAL_ENV"].endswith(r"\Zoë Åström\one (x86)\generations\1")
    first, rest = inside["PATH"].split(";", 1)
    assert first.startswith(inside["VIRTUAL_ENV"]) and rest == before["PATH"]
    guard, mine = inside["UV_CONSTRAINT"].split(" ")
    assert guard.endswith("one%20%28x86%29/generations/1/torchrig/constraints.txt") and mine == "mine.txt"
    assert (inside["SITE_TEXT"], inside["SITE_DATA"]) == (TEXT, rf"{before['USERPROFILE']}\data")
    assert (inside["PYTHONUTF8"], inside["MINE"], inside["HIP_VISIBLE_DEVICES"]) == ("1", "mine", "1")
    assert "PYTHONHOME" not in inside
    assert (cmd.folder / "one (x86)/generations/1/torchrig/used").exists()
    assert twice == inside
    assert after == before


def test_another_prefix_replaces_the_first(cmd):
    (direct, by_way_of_another), _ = cmd(TWO, "SNAPSHOT", ONE, TWO, "SNAPSHOT")
    assert by_way_of_another == direct


def test_a_users_mask_stays(cmd):
    [inside], _ = cmd('set "CUDA_VISIBLE_DEVICES=0"', ONE, "SNAPSHOT")
    assert "HIP_VISIBLE_DEVICES" not in inside


def test_the_prompt_names_the_recipe_unless_that_is_switched_off(cmd):
    lines = ('set "PROMPT=mine$G"', ONE, TWO, "SNAPSHOT", "call deactivate", "SNAPSHOT")
    seen, _ = cmd(*lines, "set VIRTUAL_ENV_DISABLE_PROMPT=1", ONE, "SNAPSHOT")
    assert [variables["PROMPT"] for variables in seen] == ["(pascal) mine$G", "mine$G", "mine$G"]


def test_the_file_to_double_click_opens_a_terminal_inside_the_environment(cmd):
    typed = 'if "%CD%"=="%USERPROFILE%" echo "%VIRTUAL_ENV%" at home\nexit\n'
    (cmd.folder / "typed.txt").write_text(typed, "ascii", newline="\r\n")
    done = cmd.batch('cd "one (x86)"', r"cmd /c .\terminal.bat <..\typed.txt")
    assert r'one (x86)\generations\1" at home' in done.stdout and "(strix-halo) " in done.stdout, done


@pytest.mark.parametrize("problem", PROBLEMS)
def test_a_broken_prefix_is_not_entered_and_names_repair(cmd, problem):
    generation, name = cmd.add(problem), problem
    (cmd.folder / name / ".torchrig/tool").write_text("py install.py\n", "utf-8", newline="\n")
    if problem == "inactive":
        (cmd.folder / name / "active").unlink()
    elif problem == "files":
        shutil.rmtree(generation.own_files)
    elif problem == "python":
        (generation.path / "pyvenv.cfg").write_text("home = C:\\uninstalled\n", "ascii")
    else:
        name = (cmd.folder / name).rename(cmd.folder / "new place").name
    lines = (rf'call "{name}\env.bat"', "set code=%errorlevel%", "SNAPSHOT", "exit /b %code%")
    [after], said = cmd(*lines, code=1)
    assert "VIRTUAL_ENV" not in after and PROBLEMS[problem] in said
    assert re.search(rf'^  py install.py repair --prefix "\w:.*\\{name}" *$', said, re.MULTILINE), said
