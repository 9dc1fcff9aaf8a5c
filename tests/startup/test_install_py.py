"""install.py on Pythons that have nothing: no dependencies, no pip, or too old a version."""

import ast
import json
import os
import platform
import runpy
import shutil
import signal
import socket
import subprocess
import sys
import sysconfig
import tarfile
import venv
from pathlib import Path

import pytest
import tomli
from packaging.requirements import Requirement
from packaging.tags import platform_tags
from pip._internal.models.index import PyPI

from support.needs import RIGS, ROOT, program
from support.tool import Run
from support.vendor_index import VendorIndex, self_signed
from support.wheels import make_wheel
from torchrig import __version__
from torchrig.base import paths
from torchrig.base.files import sha256_of
from torchrig.dist import pins
from torchrig.dist.target import Target, host_platform
from torchrig.sources import user_config
from torchrig.sources.uv import find_binary

SCRIPT = ROOT / "install.py"
LOCK = (ROOT / "envs/tool/requirements.txt").read_text(encoding="utf-8")
HERE = Target(host_platform(), platform.python_version())
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals or shell scripts")


@pytest.fixture(scope="module")
def script():
    return runpy.run_path(str(SCRIPT))


@pytest.fixture(scope="module")
def tool_wheels():
    """The locked wheels for this Python, fetched once."""
    folder = RIGS / "tool-wheels" / HERE.python_minor
    present = {tuple(wheel.name.lower().split("-")[:2]) for wheel in folder.glob("*.whl")}
    if any((pin.name.replace("-", "_"), pin.version) not in present for pin in pins.parse(LOCK, HERE)):
        download = ["pip", "download", "-q", "--no-deps", "-d", folder, "-r", ROOT / "envs/tool/requirements.txt"]
        subprocess.run([sys.executable, "-m", *download], check=True)
    return folder


def bare_python(folder):
    venv.create(folder, symlinks=os.name != "nt")
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


class Newcomer:
    """Someone with a bare Python and no pip settings, whose index is the loopback one or none."""

    def __init__(self, folder):
        self.folder, self.home = folder, folder / "a home"
        self.python = bare_python(folder / "python")
        kept = {k: v for k, v in os.environ.items() if not k.startswith(("PIP_", "UV_", "PYTHON", "TORCHRIG_"))}
        self.env = kept | {"TORCHRIG_HOME": str(self.home), "PIP_CONFIG_FILE": os.devnull, "PIP_NO_INDEX": "1"}
        self.env |= {"PYTHONDONTWRITEBYTECODE": "1", "NO_PROXY": "127.0.0.1"}

    def start(self, *arguments, python=None, script=SCRIPT, **env):
        merged = {name: str(value) for name, value in (self.env | env).items() if value is not None}
        return subprocess.Popen(
            [python or self.python, script, *arguments], env=merged, cwd=self.folder, encoding="utf-8",
            errors="replace", stdout=subprocess.PIPE, stderr=subprocess.PIPE,
        )  # fmt: skip

    def __call__(self, *arguments, code=0, **options):
        return finish(self.start(*arguments, **options), code)


def finish(child, code=0):
    output = child.communicate(timeout=300)
    run = Run(child.returncode, *output)
    assert run.code == code and "Traceback" not in run.stderr, run.output
    return run


@pytest.fixture
def newcomer(tmp_path):
    return Newcomer(tmp_path)


def test_it_parses_as_python_3_6():
    for file in (SCRIPT, ROOT / "installer/torchrig/base/redact.py", ROOT / "installer/torchrig/sources/pip_config.py"):
        ast.parse(file.read_text(encoding="utf-8"), feature_version=(3, 6))


def test_pyproject_the_script_and_the_lock_agree(script):
    declared = tomli.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    needed = [needs for needs in map(Requirement, declared) if not needs.marker or needs.marker.evaluate()]
    assert {needs.name: next(s.version for s in needs.specifier if s.operator == ">=") for needs in needed} == {
        name: oldest for name, (_, oldest) in script["DEPENDENCIES"].items()
    }
    assert f"<{script['UV_TOO_NEW']}" in str(next(needs for needs in needed if needs.name == "uv"))
    locked = {pin.name: pin for pin in pins.parse(LOCK, HERE)}
    assert all(locked[needs.name].version in needs.specifier for needs in needed)


