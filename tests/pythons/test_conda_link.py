"""The child that links the conda Python."""

import json
import subprocess
import sys

import pytest

from torchrig.pythons import conda_link

CRASHES_AT_EXIT = """\
import atexit, os
atexit.register(os._exit, 139)
Subdir = str
async def install(records, folder, *_, **__):
    os.mkdir(folder)
"""


@pytest.mark.parametrize(("folder", "linked"), [("python", True), ("absent/python", False)])
def test_only_the_linking_decides_its_exit_status(tmp_path, folder, linked):
    (tmp_path / "rattler.py").write_text(CRASHES_AT_EXIT, encoding="utf-8")
    order = dict.fromkeys(("rattler", "archives", "unpacked"), str(tmp_path))
    order |= {"packages": [], "subdir": "linux-64", "folder": str(tmp_path / folder)}
    command = [sys.executable, "-I", conda_link.__file__]
    done = subprocess.run(command, input=json.dumps(order), capture_output=True, encoding="utf-8")
    assert (done.returncode == 0) == (tmp_path / folder).is_dir() == linked, done.stderr
