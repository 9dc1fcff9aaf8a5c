"""`uninstall` removes what torchrig made, and only that."""

import os
import subprocess
import sys

import pytest

from support.world import snapshot

pytestmark = pytest.mark.heavy


def test_it_removes_the_prefix_and_its_kernels_and_no_others(world):
    world.tool.env["JUPYTER_DATA_DIR"] = jupyter = world.folder / "jupyter"
    other = world.folder / "other"
    world.tool("install", "--recipe", world.recipe, "--prefix", other)
    world.tool("kernel", "--prefix", other)
    world.install()
    world("kernel")
    world("kernel", "--dir", world.folder / "hub")

    assert world.tool("uninstall", "--yes", "--json", code=2).json["error"]["code"] == "usage"
    assert world("uninstall", "--json", code=2).json["error"]["code"] == "not-confirmed"
    assert world("uninstall", "--yes", "--json").json["files_kept"] == []
    assert not world.prefix.path.exists() and not os.listdir(world.folder / "hub")
    assert os.listdir(jupyter / "kernels") == ["torchrig-other"]
    assert [each["prefix"] for each in world.tool("envs", "--json").json["environments"]] == [str(other)]
    world.tool("verify", "--deep", "--prefix", other)


def test_the_users_files_stay_and_are_named(world):
    world.publish("einops")
    world.install()
    (world.active.path / "nltk_data").mkdir()
    (world.active.path / "nltk_data/words.txt").write_text("mine", encoding="utf-8")
    world("add", "einops")
    (world.prefix.path / "notes.txt").write_text("mine", encoding="utf-8")
    world.prefix.env_file.write_text("edited", encoding="utf-8")

    said = world("uninstall", "--yes").stdout

    left = {"generations/2/nltk_data/words.txt": b"mine", "notes.txt": b"mine", world.prefix.env_file.name: b"edited"}
    assert snapshot(world.prefix.path) == left
    assert all(name in said for name in ("nltk_data", "notes.txt", world.prefix.env_file.name))


def test_it_refuses_an_environment_that_is_in_use(world):
    world.install()
    command = [world.active.python, "-c", "import sys; print(flush=True); sys.stdin.read()"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as running:
        running.stdout.readline()
        assert world("uninstall", "--yes", "--json", code=1).json["error"]["code"] == "in-use"
        running.stdin.close()
    other = world.folder / "other"
    world.tool("install", "--adopt", world.active.python, "--prefix", other)
    assert str(other) in world("uninstall", "--yes", code=1).stderr
    world("verify", "--deep")


@pytest.mark.skipif(sys.platform == "win32", reason="it answers on a pseudo-terminal")
def test_on_a_terminal_it_asks_first(world):
    world.install()
    for answer, code in ((b"\n", 2), (b"y\n", 0)):
        keyboard, terminal = os.openpty()
        os.write(keyboard, answer)
        command = world.tool.command("uninstall", "--prefix", world.prefix.path)
        done = subprocess.run(command, stdin=terminal, env=world.tool.environment(), capture_output=True)
        os.close(keyboard), os.close(terminal)
        assert (done.returncode, world.prefix.path.exists()) == (code, code != 0), done.stderr
