"""The mi300 and pascal locks over the default index's torch 2.5, under the vendors' labels. Each downloads 3 GB."""

import shutil
import subprocess
import sys
import zipfile

import pytest

from support import machines
from support.needs import RIGS
from support.stack import statuses
from support.wheels import relabel
from torchrig.dist.target import host_platform

pytestmark = [pytest.mark.slow, pytest.mark.skipif(host_platform() != "linux-x86_64", reason="torch 2.5 for Linux")]


def public_wheels(torch, vision, python):
    folder = RIGS / "public-torch" / f"{torch}-{python}"
    if not (folder / "complete").exists():
        pins = [f"torch=={torch}", f"torchvision=={vision}", f"torchaudio=={torch}"]
        options = ["--dest", folder, "--python-version", python, "--only-binary", ":all:"]
        subprocess.run([sys.executable, "-m", "pip", "download", "--quiet", *options, *pins], check=True)
        (folder / "complete").touch()
    return folder


def renamed(wheel, name, version, folder):
    old_name, old_version, *tag = wheel.name.split("-")
    old, new = f"{old_name}-{old_version}.dist-info/", f"{name}-{version}.dist-info/"
    with zipfile.ZipFile(wheel) as source, zipfile.ZipFile(folder / "-".join([name, version, *tag]), "w") as copy:
        for member in source.infolist():
            content = source.read(member)
            if member.filename == f"{old}METADATA":
                content = content.replace(f"Version: {old_version}".encode(), f"Version: {version}".encode(), 1)
                content = content.replace(f"Name: {old_name}".encode(), f"Name: {name}".encode(), 1)
            elif member.filename == f"{old}RECORD":
                rows = content.decode().replace(old, new).splitlines()
                content = "\n".join(f"{new}METADATA,," if row.startswith(f"{new}METADATA") else row for row in rows)
            member.filename, member.compress_type = member.filename.replace(old, new), zipfile.ZIP_STORED
            copy.writestr(member, content)


def vendor_folder(public, label, triton, folder):
    """The CUDA libraries stay, since this torch does not load without them."""
    folder.mkdir()
    for wheel in public.glob("*.whl"):
        name, version = wheel.name.split("-")[:2]
        if name == "torch":
            with zipfile.ZipFile(wheel) as archive:
                metadata = archive.read(f"torch-{version}.dist-info/METADATA").decode().splitlines()
            needs = [line.partition(": ")[2] for line in metadata if line.startswith("Requires-Dist: ")]
            relabel(wheel, f"{version}+{label}", folder, requires=[need.replace("triton", triton) for need in needs])
        elif name in ("torchvision", "torchaudio"):
            renamed(wheel, name, f"{version}+{label}", folder)
        elif name == "triton":
            renamed(wheel, triton.replace("-", "_"), version, folder)
        elif name.startswith("nvidia"):
            (folder / wheel.name).symlink_to(wheel)
    return folder


@pytest.fixture(autouse=True)
def free_the_disk(tmp_path):
    yield
    shutil.rmtree(tmp_path / "vendor", ignore_errors=True)


def test_deepspeed_and_axolotl_install_from_the_mi300_lock_and_pass_their_checks(tool, tmp_path):
    wheels = vendor_folder(
        public_wheels("2.5.0", "0.20.0", "3.10"), "rocm6.2", "pytorch-triton-rocm", tmp_path / "vendor"
    )
    # The two that come from git are left out, so that this asks no host but the package index.
    options = ["--recipe", "mi300", "--vendor-index", wheels, "--without", "flash-attention", "--json"]
    options += ["--machine", machines.named(tmp_path, "no-gpu"), "--prefix", tmp_path / "prefix"]

    run = tool(*options, "--without", "bitsandbytes", timeout=3600)

    assert statuses(run) == {"deepspeed": "installed", "axolotl": "installed"}, run.stderr
    assert [state["check"]["status"] for state in run.json["components"].values()] == ["pass", "pass"]
    assert "resolv" not in run.stderr.lower()
    packages = run.json["packages"]
    assert (run.json["python_version"], packages["torch"]) == ("3.10.11", "2.5.0+rocm6.2")
    assert (packages["deepspeed"], packages["axolotl"], packages["transformers"]) == ("0.15.4", "0.5.2", "4.46.3")
    assert {"xformers", "triton", "bitsandbytes"}.isdisjoint(packages)

    quantised = tool(*options, "--with", "bitsandbytes-0.49.0", timeout=3600)

    assert quantised.json["components"]["bitsandbytes"]["check"]["status"] == "pass", quantised.stderr
    assert quantised.json["packages"]["bitsandbytes"] == "0.49.0"
    tool("verify", "--deep")
    tool("run", "--", "python", "-m", "pip", "check")


def test_the_pascal_lock_trains_on_a_real_torch_2_5_1(tool, tmp_path):
    python = "{}.{}".format(*sys.version_info)
    wheels = vendor_folder(public_wheels("2.5.1", "0.20.1", python), "cu124", "triton", tmp_path / "vendor")
    # The default index's build is for CUDA 12.4, and its torchvision refuses a torch that claims another.
    recipe = tmp_path / "pascal-here.yaml"
    pins = "{torch: 2.5.1+cu124, torchvision: 0.20.1+cu124, torchaudio: 2.5.1+cu124}"
    recipe.write_text(f"extends: pascal\nvendor: {{index: {wheels}, packages: {pins}}}\n", encoding="utf-8")

    run = tool("--recipe", recipe, "--machine", machines.named(tmp_path, "no-gpu"), "--json", timeout=3600)

    assert "resolv" not in run.stderr.lower()
    assert run.json["packages"]["transformers"] == "5.18.0"
    smoke = run.json["smoke"]
    assert smoke["losses"][-1] < smoke["losses"][0]
    assert {check["status"] for check in smoke["checks"] if check["name"] != "device"} == {"pass"}, smoke["checks"]
