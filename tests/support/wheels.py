"""Small real wheels and source archives, built on the spot, and the real CPU torch under other labels."""

import base64
import copy
import hashlib
import io
import os
import re
import shutil
import tarfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

from packaging.tags import parse_tag, sys_tags
from packaging.utils import parse_wheel_filename

from support.needs import RIGS, rig_missing
from torchrig.sources import user_config

# Read at import: tests go on to change pip's settings.
_TORCH_FOLDERS = [*user_config.read().wheel_folders(), RIGS / "wheels"]
_MOMENT = (2020, 1, 1, 0, 0, 0)


def _stem(name, version):
    return f"{re.sub(r'[-_.]+', '_', name).lower()}-{version}"


@dataclass(frozen=True)
class Habits:
    """How a wheel's maker departs from the specification. pip installs all of these."""

    hex_digests: bool = False
    quoted_paths: bool = False
    lists_record: bool = True  # Whether RECORD has a row for itself.
    folder_entries: bool = False
    newline: str = "\n"  # In METADATA and RECORD.
    patched: tuple[str, ...] = ()  # Ends of paths that changed after RECORD was written, and kept their size.
    resized: tuple[str, ...] = ()  # The same, with another size.
    unlisted: tuple[str, ...] = ()  # Ends of paths that RECORD lacks.

    def record(self, members, own_path):
        rows = [self.row(*member) for member in members if not member[0].endswith(self.unlisted)]
        return self.newline.join([*rows, *([f"{self._path(own_path)},,"] if self.lists_record else []), ""])

    def row(self, path, content):
        if path.endswith(self.patched):
            content = bytes(len(content))
        if path.endswith(self.resized):
            content += b"before"
        digest = hashlib.sha256(content).digest()
        spelled = digest.hex() if self.hex_digests else base64.urlsafe_b64encode(digest).rstrip(b"=").decode()
        return f"{self._path(path)},sha256={spelled},{len(content)}"

    def _path(self, path):
        return f'"{path}"' if self.quoted_paths else path


BY_THE_BOOK = Habits()
# ROCm/rocm-systems shared/kpack/python/rocm_kpack/wheel_splitter.py, `generate_record`.
AMD = Habits(hex_digests=True)
# pytorch .ci/manywheel/build_common.sh: `make_wheel_record` quotes, `zip -r` stores folders, and libtorch_cpu.so can
# be stripped after RECORD is written. Releases have had a stale row for METADATA (pytorch/builder#930), libraries
# changed by patchelf (pytorch#2596), and files with no row (pytorch#17972).
PYTORCH = Habits(
    quoted_paths=True,
    folder_entries=True,
    patched=("/libtorch_global_deps.so",),
    resized=("/libtorch_cpu.so", ".dist-info/METADATA"),
    unlisted=("/libshm.so",),
)


def _requirement_headers(requires):
    extras = sorted(set(re.findall(r"""extra\s*==\s*['"]([^'"]+)""", "\n".join(requires))))
    return [f"Provides-Extra: {extra}" for extra in extras] + [f"Requires-Dist: {line}" for line in requires]


def _wheel_file(tag):
    pure = "true" if tag.endswith("-any") else "false"
    tags = "".join(f"Tag: {each}\n" for each in sorted(map(str, parse_tag(tag))))
    return f"Wheel-Version: 1.0\nGenerator: stand-in\nRoot-Is-Purelib: {pure}\n{tags}"


def _add(archive, path, content):
    member = zipfile.ZipInfo(path, _MOMENT)
    member.external_attr = 0o100644 << 16
    archive.writestr(member, content, zipfile.ZIP_DEFLATED)


