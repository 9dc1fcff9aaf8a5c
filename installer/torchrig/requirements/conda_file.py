"""Conda environment files. Their Python packages are taken from the package index."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

from torchrig import layers, yamlfile
from torchrig.requirements.lines import Line, bad_line, parse
from torchrig.requirements.pip_file import Reader

_MATCH_SPEC = re.compile(
    r"(?:[\w./:-]+::)?([\w.-]+)\s*((?:[<>!~=]=?)?\s*[\w.*+][\w.*+,<>!|]*(?:(?<=[<>!])=[\w.*+,<>!|]*)*)?(?:[\s=]+(\S+))?"
)
_ON_THE_INDEX_AS = {
    "pytorch": "torch",
    "pytorch-gpu": "torch",
    "pytorch-cpu": "torch",
    "torchtriton": "triton",
    "matplotlib-base": "matplotlib",
    "opencv": "opencv-python",
    "py-opencv": "opencv-python",
    "pytables": "tables",
    "python-graphviz": "graphviz",
    "msgpack-python": "msgpack",
    "brotli-python": "brotli",
    "pyg": "torch-geometric",
    "pyqt": "pyqt5",
}
_BUILD_CHOICE = re.compile(r"cuda(toolkit.*|-.+)?|pytorch-(cuda|mutex)|cpuonly|cudnn|nccl|magma.*|rocm.*|hip.*")
_BUILD_CHANNEL = re.compile(r"(pytorch|nvidia|rocm)\b.*")
# A package of the same name on the index would be a stranger's.
_NOT_PYTHON = re.compile(
    r"-.+|lib(?!rosa$|cst$|clang$).+|xorg-.+|(gcc|gxx|gfortran|binutils|sysroot|clang|ld-impl)(-.+)?|.+-compilers?"
    r"|compilers|mkl(-.+)?|blas|openblas|intel-openmp|llvm-openmp|ca-certificates|openssl|ncurses|readline|sqlite|tk"
    r"|xz|zlib|zstd|bzip2|python-abi|vc|vs20.+|ffmpeg|sox|git|git-lfs|curl|wget|make|pkg-config|nodejs|rust|openjdk"
    r"|openmpi|mpich|hdf5|jpeg|graphviz|pandoc|conda|mamba|r-.+"
)


def read(path: Path) -> list[Line]:
    document = yamlfile.load(path, "conda environment file")
    dependencies = document.data.get("dependencies")
    if not isinstance(dependencies, list):
        raise bad_line(str(path), "there is no `dependencies` list", "give a conda environment file, or a .txt file")
    lines = [
        Line("aside", f"channel {channel}", document.place(("channels", position)), why="it chooses a torch build")
        for position, channel in enumerate(document.data.get("channels") or ())
        if _BUILD_CHANNEL.fullmatch(str(channel))
    ]
    reader = Reader()
    for position, entry in enumerate(dependencies):
        place = document.place(("dependencies", position))
        if isinstance(entry, str):
            lines.append(_conda_line(entry.strip(), place, path.parent))
        elif isinstance(entry, dict) and set(entry) == {"pip"} and isinstance(entry["pip"] or [], list):
            for inner, text in enumerate(entry["pip"] or ()):
                if text is not None:
                    inner_place = document.place(("dependencies", position, "pip", inner))
                    lines += reader.parse_line(str(text).strip(), inner_place, path.parent)
        elif entry is not None:
            raise bad_line(place, "a dependency must be `name=version`, or a `pip:` list")
    return lines


def _conda_line(text: str, place: str, folder: Path) -> Line:
    match = _MATCH_SPEC.fullmatch(re.sub(r"\s*,\s*", ",", text))
    if match is None or "|" in text:
        raise bad_line(place, f"cannot read the conda requirement `{text}`", "write it as `name=1.2` or `name>=1.2`")
    name, specifier, build = layers.normalize(match[1]), _specifier(match[2] or ""), match[3] or ""
    if name == "python":
        return Line("python", text, place, specifier=specifier)
    if name == "pip":
        return Line("aside", text, place, why="the environment has its own pip")
    if _BUILD_CHOICE.fullmatch(name):
        return Line("aside", text, place, why="it chooses a torch build")
    name = _ON_THE_INDEX_AS.get(name, name)
    built_without_python = build and "*" not in build and "py" not in build and not layers.is_vendor(name)
    if _NOT_PYTHON.fullmatch(layers.normalize(match[1])) or built_without_python:
        return Line("aside", text, place, why="not a Python package; get it from your system if you need it")
    return replace(parse(name + specifier, place, folder), text=text)


def _specifier(version: str) -> str:
    """Conda's `=1.2` means 1.2 and anything under it."""
    version = version.replace(" ", "")
    if version.strip("=*") == "":
        return ""
    if version.startswith(("==", "<", ">", "!", "~")):
        return version if version.startswith(("==", "!")) else version.replace(".*", "")
    version = version.lstrip("=").rstrip(".*")
    return f"=={version}.*" if re.fullmatch(r"[\d.]+", version) else f"=={version}"