@pytest.mark.parametrize("lock", sorted((ROOT / "envs/tool").iterdir()), ids=lambda path: path.name)
def test_a_lock_has_hashes_and_no_address(lock):
    text = lock.read_text(encoding="utf-8")
    assert "://" not in text
    assert {bool(pin.hashes) for pin in pins.parse(text, HERE)} == {True}


@pytest.mark.parametrize("xdg", ["", "/data/me"])
def test_it_finds_the_home_that_the_tool_does(script, monkeypatch, xdg):
    assert Path(script["home"]()) == paths.home()
    monkeypatch.delenv("TORCHRIG_HOME")
    monkeypatch.setenv("XDG_DATA_HOME", xdg)
    assert Path(script["home"]()) == paths.home()


def test_it_reads_pips_settings_as_the_tool_does(script, monkeypatch, tmp_path):
    config = (
        "[global]\r\nIndex_URL = http://127.0.0.1/a\r\nproxy = p\r\n[install]\r\nindex-url = http://127.0.0.1/b\r\n"
    )
    (tmp_path / "pip.conf").write_text(config, encoding="utf-8-sig", newline="")
    monkeypatch.delenv("PIP_INDEX_URL", raising=False)
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    monkeypatch.setenv("PIP_PROXY", "q")
    theirs, ours = user_config.read(), script["pip_settings"]()
    assert (ours["index-url"], ours["proxy"]) == (theirs.index, theirs.proxy) == ("http://127.0.0.1/b", "q")


def test_a_python_that_has_the_dependencies_fetches_nothing(newcomer):
    assert newcomer("--version", python=sys.executable).stdout == f"torchrig {__version__}\n"
    assert not list(newcomer.home.glob("tool/[pu]*"))


@pytest.mark.heavy
def test_a_bare_python_gets_private_dependencies_once(newcomer, tool_wheels):
    copy = newcomer.folder / "a checkout"
    for part in ("installer", "recipes", "envs/tool", "vendor"):
        shutil.copytree(ROOT / part, copy / part, ignore=shutil.ignore_patterns("__pycache__"))
    script = shutil.copy(SCRIPT, copy)
    before = set((newcomer.folder / "python").rglob("*"))
    with VendorIndex(tool_wheels, auth="me:s3cret") as index:
        index.drop["uv-"] = 1
        config = newcomer.folder / "pip.conf"
        config.write_text(f"[global]\nindex-url = {index.url.replace('//', '//me:s3cret@')}\n", encoding="utf-8")
        first = newcomer("recipes", "--json", script=script, PIP_CONFIG_FILE=config, PIP_NO_INDEX=None)
    assert "pascal" in first.stdout and first.json and "s3cret" not in first.output
    assert set((newcomer.folder / "python").rglob("*")) == before
    assert list(copy.glob("installer/torchrig/__pycache__/cli.*")) and list(newcomer.home.rglob("pydantic/*/*.pyc"))
    assert newcomer("--version", script=script).stderr == ""

    shutil.rmtree(next(newcomer.home.glob("tool/packages-*/yaml")))
    shutil.rmtree(next(newcomer.home.glob("tool/uv-*/bin")))
    assert "pascal" in newcomer("recipes", script=script, PIP_FIND_LINKS=tool_wheels).stdout


@pytest.mark.heavy
@pytest.mark.parametrize("setting", ["PIP_PROXY", "PIP_CERT", "PIP_TRUSTED_HOST"])
def test_uv_is_fetched_through_pips_proxy_and_certificate(script, tmp_path, monkeypatch, setting):
    for name in [
        name for name in os.environ if name.upper().startswith(("PIP_", "UV_")) or name.upper().endswith("_PROXY")
    ]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    wheel = make_wheel(
        tmp_path / "wheels",
        "uv",
        "1.0",
        tag=f"py3-none-{next(tag for tag in platform_tags() if not tag.startswith('linux_'))}",
    )

    def download():
        pip = script["pip_settings"]()
        return script["download_uv"](f"1.0 --hash=sha256:{sha256_of(wheel)}", script["uv_pages"](pip), pip, [])

    certificate = None if setting == "PIP_PROXY" else self_signed(tmp_path)
    with VendorIndex(wheel.parent, certificate=certificate) as index, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv(
            "PIP_INDEX_URL", index.url if certificate else f"http://127.0.0.1:{closed.getsockname()[1]}/whl"
        )
        assert download() == b""
        values = {
            "PIP_PROXY": index.url.removesuffix("/whl/"),
            "PIP_CERT": str(certificate),
            "PIP_TRUSTED_HOST": "127.0.0.1",
        }
        monkeypatch.setenv(setting, values[setting])
        assert download() == wheel.read_bytes()


