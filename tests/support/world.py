"""A small world to install in: a vendor's index and a public one, both on loopback, and a recipe between them."""

import functools
import json
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from importlib import metadata
from pathlib import Path

from support import fake_torch
from support.tool import Run, Tool
from support.vendor_index import VendorIndex
from support.wheels import AMD, make_wheel
from torchrig.sources.uv import find_binary
from torchrig.store.prefix import Prefix

TORCH = "2.12.0a0+rocm7.13"
TRITON = "3.7.0+rocm7.13"
RECIPE = """\
backend: rocm
platforms: [linux-x86_64, linux-aarch64, windows-x86_64, macos-aarch64]
python: ">=3.10"
hardware:
  archs: [gfx1151]
packages:
  tokenizers: "*"  # With this, no shipped lock fits it.
vendor:
  index: {index}
  packages:
    torch: {torch}
  companions:
    torchvision: 0.27.0a0+rocm7.13
"""


@functools.cache
def _real_pip_files():
    pip = metadata.distribution("pip")
    return {str(path): path.read_binary() for path in pip.files if path.parts[0] == "pip" and path.suffix != ".pyc"}


def run(*command, env=None, **options):
    done = subprocess.run(
        list(map(str, command)), env=env, capture_output=True, encoding="utf-8", errors="replace", **options
    )
    return Run(done.returncode, done.stdout, done.stderr)


class World:
    """`world.install()`, then `world("add", "name")`. The public index also holds stock torch and triton."""

    def __init__(self, folder, *, prefix_name="prefix", real_pip=False, torch_files=None):
        self.folder = Path(folder)
        self.vendor, self.public = self.folder / "vendor", self.folder / "public"
        self.prefix = Prefix(self.folder / prefix_name)
        self.vendor_torch(TORCH, torch_files)
        make_wheel(self.vendor, "triton-rocm", TRITON, {"triton/__init__.py": "BUILD = 'vendor'\n"})
        make_wheel(self.vendor, "torchvision", "0.27.0a0+rocm7.13", requires=[f"torch=={TORCH}", "pillow"])
        for name, version in (("sympy", "1.13.3"), ("numpy", "1.26.4"), ("numpy", "2.2.0"), ("pillow", "11.0.0")):
            self.publish(name, version)
        self.publish("tokenizers", "0.19.1")
        self.publish("tokenizers", "0.22.0")
        self.publish("transformers", "4.46.3")
        self.publish("transformers", "5.10.1", requires=["tokenizers>=0.22", "numpy"])
        for version in ("2.3.0", "2.13.0"):
            self.publish("torch", version, files=fake_torch.files(version), requires=["triton"])
        self.publish("triton", "3.7.0", files={"triton/__init__.py": "BUILD = 'stock'\n"})
        pip_files = _real_pip_files() if real_pip else None
        self.publish("pip", metadata.version("pip"), files=pip_files, scripts={"pip": "pip._internal.cli.main:main"})

    def vendor_torch(self, version, more_files=None):
        files = fake_torch.files(version) | {"torch/lib/kernels.bin": "vendor kernels"} | (more_files or {})
        requires = ["sympy>=1.13", f"triton-rocm=={TRITON}"]
        return make_wheel(self.vendor, "torch", version, files, requires, scripts={"torchrun": "torch:run"}, habits=AMD)

    def __enter__(self):
        self._stack = ExitStack()
        self.vendor_index = self._stack.enter_context(VendorIndex(self.vendor))
        self.public_index = self._stack.enter_context(VendorIndex(self.public, hashes=True, missing=404))
        self.recipe = self.write_recipe(TORCH)
        own = {name: None for name in os.environ if name.startswith(("PIP_", "UV_"))}
        own |= {"PIP_CONFIG_FILE": os.devnull, "PIP_INDEX_URL": self.public_index.url, "PIP_NO_CACHE_DIR": "1"}
        self.tool = Tool(self.folder / "home", own | {"PIP_DISABLE_PIP_VERSION_CHECK": "1"})
        return self

    def __exit__(self, *_):
        self._stack.close()

    def write_recipe(self, torch, more=""):
        path = self.folder / "site.yaml"
        path.write_text(RECIPE.format(index=self.vendor_index.url, torch=torch) + more, encoding="utf-8")
        return path

    def publish(self, name, version="1.0", **options):
        return make_wheel(self.public, name, version, **options)

    def __call__(self, command, *arguments, **options):
        return self.tool(command, "--prefix", self.prefix.path, *arguments, **options)

    def install(self, *arguments, **options):
        return self("install", "--recipe", self.recipe, *arguments, **options)

    @property
    def active(self):
        return self.prefix.active()

    @property
    def site(self):
        return self.active.site_packages

    def versions(self):
        """What the active generation's own Python sees."""
        code = "import importlib.metadata as m, json; print(json.dumps({d.name: d.version for d in m.distributions()}))"
        return json.loads(self.python(code))

    def python(self, code):
        done = run(self.active.python, "-I", "-c", code)
        assert done.code == 0, done.output
        return done.stdout.strip()

    def pip(self, *arguments, env=None):
        """The environment's pip, without activation."""
        environment = self.tool.environment({"PYTHONPATH": None, **(env or {})})
        return run(self.active.python, "-m", "pip", *arguments, env=environment)

    def uv(self, *arguments, activated=True, **options):
        env = {"UV_DEFAULT_INDEX": self.public_index.url, "UV_CACHE_DIR": self.folder / "uv-cache"}
        if not activated:
            return run(find_binary(), "pip", *arguments, "-p", self.active.python, env=self.tool.environment(env))
        return self("run", "--", find_binary(), "pip", *arguments, code=None, env=env, **options)


def snapshot(folder, *, bytecode=True):
    """Every file under a folder, with its bytes."""
    files = (path for path in Path(folder).rglob("*") if path.is_file() and (bytecode or path.suffix != ".pyc"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def make_writable(folder):
    """As every folder is for root, and on Windows."""
    for parent, _, _ in os.walk(folder):
        os.chmod(parent, 0o755)


def vendor_files(world):
    return {name: snapshot(world.site / name, bytecode=False) for name in ("torch", "triton")}


def open_folder():
    """A temporary folder that another user can enter, which pytest's are not."""
    folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=sys.platform == "win32")
    os.chmod(folder.name, 0o755)
    return folder