def make_wheel(
    folder, name, version, files=None, requires=(), tag="py3-none-any", scripts=None, headers=(), habits=BY_THE_BOOK
):
    """`files` maps paths to text or bytes (default: one module); `scripts` maps commands to "module:function"."""
    stem = _stem(name, version)
    if files is None:
        files = {f"{stem.partition('-')[0]}/__init__.py": f"__version__ = {version!r}\n"}
    metadata = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}", *headers]
    members = {
        **files,
        f"{stem}.dist-info/METADATA": habits.newline.join([*metadata, *_requirement_headers(requires), ""]),
        f"{stem}.dist-info/WHEEL": _wheel_file(tag),
    }
    if scripts:
        lines = "".join(f"{command} = {function}\n" for command, function in scripts.items())
        members[f"{stem}.dist-info/entry_points.txt"] = f"[console_scripts]\n{lines}"
    members = {path: text.encode() if isinstance(text, str) else text for path, text in members.items()}
    members[f"{stem}.dist-info/RECORD"] = habits.record(members.items(), f"{stem}.dist-info/RECORD")

    wheel = Path(folder) / f"{stem}-{tag}.whl"
    wheel.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(wheel, "w") as archive:
        for parent in sorted({path.rpartition("/")[0] for path in members} - {""}) if habits.folder_entries else ():
            archive.writestr(zipfile.ZipInfo(f"{parent}/", _MOMENT), b"")
        for path, content in members.items():
            _add(archive, path, content)
    return wheel


_BACKEND = """\
import os, shutil, sys

def build_wheel(wheel_directory, config_settings=None, metadata_directory=None):
    with open("on_build.py", encoding="utf-8") as code:
        exec(code.read())
    return os.path.basename(shutil.copy({wheel!r}, wheel_directory))
"""


def make_sdist(folder, name, version, files=None, requires=(), build_requires=(), on_build="", tag="py3-none-any"):
    """A source archive with its own backend, so that it builds with no index. The build runs `on_build`."""
    stem = _stem(name, version)
    draft = Path(folder) / f".{stem}"
    wheel = make_wheel(draft, name, version, files, requires, tag)
    members = {
        "PKG-INFO": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n".encode(),
        "pyproject.toml": (
            f'[build-system]\nrequires = {list(build_requires)!r}\nbuild-backend = "backend"\nbackend-path = ["."]\n'
        ).encode(),
        "backend.py": _BACKEND.format(wheel=wheel.name).encode(),
        "on_build.py": on_build.encode(),
        wheel.name: wheel.read_bytes(),
    }
    shutil.rmtree(draft)
    sdist = Path(folder) / f"{stem}.tar.gz"
    with tarfile.open(sdist, "w:gz") as archive:
        for path, content in members.items():
            member = tarfile.TarInfo(f"{stem}/{path}")
            member.size, member.mtime = len(content), 1577836800
            archive.addfile(member, io.BytesIO(content))
    return sdist


def real_torch_wheel():
    """The real CPU torch 2.13.0 for this Python."""
    usable = set(sys_tags())
    for folder in _TORCH_FOLDERS:
        for wheel in sorted(folder.glob("torch-2.13.0*.whl")):
            if usable & parse_wheel_filename(wheel.name)[3]:
                return wheel
    return rig_missing("no CPU torch 2.13.0 wheel for this Python; set PIP_FIND_LINKS to a folder with it")


def build_facts(version):
    """What torch/version.py says in a vendor's build with this local version."""
    local = version.partition("+")[2]
    if cuda := re.match(r"cu(\d+)(\d)", local):
        return {"cuda": f"{cuda[1]}.{cuda[2]}"}
    if rocm := re.match(r"rocm(\d+\.\d+)", local):
        return {"hip": f"{rocm[1]}.0"}
    return {}


