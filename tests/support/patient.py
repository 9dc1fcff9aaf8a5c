"""A real virtual environment to plant faults in, and machines to examine it against."""

import hashlib
import os
import sys
import venv
from dataclasses import dataclass, field
from pathlib import Path

from torchrig.doctor import environment, examine
from torchrig.doctor.context import CheckContext
from torchrig.doctor.host import Host
from torchrig.machine.model import Gpu, Machine
from torchrig.store.generation import Generation

GTX_1060 = Gpu("nvidia", "sm_61", "GTX 1060", 6144, driver="580.65.06")
A100 = Gpu("nvidia", "sm_80", "A100", 40960, driver="580.65.06")
MI300X = Gpu("amd", "gfx942", "MI300X", 196300)
RX_6600 = Gpu("amd", "gfx1032", "RX 6600", 8176)
RX_7900 = Gpu("amd", "gfx1100", "RX 7900 XTX", 24560)
RAPHAEL = Gpu("amd", "gfx1036", "Raphael", 32000, unified=True)
STRIX_HALO = Gpu("amd", "gfx1151", "Radeon 8060S", 98304, unified=True)

# What the probe asks of a torch. Text that follows it can break any part.
_TORCH = """\
import sys, types
from .version import __version__
class _Anything:
    def __call__(self, *arguments, **options): return self
    def __getattr__(self, name): return self
    def __matmul__(self, other): return self
    def item(self): return 512
ones = randn = from_numpy = nn = _Anything()
cuda = types.SimpleNamespace(
    get_arch_list=lambda: {archs!r}, is_available=lambda: True, device_count=lambda: 1, synchronize=lambda: None
)
sys.modules["torch.distributed"] = types.SimpleNamespace(is_available=lambda: True)
def fail(text):
    def raiser(*arguments, **options): raise RuntimeError(text)
    return raiser
"""


def machine(*gpus, os="linux", recorded=True, **facts):
    return Machine(os, gpus=gpus, driver=gpus[0].driver if gpus else None, recorded=recorded, **facts)


def plant(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def install(site, name, version, files=None, requires=()):
    """Lay a distribution down as pip does, over whatever is there."""
    files = {f"{name.replace('-', '_')}/__init__.py": f"# {version}\n"} if files is None else files
    info = f"{name.replace('-', '_')}-{version}.dist-info"
    headers = [f"Name: {name}", f"Version: {version}", *(f"Requires-Dist: {line}" for line in requires)]
    record = [f"{path},sha256={hashlib.sha256(repr(text).encode()).hexdigest()},1\n" for path, text in files.items()]
    plant(site, {**files, f"{info}/METADATA": "\n".join(headers) + "\n", f"{info}/RECORD": "".join(record)})


def torch_files(version, cuda=None, hip=None, archs="", then=""):
    return {
        "torch/__init__.py": _TORCH.format(archs=archs.split()) + then,
        "torch/version.py": f"__version__ = {version!r}\ncuda: str = {cuda!r}\nhip = {hip!r}\n",
    }


def codes(findings, *severities):
    return [finding.code for finding in findings if finding.severity in (severities or ("error", "warning"))]


def run_checks(case, *checks):
    return examine.examine(case, examine.select(list(checks))).findings


@dataclass
class Patient:
    folder: Path
    user_site: bool = False
    host: Host = field(init=False)

    def __post_init__(self):
        venv.create(self.folder, symlinks=os.name != "nt", system_site_packages=self.user_site)
        self.python, self.site = Generation(self.folder).python, Generation(self.folder).site_packages
        self.host = Host(self.folder.parent / "root")

    def install(self, *arguments, **options):
        install(self.site, *arguments, **options)

    def torch(self, version="2.13.0+cpu", *, metadata=None, files=None, requires=(), **build):
        self.install("torch", metadata or version, torch_files(version, **build) | (files or {}), requires)

    def use_real_torch(self):
        """That of the Python that runs the tests, with its numpy and transformers."""
        import site

        (self.site / "real.pth").write_text("\n".join(site.getsitepackages()) + "\n", encoding="utf-8")

    def case(self, on=None, variables=None, **options):
        needed = {name: os.environ[name] for name in ("SYSTEMROOT", "TEMP") if name in os.environ}
        variables = needed | {name: str(value) for name, value in (variables or {}).items()}
        examined = environment.inspect(self.python, "--python", variables, 60)
        on = on or machine(os="windows" if sys.platform == "win32" else "linux")
        return CheckContext(on, variables, self.host, examined, folder=self.folder.parent, **options)

    def examine(self, on=None, variables=None, *, checks=(), **options):
        return run_checks(self.case(on, variables, **options), *checks)
