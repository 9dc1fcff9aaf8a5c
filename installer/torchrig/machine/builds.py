"""What the hardware table says of published torch builds. A `torch` here is a version such as 2.13.0+cu130."""

import re

from packaging.specifiers import SpecifierSet

from torchrig.dist.torch_build import version_numbers
from torchrig_runtime.archs import facts


def dotted(numbers: tuple[int, ...]) -> str:
    return ".".join(map(str, numbers)) or "0"


def _within(specifier: str, version: str) -> bool:
    """A pre-release counts as its release."""
    release = ".".join(map(str, version_numbers(version)))
    return bool(release) and release in SpecifierSet(specifier)


def archs_by_platform(torch: str) -> dict[str, list[str]]:
    """The kernels in PyTorch's own wheels. Empty for a build that the table lacks."""
    backend = torch.partition("+")[2]
    rows = (row for row in facts()["builds"] if row["backend"] == backend and _within(row["torch"], torch))
    return next(({platform: archs.split() for platform, archs in row["archs"].items()} for row in rows), {})


def cuda_of(torch: str) -> str | None:
    match = re.search(r"\+cu(\d+)(\d)$", torch)
    return f"{match[1]}.{match[2]}" if match else None


def minimum_driver(cuda: str | None) -> dict[str, str]:
    """By OS, the oldest driver that runs this version of CUDA."""
    return dict(facts()["minimum_driver"]["by_cuda"].get((cuda or "").partition(".")[0], {}))


def companions(torch: str) -> dict[str, str]:
    """The series of torchvision and torchaudio that go with it."""
    return dict(facts()["companions"]["by_torch"].get(dotted(version_numbers(torch)[:2]), {}))


def torch_for_torchvision(series: str) -> str | None:
    by_torch = facts()["companions"]["by_torch"]
    return next((torch for torch, others in by_torch.items() if others["torchvision"] == series), None)


def transformers_fails(torch: str, transformers: str) -> bool:
    """Whether the two install together and then fail at the first model import."""
    pairs = facts()["transformers"]["fails"]
    return any(_within(pair["torch"], torch) and _within(pair["transformers"], transformers) for pair in pairs)


def older_transformers(torch: str) -> str | None:
    """One that works, for a torch that is too old for the shared pin."""
    return next((row["transformers"] for row in facts()["transformers"]["works"] if _within(row["torch"], torch)), None)


def takes_numpy2(torch: str, os_name: str) -> bool:
    return version_numbers(torch) >= version_numbers(facts()["numpy2"]["from_torch"][os_name])
