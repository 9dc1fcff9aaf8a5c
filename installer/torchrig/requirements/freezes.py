"""What `pip freeze` and conda's exports list only because of the machine that they ran on."""

import re

from torchrig.requirements.lines import Line

# conda itself, and the parts into which it splits NumPy and TensorFlow.
CONDAS_OWN = re.compile(
    r"conda(-(build|libmamba-solver|content-trust|package-handling|token|index))?|libmambapy|menuinst|ruamel-yaml-conda"
    r"|anaconda(-(anon-usage|client|navigator|project))?|navigator-updater|mkl-(fft|random|service)"
    r"|(numpy|tensorflow)-base"
)
_RUNS_ONLY_ON = (
    (re.compile(r"pywin32|pypiwin32|pywinpty|windows-curses|tensorflow-intel|triton-windows"), ("windows",)),
    (re.compile(r"pyobjc(-.+)?|tensorflow-(macos|metal)"), ("macos",)),
    (re.compile(r"uvloop"), ("linux", "macos")),
)


def why_left_out(line: Line, os_name: str) -> str:
    """Empty for a line that has a use here."""
    if line.url:
        return ""
    if any(names.fullmatch(line.name) and os_name not in systems for names, systems in _RUNS_ONLY_ON):
        return f"it does not exist for {os_name}"
    if CONDAS_OWN.fullmatch(line.name) and (line.specifier.startswith("==") or line.why):
        return "it came with conda"
    return "Debian's pip lists it, and it is no package" if line.named == "pkg-resources==0.0.0" else ""
