"""The proof that the start-up hook binds a generation's pip. The hook rests on pip's internals, which can change."""

from __future__ import annotations

from torchrig.base import process
from torchrig.base.errors import Finding
from torchrig.dist import distributions
from torchrig.dist.package import LOCK
from torchrig.install.draft import Draft

# Asks for what is installed already, then only announces a removal, so that an unguarded pip changes nothing either.
_PROBE = """
import os, runpy, sys
constraints, vendor_file = sys.argv[1:]
os.environ["PIP_CONFIG_FILE"] = os.devnull
sys.argv[1:] = ["--isolated", "install", "--quiet", "--no-index", "--no-deps", "--no-cache-dir", "torch"]
opened = []
sys.addaudithook(lambda event, details: event == "open" and opened.append(details[0]))
try:
    runpy.run_module("pip", run_name="__main__")
except SystemExit as end:
    if end.code:
        raise
if not any(isinstance(path, str) and os.path.realpath(path) == os.path.realpath(constraints) for path in opened):
    sys.exit("pip did not read the constraints")
try:
    sys.audit("os.remove", vendor_file, -1)
except Exception:
    sys.exit(0)
sys.exit("pip may remove the vendor's files")
"""


def check_pip(draft: Draft) -> list[Finding]:
    generation, plan = draft.generation, draft.plan
    locked = [each for each in draft.receipt.packages if (each.name, each.source) == ("pip", LOCK)]
    if plan.request.action == "add" and locked and locked[0] in plan.kept:  # The install has tried this very pip.
        return []
    installed = distributions.installed(generation.site_folders(draft.receipt))
    pip = installed.get("pip")
    if pip is None or not (pip.folder.parent / "pip" / "__main__.py").exists():
        return []
    torch = next(dist for dist in distributions.scan([generation.site_packages]) if dist.name == "torch")
    command = [generation.python, "-I", "-B", "-c", _PROBE, generation.constraints, torch.folder / "METADATA"]
    answer = process.run([str(word) for word in command], timeout=300)
    if answer.ok:
        return []
    message = f"the guard could not be shown to hold for pip {pip.version}, which may replace the vendor build"
    hint = "add packages with `torchrig add NAME` rather than with this pip"
    return [Finding("pip-unguarded", "warning", message, hint, evidence=answer.tail())]
