"""Single lines against a vendor build."""

import pytest

from torchrig.addons import screen
from torchrig.dist.target import Target
from torchrig.requirements import triage
from torchrig.requirements.read import gather

BUILDS = {"cuda": "2.13.0+cu130", "rocm": "2.13.0+rocm7.2", "cpu": "2.13.0+cpu"}
WHEEL = "https://host.example/addon-1.0%2B{}-cp311-cp311-linux_x86_64.whl"


def ours(backend="cuda", platform="linux-x86_64"):
    return triage.ProtectedVersions(Target(platform, "3.11.7"), backend, {"torch": BUILDS[backend]}, {})


@pytest.fixture
def judge(tmp_path):
    def judged(text, *build, name="requirements.txt", extras=()):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return screen.judge(gather(files=[tmp_path / name], extras=extras), ours(*build))

    return judged


def outcome(judged):
    return " ".join(name for name, entries in vars(judged).items() if entries)


@pytest.mark.parametrize(
    ("text", "backend", "expected"),
    [
        (WHEEL.format("cu128torch2.10"), "cuda", "conflicts"),
        (WHEEL.format("cu130torch2.13"), "cuda", "wanted"),
        (WHEEL.format("cu128torch2.9.0andhigher"), "cuda", "wanted"),
        (WHEEL.format("20260318.cu128"), "rocm", "conflicts"),
        (WHEEL.format("rocm7.2"), "rocm", "wanted"),
        (WHEEL.format("custom.20"), "rocm", "wanted"),
        ("addon==1.0+pt213cu130", "cuda", "wanted"),
        ("-f https://host.example/whl/torch-2.13.0%2Bcu130.html", "cuda", "wanted"),
        ("-f https://host.example/whl/torch-2.13.0+cu130.html", "rocm", "set_aside"),
        ("-f https://host.example/whl/torch-2.1.0+cpu.html", "cpu", "set_aside"),
        ("-f https://host.example/dist/cpu/torch2.0/index.html", "cpu", "set_aside"),
        ("--extra-index-url https://pypi.nvidia.com", "cuda", "wanted"),
        ("--extra-index-url https://pypi.nvidia.com", "rocm", "set_aside"),
        ("tensorrt-cu12-libs", "rocm", "conflicts"),
        ("torch @ file:///gone/pytorch", "cpu", "wanted set_aside"),
        ("torch @ file:///gone/torch-2.1.0-cp311-cp311-linux_x86_64.whl", "cpu", "conflicts"),
        ("torchvision @ file:///gone/vision", "cpu", "set_aside"),
        ("mine @ file:///gone/mine", "cpu", "missing"),
        ("pytorch=2.13.0=py3.11_cuda12.1_0", "rocm", "wanted set_aside"),
        ("pywin32==306", "cpu", "set_aside"),
        ("pkg_resources==0.0.0", "cpu", "set_aside"),
        ("mkl_fft @ file:///croot/mkl_fft_1700000000000/work", "cpu", "set_aside"),
        ("mkl_fft", "cpu", "wanted"),
    ],
)
def test_a_line(judge, text, backend, expected):
    assert outcome(judge(text, backend)) == expected


def test_windows_packages_stay_on_windows(judge):
    judged = judge("pywin32==306\nuvloop==0.19.0\n", "cpu", "windows-x86_64")
    assert [line.name for line in judged.wanted] == ["pywin32"]


def test_a_pin_loses_the_label_of_another_build(judge):
    judged = judge("torch-scatter==2.1.0+pt113cu117")
    assert [line.for_uv() for line in judged.wanted] == ["torch-scatter==2.1.0"]
    assert "+pt113cu117" in judged.set_aside[0][1]


def test_a_wheel_that_is_typed_is_taken_whatever_torch_it_names():
    assert outcome(triage.judge(gather([WHEEL.format("cu128torch2.10")]), ours())) == "wanted"


def test_only_compiled_releases_fall_with_the_files_torch(judge):
    judged = judge("torch==2.4.0\ntorchcodec==0.0.3\nflash-attn==2.6.3\n")
    assert [line.name for line, _ in judged.conflicts] == ["torch", "torchcodec"]


@pytest.mark.parametrize(
    ("platform", "extras", "wanted"),
    [
        ("linux-x86_64", [], ["a @ https://host.example/linux.zip", "b"]),
        ("windows-x86_64", ["gpu"], ["a", "b @ https://host.example/gpu.zip"]),
    ],
)
def test_a_source_counts_only_under_its_marker_or_extra(judge, platform, extras, wanted):
    text = """\
[project]
dependencies = ["a", "b"]
optional-dependencies.gpu = []
[tool.uv.sources]
a = [
  { url = "https://host.example/mac.zip", marker = "sys_platform == 'darwin'" },
  { url = "https://host.example/linux.zip", marker = "sys_platform == 'linux'" },
]
b = { url = "https://host.example/gpu.zip", extra = "gpu" }
"""
    judged = judge(text, "cpu", platform, name="pyproject.toml", extras=extras)
    assert [line.for_uv() for line in judged.wanted] == wanted


def test_many_lines_set_aside_for_one_reason_are_all_named_in_a_few(judge):
    entries = [f"libx{number}=1.0=h0_0" for number in range(40)]
    (finding,) = triage.settle(judge("\n".join(entries)), keep_ours=False)
    assert all(entry in finding.evidence for entry in entries)
    assert len(finding.evidence.splitlines()) < 10
