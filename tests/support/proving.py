"""A generation made by hand, for testing the proof without an install."""

import os
import shutil
import site
import sys
import time
import venv
from importlib import metadata

from support import fake_torch
from torchrig.base import paths
from torchrig.dist.package import Package
from torchrig.dist.target import host_platform
from torchrig.recipes.load import load
from torchrig.store.prefix import Prefix
from torchrig.store.receipt import AdoptedPython, ComponentCheck, ComponentState, Receipt


def add_distribution(site_folder, name, version, *requires):
    folder = site_folder / f"{name.replace('-', '_')}-{version}.dist-info"
    folder.mkdir(parents=True)
    lines = [f"Name: {name}", f"Version: {version}", *(f"Requires-Dist: {line}" for line in requires)]
    (folder / "METADATA").write_text("\n".join(lines) + "\n", encoding="utf-8")


def receipt_for(recipe, **fields):
    version = ".".join(map(str, sys.version_info[:3]))
    return Receipt(load(recipe), host_platform(), version, sys.executable, **fields)


def installed_component(name, script="check.py"):
    check = ComponentCheck(name, "cpu", script, "pass", "")
    return ComponentState("installed", name, "1.0", "a test", "digest", check=check)


def _empty(folder):
    prefix = Prefix(folder)
    prefix.create()
    generation = prefix.generation(1)
    venv.create(generation.path, symlinks=os.name != "nt")
    shutil.copytree(paths.runtime_package(), generation.site_packages / "torchrig_runtime")
    return prefix, generation


def _activate(prefix, generation, receipt):
    receipt.write(generation.receipt_path)
    prefix.switch_to(generation, time.time())
    return prefix, generation, receipt


def with_stand_in(folder, recipe="cpu"):
    """(prefix, generation, receipt) with the stand-in torch, at the recipe's version."""
    prefix, generation = _empty(folder)
    planned = load(recipe)
    for name, text in fake_torch.files(planned.torch).items():
        (generation.site_packages / name).parent.mkdir(exist_ok=True)
        (generation.site_packages / name).write_text(text, encoding="utf-8")
    add_distribution(generation.site_packages, "torch", planned.torch)
    arch = next(iter(planned.hardware.archs), None)
    packages = [Package("torch", planned.torch, "vendor")]
    return _activate(prefix, generation, receipt_for(recipe, torch=planned.torch, arch=arch, packages=packages))


def with_real_torch(folder):
    """The same with the torch, numpy and transformers of the Python that runs the tests."""
    from torchrig.dist import torch_build

    prefix, generation = _empty(folder)
    sites = site.getsitepackages()
    (generation.site_packages / "adopted.pth").write_text("\n".join(sites) + "\n", encoding="utf-8")
    receipt = receipt_for(
        "cpu",
        torch=torch_build.read(metadata.distribution("torch").locate_file("")).version,
        packages=[Package(name, metadata.version(name), "ordinary") for name in ("torch", "numpy", "transformers")],
        adopted=AdoptedPython(sys.executable, tuple(sites)),
    )
    return _activate(prefix, generation, receipt)
