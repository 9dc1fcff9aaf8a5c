"""Where results go: files and folders that are named, full disks, and readers that have left."""

import os
import subprocess

import pytest

full_disk = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")


def start(tool, *arguments, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    env = tool.environment({"PYTHONUNBUFFERED": None})
    return subprocess.run(tool.command(*arguments), env=env, encoding="utf-8", **streams)


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


@full_disk
@pytest.mark.parametrize("arguments", ["--version", "--version --json", "list --help"])
def test_output_to_a_full_disk_is_a_plain_error(tool, arguments):
    with open("/dev/full", "wb") as full:
        done = start(tool, *arguments.split(), stdout=full)
    assert done.returncode == 1
    assert [line.partition(":")[0] for line in done.stderr.splitlines()] == ["error", "hint"]
    assert "No space left" in done.stderr


@pytest.mark.parametrize("arguments", ["--version", "list --help"])
def test_a_reader_that_has_left_is_no_error(tool, closed_pipe, arguments):
    done = start(tool, *arguments.split(), stdout=closed_pipe)
    assert (done.returncode, done.stderr) == (0, "")


def test_an_error_keeps_its_answer_and_exit_code_when_nobody_reads_the_talk(tool, closed_pipe):
    done = start(tool, "verify", "--json", stderr=closed_pipe)
    assert done.returncode == 2 and '"no-environment"' in done.stdout


@pytest.mark.heavy
def test_an_install_outlives_its_reader_and_exports_to_a_new_folder(world, closed_pipe):
    arguments = ("--recipe", world.recipe, "--prefix", world.prefix.path)
    assert start(world.tool, *arguments, stdout=closed_pipe, stderr=closed_pipe).returncode == 0
    assert world.active.number == 1

    world("export", "uv", "-o", "new/folder/", cwd=world.folder)
    assert "[project]" in (world.folder / "new/folder/pyproject.toml").read_text(encoding="utf-8")
    world("export", "requirements", "-o", "new/file", cwd=world.folder)
    assert "torch" in (world.folder / "new/file").read_text(encoding="utf-8")
    assert "is a file" in world("export", "requirements", "-o", "new/file/", cwd=world.folder, code=2).stderr
    assert "empty" in world("export", "requirements", "-o", "", cwd=world.folder, code=2).stderr


@pytest.mark.parametrize("command", ["bundle --recipe none -o", "doctor --quick --report"])
def test_a_folder_is_not_taken_for_a_file(tool, tmp_path, command):
    assert tool(*command.split(), "new/", "--json", cwd=tmp_path, code=2).json["error"]["code"] == "bad-output"
    assert not (tmp_path / "new").exists()
