"""Getting a component's pinned source, and applying our patches to it."""

import os
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from torchrig.base import process
from torchrig.base.errors import RigError
from torchrig.components.manifest import Manifest
from torchrig.sources import pylock, transfer
from torchrig.sources.user_config import local_path
from torchrig.sources.uv import Uv
from torchrig.sources.web import Web

_GIT_SETTINGS = ("core.autocrlf=false", "advice.detachedHead=false", "http.lowSpeedLimit=1", "http.lowSpeedTime=60")
# Set inside a git hook or alias, these would turn our commands on the caller's repository.
_OTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


def needs_git(manifest: Manifest) -> bool:
    return bool(manifest.spec.source.git or manifest.patches)


def pinned_file(manifest: Manifest, folder: Path, uv: Uv) -> Path:
    """The manifest's wheel or source archive, saved in `folder`."""
    source = manifest.spec.source
    assert source.file and source.sha256
    hint = f"check the network and pip's index-url, or put {source.file} in a PIP_FIND_LINKS folder"
    transfer.save_pinned(
        _locations(manifest, source.file, uv), source.sha256, folder / source.file, Web(uv.sources), hint
    )
    return folder / source.file


def _locations(manifest: Manifest, filename: str, uv: Uv) -> Iterator[str]:
    """Lazy, so that no index is asked for a file that lies in a find-links folder."""
    yield from (str(folder / filename) for folder in uv.sources.wheel_folders() if (folder / filename).is_file())
    if base := manifest.spec.source.url:
        yield f"{manifest.located(base).removesuffix(filename).rstrip('/')}/{filename}"
    else:
        yield _on_index(manifest, filename, uv)


def _on_index(manifest: Manifest, filename: str, uv: Uv) -> str:
    name, version = manifest.package, manifest.spec.version
    options = [*pylock.EXACTLY, "--universal", "--only-binary" if manifest.prebuilt else "--no-binary", name]
    listing = pylock.find(uv, f"find {filename} on the package index", [], options, releases={name: version})
    for link in pylock.links(listing):
        if link.filename == filename:
            return str(link.location)
    hint = "check `source.file` in the manifest, and that your mirror has the file"
    raise RigError("download-failed", f"the package index has {name} {version}, but not {filename}", hint)


def source_tree(manifest: Manifest, folder: Path, downloads: Path, uv: Uv) -> None:
    """Make `folder`, which must not exist, the patched source."""
    if manifest.spec.source.git:
        _clone(manifest, folder, uv)
    else:
        _unpack(pinned_file(manifest, downloads, uv), folder)
    for patch in manifest.patches:
        applied = _git(folder, uv, "apply", "--ignore-whitespace", patch)
        if not applied.ok:
            hint = f"make it again against {manifest.origin}, with `git diff`"
            raise RigError("patch-failed", f"the patch {patch} does not apply", hint, evidence=applied.tail())


def _unpack(path: Path, folder: Path) -> None:
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        unpacked = Path(scratch, "source")
        try:
            if path.suffix == ".zip":
                with zipfile.ZipFile(path) as zipped:
                    zipped.extractall(unpacked)
            else:
                with tarfile.open(path) as tar:
                    tar.extraction_filter = getattr(tarfile, "data_filter", None)  # From Python 3.10.12.
                    tar.extractall(unpacked)
        except (zipfile.BadZipFile, tarfile.TarError) as error:
            hint = "pin a sound source archive in the manifest"
            raise RigError("bad-archive", f"{path.name} cannot be unpacked: {error}", hint) from error
        entries = list(unpacked.iterdir())
        (entries[0] if len(entries) == 1 and entries[0].is_dir() else unpacked).rename(folder)


def _clone(manifest: Manifest, folder: Path, uv: Uv) -> None:
    source = manifest.spec.source
    assert source.git and source.commit
    url = manifest.located(source.git)

    def git(*arguments: str, or_else: tuple[str, ...] = ()) -> None:
        # git takes a submodule from a path only when told to; a repository on disk has its own beside it.
        allowed = ("-c", "protocol.file.allow=always") if "@" not in url and local_path(url) else ()
        finished = _git(folder, uv, *allowed, *arguments)
        if not finished.ok and or_else and "unable to access" not in finished.stderr:
            finished = _git(folder, uv, *allowed, *or_else)
        if not finished.ok:
            hint = f"check the network and the commit; `git config --global url.MIRROR.insteadOf {url}` names a mirror"
            raise RigError("download-failed", f"could not get {manifest.origin}", hint, evidence=finished.tail())

    folder.mkdir()
    git("init", "--quiet")
    git("remote", "add", "--", "origin", url)
    fetch = ("fetch", "--quiet", "--no-tags")
    tags = [f"refs/tags/{tag}:refs/tags/{tag}" for tag in source.tags]
    # Not every server hands out a single commit.
    every_branch = (*fetch, "origin", "+refs/heads/*:refs/remotes/origin/*", *tags)
    git(*fetch, "--depth=1", "origin", source.commit, *tags, or_else=every_branch)
    git("checkout", "--quiet", "--detach", source.commit)
    if source.submodules != ():
        update, chosen = ("submodule", "update", "--quiet", "--init", "--recursive"), ("--", *(source.submodules or ()))
        git(*update, "--depth=1", *chosen, or_else=(*update, *chosen))


def _git(folder: Path, uv: Uv, *arguments: str | Path) -> process.Finished:
    env = {name: value for name, value in os.environ.items() if name not in _OTHER_REPOSITORY}
    # Inside some other repository, `git apply` would skip every file and report success.
    env |= {"GIT_CEILING_DIRECTORIES": str(folder.resolve().parent), "GIT_TERMINAL_PROMPT": "0"}
    pip_settings = {"https_proxy": uv.sources.proxy, "GIT_SSL_CAINFO": uv.sources.cert}
    env = {name: value for name, value in pip_settings.items() if value} | env
    settings = [word for setting in _GIT_SETTINGS for word in ("-c", setting)]
    return process.run(["git", *settings, *arguments], env=env, cwd=folder)
