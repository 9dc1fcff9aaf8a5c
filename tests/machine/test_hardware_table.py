"""The hardware table, and that the recipes, the PCI ids, doctor and bundle all go by it."""

import csv
from pathlib import Path

import jsonschema
import pytest

from torchrig.base.errors import InputError
from torchrig.dist.target import PLATFORMS
from torchrig.machine import builds, ids
from torchrig.machine.model import Machine
from torchrig.plan import bundle_target, fit
from torchrig.plan.request import Request
from torchrig.recipes import load
from torchrig_runtime import archs


def test_every_entry_names_its_source():
    table = dict(archs.facts())
    entries = [*table.pop("groups").values(), *table.pop("builds"), *(table[key] for key in table if key != "format")]
    assert all(entry["source"] for entry in entries)


def shape(**properties):
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def mapping(keys, values):
    return {"type": "object", "minProperties": 1, "propertyNames": keys, "additionalProperties": values}


def text(pattern):
    return {"type": "string", "pattern": f"^({pattern})$"}


def test_the_table_has_the_shape_that_its_readers_expect():
    source, version, system = text(".+"), text(r"\d+(\.\d+)*"), text("linux|windows|macos")
    specifier = text(r"((==|>=|<)\d+(\.\d+)*(\.\*)?,?)+")
    group = shape(archs=text(r"((sm_|gfx)[][0-9a-f?-]+ ?)+"), source=source)
    dropped = shape(**group["properties"], first_driver_without=version)
    kernels = mapping({"enum": list(PLATFORMS)}, text(r"(sm_\d+ ?)+|(gfx[0-9a-f]+ ?)+"))
    build = shape(backend=text(r"cu\d+|rocm[\d.]+"), torch=specifier, source=source, archs=kernels)
    schema = shape(
        format={"const": 1},
        groups=mapping(source, group) | {"properties": {"dropped_after_580": dropped}},
        builds={"type": "array", "items": build},
        minimum_driver=shape(source=source, by_cuda=mapping(version, mapping(system, version))),
        ptx=shape(source=source, first_driver=mapping(version, version)),
        companions=shape(source=source, by_torch=mapping(version, shape(torchvision=version, torchaudio=version))),
        transformers=shape(
            source=source,
            fails={"type": "array", "items": shape(torch=specifier, transformers=specifier)},
            works={"type": "array", "items": shape(torch=specifier, transformers=version)},
        ),
        numpy2=shape(source=source, from_torch=shape(linux=version, windows=version, macos=version)),
    )
    jsonschema.validate(archs.facts(), schema)


def test_no_two_rows_describe_one_build():
    rows = archs.facts()["builds"]
    for minor in range(30):
        backends = [row["backend"] for row in rows if builds._within(row["torch"], f"2.{minor}.0")]
        assert len(backends) == len(set(backends))


@pytest.mark.parametrize(
    ("torch", "platform", "arch", "expected"),
    [
        ("2.13.0+cu130", "linux-aarch64", "sm_110", True),
        ("2.13.0+cu130", "linux-x86_64", "sm_110", False),
        ("2.15.0.dev20260801+cu130", "linux-aarch64", "sm_75", False),
        ("2.10.0+cu128", "windows-x86_64", "sm_70", True),
        ("2.11.0+cu128", "windows-x86_64", "sm_70", False),
        ("2.10.0+rocm7.0", "linux-x86_64", "gfx1151", True),
        ("2.10.0+rocm7.1", "linux-x86_64", "gfx1150", True),
        ("2.10.0+rocm7.1", "linux-x86_64", "gfx1103", False),
        ("2.13.0+rocm7.2", "linux-x86_64", "gfx1103", True),
    ],
)
def test_kernels_go_by_version_backend_and_platform(torch, platform, arch, expected):
    assert archs.serves(builds.archs_by_platform(torch)[platform], arch) is expected


@pytest.mark.parametrize(
    ("built", "arch", "expected"),
    [("gfx11-generic", "gfx1151", True), ("gfx10-3-generic", "gfx1032", True), ("gfx10-3-generic", "gfx1010", False),
     ("gfx9-generic", "gfx906", True), ("gfx9-generic", "gfx942", False), ("gfx9-4-generic:xnack-", "gfx950", True),
     ("gfx99-generic", "gfx9900", False)],
)  # fmt: skip
def test_generic_code_runs_on_the_chips_that_llvm_lists(built, arch, expected):
    assert archs.serves([built], arch) is expected


@pytest.mark.heavy
def test_the_cuda_rows_agree_with_the_real_torchs_own_table():
    import torch

    release = torch.__version__.partition("+")[0]
    for cuda, by_cpu in torch.cuda.PYTORCH_RELEASES_CODE_CC.items():
        ours = builds.archs_by_platform(f"{release}+cu{cuda.replace('.', '')}")
        assert {cpu: set(map(archs.capability, ours[f"linux-{cpu}"])) for cpu in by_cpu} == by_cpu


@pytest.mark.parametrize("name", [each.name for each in load.shipped() if each.backend in ("cuda", "rocm")])
def test_a_shipped_recipe_claims_only_what_its_build_has(name):
    recipe = load.load(name)
    if fit.installs_one_arch(recipe):
        assert not builds.archs_by_platform(recipe.torch)
        return
    for platform in recipe.platforms:
        built = builds.archs_by_platform(recipe.torch)[platform]
        assert all(archs.serves(built, arch) for arch in recipe.on(platform).hardware.archs)


@pytest.mark.parametrize(
    ("torch", "oldest", "driver"), [("2.9.1+cu126", "sm_50", "525.60.13"), ("2.14.1", "sm_75", "580")]
)
def test_a_recipe_gets_the_facts_of_its_own_torch_or_else_its_parents(tmp_path, torch, oldest, driver):
    (tmp_path / "site.yaml").write_text(f"extends: cuda\nvendor: {{packages: {{torch: {torch}}}}}", encoding="utf-8")
    hardware = load.load(str(tmp_path / "site.yaml")).hardware
    assert (hardware.archs[0], hardware.min_driver["linux"]) == (oldest, driver)


def test_the_pci_ids_and_the_runtime_agree_on_which_radeons_are_apus():
    lines = Path(ids.__file__).with_name("gpu_ids.csv").read_text(encoding="utf-8").splitlines()
    rows = csv.DictReader(line for line in lines if not line.startswith("#"))
    radeons = [row for row in rows if row["arch"].startswith("gfx") and not archs.is_instinct(row["arch"])]
    assert radeons
    assert [row for row in radeons if archs.is_radeon_apu(row["arch"]) != (row["unified"] == "yes")] == []


def test_a_bundle_is_judged_by_the_architectures_of_its_own_platform():
    def take(arch):
        return bundle_target.take(
            Request("cuda"), Machine("linux"), platform="linux-aarch64", python="3.12", arch=arch
        ).arch

    assert (take("sm_110"), take(None)) == ("sm_110", "sm_80")
    with pytest.raises(InputError, match="does not serve `sm_75`"):
        take("sm_75")
