"""What `python BUNDLE` runs: check the bundle, unpack the tool into its home, and hand over to it.

The unpacked tool gets an install.py that leads back here, so that the commands in its hints work under any Python and
without the bundle. Like reader.py, this runs on Python 3.6 with the standard library alone.
"""

import hashlib
import os
import pkgutil
import shutil
import sys
import sysconfig
from functools import lru_cache
from types import ModuleType
from typing import Callable, List

from torchrig.bundle import reader
from torchrig.bundle.reader import Bundle, BundleError

# Holds the identity of a bundle whose every byte this run has checked already.
CHECKED = "_TORCHRIG_CHECKED_BUNDLE"
_LAUNCHER = '''\
"""Starts the torchrig that came in a bundle."""

import sys

from torchrig.bundle import start

sys.exit(start.from_folder(__file__, {python!r}))
'''


def from_bundle(path: str, arguments: List[str]) -> int:
    """`arguments` are the tool's. Unless they name another command, it installs this bundle."""
    return _reported(lambda: _unpack_and_run(os.path.abspath(os.path.expanduser(path)), arguments))


def from_folder(launcher: str, python: str) -> int:
    """`python` is the minor version that the tool's own wheels are for."""
    launcher, arguments = os.path.abspath(launcher), sys.argv[1:]
    if not _is_running(python):
        return _reported(lambda: _hand_over(launcher, python, arguments))
    sys.path_importer_cache.clear()
    return int(_install_script().main())


def home() -> str:
    return str(_install_script().home())


@lru_cache(maxsize=None)
def _install_script() -> ModuleType:
    """This package's install.py. runpy reads no archive, and changes the sys.argv that hints quote."""
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    in_checkout = os.path.isdir(package) and not os.path.isdir(os.path.join(package, "_data"))
    name = "../../install.py" if in_checkout else "_data/install.py"
    script = ModuleType("torchrig_install")
    script.__file__ = os.path.normpath(os.path.join(package, name))
    exec(compile(pkgutil.get_data("torchrig", name) or b"", script.__file__, "exec"), vars(script))
    return script


def _unpack_and_run(path: str, arguments: List[str]) -> int:
    with Bundle(path) as bundle:
        bundle.check_platform(reader.this_platform())
        python, names = bundle.manifest["python"], bundle.names(reader.TOOL)
        if not (_is_running(python) or bundle.names([reader.STARTER])):
            _python_on_machine(python)
        if _installs(arguments):
            print(f"Checking {path}", file=sys.stderr, flush=True)
            bundle.verify()
            os.environ[CHECKED] = bundle.identity
            arguments = [*arguments, "--bundle", path]
        hashes = [python] + [name + bundle.files[name]["sha256"] for name in names]
        folder = os.path.join(home(), "tool", "bundled-" + hashlib.sha256(repr(hashes).encode()).hexdigest()[:8])
        bundle.unpack(names, folder)
    launcher = os.path.join(folder, "install.py")
    draft = f"{launcher}.{os.getpid()}"
    with open(draft, "w", encoding="utf-8") as file:
        file.write(_LAUNCHER.format(python=python))
    os.replace(draft, launcher)
    return _hand_over(launcher, python, arguments)


def _installs(arguments: List[str]) -> bool:
    words = list(arguments)
    while words and words[0].partition("=")[0] in ("--json", "-v", "--verbose", "--config"):
        del words[: 2 if words[0] == "--config" else 1]
    if {"-h", "--help", "--version"} & set(words):
        return False
    return not words or words[0] == "install" or words[0].startswith("-")


def _is_running(python: str) -> bool:
    usual = sys.implementation.name == "cpython" and sys.maxsize > 2**32
    usual = usual and not sysconfig.get_config_var("Py_GIL_DISABLED")
    return usual and python == "{}.{}".format(*sys.version_info)


def _python_on_machine(python: str) -> List[str]:
    named = [["python" + python], ["py", "-" + python], ["python3"], ["python"]]
    on_path = [[shutil.which(name), *options] for name, *options in named]
    others = [command for command in on_path if command[0] not in (None, sys.executable)]
    found = _install_script().first_that_runs(
        others, f"'%d.%d' % sys.version_info[:2] != {python!r} or sys.maxsize < 2**32"
    )
    if found:
        return list(found)
    raise BundleError(
        "no-python",
        f"this bundle is for 64-bit Python {python} and holds none, and there is none on PATH",
        f"start it with Python {python}, or make the bundle again without --no-python",
    )


def _hand_over(launcher: str, python: str, arguments: List[str]) -> int:
    starter = os.path.join(os.path.dirname(launcher), "start", "python.exe" if os.name == "nt" else "bin/python3")
    if _is_running(python):
        command = [sys.executable]
    else:
        # -E, because this Python's PYTHONPATH and PYTHONHOME would break another.
        command = [starter, "-E", "-s"] if os.path.isfile(starter) else [*_python_on_machine(python), "-E"]
    return int(_install_script().hand_over([*command, launcher, *arguments]))


def _reported(action: Callable[[], int]) -> int:
    script = _install_script()
    try:
        return action()
    except BundleError as refusal:
        return int(script.report(script.StartError(refusal.code, refusal.message, refusal.hint, "", refusal.exit_code)))
    except (OSError, KeyboardInterrupt) as error:
        return int(script.report(error))
