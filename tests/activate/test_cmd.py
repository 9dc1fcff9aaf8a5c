"""env.bat, in cmd.exe: Windows' own, or wine's."""

import json
import subprocess
import sys

import pytest

from support.activation import add_generation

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
    windows = {"platform": "windows-x86_64"}
    add_generation(folder / "one (x86)", "strix-halo", site=site, device_env={"HIP_VISIBLE_DEVICES": "1"}, **windows)
    add_generation(folder / "two", "pascal", **windows)
    snapshot = f'"{python}" -I -c "import json, os; print(json.dumps(dict(os.environ)))"'

    def run(*lines, code=0):
        done = batch(*(snapshot if line == "SNAPSHOT" else line for line in lines), code=code)
        return [json.loads(line) for line in done.stdout.splitlines()], done.stderr

    run.folder = folder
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


def test_a_prefix_with_no_generation_says_so(cmd):
    add_generation(cmd.folder / "three", "pascal", platform="windows-x86_64", switch=False)
    assert "has no active generation" in cmd(r"call three\env.bat", "exit /b %errorlevel%", code=1)[1]
