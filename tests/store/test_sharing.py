"""A prefix installed with --shared, as other users find it."""

import os
import shlex
import stat
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from support.activation import posix_only
from support.needs import RIGS, ROOT, program
from support.world import World, open_folder, run
from torchrig.base.errors import InputError
from torchrig.sources import tool_packages
from torchrig.store.prefix import Prefix
from torchrig.store.sharing import check_shareable, open_up

pytestmark = posix_only


@contextmanager
def umask(value):
    before = os.umask(value)
    try:
        yield
    finally:
        os.umask(before)


@pytest.fixture
def public():
    with open_folder() as folder, umask(0o022):
        yield Path(folder)


def test_a_closed_parent_is_named_also_behind_a_link(public):
    check_shareable(Prefix(public / "new" / "env"))
    (public / "closed").mkdir(mode=0o700)
    (public / "closed" / "inner").mkdir()
    (public / "link").symlink_to(public / "closed" / "inner")
    for path in (public / "closed" / "new" / "env", public / "link" / "env"):
        with pytest.raises(InputError, match="closed is closed to them") as refusal:
            check_shareable(Prefix(path))
        assert "chmod o+x" in refusal.value.finding.hint
    assert sorted(os.listdir(public)) == ["closed", "link"]


def test_a_umask_that_hides_files_is_refused(public):
    with umask(0o077), pytest.raises(InputError, match="umask 077"):
        check_shareable(Prefix(public / "env"))


def test_opening_up_keeps_the_owners_bits_and_follows_no_link(public):
    modes = {"secret": (0o600, 0o644), "program": (0o770, 0o755), "guarded": (0o400, 0o444), "loose": (0o666, 0o644)}
    (public / "env").mkdir(mode=0o700)
    for name, (mode, _) in modes.items():
        (public / "env" / name).touch()
        (public / "env" / name).chmod(mode)
    (public / "outside").mkdir(mode=0o700)
    (public / "env" / "link").symlink_to(public / "outside")
    open_up(Prefix(public / "env"))
    expected = {"env": 0o755, "outside": 0o700} | {f"env/{name}": after for name, (_, after) in modes.items()}
    assert {name: stat.S_IMODE((public / name).stat().st_mode) for name in expected} == expected


@pytest.mark.heavy
def test_a_second_user_works_in_it_with_no_network_and_no_way_into_the_admins_home(public, tmp_path, monkeypatch):
    if sys.platform != "linux" or os.geteuid() != 0:
        pytest.skip("becoming another user needs Linux and root")
    tmp_path.chmod(0o700)
    monkeypatch.setenv("TORCHRIG_HOME", str(RIGS / "extras"))
    rattler = Path(tool_packages.require("rattler").__file__).parents[1]  # The world's index does not have it.
    with World(tmp_path) as world:
        world.tool.env["PYTHONPATH"] = f"{ROOT / 'installer'}:{rattler}"
        world.prefix = Prefix(public / "site software" / "env")
        world.publish("einops")
        with umask(0o002):
            world.install("--shared")
        with umask(0o077):
            world("add", "einops")
    paths = [path for path in world.prefix.path.rglob("*") if not path.is_symlink()]
    assert not [path for path in paths if path.stat().st_mode & 0o026 != 0o004]

    script = f"""
        set -euo pipefail
        source {shlex.quote(str(world.prefix.path / "slurm.sh"))}
        python -m torchrig_runtime.smoke --device cpu >/dev/null
        python -c 'import einops, sys; print(sys.base_prefix); print(einops.__cached__)'
        if touch "$VIRTUAL_ENV/mine" 2>/dev/null || ls {shlex.quote(str(tmp_path))} 2>/dev/null; then exit 9; fi
    """
    (public / "scratch").mkdir()
    (public / "scratch").chmod(0o777)
    nobody = [program("unshare"), "--net", program("setpriv"), "--reuid=65534", "--regid=65534", "--clear-groups"]
    variables = {"PATH": "/usr/bin:/bin", "HOME": "/nonexistent", "TMPDIR": str(public / "scratch")}
    done = run(*nobody, "bash", "-c", script, env=variables, cwd=public)
    assert (done.code, done.stderr) == (0, "")
    python, bytecode = map(Path, done.stdout.splitlines())
    assert python.is_relative_to(world.prefix.path) and bytecode.is_file()
