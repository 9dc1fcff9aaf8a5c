"""The conda lock, and installing a Python from it."""

import hashlib
import io
import json
import os
import subprocess
import tarfile
import threading
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from support.needs import RIGS, program
from torchrig.base.errors import InputError, RigError
from torchrig.dist.target import host_platform
from torchrig.locks import conda as lock
from torchrig.locks.conda import locked_version
from torchrig.pythons import conda, conda_config
from torchrig.recipes import load
from torchrig.sources.user_config import UserSources

LINUX = "linux-x86_64"


@pytest.fixture
def rattler(monkeypatch):
    """py-rattler is fetched once, for all tests."""
    from torchrig.sources import tool_packages

    with monkeypatch.context() as patch:
        patch.setenv("TORCHRIG_HOME", str(RIGS / "extras"))
        tool_packages.require("rattler")


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A recipe whose lock names one tiny `python` package, which lies in the channel folder tmp_path/mirror."""
    members = {
        "info/index.json": json.dumps({"name": "python", "version": "3.11.99", "build": "0", "build_number": 0}),
        "info/paths.json": json.dumps(
            {"paths_version": 1, "paths": [{"_path": "bin/python3", "path_type": "hardlink"}]}
        ),
        "bin/python3": "a stand-in",
    }
    path = tmp_path / "mirror/conda-forge/linux-64/python-3.11.99-0.tar.bz2"
    path.parent.mkdir(parents=True)
    with tarfile.open(path, "w:bz2") as archive:
        for name, text in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    package = lock.CondaPackage.at(path.as_uri(), hashlib.sha256(path.read_bytes()).hexdigest(), "0" * 32)
    (tmp_path / "envs/site").mkdir(parents=True)
    (tmp_path / "envs/site/conda.json").write_text(lock.render({LINUX: [package]}), encoding="utf-8")
    (tmp_path / "site.yaml").write_text("extends: cpu\npython: 3.11.99", encoding="utf-8")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("CONDA_CHANNEL_ALIAS", (tmp_path / "mirror").as_uri())
    return load.load(str(tmp_path / "site.yaml")), tmp_path / "site.yaml", LINUX


@contextmanager
def serving(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def with_python(specifier):
    return replace(load.load("cpu"), python=specifier)


def test_the_locked_version_is_one_that_the_recipe_admits():
    assert locked_version(load.load("mi300"), None, LINUX) == "3.10.11"
    assert locked_version(load.load("strix-halo"), None, "windows-x86_64").startswith("3.12.")
    assert locked_version(with_python("==3.11.*"), None, LINUX) == "3.11"


@pytest.mark.parametrize(
    ("specifier", "spec"),
    [
        ("==3.10.11", "python ==3.10.11"),
        (">=3.10", "python 3.12.*"),
        (">=3.10,<3.12", "python 3.11.*"),
        (">=3.13.2", "python 3.13.*,>=3.13.2"),
    ],
)
def test_a_range_asks_conda_for_the_version_nearest_3_12(specifier, spec):
    assert lock.match_spec(with_python(specifier)) == spec


@pytest.mark.parametrize("damage", [("{", "["), ('"python"', '"other"'), ('"build": "0"', '"build": "../0"')])
def test_a_damaged_lock_is_refused(site, tmp_path, damage):
    path = tmp_path / "envs/site/conda.json"
    path.write_text(path.read_text(encoding="utf-8").replace(*damage), encoding="utf-8")
    with pytest.raises(InputError, match="is damaged"):
        locked_version(*site)


@pytest.mark.parametrize(
    ("text", "mirrors"),
    [
        ("channels: [conda-forge, defaults]", []),
        ("channel_alias: https://m.example/conda/", ["https://m.example/conda/conda-forge"]),
        ("custom_channels: {conda-forge: https://m.example/cloud}", ["https://m.example/cloud/conda-forge"]),
        ("channels: [https://m.example/main, https://m.example/conda-forge-remote/]", ["https://m.example/conda-forge-remote"]),
        ("mirrored_channels:\r\n  conda-forge: [https://a.example/c, https://b.example/c]", ["https://a.example/c", "https://b.example/c"]),
        ("channel_alias: https://m.example/t/${TOKEN}", ["https://m.example/t/abc/conda-forge"]),
        ("", []),
    ],
)  # fmt: skip
def test_the_users_mirror_is_read_from_condarc(site, tmp_path, monkeypatch, text, mirrors):
    monkeypatch.setenv("TOKEN", "abc")
    (tmp_path / ".condarc").write_text(text, encoding="utf-8-sig", newline="")
    assert conda_config.channel_mirrors(conda_config.read({}), "conda-forge") == mirrors


def test_condas_proxy_and_certificates_outrank_pips():
    pip = UserSources(proxy="http://pip.example", cert="pip.pem")
    assert conda_config.connection({}, pip, ["https://m.example/c"]) == pip
    own = conda_config.connection({"proxy_servers": {"https": "http://c.example"}, "ssl_verify": "ca.pem"}, pip, [])
    assert (own.proxy, own.cert) == ("http://c.example", "ca.pem")
    assert conda_config.connection({"ssl_verify": "False"}, pip, ["https://m.example/c"]).trusted_hosts == (
        "m.example",
    )


@pytest.mark.heavy
def test_it_installs_from_the_users_mirror_once_and_again_after_a_crash(rattler, site, tmp_path, monkeypatch):
    folder = tmp_path / "python" / "3.11.99"
    with serving(tmp_path / "mirror") as url:
        monkeypatch.setenv("CONDA_CHANNEL_ALIAS", url)
        python = conda.install_python(*site, folder)
        (folder / conda.MARKER).unlink()
        python.write_text("half", encoding="utf-8")
        assert conda.install_python(*site, folder).read_text(encoding="utf-8") == "a stand-in"
    assert conda.install_python(*site, folder) == python
    assert python.stat().st_nlink == 1 and [path for path in folder.parent.iterdir() if path.is_dir()] == [folder]


@pytest.mark.heavy
def test_a_downloaded_folder_installs_with_no_channel(rattler, site, tmp_path):
    conda.download(*site, tmp_path / "packed")
    (tmp_path / "mirror").rename(tmp_path / "gone")
    assert conda.install_python(site[0], None, LINUX, tmp_path / "python", archives=tmp_path / "packed").is_file()
    with pytest.raises(RigError, match="holds no Python"):
        conda.install_python(load.load("mi300"), None, LINUX, tmp_path / "other", archives=tmp_path / "packed")


def test_other_bytes_than_the_locked_ones_are_refused(site, tmp_path):
    next((tmp_path / "mirror").rglob("*.bz2")).write_bytes(b"<html>Sign in</html>")
    with pytest.raises(RigError, match="does not have the pinned hash"):
        conda.install_python(*site, tmp_path / "python")
    assert not (tmp_path / "python").exists()


def test_a_mirror_without_the_package_gets_advice_and_keeps_its_password(site, tmp_path, monkeypatch):
    with serving(tmp_path / "envs") as url, pytest.raises(RigError) as failure:
        monkeypatch.setenv("CONDA_CHANNEL_ALIAS", url.replace("://", "://ada:secret@"))
        conda.install_python(*site, tmp_path / "python")
    text = failure.value.finding.render()
    assert "404" in text and "--bundle" in text and "secret" not in text


@pytest.mark.heavy
@pytest.mark.skipif(host_platform() != LINUX, reason="mi300 is for Linux")
def test_mi300_gets_a_real_python_3_10_11(rattler, tmp_path):
    python = conda.install_python(load.load("mi300"), None, LINUX, tmp_path / "a python")
    code = "import ctypes, lzma, platform, sqlite3, ssl, venv; print(platform.python_version())"
    assert subprocess.run([python, "-c", code], capture_output=True, env={}, check=True).stdout == b"3.10.11\n"


@pytest.mark.slow
def test_conda_lock_makes_a_lock_with_no_host(tool, tmp_path):
    program("micromamba")
    (tmp_path / "site.yaml").write_text("extends: pascal\npython: '==3.11.*'", encoding="utf-8")
    tool("lock", tmp_path / "site.yaml", env={"PIP_CONFIG_FILE": os.devnull})
    made = tmp_path / "envs/site/conda.json"
    assert {lock.python_version(packages)[:4] for packages in lock.read(made).values()} == {"3.11"}
    assert "://" not in made.read_text(encoding="utf-8")