@pytest.mark.heavy
def test_an_importable_release_that_is_too_old_counts_as_missing(newcomer):
    old = newcomer.folder / "old"
    shutil.unpack_archive(make_wheel(newcomer.folder, "pydantic", "1.10.0"), old, "zip")
    failed = newcomer("--json", "recipes", python=sys.executable, PYTHONPATH=old, code=1)
    assert "no-index" in failed.json["error"]["evidence"]


@pytest.mark.heavy
def test_racing_starts_all_succeed(newcomer, tool_wheels):
    for child in [newcomer.start("recipes", PIP_FIND_LINKS=tool_wheels) for _ in range(3)]:
        assert "pascal" in finish(child).stdout
    assert sorted(path.name.partition("-")[0] for path in (newcomer.home / "tool").iterdir()) == ["packages", "uv"]


@pytest.mark.heavy
@posix_only
@pytest.mark.parametrize(("ending", "lines"), [("SIGINT", 1), ("SIGKILL", 2)])
def test_a_start_that_is_cut_short_is_finished_by_the_next(newcomer, tool_wheels, ending, lines):
    child = newcomer.start("recipes", "--json", PIP_FIND_LINKS=tool_wheels)
    assert all("(once)" in child.stderr.readline() for _ in range(lines))
    child.send_signal(getattr(signal, ending))
    run = finish(child, 130 if ending == "SIGINT" else -signal.SIGKILL)
    assert ending == "SIGKILL" or run.json["error"]["code"] == "interrupted"
    assert "pascal" in newcomer("recipes", PIP_FIND_LINKS=tool_wheels).stdout


@pytest.mark.heavy
def test_a_uv_with_another_hash_is_not_run(newcomer, tool_wheels):
    (newcomer.folder / "links").mkdir()
    (newcomer.folder / "links" / next(tool_wheels.glob("uv-*")).name).write_bytes(b"something else")
    assert newcomer("--json", PIP_FIND_LINKS="links", code=1).json["error"]["code"] == "hash-mismatch"
    assert not list((newcomer.home / "tool").iterdir())


@pytest.mark.heavy
def test_failures_are_explained(newcomer):
    with VendorIndex(newcomer.folder) as index:
        url = index.url.replace("//", "//me:s3cret/s3cret#s3cret@")
        failed = newcomer("--json", code=1, PIP_NO_INDEX=None, PIP_INDEX_URL=url)
    assert failed.json["error"]["code"] == "index-unreachable"
    assert f"{index.url}uv/: HTTP Error 403" in failed.stderr and "s3cret" not in failed.output
    (newcomer.folder / "file").write_text("not a section", encoding="utf-8")
    assert "TORCHRIG_HOME" in newcomer(code=1, TORCHRIG_HOME=newcomer.folder / "file").stderr
    assert "cannot be parsed" in newcomer(code=2, PIP_CONFIG_FILE=newcomer.folder / "file").stderr
    assert "whole checkout" in newcomer(code=2, script=shutil.copy(SCRIPT, newcomer.folder)).stderr


def test_no_file_names_a_host_that_pip_defaults_to():
    tracked = subprocess.run([program("git"), "ls-files", "-z"], cwd=ROOT, capture_output=True, encoding="utf-8").stdout
    files = [SCRIPT, *(ROOT / name for name in tracked.split("\0") if (ROOT / name).is_file())]
    hosts = [host.encode() for host in (PyPI.netloc, PyPI.file_storage_domain)]
    assert {file.name for file in files for host in hosts if host in file.read_bytes()} == set()


def pip_that_defaults_to(url, python):
    asked = [python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))"]
    models = Path(subprocess.check_output(asked, encoding="utf-8").strip(), "pip/_internal/models")
    models.mkdir(parents=True)
    (models.parents[1] / "__init__.py").touch()
    (models / "index.py").write_text(f"class PyPI:\n    simple_url = {url!r}\n", encoding="utf-8")


