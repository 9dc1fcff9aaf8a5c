"""What the start-up hook does for every Python of a generation."""

import subprocess
import sys
import venv
from contextlib import contextmanager

import pytest

from support.world import run
from torchrig.install.guard import write_hook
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
