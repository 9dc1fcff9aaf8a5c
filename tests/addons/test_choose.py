"""The table, and the choice of a release and a file."""

import pytest
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from torchrig.addons import choose, screen, table
from torchrig.addons.torch_facts import TorchFacts, has_cxx11_abi
from torchrig.base import paths, yamlfile
from torchrig.dist.target import Target
from torchrig.requirements.read import gather
from torchrig.requirements.triage import ProtectedVersions


def test_the_table_meets_its_schema_and_each_torch_gets_one_run_of_releases():
    document = yamlfile.load(paths.data() / "vendor/addons.yaml", "table")
    assert yamlfile.validate(table.Table, document, "bad-table").addons == table.addons()
    torches = [TorchFacts(f"2.{minor}.{patch}+cu128", "cuda") for minor in range(20) for patch in (0, 1)]
    for name, addon in table.addons().items():
        SpecifierSet(addon.capability), SpecifierSet(addon.for_one_torch)
        assert bool(addon.compile) == (addon.otherwise == "compile"), name
        assert all(each.source for each in addon.compile if each.takes), name
        starts = [Version(tie.since) for tie in addon.ties]
        assert starts == sorted(set(starts)), name
        for torch in torches:
            assert " " not in "".join("x" if torch.meets(tie) else " " for tie in addon.ties).strip(), name


@pytest.mark.parametrize(
    ("name", "torch", "backend", "expected"),
    [
        ("torchcodec", "2.10.0+cpu", "cpu", "torchcodec>=0.10,<0.11"),
        ("torchcodec", "2.11.0+cu128", "cuda", "torchcodec>=0.11"),
        ("torchao", "2.12.0a0+rocm7.13", "rocm", "torchao>=0.17"),
        ("xformers", "2.5.1+cu121", "cuda", "xformers<0.0.31"),
        ("onnxruntime-gpu", "2.14.1+cu126", "cuda", "onnxruntime-gpu>=1.19,<1.27"),
        ("onnxruntime-gpu", "2.14.1", "cuda", None),
        ("bitsandbytes", "2.5.0+rocm6.2", "rocm", "bitsandbytes>=0.49.0,<0.51"),
        ("apex", "2.13.0+cu130", "cuda", None),
        ("einops", "2.13.0+cu130", "cuda", None),
    ],
)
def test_the_releases_that_fit(name, torch, backend, expected):
    assert choose.fitting_release(name, torch, backend) == expected


@pytest.mark.parametrize(
    ("label", "fits"),
    [
        *((label, True) for label in ("cu12torch2.10cxx11abiTRUE", "cu.12.8.torch.2.10", "cu126", "site.1")),
        *((label, True) for label in ("cu12.8torch2.10.0cxx11abiTRUE", "cu128torch2.9.0andhigher.post4")),
        *((label, False) for label in ("cu13torch2.10cxx11abiTRUE", "cu12torch2.10cxx11abiFALSE", "cu12torch2.1")),
        *((label, False) for label in ("cu.12.8.torch.2.11", "cu128torch2.11.0andhigher", "cpu", "rocm7.2")),
    ],
)
def test_each_publishers_labels(label, fits):
    assert choose.label_fits(Version(f"2.8.3+{label}"), TorchFacts("2.10.0+cu128", "cuda")) is fits


@pytest.mark.parametrize(
    ("specifier", "refused"),
    [("", False), (">0.10.0", False), ("~=0.9", False), ("==0.10.0+cu128", False), (">=0.11", True), ("==0.9.*", True)],
)
def test_only_a_range_with_no_fitting_release_is_refused(specifier, refused):
    assert bool(choose.misfit("torchcodec", specifier, TorchFacts("2.10.0+cu128", "cuda"))) is refused


def test_a_gpu_that_the_add_on_does_not_run_on():
    assert "sm_80" in choose.misfit("flash-attn", "", TorchFacts("2.10.0+cu128", "cuda", arch="sm_75"))
    assert not choose.misfit("flash-attn", "", TorchFacts("2.10.0+cu128", "cuda", arch="sm_120"))


def test_an_older_torch_shows_its_abi_in_its_library(tmp_path):
    (tmp_path / "lib").mkdir()
    for ending, new in ((b"Ss", False), (b"NSt7__cxx1112basic_string", True)):
        (tmp_path / "lib/libc10.so").write_bytes(b"\0_ZN3c105ErrorC2ENS_14SourceLocationE" + ending)
        assert has_cxx11_abi("2.6.0+cu126", tmp_path) is new


@pytest.mark.parametrize(
    ("torch", "line", "wanted"),
    [
        ("2.10.0+rocm7.1", "xformers", True),
        ("2.13.0+rocm7.2", "xformers", False),
        ("2.10.0+cu128", "--extra-index-url https://wheels.astral.sh/simple/cu128/", True),
        ("2.10.0+cu130", "--extra-index-url https://wheels.astral.sh/simple/cu128/", False),
    ],
)
def test_a_line_passes_where_there_are_builds_for_this_torch(tmp_path, torch, line, wanted):
    (tmp_path / "requirements.txt").write_text(line, encoding="utf-8")
    ours = ProtectedVersions(
        Target("linux-x86_64", "3.11.7"), "rocm" if "rocm" in torch else "cuda", {"torch": torch}, {}
    )
    assert bool(screen.judge(gather(files=[tmp_path / "requirements.txt"]), ours).wanted) is wanted