@pytest.mark.heavy
@pytest.mark.parametrize("which", ["with pip", "with ensurepip", "3.6"])
def test_a_real_pip_tells_its_default_index(newcomer, which):
    python = old_python(which) if which == "3.6" else sys.executable if which == "with pip" else newcomer.python
    code = "import install; install.newer_pythons = list; install.sys._base_executable = install.sys.executable"
    answer = subprocess.check_output([python, "-B", "-c", f"{code}; print(install.default_index())"], cwd=ROOT)
    assert answer.decode().strip() == PyPI.simple_url


@pytest.fixture
def without_pip(newcomer):
    """A newcomer whose Python lacks ensurepip too, with nothing on PATH and no way past loopback."""
    if sys.platform != "linux":
        pytest.skip("needs a Python that can be rebuilt from links")
    stdlib, root = Path(sysconfig.get_path("stdlib")), newcomer.folder / "pruned"
    (root / "bin").mkdir(parents=True)
    (pruned := root / "lib" / stdlib.name).mkdir(parents=True)
    for entry in stdlib.iterdir():
        if entry.name.startswith("_sysconfigdata"):
            text = entry.read_text(encoding="utf-8") + "\nbuild_time_vars['WHEEL_PKG_DIR'] = ''\n"
            (pruned / entry.name).write_text(text, encoding="utf-8")
        elif entry.name not in ("ensurepip", "site-packages", "__pycache__"):
            (pruned / entry.name).symlink_to(entry)
    for library in stdlib.parent.glob("libpython*"):
        (root / "lib" / library.name).symlink_to(library)
    newcomer.python = shutil.copy(os.path.realpath(sys.executable), root / "bin/python3")
    (newcomer.folder / "path").mkdir()
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        newcomer.env = {name: value for name, value in newcomer.env.items() if not name.upper().endswith("_PROXY")}
        newcomer.env |= {"HTTPS_PROXY": f"http://127.0.0.1:{closed.getsockname()[1]}", "PIP_NO_INDEX": None}
        newcomer.env |= {"PATH": newcomer.folder / "path", "HOME": newcomer.folder, "XDG_CONFIG_HOME": None}
        yield newcomer


@pytest.mark.heavy
def test_with_no_index_pip_or_uv_it_says_what_to_install_or_set(without_pip):
    failed = without_pip("recipes", "--json", code=1)
    assert failed.json["error"]["code"] == "no-index"
    assert failed.stderr.endswith("\nhint: install pip or uv, or set PIP_INDEX_URL to your package index\n")


@pytest.mark.heavy
@pytest.mark.parametrize("source", ["another Python's pip", "a uv on PATH"])
def test_with_no_setting_the_index_is_that_of(without_pip, tool_wheels, source):
    folder = without_pip.folder
    with VendorIndex(tool_wheels) as index:
        # uv installs the other dependencies, so its own default has to be the loopback index as well.
        (folder / ".config/uv").mkdir(parents=True)
        (folder / ".config/uv/uv.toml").write_text(f'index-url = "{index.url}"\n', encoding="utf-8")
        if source == "a uv on PATH":
            (folder / "path/uv").symlink_to(find_binary())
        else:
            pip_that_defaults_to(index.url, other := bare_python(folder / "other"))
            without_pip.env["PATH"] = other.parent
        assert "pascal" in without_pip("recipes").stdout
        assert len(index.downloads("/uv-")) == 1


def old_python(minor):
    found = next(Path.home().glob(f".pyenv/versions/{minor}.*/bin/python"), None)
    return found or pytest.skip(f"pyenv has no Python {minor} here")


