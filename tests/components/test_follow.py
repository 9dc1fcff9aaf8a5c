"""Components through the whole tool, on a stand-in torch."""

import os
import shlex
import subprocess
import sys

import pytest

from support import machines, slurm
from support.needs import program
from support.stack import Site, statuses
from support.vendor_index import VendorIndex
from support.wheels import make_wheel
from torchrig.base.files import remove_tree
from torchrig.base.records import to_json
from torchrig.store.prefix import Prefix

pytestmark = pytest.mark.heavy
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="stand-in compilers and job scripts are shell")


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path / "the site")


def rocm(folder, version="6.2.41133"):
    (folder / "bin").mkdir(parents=True)
    for name in ("hipcc", "hipconfig"):
        (folder / "bin" / name).write_text(f"#!/bin/sh\necho {version}\n", encoding="utf-8")
        (folder / "bin" / name).chmod(0o755)
    return {"ROCM_PATH": folder}


def test_components_follow_the_core_and_come_and_go_with_what_they_need(tool, site):
    for name, version in (("numpy", "1.26"), ("helper", "1.0"), ("shared", "1.0"), ("xformers", "1.0")):
        make_wheel(site.wheels, name, version)
    wants = ["torch==2.5.1", "xformers", "helper", "shared", "numpy<2"]
    overrides = {"torch": ">=2.5", "xformers": None}
    site.component("trainer", requires=wants, requirements=wants[2:], overrides=overrides)
    site.component("kernels", requirements=["shared"])

    first = site.install(tool)
    assert statuses(first) == {"trainer": "installed", "kernels": "installed"}
    assert first.json["components"]["trainer"]["check"]["detail"] == "imported on cpu"
    packages = first.json["packages"]
    assert (packages["torch"], packages["numpy"], packages["helper"]) == ("2.5.0+rocm6.2", "1.26", "1.0")
    assert "xformers" not in packages
    core, active = Prefix(site.prefix).generations()
    assert not core.receipt().layer("component")
    assert {"trainer==1.0", "kernels==1.0"} <= set(active.constraints.read_text(encoding="utf-8").split())
    assert all(package.hashes for package in active.receipt().layer("ordinary"))
    assert site.install(tool).json["changed"] is False

    fewer = site.install(tool, "--without", "Trainer")
    assert statuses(fewer) == {"kernels": "installed"}
    assert {"trainer", "helper"}.isdisjoint(fewer.json["packages"]) and "shared" in fewer.json["packages"]

    again = site.install(tool, "--with", "trainer")
    assert statuses(again) == statuses(first)
    assert site.builds() == ["trainer", "kernels"]
    tool("verify", "--deep", "--prefix", site.prefix)


def test_a_component_that_fails_in_any_way_costs_nothing_else(tool, site):
    site.component("unbuildable", on_build="sys.exit('error: kernel.hip does not compile')")
    site.component("needy", on_build="import some_build_tool")
    site.component("wrong", check="raise SystemExit('the result is 3, not 4')")
    site.component("good")
    site.component("unresolvable", requirements=["numpy>=99"])
    site.component("greedy", requires=["xformers"])
    site.component("tampered")
    with (site.wheels / "tampered-1.0.tar.gz").open("ab") as file:
        file.write(b"more")

    run = site.install(tool)

    states = run.json["components"]
    assert [name for name, status in statuses(run).items() if status != "failed"] == ["good"]
    assert states.keys() & run.json["packages"].keys() == {"good"}
    assert "kernel.hip does not compile" in run.stderr
    assert "No module named 'some_build_tool'" in run.stderr and "extra-build-dependencies" not in run.stderr
    assert "the result is 3, not 4" in states["wrong"]["reason"]
    assert "xformers" in states["greedy"]["reason"]
    assert "pinned hash" in states["tampered"]["reason"]
    assert len(Prefix(site.prefix).generations()) == 2

    def swept(*options):
        return tool("gc", "--prefix", site.prefix, "--json", *options).json["deleted_builds"]

    assert swept("--all") == []
    assert any("unbuildable" in tree for tree in swept("--job-days", "0"))
    assert not [path for path in tool.home.glob("cache/components/work/*") if path.is_dir()]
    assert list(tool.home.glob("cache/components/wheels/good-*/*.whl"))


def test_the_blame_goes_to_a_component_that_breaks_another(tool, site):
    optional = "import importlib.util as u\nif u.find_spec('plugin'): import plugin\n"
    site.component("host", files={"host.py": optional})
    site.component("plugin", files={"plugin.py": "raise OSError('libhip.so: cannot open')"})

    assert statuses(site.install(tool)) == {"host": "installed", "plugin": "failed"}


@posix_only
def test_one_that_lacks_its_tools_is_pending_until_its_command_finishes_it(tool, site, tmp_path):
    sees = "import torch; assert (torch.version.hip, os.environ['GPU_ARCHS']) == ('6.2.0', 'gfx942')"
    site.component("kernels", on_build=sees, build={"needs": ["same-rocm"], "env": {"GPU_ARCHS": "{arch}"}})
    site.component("plain")

    pending = site.install(tool, env=rocm(tmp_path / "rocm-6.4", "6.4.43484"))
    assert statuses(pending) == {"plain": "installed", "kernels": "pending"}
    assert "HIP 6.2" in pending.json["components"]["kernels"]["reason"]

    command = shlex.split(pending.json["components"]["kernels"]["command"])
    finished = tool(*command[command.index("install") :], "--json", env=site.env | rocm(tmp_path / "rocm-6.2"))
    assert statuses(finished) == {"plain": "installed", "kernels": "installed"}
    assert site.builds() == ["plain", "kernels"]


