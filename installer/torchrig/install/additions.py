"""The user's additions: resolved around the vendor layer in a staging area, then moved into the generation."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from torchrig import console, distributions, layers, pins
from torchrig.distributions import Distribution
from torchrig.errors import Finding, RigError
from torchrig.files import remove_tree
from torchrig.install import by_hand, guard, needs, ownership, populate, refusal, staging
from torchrig.install.draft import Draft, link_files
from torchrig.install.job import Job
from torchrig.install.staging import Staging
from torchrig.requirements import cuda_only, triage
from torchrig.requirements.lines import COMMAND_LINE, Line, parse, parse_stored
from torchrig.requirements.triage import Ours
from torchrig.sources.uv import failure
from torchrig.store.generation import Generation
from torchrig.store.receipt import ADDED, ADOPTED, BY_HAND, LOCK, Package, Receipt

EARLIER, OWN_NEED = "added earlier", "torchrig"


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


def offered_companions(receipt: Receipt) -> dict[str, str]:
    if receipt.adopted or guard.takes_from_index(receipt, "torchvision"):
        return {}
    present = {package.name for package in receipt.packages}
    return {name: pin for name, pin in receipt.recipe["vendor"].get("companions", {}).items() if name not in present}


def ours_of(receipt: Receipt) -> Ours:
    builds = {package.name: package.version for package in receipt.packages if package.layer != "ordinary"}
    return Ours(receipt.target, receipt.backend, offered_companions(receipt) | builds, receipt.recipe["packages"])


def screen(job: Job, lines: Sequence[Line], ours: Ours, *, keep_ours: bool) -> list[Line]:
    """The lines to resolve. What is set aside is told, and a conflict raises."""
    judged = triage.judge(lines, ours)
    job.tell(*triage.settle(judged, keep_ours=keep_ours))
    if any(".toml" in line.place and line.name == "torch" for line in lines):
        message = "in that project, `uv sync` and `uv run` would put its own torch in place of this build"
        hint = "activate this environment and run plain `python`, or use `uv run --active --no-sync`"
        job.tell(Finding("uv-sync-would-replace", "warning", message, hint))
    return judged.wanted


def already_met(lines: Sequence[Line], receipt: Receipt) -> bool:
    """Whether judged lines ask for nothing new. A folder or a URL may have changed, so it always counts as new."""
    met = {*receipt.added, *(package.name for package in receipt.packages if package.layer != "ordinary")}
    return all(
        line.kind == "option" or (line.kind == "requirement" and not line.url and line.named in met) for line in lines
    )


def resolve(job: Job, base: Generation, receipt: Receipt, request: Request, folder: Path) -> Resolution:
    offered, ours = offered_companions(receipt), ours_of(receipt)
    area = staging.prepare(job, folder, base, receipt, offered)
    installed = distributions.installed(base.site_folders(receipt))
    lines = [*_earlier_lines(receipt, request, installed), *request.lines]
    # An earlier file's index may be gone, or want a password, so it is asked only for what has to be fetched again.
    sources = (
        receipt.added_sources if any(line.place == EARLIER and line.name not in installed for line in lines) else []
    )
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
    options += [f"--reinstall-package={name}" for name in request.reinstall]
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


def _earlier_lines(receipt: Receipt, request: Request, installed: dict[str, Distribution]) -> list[Line]:
    replaced = {line.name for line in request.lines if line.kind == "requirement"}
    lines = []
    for line in (parse(text, EARLIER, Path()) for text in receipt.added):
        if line.name in replaced:
            continue
        if line.name not in installed and (origin := request.origins.get(line.name)):
            direct = parse_stored(origin, EARLIER, Path())
            if direct.kind == "missing":
                hint = f"put it back, or take the package out first with `torchrig remove {line.name}`"
                raise RigError("missing-path", f"{line.name} has to be built again, and {direct.why}", hint)
            line = replace(direct, name=line.name, extras=line.extras)
        lines.append(line)
    return lines


def _giving_way(lines: list[Line], locked: set[str], ours: Ours, error: RigError, report: str) -> list[Line]:
    """The files' lines that a failed resolution blames, where it is our build that they contradict."""
    if error.finding.code not in ("needs-another-torch", "needs-companion", "cuda-only", "requirements-conflict"):
        return []
    blamed = [
        line
        for line in lines
        if line.name and line.place != COMMAND_LINE and line.name not in ours.builds | ours.pins
        if refusal.mentions(report, line.name)
    ]
    # A pin on something that we lock gives way before a whole package does.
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


