"""Audits a bundle's additions while there is still a network to fetch better ones from."""

from dataclasses import replace

from torchrig.audit import packages
from torchrig.audit.contents import Wheel
from torchrig.audit.surroundings import Surroundings
from torchrig.base.errors import Finding
from torchrig.bundle.layers import BundleLayers
from torchrig.plan import fit
from torchrig.plan.setup import Setup


def findings(layers: BundleLayers, setup: Setup) -> list[Finding]:
    """At most warnings: the install on the target runs the packages, and has the last word."""
    around = Surroundings([Wheel(each.path) for each in (*layers.vendor, *layers.ordinary, *layers.added)], False)
    archs: list[str | None] = [*layers.recipe.hardware.archs] or [None]
    if setup.arch and (setup.arch != archs[0] or fit.installs_one_arch(setup.recipe)):
        archs = [setup.arch]
    found: list[Finding] = []
    for package in around.packages[len(around.packages) - len(layers.added) :]:
        audits = {arch: packages.of_contents(package, around, arch, None) for arch in archs}
        unserved = [str(arch) for arch, audit in audits.items() if any(map(_is_no_kernels, audit.findings))]
        first = audits[unserved[0] if unserved else archs[0]]
        for finding in first.findings:
            if _is_no_kernels(finding) and len(archs) > 1:
                finding = replace(finding, evidence=f"of the recipe's GPUs, it cannot run on: {' '.join(unserved)}")
            found.append(replace(finding, severity="warning"))
    return found


def _is_no_kernels(finding: Finding) -> bool:
    return finding.code == "no-kernels"