def wrapper(path):
    """A `python3.12` that is this Python, with the tool's dependencies."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"\n', encoding="utf-8")
    path.chmod(0o755)
    return path


@pytest.mark.heavy
@posix_only
@pytest.mark.parametrize("minor", ["3.6", "3.7", "3.8", "3.9"])
def test_an_old_python_hands_over_to_a_newer_one(newcomer, minor):
    folder = wrapper(newcomer.folder / "bin/python3.11").parent
    (folder / "python3.12").symlink_to(shutil.which("false"))
    options = {"python": old_python(minor), "PATH": folder, "HOME": newcomer.folder}
    assert newcomer("--version", **options).stdout == f"torchrig {__version__}\n"
    assert newcomer("no such", "--json", code=2, **options).json["error"]["message"] == "unknown command `no such`"


@pytest.mark.heavy
@pytest.mark.skipif(host_platform() != "linux-x86_64", reason="the stand-in download is for x86-64 Linux")
def test_an_old_python_alone_has_uv_fetch_one_or_says_how_to(newcomer, tool_wheels):
    archive, listing = newcomer.folder / "python.tar.gz", newcomer.folder / "downloads.json"
    download = {"name": "cpython", "arch": {"family": "x86_64", "variant": None}, "os": "linux", "libc": "gnu"}
    download |= {"major": 3, "minor": 12, "patch": 1, "prerelease": "", "url": archive.as_uri()}
    listing.write_text(json.dumps({"cpython-3.12.1-linux-x86_64-gnu": download}), encoding="utf-8")
    options = {"python": old_python("3.6"), "PATH": newcomer.folder / "empty", "HOME": newcomer.folder}
    options |= {"PIP_FIND_LINKS": tool_wheels, "UV_PYTHON_DOWNLOADS_JSON_URL": listing}
    error = newcomer("--version", "--json", code=1, **options).json["error"]
    assert error["code"] == "python-too-old" and "module avail" in error["hint"]

    build = wrapper(newcomer.folder / "build/bin/python3.12").parents[1]
    (build / "lib/python3.12").mkdir(parents=True)
    (build / "lib/python3.12/_sysconfigdata__linux_x86_64-linux-gnu.py").write_text(
        "# system configuration generated and used by the sysconfig module\nbuild_time_vars = {}\n", encoding="utf-8"
    )
    with tarfile.open(archive, "w:gz") as packed:
        packed.add(build, "python")
    assert newcomer("--version", **options).stdout == f"torchrig {__version__}\n"
    assert newcomer("--version", **options).stderr == ""


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """What a clone would hold, committed or not."""
    folder = tmp_path_factory.mktemp("repository")
    for part in ("installer", "recipes", "envs", "vendor"):
        shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("__pycache__"))
    for part in ("install.py", "pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / part, folder)
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "All"]):
        identity = ["-c", "user.name=torchrig", "-c", "user.email=torchrig@localhost", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", *identity, *command], cwd=folder, check=True)
    return folder


@pytest.mark.heavy
@pytest.mark.parametrize("form", ["wheel", "git"])
def test_the_installed_package_works_outside_the_checkout(newcomer, tool_wheels, repository, form):
    uv = [sys.executable, "-m", "uv", "-q", "--no-config", "--cache-dir", newcomer.folder / "cache"]
    package = f"torchrig @ git+{repository.as_uri()}"
    if form == "wheel":
        build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", newcomer.folder, repository]
        subprocess.run(build, check=True, capture_output=True)
        package = next(newcomer.folder.glob("torchrig-*.whl"))
    else:
        download = ["pip", "download", "-q", "--dest", newcomer.folder / "backend", "hatchling"]
        subprocess.run([sys.executable, "-m", *download], check=True)
    (newcomer.folder / "backend").mkdir(exist_ok=True)
    sources = ["--no-index", "--find-links", tool_wheels, "--find-links", newcomer.folder / "backend"]
    subprocess.run([*uv, "pip", "install", "--python", newcomer.python, *sources, package], check=True)

    command = shutil.which("torchrig", path=newcomer.python.parent)
    plan = newcomer("--recipe", "mi300", "--dry-run", "--force", "--json", python=command, script="install").json
    assert plan["packages"]["torch"] == "2.5.0+rocm6.2" and plan["packages"]["transformers"] == "4.46.3"
    if form == "wheel":
        packed = next((newcomer.folder / "python").rglob("_data/install.py"))
        other = bare_python(newcomer.folder / "other")
        assert "pascal" in newcomer("recipes", python=other, script=packed, PIP_FIND_LINKS=tool_wheels).stdout


@pytest.mark.heavy
def test_an_extra_is_fetched_at_its_first_use(newcomer):
    code = "from torchrig.sources import tool_packages; print(tool_packages.require('rattler').__file__)"
    env = os.environ | {"PYTHONPATH": str(ROOT / "installer"), "TORCHRIG_HOME": str(newcomer.home)}
    old = make_wheel(newcomer.folder, "py-rattler", "0.1.0", {"rattler.py": ""})
    shutil.unpack_archive(old, newcomer.folder, "zip")
    runs = [
        subprocess.run([sys.executable, "-c", code], env=env, cwd=newcomer.folder, capture_output=True, check=True)
        for _ in range(2)
    ]
    assert Path(os.fsdecode(runs[0].stdout.strip())).is_relative_to(newcomer.home)
    assert (runs[1].stdout, runs[1].stderr) == (runs[0].stdout, b"")
