"""What an audit says of one package."""

from dataclasses import asdict, dataclass
from typing import Any

from torchrig.base.errors import Finding


@dataclass(frozen=True)
class PackageAudit:
    name: str
    version: str
    archs: tuple[str, ...] = ()  # What its device code is built for, as in sm_80, compute_90 (PTX) and gfx942.
    runs: bool | None = None  # Whether that code runs on the GPU. None: cannot tell, or there is no code or no GPU.
    why: str = ""  # A clause that follows the package's name. Empty if it has no device code.
    torch_extension: bool = False  # It links torch. If `runs` is False: the library without kernels does.
    unmet: tuple[str, ...] = ()  # Symbols and runtime libraries that it needs and this torch does not supply.
    system_libraries: tuple[str, ...] = ()  # Libraries that it needs, which are the system's to give and are missing.
    findings: tuple[Finding, ...] = ()  # An error means that it cannot work here; a warning, that a part cannot.
    symbols_compared: bool = False  # It takes symbols from torch, and each was looked up in this one.

    @property
    def has_device_code(self) -> bool:
        return bool(self.why)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)