def relabel(wheel, version, folder=None, *, requires=None, also_requires=(), tag=None, habits=BY_THE_BOOK, **facts):
    """The torch `wheel` as another version; linked into `folder` if one is given.

    `requires` replaces its requirements and `also_requires` adds to them. Keywords such as `hip="6.2.0"` or
    `__version__=...` go into torch/version.py, which otherwise follows the local version.
    """
    wheel = Path(wheel)
    tag = tag or "-".join(wheel.stem.split("-")[-3:])
    facts = {"__version__": version, "cuda": None, "hip": None, **build_facts(version), **facts}
    recipe = repr((wheel.name, wheel.stat().st_size, requires, list(also_requires), facts, habits))
    cached = RIGS / "relabelled" / hashlib.sha256(recipe.encode()).hexdigest()[:12] / f"torch-{version}-{tag}.whl"
    if not cached.exists():
        cached.parent.mkdir(parents=True, exist_ok=True)
        draft = cached.with_suffix(f".{os.getpid()}")
        _write_relabelled(wheel, draft, version, requires, also_requires, tag, facts, habits)
        os.replace(draft, cached)
    if folder is None:
        return cached
    Path(folder).mkdir(parents=True, exist_ok=True)
    placed = Path(folder) / cached.name
    placed.unlink(missing_ok=True)
    try:
        os.link(cached, placed)
    except OSError:
        shutil.copyfile(cached, placed)
    return placed


def _write_relabelled(wheel, draft, version, requires, also_requires, tag, facts, habits):
    old, new = "-".join(wheel.name.split("-")[:2]) + ".", f"torch-{version}."
    with zipfile.ZipFile(wheel) as source, zipfile.ZipFile(draft, "w") as archive:
        head, _, body = source.read(f"{old}dist-info/METADATA").decode().replace("\r\n", "\n").partition("\n\n")
        dropped = ("Version:",) if requires is None else ("Version:", "Requires-Dist:", "Provides-Extra:")
        headers = [line for line in head.split("\n") if not line.startswith(dropped)]
        headers += [f"Version: {version}", *_requirement_headers([*(requires or ()), *also_requires])]
        module = source.read("torch/version.py").decode()
        for name, value in facts.items():
            module = re.sub(rf"(?m)^({name}\b[^=\n]*)=.*$", rf"\1= {value!r}", module)
        changed = {
            f"{new}dist-info/METADATA": "\n".join([*headers, "", body]).replace("\n", habits.newline).encode(),
            f"{new}dist-info/WHEEL": _wheel_file(tag).encode(),
            "torch/version.py": module.encode(),
        }
        record = f"{new}dist-info/RECORD"
        paths = {member.filename.replace(old, new): member for member in source.infolist() if not member.is_dir()}
        contents = ((path, changed.get(path) or source.read(each)) for path, each in paths.items() if path != record)
        changed[record] = habits.record(contents, record).encode()

        for member, end in _extents(source):
            path = member.filename.replace(old, new)
            if path in changed:
                _add(archive, path, changed[path])
            elif path != member.filename:
                if not member.is_dir():
                    _add(archive, path, source.read(member))
            else:
                _copy_compressed(source, archive, member, end)


def without(wheel, folder_inside, destination):
    """A copy of `wheel` in `destination` that lacks one of its folders."""
    with zipfile.ZipFile(wheel) as source, zipfile.ZipFile(destination / wheel.name, "w") as archive:
        for member, end in _extents(source):
            if member.filename.endswith(".dist-info/RECORD"):
                lines = source.read(member).decode().splitlines(keepends=True)
                _add(archive, member.filename, "".join(line for line in lines if not line.startswith(folder_inside)))
            elif not member.filename.startswith(folder_inside):
                _copy_compressed(source, archive, member, end)


def _extents(source):
    """Each member, and where its bytes end."""
    members = sorted(source.infolist(), key=lambda member: member.header_offset)
    return zip(members, [*(member.header_offset for member in members[1:]), source.start_dir], strict=True)


def _copy_compressed(source, archive, member, end):
    """zipfile has no call for this, and compressing torch again takes half a minute."""
    source.fp.seek(member.header_offset)
    moved = copy.copy(member)
    moved.header_offset = archive.fp.tell()
    archive.fp.write(source.fp.read(end - member.header_offset))
    archive.filelist.append(moved)
    archive.start_dir = archive.fp.tell()
