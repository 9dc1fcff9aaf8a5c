import errno
import json
import platform
import sys

import pytest

from torchrig.base.errors import RigError
from torchrig.store import lock
from torchrig.store.prefix import Prefix


@pytest.fixture
def prefix(tmp_path):
    made = Prefix(tmp_path / "prefix")
    made.create()
    return made


def leave_holder(prefix, host):
    holder = {"format": 1, "pid": 4242, "host": host, "command": "add x", "since": "2026-01-01 00:00:00"}
    (prefix.own_files / "holder.json").write_text(json.dumps(holder), encoding="utf-8")


def test_a_dead_holder_on_this_host_is_taken_over(prefix):
    leave_holder(prefix, platform.node())
    with lock.hold(prefix, "repair"):
        assert json.loads((prefix.own_files / "holder.json").read_text(encoding="utf-8"))["command"] == "repair"
    assert not (prefix.own_files / "holder.json").exists()


def test_a_holder_on_another_host_is_never_taken_over_although_the_file_lock_is_free(prefix):
    leave_holder(prefix, "login7")
    with pytest.raises(RigError, match=r"pid 4242 on login7 \(`add x`") as busy, lock.hold(prefix, "repair"):
        pass
    assert "holder.json" in busy.value.finding.hint


@pytest.mark.skipif(sys.platform == "win32", reason="flock is POSIX's")
@pytest.mark.parametrize("number", [errno.ENOSYS, errno.ENOLCK])
def test_a_filesystem_without_locks_stops_the_command(prefix, monkeypatch, number):
    def no_locks(*_):
        raise OSError(number, "no locks here")

    monkeypatch.setattr("fcntl.flock", no_locks)
    with pytest.raises(RigError, match="cannot lock"), lock.hold(prefix, "install"):
        pass
