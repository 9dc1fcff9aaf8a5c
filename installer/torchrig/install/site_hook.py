"""Runs when an environment's Python starts. It is copied there, so it imports nothing of torchrig's.

It reaches an adopted installation without ever writing to it, and stops pip from touching the vendor layer.
"""

import os
import sys

_OWN_FILES = os.path.join(sys.prefix, "torchrig")
_JOB_VARIABLES = ("SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID")
_WRITING = os.O_WRONLY | os.O_RDWR
_started = False


def start(adopted: "list[str]", untouchable: "list[str]") -> None:
    global _started
    if _started:  # A virtual environment's .pth files are read twice.
        return
    _started = True
    _hold_generation()
    sys.meta_path.insert(0, _PipWatch())
    if adopted:
        import site

        _keep_bytecode_out_of(tuple(os.path.join(folder, "") for folder in untouchable))
        for folder in adopted:
            site.addsitedir(folder)
    marker = os.path.join(_OWN_FILES, "used")
    if any(name in os.environ for name in _JOB_VARIABLES) and not os.path.exists(marker):
        try:  # Tells `gc` that a job on another host may hold this generation.
            os.close(os.open(marker, os.O_CREAT | os.O_WRONLY, 0o644))
        except OSError:
            return


def _hold_generation() -> None:
    """Tell `gc` that this process lives: by a shared lock, or on Windows by the open file, which stops a rename."""
    try:
        # Never closed. A bare descriptor draws no ResourceWarning, and other programs do not inherit it.
        descriptor = os.open(os.path.join(sys.prefix, "in-use"), os.O_RDONLY)
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except (OSError, ImportError):
        return


def _keep_bytecode_out_of(folders: "tuple[str, ...]") -> None:
    """Keep the bytecode of adopted modules in the prefix instead. What they already have is still used."""
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True  # importlib itself is an adopted module.
    from importlib.machinery import SourceFileLoader

    sys.dont_write_bytecode = before
    read, write = SourceFileLoader.get_data, SourceFileLoader.set_data
    shadow = os.path.join(os.path.dirname(os.path.dirname(sys.prefix)), ".torchrig", "bytecode")
    own = os.path.join(sys.prefix, "")

    def moved(path: str) -> str:
        if path.endswith(".pyc") and path.startswith(folders) and not path.startswith(own):
            return os.path.join(shadow, path.replace(":", "").lstrip("/\\"))
        return path

    def get_data(self: SourceFileLoader, path: str) -> bytes:
        ours = moved(os.fspath(path))
        return read(self, ours if ours != path and os.path.exists(ours) else path)

    def set_data(self: SourceFileLoader, path: str, data: bytes, *, _mode: int = 0o666) -> None:
        write(self, moved(path), data, _mode=_mode)

    setattr(SourceFileLoader, "get_data", get_data)  # noqa: B010
    setattr(SourceFileLoader, "set_data", set_data)  # noqa: B010


class _PipWatch:
    """An import finder that finds nothing. It only notices pip, however pip was started."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name == "pip._internal.cli.main":
            _constrain_pip()
            _forbid_vendor_writes()


def _constrain_pip() -> None:
    """On the command line our constraints add to the user's; in pip.conf or PIP_CONSTRAINT one displaces the other."""
    from pathlib import Path

    elsewhere = {"-t", "--target", "--root"}.intersection(word.partition("=")[0] for word in sys.argv)
    if "install" in sys.argv[1:] and not elsewhere and not {"config", "help", "show"}.intersection(sys.argv[1:2]):
        options = [f"--constraint={Path(_OWN_FILES, 'constraints.txt').as_uri()}"]
        # An older pip runs this hook again for a build's requirements, and so refuses another torch there.
        if [int(number) for number in sys.modules["pip"].__version__.split(".")[:2] if number.isdigit()] >= [25, 3]:
            options.append(f"--build-constraint={Path(_OWN_FILES, 'build-constraints.txt').as_uri()}")
        position = sys.argv.index("install", 1) + 1
        sys.argv[position:position] = options
        _warn_if_superseded()


def _warn_if_superseded() -> None:
    """Only the active generation's packages are carried on, and a shell stays on the one that it sourced."""
    generations, own = os.path.split(os.path.realpath(sys.prefix))
    pointer = os.path.join(os.path.dirname(generations), "active")
    if os.path.isfile(pointer):
        with open(pointer, encoding="utf-8-sig") as file:
            active = file.read().strip()
        if active != own and os.path.exists(os.path.join(sys.prefix, "receipt.json")):
            message = f"this pip installs into generation {own}, but {active} is active; source the env file again"
            sys.stderr.write(f"torchrig: warning: {message}\n")


def _forbid_vendor_writes() -> None:
    """Catch what no constraint can: `pip uninstall`, and a wheel of another name that holds the same files."""
    with open(os.path.join(_OWN_FILES, "protected.txt"), encoding="utf-8") as file:
        roots = {
            os.path.normcase(os.path.realpath(os.path.join(sys.prefix, line))) for line in file.read().splitlines()
        }

    def refuse_if_protected(path: object) -> None:
        if not isinstance(path, (str, os.PathLike)) or "__pycache__" in os.fspath(path):
            return
        folder = os.path.normcase(os.path.realpath(path))
        while folder not in roots:
            folder, name = os.path.split(folder)
            if not name:
                return
        raise sys.modules["pip._internal.exceptions"].InstallationError(
            f"torchrig: {folder} is part of this environment's vendor build, which pip may not change. "
            "Use `torchrig add` for packages that need it, or `torchrig install --recipe NAME` for another build."
        )

    def audit(event: str, arguments: "tuple[object, ...]") -> None:
        if event == "open":
            if isinstance(arguments[2], int) and arguments[2] & _WRITING:
                refuse_if_protected(arguments[0])
        elif event in ("os.rename", "shutil.move"):
            refuse_if_protected(arguments[0])
            refuse_if_protected(arguments[1])
        elif (
            event in ("os.remove", "os.rmdir") and arguments[1] in (-1, None)
        ) or event == "shutil.rmtree":  # Else relative to a descriptor.
            refuse_if_protected(arguments[0])

    sys.addaudithook(audit)
