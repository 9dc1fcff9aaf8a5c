"""The platform and Python that packages are chosen for, which need not be this machine's."""

import platform as host
import sys
from dataclasses import dataclass

# platform: (uv's --python-platform, conda's subdir)
PLATFORMS = {
    "linux-x86_64": ("x86_64-manylinux_2_28", "linux-64"),
    "linux-aarch64": ("aarch64-manylinux_2_28", "linux-aarch64"),
    "windows-x86_64": ("x86_64-pc-windows-msvc", "win-64"),
    "macos-aarch64": ("aarch64-apple-darwin", "osx-arm64"),
}


def platform_name(os_name: str, cpu: str) -> str:
    cpu = cpu.strip().lower()
    return f"{os_name}-{ {'amd64': 'x86_64', 'arm64': 'aarch64'}.get(cpu, cpu) }"


def host_platform() -> str:
    return platform_name({"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux"), host.machine())


@dataclass(frozen=True)
class Target:
    platform: str
    python_version: str  # As in "3.11.7".

    @property
    def os(self) -> str:
        return self.platform.partition("-")[0]

    @property
    def python_minor(self) -> str:
        return ".".join(self.python_version.split(".")[:2])

    @property
    def label(self) -> str:
        return f"Python {self.python_minor} on {self.platform}"

    def markers(self) -> dict[str, str]:
        """Values for evaluating environment markers."""
        cpu = self.platform.partition("-")[2]
        sys_platform, system, machine = {
            "linux": ("linux", "Linux", cpu),
            "windows": ("win32", "Windows", "AMD64" if cpu == "x86_64" else "ARM64"),
            "macos": ("darwin", "Darwin", "arm64" if cpu == "aarch64" else cpu),
        }[self.os]
        return {
            "sys_platform": sys_platform,
            "platform_system": system,
            "platform_machine": machine,
            "os_name": "nt" if self.os == "windows" else "posix",
            "python_version": self.python_minor,
            "python_full_version": self.python_version,
            "implementation_version": self.python_version,
            "implementation_name": "cpython",
            "platform_python_implementation": "CPython",
            "extra": "",
        }
