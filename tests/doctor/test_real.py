"""Faults planted with the real things: torch, the loader, pip, uv and torchrun."""

import http.server
import os
import ssl
import subprocess
import sys
import threading

import pytest

from support import needs
from support.patient import codes, plant
from support.wheels import make_wheel
from support.world import snapshot
from torchrig.explain.logs import explain

pytestmark = pytest.mark.heavy
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's loader and tools")
UV = [sys.executable, "-m", "uv", "--no-config", "--no-cache", "pip", "install"]
# No setting of this machine may lead them to another index.
PLAIN = {name: value for name, value in os.environ.items() if not name.upper().startswith(("PIP_", "UV_"))}
PLAIN |= {"PIP_CONFIG_FILE": os.devnull, "NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}


def output_of(*command, **options):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8", "errors": "replace"}
    return subprocess.run(list(map(str, command)), env=PLAIN, timeout=300, **streams, **options).stdout


def shared_library(path, source):
    path.parent.mkdir(parents=True, exist_ok=True)
    command = [needs.program("cc"), "-shared", "-fPIC", "-x", "c", "-", "-o", path]
    subprocess.run(command, input=source.encode(), check=True)
    return path.read_bytes()


def test_a_healthy_real_torch_gets_no_warning(patient, tool):
    patient.use_real_torch()
    recorded = plant(patient.folder.parent / "machine", {"machine.json": "{}"})
    answer = tool("doctor", "--python", patient.python, "--machine", recorded, "--json").json
    assert [finding for finding in answer["findings"] if finding["severity"] != "note"] == []
    ran = {check["name"] for check in answer["checks"] if check["status"] == "pass"}
    assert {"torch-import", "addons", "missing-files"} <= ran


@linux
def test_r20_an_extension_with_a_symbol_that_this_torch_lacks(patient, tmp_path):
    patient.torch()
    symbol = "_ZN3c105ErrorC2ENS_14SourceLocationESs"
    binary = shared_library(tmp_path / "ext.so", f"extern int {symbol}; int *use = &{symbol};")
    name = f"fused_ops/_C.{sys.implementation.cache_tag}-{sys.implementation._multiarch}.so"
    patient.install("fused-ops", "1.0", {"fused_ops/__init__.py": "", name: binary})
    (finding,) = patient.examine()
    assert (finding.code, finding.message.split()[0]) == ("extension-mismatch", "fused-ops")
    assert symbol in finding.evidence


@linux
def test_r28_a_library_on_the_path_breaks_the_real_torch(patient, tmp_path):
    patient.use_real_torch()
    shared_library(tmp_path / "old/libc10.so", "int unrelated;")
    variables = {"LD_LIBRARY_PATH": f"/mpi:{tmp_path / 'old'}"}
    (finding,) = patient.examine(variables=variables, checks=["library-path", "torch-import"])
    assert (finding.code, finding.severity) == ("library-shadowed", "error")
    assert finding.hint == "`export LD_LIBRARY_PATH=/mpi`"
    assert "undefined symbol" in finding.evidence


def test_r03_uv_puts_stock_triton_over_the_vendors(patient, tmp_path):
    patient.torch("2.5.0+rocm6.2", hip="6.2")
    wheels = tmp_path / "wheels"
    vendor = make_wheel(wheels, "pytorch-triton-rocm", "3.1.0", {"triton/__init__.py": "# rocm"})
    make_wheel(wheels, "triton", "3.3.0")
    make_wheel(wheels, "xgrammar", "1.0", requires=["triton"])
    for wanted in (vendor, "xgrammar"):
        assert patient.examine() == []
        output_of(*UV, "--python", patient.python, "--no-index", "--find-links", wheels, wanted)
    assert codes(patient.examine()) == ["folder-clash"]


@pytest.mark.parametrize("installer", ["pip", "uv"])
@pytest.mark.parametrize(
    ("wanted", "tag", "code"),
    [("torch", "cp27-cp27m-win32", "no-wheel"), ("torch==2.6.0.dev20240918", "py3-none-any", "nightly-expired")],
)
def test_r17_and_r32_as_the_installers_word_them(patient, tmp_path, installer, wanted, tag, code):
    make_wheel(tmp_path / "wheels", "torch", "2.7.0", tag=tag)
    pip = [sys.executable, "-m", "pip", "install", "--dry-run", "--ignore-installed"]
    command = pip if installer == "pip" else [*UV, "--python", patient.python]
    said = output_of(*command, "--no-index", "--find-links", tmp_path / "wheels", wanted)
    assert codes(explain(said)) == [code], said


@linux
def test_r33_uv_meets_an_unknown_certificate(patient, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=127.0.0.1"]
    output_of(needs.program("openssl"), *request, "-keyout", key, "-out", certificate)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with http.server.HTTPServer(("127.0.0.1", 0), http.server.BaseHTTPRequestHandler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        index = f"https://127.0.0.1:{server.server_port}/simple"
        said = output_of(*UV, "--python", patient.python, "--default-index", index, "torch")
        server.shutdown()
    assert codes(explain(said)) == ["certificate-untrusted"], said


@linux
def test_one_rank_fails_under_the_real_torchrun(tmp_path):
    script = """\
import torch, torch.distributed as dist
dist.init_process_group("gloo")
dist.barrier()
if dist.get_rank() == 1:
    torch.ones(1).cuda()
dist.barrier()
"""
    plant(tmp_path, {"train.py": script})
    launcher = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--rdzv-backend=c10d"]
    said = output_of(*launcher, "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1", tmp_path / "train.py")
    (finding,) = explain(said)
    assert "ChildFailedError" in said
    assert finding.code == "cpu-build-on-gpu"
    assert "[rank1]: AssertionError" in finding.evidence


def test_r01_a_torchrig_environment_healthy_and_then_overwritten(world):
    world.install()
    arguments = ("--machine", plant(world.folder / "machine", {"machine.json": "{}"}), "--json")
    before = snapshot(world.prefix.path)
    findings = world("doctor", *arguments).json["findings"]
    assert [finding for finding in findings if finding["severity"] != "note"] == []
    assert snapshot(world.prefix.path) == before

    version_file = world.site / "torch/version.py"
    version_file.chmod(0o644)
    version_file.write_text("__version__ = '2.9.1+cu128'\ncuda = '12.8'\nhip = None\n", encoding="utf-8")
    findings = world("doctor", *arguments, code=1).json["findings"]
    assert [finding["code"] for finding in findings[:2]] == ["torch-replaced", "vendor-damaged"]
    assert all("repair --prefix" in finding["hint"] for finding in findings[:2])
    world("repair")
    world("doctor", *arguments)
