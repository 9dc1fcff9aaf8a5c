"""`audit`: say which packages have code for a GPU, with no GPU."""

import argparse
import os
from pathlib import Path

from torchrig.audit import fit, packages, places
from torchrig.audit.model import PackageAudit
from torchrig.audit.surroundings import Surroundings
from torchrig.base import console, paths
from torchrig.base.errors import InputError, RigError
from torchrig.base.result import Result
from torchrig.base.settings import Settings
from torchrig.commands import options
from torchrig.doctor import environment
from torchrig.doctor.environment import Environment
from torchrig.machine.detect import detect
from torchrig.prove import audits as generation_audits
from torchrig.store.prefix import Prefix

_START_SECONDS = 60
_ANSWERS = {True: "yes", False: "NO", None: "cannot tell"}


def _arch(text: str) -> str:
    if not fit.ARCH.fullmatch(text.lower()):
        raise argparse.ArgumentTypeError(f"`{text}` is not a GPU's architecture; write it as in sm_90 or gfx942")
    return text.lower()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", metavar="WHEEL|DIR", nargs="*", type=paths.absolute, help="what to audit (default: the environment)"
    )
    parser.add_argument("--python", metavar="PYTHON", help="the environment to audit, or to hold the wheels against")
    options.add_prefix(parser)
    parser.add_argument("--arch", metavar="A", type=_arch, help="the GPU, as in sm_90 or gfx942 (default: this one)")
    options.add_machine(parser)


def run(args: argparse.Namespace, settings: Settings) -> Result:
    named = [package for path in args.paths for package in places.at(_active_in(path))]
    examined = _environment(args, settings) if args.python or args.prefix or not args.paths else None
    held = [*packages.environment(examined.site_folders).packages] if examined else []
    around = Surroundings([*named, *held], installed=places.are_installed(named + held))
    arch, driver = _card(args, around)
    receipt = examined.receipt if examined and not (named or args.machine) else None
    if arch is None and examined and examined.generation and receipt and receipt.backend in ("cuda", "rocm"):
        audits = [*generation_audits.of(examined.generation, receipt, [package.name for package in held]).values()]
        judged_for = f"the GPU that the `{receipt.recipe.name}` recipe was installed for"
    else:
        audits = [packages.of_contents(package, around, arch, driver) for package in named or held]
        judged_for = f"{arch}{f' with driver {driver}' if driver else ''}" if arch else ""
    findings = [finding for audit in audits for finding in audit.findings]
    with_code = [audit for audit in audits if audit.has_device_code]
    failed = any(audit.runs is False for audit in audits) or any(each.severity == "error" for each in findings)
    data = {
        "arch": arch,
        "driver": driver,
        "packages": [audit.to_json() for audit in with_code],
        "findings": [finding.to_json() for finding in findings],
    }
    parts = [_table(with_code), *(finding.render() for finding in findings), _verdict(audits, judged_for)]
    return Result(data, "\n\n".join(filter(None, parts)), int(failed))


def _active_in(path: Path) -> Path:
    return Prefix(path).active().path if path.is_dir() and Prefix(path).is_ours else path


def _environment(args: argparse.Namespace, settings: Settings) -> Environment:
    if not (found := environment.locate(args.python, settings.prefix, os.environ)):
        raise InputError("no-such-python", "there is no environment to audit", "name a wheel, a folder or --python")
    examined = environment.inspect(*found, os.environ, _START_SECONDS)
    if examined.failure:
        message, hint = f"{examined.python} does not start", "name its site-packages folder instead"
        raise RigError("python-broken", message, hint, evidence=examined.failure)
    console.say(f"environment: {examined.python} ({examined.chosen_by})")
    return examined


def _card(args: argparse.Namespace, around: Surroundings) -> tuple[str | None, str | None]:
    """The architecture and NVIDIA's driver. Of several GPUs, the best that is of torch's vendor."""
    if args.arch and not args.machine:
        return args.arch, None
    machine = detect(args.machine)
    if machine.login_node and not machine.recorded:  # Its own card says nothing of the compute nodes'.
        return None, None
    vendor = fit.JudgedGpu(args.arch).vendor if args.arch else around.toolkit and around.toolkit[0]
    gpus = [gpu for gpu in machine.best_first if fit.ARCH.fullmatch(gpu.arch or "")]
    gpu = next((gpu for gpu in gpus if gpu.vendor == vendor), next(iter(gpus), None))
    driver = (gpu.driver or machine.driver) if gpu and gpu.vendor == "nvidia" else None
    return args.arch or (gpu.arch if gpu else None), driver


def _table(audits: list[PackageAudit]) -> str:
    rows = []
    for audit in audits:
        rows.append([f"{audit.name} {audit.version}".strip(), _ANSWERS[audit.runs], " ".join(audit.archs) or "-"])
        if audit.runs is None and audit.why != packages.NO_GPU:
            rows.append(["", "", f"It {audit.why}."])
    return console.table([["package", "runs", "built for"], *rows]) if rows else ""


def _verdict(audits: list[PackageAudit], judged_for: str) -> str:
    answers = [audit.runs for audit in audits if audit.has_device_code]
    read = f"{len(answers)} of {len(audits)} package(s) have device code."
    if not answers:
        return read
    if not judged_for:
        return f"{read} There is no GPU to judge them for; name one with --arch or --machine."
    yes, no, unknown = map(answers.count, (True, False, None))
    counts = f"{yes} have kernels, {no} cannot run, and {unknown} cannot be told"
    return f"{read} For {judged_for}, {counts}. Nothing was run."
