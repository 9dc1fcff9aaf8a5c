"""Resolves the user's additions around the vendor layer, and installs them in a staging area."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from torchrig import console, distributions, layers
from torchrig.distributions import Distribution
from torchrig.errors import Finding, RigError
from torchrig.install import by_hand, guard, needs, refusal, staging
from torchrig.install.job import Job
from torchrig.install.screening import offered_companions, ours_of, with_unknown_hashes
from torchrig.install.staging import Staging
from torchrig.process import tool_command
from torchrig.requirements import cuda_only, triage
from torchrig.requirements.lines import COMMAND_LINE, EARLIER, Line, parse, parse_stored
from torchrig.requirements.triage import Ours
from torchrig.sources.user_config import local_path
from torchrig.store.generation import Generation
from torchrig.store.receipt import ADOPTED, BY_HAND, LOCK, Receipt

# The place of a line that torchrig adds for itself.
OWN_NEED = "torchrig"


@dataclass(frozen=True)
class Request:
    lines: Sequence[Line] = ()  # Already judged.
    keep_ours: bool = False
    upgrade: bool = False
    origins: dict[str, str] = field(default_factory=dict)  # Where earlier direct references came from.
    reinstall: Sequence[str] = ()  # Adopted packages that do not work.


@dataclass(frozen=True)
class Resolution:
    staging: Staging
    staged: dict[str, Distribution]
    lines: list[Line]  # What was asked for, less what gave way, each with its name.
    companions: dict[str, str]  # Vendor packages that are needed and not installed yet.


def resolve(job: Job, base: Generation, receipt: Receipt, request: Request, folder: Path) -> Resolution:
    offered, ours = offered_companions(receipt), ours_of(receipt)
    area = staging.prepare(job, folder, base, receipt, offered)
    installed = distributions.installed(base.site_folders(receipt))
    lines = [*_earlier_lines(receipt, request, installed), *_with_earlier_extras(request.lines, receipt)]
    # An earlier file's index may be gone, or want a password, so it is asked only for what has to be fetched again.
    fetching_again = any(line.place == EARLIER and line.name not in installed for line in lines)
    sources = earlier_sources(receipt) if fetching_again else []
    named_now = {line.name for line in request.lines}
    # Everything that must go on working is an input too, so that an addition cannot break it.
    kept = [f"{name}{pin}" for name, pin in ours.pins.items()]
    kept += [p.name for p in receipt.packages if p.layer != "ordinary" or p.source == BY_HAND]
    limits = [f"{name}<0" for name in layers.TORCH_FAMILY if name not in area.builds]
    limits = [] if guard.takes_from_index(receipt, "torchvision") else limits
    if receipt.backend == "rocm":
        exempt = {*area.builds, *installed, *(line.name for line in lines if line.url)}
        limits += [limit for limit in cuda_only.constraints() if needs.name_of(limit) not in exempt]
    options = [f"--upgrade-package={name}" for name in named_now - {"", *area.builds}] if request.upgrade else []
    # uv checks a hash only when it installs.
    unchecked = with_unknown_hashes(request.lines, receipt) & installed.keys()
    options += [f"--reinstall-package={name}" for name in sorted({*request.reinstall, *unchecked})]
    locked = {package.name for package in receipt.packages if package.source in (LOCK, ADOPTED)}

    with console.step("Resolving the additions"):
        while True:
            wanted = [line.for_uv() for line in lines if line.kind != "constraint"]
            constraints = [line.named for line in lines if line.kind == "constraint" and line.name]
            finished = area.install([*sources, *wanted, *kept], [*limits, *constraints], *options)
            if finished.ok:
                break
            error = refusal.explain(finished, ours, lines)
            dropped = _giving_way(lines, locked, ours, error, finished.stderr) if request.keep_ours else []
            if not dropped:
                raise error
            evidence = triage.listing((line, error.finding.message) for line in dropped)
            job.tell(Finding("set-aside", "warning", "these lines are left out:", evidence=evidence))
            lines = [line for line in lines if line not in dropped]

    staged = area.staged()
    if intruders := sorted(staged.keys() & area.builds.keys()):
        message = f"an addition brings its own {intruders[0]} by URL, in place of the vendor's"
        raise RigError("vendor-overwrite", message, "use a release of it that names no torch build")
    lines = _with_names(lines, staged)
    roots = [line.named for line in lines if line.kind == "requirement"]
    needed = needs.closure(roots, installed | staged, receipt.target)
    if receipt.backend == "rocm":
        _name_cuda_builds(job, staged, needed, {line.name for line in lines if line.url})
    return Resolution(area, staged, lines, {name: pin for name, pin in offered.items() if name in needed})


def earlier_sources(receipt: Receipt) -> list[str]:
    """The index and find-links lines of earlier files, less the folders that have gone, at which uv would stop."""
    folders = {option: local_path(option.partition(" ")[2]) for option in receipt.added_sources}
    return [option for option, folder in folders.items() if folder is None or folder.exists()]


def _with_earlier_extras(lines: Sequence[Line], receipt: Receipt) -> list[Line]:
    """A new line replaces an earlier one's version. Its extras add up, as they do with pip."""
    earlier = [parse(text, EARLIER, Path()) for text in receipt.added]

    def merged(line: Line) -> Line:
        same = (each for each in (line, *earlier) if each.name == line.name and each.extras)
        extras = sorted({extra.strip() for each in same for extra in each.extras[1:-1].split(",")})
        return replace(line, extras=f"[{','.join(extras)}]") if extras and line.kind == "requirement" else line

    return list(map(merged, lines))


