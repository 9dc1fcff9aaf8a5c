"""What `python BUNDLE` runs: check the bundle, unpack the tool into its home, and hand over to it.

The unpacked tool gets an install.py that leads back here, so that the commands in its hints work under any Python and
without the bundle. Like reader.py, this runs on Python 3.6 with the standard library alone.
"""

import hashlib
import json
import os
import pkgutil
import shutil
import signal
import subprocess
import sys
import sysconfig
from typing import Any, Callable, Dict, List

from torchrig.bundle import reader
from torchrig.bundle.reader import Bundle, Refusal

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
    return _reported(lambda: _unpack_and_run(os.path.abspath(os.path.expanduser(path)), arguments), arguments)


def from_folder(launcher: str, python: str) -> int:
    """`python` is the minor version that the tool's own wheels are for."""
    launcher, arguments = os.path.abspath(launcher), sys.argv[1:]
    if not _is_running(python):
        return _reported(lambda: _hand_over(launcher, python, arguments), arguments)
    sys.path_importer_cache.clear()
    return int(_install_script()["main"]())


def home() -> str:
    return str(_install_script()["home"]())


def _install_script() -> Dict[str, Any]:
    """The names in this package's install.py. runpy reads no archive, and changes the sys.argv that hints quote."""
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    in_checkout = os.path.isdir(package) and not os.path.isdir(os.path.join(package, "_data"))
    name = "../../install.py" if in_checkout else "_data/install.py"
    script = os.path.normpath(os.path.join(package, name))
    names: Dict[str, Any] = {"__name__": "torchrig_install", "__file__": script}
    exec(compile(pkgutil.get_data("torchrig", name) or b"", script, "exec"), names)
    return names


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
    commands = [["python" + python], ["py", "-" + python], ["python3"], ["python"]]
    probe = f"import sys; sys.exit('%d.%d' % sys.version_info[:2] != {python!r} or sys.maxsize < 2**32)"
    for name, *options in commands:
        found = shutil.which(name)
        if found and found != sys.executable:
            answer = subprocess.run([found, *options, "-E", "-S", "-c", probe], stderr=subprocess.DEVNULL)
            if answer.returncode == 0:
                return [found, *options]
    raise Refusal(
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
    command += [launcher, *arguments]
    if os.name != "nt":
        os.execv(command[0], command)
    child = subprocess.Popen(command)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The child gets Ctrl-C too.
    return child.wait()


def _reported(action: Callable[[], int], arguments: List[str]) -> int:
    try:
        return action()
    except Refusal as error:
        refusal = error
    except OSError as error:
        hint = "set TORCHRIG_HOME to a folder with room, in which you may write and run programs"
        refusal = Refusal("home-unusable", f"cannot set torchrig up in {home()}: {error}", hint, 1)
    except KeyboardInterrupt:
        refusal = Refusal("interrupted", "interrupted", "run the same command again", 130)
    print(f"error: {refusal.message}\nhint: {refusal.hint}", file=sys.stderr)
    if "--json" in arguments:
        finding = {"code": refusal.code, "severity": "error", "message": refusal.message, "hint": refusal.hint}
        print(json.dumps({"schema": 1, "error": dict(finding, evidence="")}, indent=2))
    return refusal.exit_code