def extend(draft: Draft, request: Request) -> None:
    """Resolve the receipt's additions with the request's, and put the result into the draft."""
    job, receipt, folder = draft.job, draft.receipt, draft.generation.own_files / "staging"
    resolution = resolve(job, draft.generation, receipt, request, folder)
    if resolution.companions:
        _fetch_companions(draft, resolution.companions)
        remove_tree(folder)
        resolution = resolve(job, draft.generation, receipt, request, folder)
    options = [line.for_uv() for line in resolution.lines if line.kind == "option" and "://" in line.url]
    options = [option.replace("--index-url", "--extra-index-url", 1) for option in options]
    receipt.added_sources = list(dict.fromkeys([*receipt.added_sources, *options]))
    _move_in(draft, resolution.staged, _hashes(resolution, receipt))
    core = {package.name for package in receipt.packages if package.layer != "ordinary"}
    core -= receipt.recipe["vendor"].get("companions", {}).keys()
    asked = [line for line in resolution.lines if line.kind == "requirement" and line.name not in core]
    asked = [line for line in asked if line.place != OWN_NEED]
    receipt.added = list(dict.fromkeys(replace(line, specifier="").named if line.url else line.named for line in asked))
    remove_tree(folder)
    prune(draft)


def rebuild(draft: Draft, packages: list[Package]) -> None:
    """Install earlier additions again, exactly as they were."""
    folder = draft.generation.own_files / "staging"
    area = staging.prepare(draft.job, folder, draft.generation, draft.receipt, {})
    names = [package.name for package in packages]
    area.uv.require("clear damaged files from the cache", ["cache", "clean", *names])
    lines = [*draft.receipt.added_sources, *(pins.render([package]) for package in packages)]
    if not (finished := area.install(lines, [], "--no-deps")).ok:
        raise failure(f"install {', '.join(names)} again (`torchrig remove` takes a package out)", finished)
    _move_in(draft, area.staged(), {package.name: package.hashes for package in packages})
    remove_tree(folder)


def _fetch_companions(draft: Draft, companions: dict[str, str]) -> None:
    from torchrig.install import vendor_layer

    receipt = draft.receipt
    present = {package.name for package in receipt.packages}
    fetched = vendor_layer.companions(draft.job, receipt, companions)
    receipt.packages += [package for package in fetched if package.name not in present]
    populate.populate(draft)


def _hashes(resolution: Resolution, receipt: Receipt) -> dict[str, tuple[str, ...]]:
    """The index's hashes of what was staged from it, so that a repair gets the same bytes."""
    given = {
        line.name: tuple(h.removeprefix("sha256:") for h in line.hashes) for line in resolution.lines if line.hashes
    }
    asked = [dist for name, dist in resolution.staged.items() if name not in given and not by_hand.origin(dist)]
    if not asked:
        return given
    area = resolution.staging
    listing = area.area.path / "pins.txt"
    options = [line.for_uv() for line in resolution.lines if line.kind == "option"]
    lines = [*options, *(f"{dist.name}=={dist.version}" for dist in asked)]
    listing.write_text("\n".join(lines), encoding="utf-8")
    arguments = ["pip", "compile", "--no-deps", "--generate-hashes", "--no-header", "--no-annotate", "--quiet"]
    arguments += ["--python", str(area.area.python), "--index-strategy", "unsafe-best-match", str(listing)]
    output = area.area.path / "hashed.txt"
    if not area.uv.run([*arguments, "-o", output], user_sources=True).ok:
        return given
    return {pin.name: pin.hashes for pin in pins.parse(output.read_text(encoding="utf-8"), receipt.target)} | given


def _move_in(draft: Draft, staged: dict[str, Distribution], hashes: dict[str, tuple[str, ...]]) -> None:
    receipt, site = draft.receipt, draft.generation.site_packages
    records = {name: list(dist.record()) for name, dist in staged.items()}
    ownership.refuse_intruders(receipt, draft.fingerprints, records)
    present = distributions.installed([site])
    before = {package.name: package for package in receipt.packages}
    for name, dist in staged.items():
        if name in before and before[name].version != dist.version:
            console.say(f"{name} goes from {before[name].version} to {dist.version}")
        if name in present:
            draft.take_out(present[name])
        link_files(records[name], dist.folder.parent, site)
        moved = Distribution(name, dist.version, site / dist.folder.name)
        if not populate.admit(draft, moved):
            staging.uv_for(draft.job, receipt).require("clear damaged files from the cache", ["cache", "clean", name])
            remove_tree(populate.known_folder(draft, moved))
            message = f"the cached files of {name} had been edited through a hard link, and are now cleared"
            raise RigError("cache-damaged", message, "run the same command again")
        origin = by_hand.origin(dist)
        before[name] = Package(name, dist.version, "ordinary", ADDED, hashes=hashes.get(name, ()), requirement=origin)
    receipt.packages = list(before.values())


def prune(draft: Draft) -> None:
    """Take out the added packages that nothing needs any more."""
    receipt = draft.receipt
    installed = distributions.installed(draft.generation.site_folders(receipt))
    needed = needs.closure(roots_of(receipt), installed, receipt.target)
    for package in [each for each in receipt.packages if each.source == ADDED and each.name not in needed]:
        if package.name in installed and installed[package.name].folder.is_relative_to(draft.generation.path):
            draft.take_out(installed[package.name])
        receipt.packages.remove(package)


def roots_of(receipt: Receipt) -> list[str]:
    return [*receipt.recipe["packages"], *receipt.added, *(p.name for p in receipt.packages if p.source != ADDED)]