@posix_only
def test_on_a_login_node_a_long_build_goes_to_a_job_that_needs_no_source(tool, site, tmp_path):
    site.component("attention", build={"hours": 12, "needs": ["rocm"]}, on_build="assert os.environ['MAX_JOBS'] == '1'")
    config = tmp_path / "config.yaml"
    config.write_text("slurm: {partition: build, account: 'a b', gpus_per_node: 4}", encoding="utf-8")
    options = ("--machine", machines.named(tmp_path, "login-node"), "--config", config)

    state = site.install(tool, *options).json["components"]["attention"]
    assert (state["status"], site.builds()) == ("pending", [])
    script = site.prefix / ".torchrig" / "components" / "build-attention.sbatch"
    assert (
        state["command"].startswith(f"sbatch --wait '{script}' && ") and "torchrig install --prefix" in state["command"]
    )
    text = script.read_text(encoding="utf-8")
    assert all(word in text for word in ("--partition=build", '"--account=a b"', "--time=12:00:00"))
    assert "--gpus" not in text

    (site.wheels / "attention-1.0.tar.gz").unlink()
    node = {"PATH": os.defpath, "SLURM_MEM_PER_NODE": "3000", "ROCM_PATH": str(rocm(tmp_path / "rocm")["ROCM_PATH"])}
    job = subprocess.run([program("bash"), script], env=node, capture_output=True, encoding="utf-8")
    assert job.returncode == 0, job.stderr

    assert statuses(site.install(tool, *options)) == {"attention": "installed"}
    assert site.builds() == ["attention"]


def test_an_alternative_replaces_the_default_once_it_can_be_had(tool, site):
    site.component("quant")
    site.component("quant-2", package="quant", version="2.0", default=False)
    site.install(tool)
    source = site.wheels / "quant-2.0.tar.gz"
    hidden = source.rename(site.folder / source.name)

    waiting = site.install(tool, "--with", "quant==2")
    assert (waiting.json["packages"]["quant"], waiting.json["components"]["quant"]["kept"]) == ("1.0", "1.0")

    hidden.rename(source)
    replaced = site.install(tool, "--with", "quant==2")
    assert (replaced.json["packages"]["quant"], statuses(replaced)) == ("2.0", {"quant": "installed"})


def test_another_torch_gets_a_build_of_its_own_and_additions_stay(tool, site):
    make_wheel(site.wheels, "einops", "1.0")
    site.component("kernels")
    site.install(tool)
    tool("add", "einops", "--prefix", site.prefix, env=site.env)

    site.use_torch("2.5.1+rocm6.2")
    run = site.install(tool)

    assert statuses(run) == {"kernels": "installed"} and "einops" in run.json["packages"]
    assert site.builds() == ["kernels", "kernels"]

    tool("gc", "--prefix", site.prefix)
    before = tool("rollback", "--prefix", site.prefix, "--json").json["packages"]
    assert (before["torch"], before["kernels"]) == ("2.5.0+rocm6.2", "1.0")


def test_checks_run_again_when_the_gpu_appears(tool, site, tmp_path):
    site.component("sound", check="import sys; print('ran on', sys.argv[1]); sys.exit(77 * (sys.argv[1] == 'cpu'))")
    site.component("unsound", check="import sys; sys.exit('invalid device function' if sys.argv[1] == 'cuda' else 77)")
    on_login = site.install(tool).json["components"]
    assert [state["check"]["status"] for state in on_login.values()] == ["skip", "skip"]

    on_node = site.install(tool, "--machine", machines.named(tmp_path, "linux-mi300x"))

    assert statuses(on_node) == {"sound": "installed", "unsound": "failed"}
    assert on_node.json["components"]["sound"]["check"]["detail"] == "ran on cuda"
    assert "unsound" not in on_node.json["packages"]
    assert to_json(Prefix(site.prefix).active().receipt().components) == on_node.json["components"]


def test_an_extra_index_with_the_pinned_version_for_another_python_is_passed_over(tool, site, tmp_path):
    make_wheel(site.wheels, "helper", "1.0")
    make_wheel(tmp_path / "extra", "helper", "1.0", tag="cp27-cp27m-any")
    site.component("demo", requirements=["helper"])
    with VendorIndex(site.wheels, missing=404) as main, VendorIndex(tmp_path / "extra", missing=404) as extra:
        indexes = {"PIP_INDEX_URL": main.url, "PIP_EXTRA_INDEX_URL": extra.url, "PIP_NO_INDEX": None}
        run = site.install(tool, env=indexes | {"PIP_FIND_LINKS": None})
    assert statuses(run) == {"demo": "installed"} and run.json["packages"]["helper"] == "1.0"


def test_a_repair_restores_a_component_or_leaves_it_pending_if_its_wheel_is_gone(tool, site):
    def damage():
        module = Prefix(site.prefix).active().site_packages / "kernels" / "__init__.py"
        module.parent.chmod(0o755)
        module.unlink()

    site.component("kernels")
    site.install(tool)
    damage()
    assert "kernels" in tool("repair", "--json", env=site.env).json["packages"]

    damage()
    remove_tree(next(tool.home.glob("cache/wheels/files/*/kernels-*")).parent)
    assert "kernels" not in tool("repair", "--json", env=site.env).json["packages"]
    assert statuses(site.install(tool)) == {"kernels": "installed"} and site.builds() == ["kernels"]


@posix_only
def test_a_real_slurm_runs_the_build_job():
    with slurm.cluster(nodes=1) as cluster:
        site, tool = Site(cluster.folder / "the site"), cluster.tool(cluster.folder / "home")
        site.component("attention", build={"hours": 12}, on_build="assert os.environ['SLURM_JOB_ID']")
        command = site.install(tool).json["components"]["attention"]["command"]

        cluster.batch(shlex.split(command)[2])

        assert statuses(site.install(tool)) == {"attention": "installed"}
