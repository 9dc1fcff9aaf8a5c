"""Which releases of a package have a library for this ROCm."""

import pytest

from torchrig.dist.target import Target
from torchrig.requirements import triage
from torchrig.requirements.read import gather


@pytest.mark.parametrize(
    ("torch", "platform", "specifier", "floor"),
    [
        ("2.5.0+rocm6.2", "linux", "==0.49.0", None),
        ("2.5.0+rocm6.2", "linux", "==0.48.2", "0.49.0"),
        ("2.13.0+rocm7.2", "linux", "==0.49.1", "0.49.2"),
        ("2.13.0+rocm7.2", "linux", "==0.49.*", None),
        ("2.9.1+rocm7.2.1", "windows", "==0.49.2", "0.50.0"),
        ("2.12.0a0+rocm7.12.0a20260304", "linux", "==0.49.2", "0.50.0"),
        ("2.12.0+rocm7.14.0", "linux", "<0.50", "0.50.0"),
        ("2.13.0+rocm10.0.0", "linux", "~=0.49.0", "0.50.0"),
        ("2.13.0+rocm10.0.0", "linux", ">=0.43,<=0.51", None),
        ("2.8.0a0+gitfc14c65", "linux", "==0.49.0", None),
    ],
)
def test_a_bitsandbytes_without_a_library_for_this_rocm_conflicts(tmp_path, torch, platform, specifier, floor):
    (tmp_path / "requirements.txt").write_text(f"bitsandbytes{specifier}", encoding="utf-8")
    ours = triage.ProtectedVersions(Target(f"{platform}-x86_64", "3.11.7"), "rocm", {"torch": torch}, {})
    judged = triage.judge(gather(files=[tmp_path / "requirements.txt"]), ours)
    assert [why.split()[-1] for _, why in judged.conflicts] == ([floor] if floor else [])


@pytest.mark.heavy
def test_the_floor_holds_for_what_an_addition_needs(world):
    world.install()
    world.publish("bitsandbytes", "0.49.2")
    world.publish("bitsandbytes", "0.50.0")
    world.publish("tuner", "1.0", requires=["bitsandbytes"])
    world.publish("tuner", "2.0", requires=["bitsandbytes==0.49.2"])
    packages = world("add", "tuner", "--json").json["packages"]
    assert (packages["tuner"], packages["bitsandbytes"]) == ("1.0", "0.50.0")
