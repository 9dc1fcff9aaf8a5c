"""What the start-up hook does for every Python of a generation."""

import subprocess
import sys
import venv
from contextlib import contextmanager

import pytest

from support.wheels import make_wheel
from support.world import World, run
from torchrig.install.guard.own_files import write_hook
from torchrig.sources.uv import find_binary
from torchrig.store.prefix import Prefix


def make_generation(prefix, number):
    generation = prefix.generation(number)
    venv.create(generation.path, symlinks=sys.platform != "win32")
    generation.own_files.mkdir()
    write_hook(generation.site_packages, [], [])
    return generation


@pytest.fixture
def prefix(tmp_path):
    made = Prefix(tmp_path / "my env")
    made.create()
    return made


@contextmanager
def waiting(python, *arguments):
    """A Python that has printed its first line, and now waits for one."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([python, *arguments], **pipes, encoding="utf-8") as child:
        assert child.stdout.readline() == "ready\n"
        yield child


def test_a_running_python_holds_its_generation_until_it_ends(prefix):
    fcntl = pytest.importorskip("fcntl")
    generation = make_generation(prefix, 1)
    (generation.path / "in-use").touch(0o444)
    code = "import gc; gc.collect(); print('ready', flush=True); input()"
    with (generation.path / "in-use").open("rb") as file:
        with waiting(generation.python, "-X", "dev", "-c", code) as child:
            with pytest.raises(BlockingIOError):
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            assert child.communicate("\n")[0] == ""
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def test_python_starts_in_silence_where_it_cannot_hold_its_generation(prefix):
    fcntl = pytest.importorskip("fcntl")
    generation = make_generation(prefix, 1)
    command = (generation.python, "-X", "dev", "-c", "print('started')")
    assert run(*command).output == "started\n"
    assert not (generation.path / "in-use").exists()
    with (generation.path / "in-use").open("wb") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        assert run(*command, timeout=60).output == "started\n"


def test_a_python_in_a_job_marks_its_generation_as_used(prefix, tool):
    generation = make_generation(prefix, 1)
    run(generation.python, "-c", "", env=tool.environment())
    assert not generation.used_marker.exists()
    run(generation.python, "-c", "", env=tool.environment({"SLURM_JOB_ID": "7"}))
    assert generation.used_marker.exists()


def through_current(prefix, generation):
    return prefix.path / "current" / generation.python.relative_to(generation.path)


@pytest.mark.parametrize("adopted", [False, True])
def test_a_python_started_through_current_keeps_its_generation_and_so_do_its_children(prefix, tmp_path, adopted):
    old, new = make_generation(prefix, 1), make_generation(prefix, 2)
    for generation in (old, new):
        (generation.site_packages / "inner").mkdir()
        (generation.site_packages / "inner.pth").write_text("inner\n", encoding="ascii")
        for module in ("outer.py", "inner/nested.py"):
            (generation.site_packages / module).write_text(f"print({generation.number})", encoding="ascii")
    prefix.link_current(old)
    python = through_current(prefix, old)
    code = "print('ready', flush=True); input(); import outer, nested, subprocess, sys; sys.stdout.flush()"
    if adopted:
        own = make_generation(Prefix(tmp_path / "own"), 1)
        write_hook(own.site_packages, [str(prefix.path / "current" / old.site_packages.relative_to(old.path))], [])
        python = own.python
    else:
        code += "; subprocess.run([sys.executable, '-c', 'import outer'])"
    with waiting(python, "-c", code) as child:
        prefix.link_current(new)
        assert child.communicate("\n")[0].split() == ["1"] * (2 if adopted else 3)


def test_uv_follows_current_to_the_next_generation(prefix, tmp_path, tool):
    wheel = make_wheel(tmp_path, "plain", "1.0")
    for generation in (make_generation(prefix, 1), make_generation(prefix, 2)):
        prefix.link_current(generation)
        command = ["pip", "install", "--cache-dir", tmp_path / "cache", "-p", through_current(prefix, generation)]
        assert run(find_binary(), *command, "--offline", wheel, env=tool.environment()).code == 0
        assert (generation.site_packages / "plain-1.0.dist-info").is_dir()


@pytest.mark.slow
def test_a_prefix_that_adopts_current_follows_it_and_holds_its_generation(tmp_path):
    fcntl = pytest.importorskip("fcntl")
    with World(tmp_path) as world:
        world.install()
        own = Prefix(tmp_path / "own")
        world.tool("install", "--prefix", own.path, "--adopt", through_current(world.prefix, world.active))
        world("add", "pillow")
        (world.active.path / "in-use").touch()
        code = "print('ready', flush=True); input(); import torch; print(torch.__file__)"
        with waiting(own.active().python, "-c", code) as child, (world.active.path / "in-use").open("rb") as file:
            with pytest.raises(BlockingIOError):
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            assert child.communicate("\n")[0].startswith(str(world.site))
