import json
import os
import subprocess
from pathlib import Path

import pytest

from support.activation import HOSTILE, add_generation, posix_only
from torchrig import cli

LAUNCHER = "import json, os, sys; json.dump({**os.environ, 'prefix': os.path.realpath(sys.prefix)}, sys.stdout)"


@pytest.fixture
def kernels(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    return tmp_path / "jupyter" / "kernels"


def kernel(prefix, *options):
    return cli.main(["kernel", "--prefix", str(prefix), *options])


def started_by_jupyter(name):
    """The variables that Jupyter's own launcher gives the kernel, which here only prints them."""
    from jupyter_client import KernelManager

    manager = KernelManager(kernel_name=name)
    manager.start_kernel(stdout=subprocess.PIPE)
    process = manager.provisioner.process
    with process.stdout:
        seen = json.load(process.stdout)
    manager.shutdown_kernel(now=True)
    return seen


@posix_only
@pytest.mark.heavy
def test_jupyter_starts_the_active_generation_with_its_variables(tmp_path, kernels):
    prefix = tmp_path / "my env"
    site = {"env": {"ODD": HOSTILE + "${HOME}", "HF_HUB_CACHE": "{home}/hub"}}
    add_generation(prefix, "strix-halo-linux", site=site, device_env={"HIP_VISIBLE_DEVICES": "1"})
    assert kernel(prefix) == 0
    later = add_generation(prefix, "strix-halo-linux", real_torch=True)
    (later.site_packages / "ipykernel_launcher.py").write_text(LAUNCHER, encoding="utf-8")
    seen = started_by_jupyter("torchrig-my-env")
    assert seen["prefix"] == str(later.path.resolve())
    assert (seen["TORCH_ROCM_AOTRITON_ENABLE_EXPERIMENTAL"], seen["HIP_VISIBLE_DEVICES"]) == ("1", "1")
    assert (seen["ODD"], seen["HF_HUB_CACHE"]) == (HOSTILE + "${HOME}", f"{os.environ['HOME']}/hub")
    assert seen["PATH"] == f"{prefix}/current/bin:{os.environ['PATH']}"
    assert seen["UV_CONSTRAINT"].endswith("my%20env/current/torchrig/constraints.txt")


@posix_only
def test_without_the_current_link_the_kernel_stays_on_its_generation(tmp_path, kernels, capsys):
    generation = add_generation(tmp_path / "env")
    (tmp_path / "env" / "current").unlink()
    assert kernel(tmp_path / "env", "--json") == 0
    answer = json.loads(capsys.readouterr().out)
    assert Path(answer["spec"]["argv"][0]) == generation.python
    assert [finding["code"] for finding in answer["findings"]] == ["no-ipykernel", "kernel-pinned"]


def test_another_kernel_of_that_name_is_neither_replaced_nor_removed(tmp_path, kernels):
    add_generation(tmp_path / "env")
    theirs = kernels / "python3" / "kernel.json"
    theirs.parent.mkdir(parents=True)
    theirs.write_text('{"argv": []}', encoding="utf-8")
    for options in (["--name", "python3"], ["--name", "python3", "--remove"], ["--name", "../python3"]):
        assert kernel(tmp_path / "env", *options) == 2
    assert theirs.read_text(encoding="utf-8") == '{"argv": []}'


def test_our_kernel_can_be_written_again_and_removed(tmp_path, kernels):
    add_generation(tmp_path / "env")
    assert [kernel(tmp_path / "env", *options) for options in ([], [], ["--remove"], ["--remove"])] == [0, 0, 0, 2]
    assert not list(kernels.iterdir())