def _earlier_lines(receipt: Receipt, request: Request, installed: dict[str, Distribution]) -> list[Line]:
    replaced = {line.name for line in request.lines if line.kind == "requirement"}
    lines = []
    for line in (parse(text, EARLIER, Path()) for text in receipt.added):
        if line.name in replaced:
            continue
        if line.name not in installed and (origin := request.origins.get(line.name)):
            direct = parse_stored(origin, EARLIER, Path())
            if direct.kind == "missing":
                hint = f"put it back, or take the package out first with `{tool_command('remove', line.name)}`"
                raise RigError("missing-path", f"{line.name} has to be built again, and {direct.why}", hint)
            line = replace(direct, name=line.name, extras=line.extras)
        lines.append(line)
    return lines


def _giving_way(lines: list[Line], locked: set[str], ours: Ours, error: RigError, report: str) -> list[Line]:
    """The files' lines that a failed resolution blames, where it is our build that they contradict."""
    if error.finding.code not in ("needs-another-torch", "needs-companion", "cuda-only", "requirements-conflict"):
        return []
    fixed = {"", *ours.builds, *(name for name, pin in ours.pins.items() if pin.startswith("=="))}
    blamed = [line for line in lines if line.place != COMMAND_LINE and line.name not in fixed]
    blamed = [line for line in blamed if refusal.mentions(report, line.name)]
    # A new line gives way before an earlier addition, and a pin on something that we lock before a whole package.
    blamed = [line for line in blamed if line.place != EARLIER] or blamed
    return [line for line in blamed if line.name in locked and line.specifier] or blamed


def _with_names(lines: list[Line], staged: dict[str, Distribution]) -> list[Line]:
    """A path or URL reveals its package's name only once it is built."""

    def name_for(url: str) -> str:
        wanted = _place_of(url)
        origins = {name: by_hand.origin(dist).split(" ")[-1] for name, dist in staged.items()}
        return next((name for name, origin in origins.items() if origin and _place_of(origin) == wanted), "")

    named = [replace(line, name=name_for(line.url)) if line.url and not line.name and not line.option else line
             for line in lines]  # fmt: skip
    return [line for line in named if line.name or line.kind == "option"]


def _place_of(url: str) -> tuple[str, str]:
    """A URL's path and subdirectory, without what uv rewrites: credentials, escapes and the revision."""
    from urllib.parse import parse_qs, unquote, urlsplit

    parts = urlsplit(url)
    path = parts.path.rpartition("@")[0] if parts.scheme.startswith("git+") and "@" in parts.path else parts.path
    return unquote(path).rstrip("/").lower(), "".join(parse_qs(parts.fragment).get("subdirectory", ()))


def _name_cuda_builds(job: Job, staged: dict[str, Distribution], needed: dict[str, str], direct: set[str]) -> None:
    for name, dist in staged.items():
        asker = f" (needed by {needed[name]})" if needed.get(name) else ""
        if cuda_only.always(name) and name not in direct:
            message = f"{name}{asker} is CUDA-only, and this torch is a ROCm build"
            raise RigError("cuda-only", message, "leave it out, or add a ROCm build of it by path or URL")
        if cuda_only.links_cuda_alone(dist.folder.parent / path for path in dist.record()):
            message = f"{name}{asker} was compiled for CUDA only; its GPU code will fail to load on ROCm"
            job.tell(Finding("cuda-only", "warning", message, "if you need that code, add a ROCm build by path or URL"))
