"""Conda environment files and package lists. Their Python packages are taken from the package index."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

from torchrig.base import yamlfile
from torchrig.dist import layers
from torchrig.requirements.freezes import CONDAS_OWN
from torchrig.requirements.lines import BUILD_CHOICE, Line, bad_line, parse
from torchrig.requirements.pip_file import PipFileReader, logical_lines

_MATCH_SPEC = re.compile(
    r"(?:[\w./:-]+::)?([\w.-]+)\s*((?:[<>!~=]=?)?\s*[\w.*+][\w.*+,<>!|]*(?:(?<=[<>!])=[\w.*+,<>!|]*)*)?(?:[\s=]+(\S+))?"
)
_KEYWORD = re.compile(r"""(version|build)\s*=\s*(?:['"](.*?)['"]|([^,\]]+))""")
_PACKAGE_FILE = re.compile(r"(?:.*/)?(.+)-([^-]+)-([^-]+)\.(?:conda|tar\.bz2)(?:#.*)?")
_SIGN_OF_A_LIST = re.compile(r"(?m)^[ \t]*(@EXPLICIT|# \$ conda create |[\w.-]+=[\w.+!*]+=[\w.*]+[ \t]*$)")
_ON_THE_INDEX_AS = {
    **dict.fromkeys(("pytorch", "pytorch-gpu", "pytorch-cpu"), "torch"),
    **dict.fromkeys(("opencv", "py-opencv"), "opencv-python"),
    **dict.fromkeys(("tensorflow-gpu", "tensorflow-cpu"), "tensorflow"),
    **{f"pytorch-{name}": f"torch-{name}" for name in ("geometric", "scatter", "sparse", "cluster", "spline-conv")},
    **{f"{name}-base": name for name in ("matplotlib", "seaborn", "geopandas")},
    **{f"{name}-core": name for name in ("dask", "ray", "nbconvert", "pyarrow", "cupy")},
    **{f"ray-{extra}": f"ray[{extra}]" for extra in ("default", "tune", "all")},
    **{f"{name}-python": name for name in ("msgpack", "brotli", "sentencepiece")},
    **{f"{name}-py": name for name in ("docker", "redis")},
    **{
        f"python-{name}": name
        for name in (
            *("annoy", "blosc", "build", "devtools", "duckdb", "fastjsonschema", "flatbuffers", "graphviz", "kaleido"),
            *("kubernetes", "lmdb", "sounddevice", "tzdata", "wget", "xxhash"),
        )
    },
    "torchtriton": "triton",
    "pytables": "tables",
    "pyg": "torch-geometric",
    "pyqt": "pyqt5",
    "py-xgboost": "xgboost",
    "pysoundfile": "soundfile",
    "faiss": "faiss-cpu",
}
_BUILD_CHOICE = re.compile(
    r"cuda(toolkit.*|-(?!python$).+)?|pytorch-(cuda|mutex)|cpuonly|cudnn|nccl|magma.*|rocm.*|hip(-.+|cc|blas.*)?"
    r"|lib(torch|cu(blas|dnn|fft|file|rand|solver|sparse)|npp|nvjpeg|nvjitlink)(-.+)?"
)
_BUILD_CHANNEL = re.compile(r"(pytorch|nvidia|rocm)\b.*")
# For lines with no build string to tell by. A package of the same name on the index would be a stranger's.
_NOT_PYTHON = re.compile(
    r"-.+|lib(?!rosa$|cst$|clang$|pysal$|sass$|tmux$).+|xorg-.+|(gcc|gxx|gfortran|binutils|sysroot|clang|ld-impl)(-.+)?"
    r"|.+-compilers?|compilers|mkl(-.+)?|blas|openblas|intel-openmp|llvm-openmp|ca-certificates|openssl|ncurses"
    r"|readline|sqlite|tk|xz|zlib|zstd|bzip2|python-abi|vc|vs20.+|ffmpeg|sox|git|git-lfs|curl|wget|make|pkg-config"
    r"|nodejs|rust|openjdk|openmpi|mpich|hdf5|jpeg|graphviz|pandoc|mamba|r-.+|aria2|boost(-cpp)?|eigen|imagemagick"
    r"|tmux|htop|vim|unzip|hmmer|hhsuite|kalign\d"
)
_PURE_PYTHON_BUILDS = ("pyh", "py_")


def read(path: Path) -> list[Line]:
    document = yamlfile.load(path, "conda environment file")
    dependencies = document.data.get("dependencies")
    if not isinstance(dependencies, list):
        raise bad_line(str(path), "there is no `dependencies` list", "give a conda environment file, or a .txt file")
    lines = [
        Line("aside", f"channel {channel}", document.place(("channels", position)), why=BUILD_CHOICE)
        for position, channel in enumerate(document.data.get("channels") or ())
        if _BUILD_CHANNEL.fullmatch(str(channel))
    ]
    reader = PipFileReader()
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


def is_list(text: str) -> bool:
    """Whether this is the output of `conda list --export` or `--explicit`, which is often named requirements.txt."""
    return _SIGN_OF_A_LIST.search(text) is not None


def read_list(path: Path, text: str) -> list[Line]:
    lines = []
    for number, entry in logical_lines(text):
        if entry != "@EXPLICIT":
            file = _PACKAGE_FILE.fullmatch(entry)
            lines.append(_conda_line("=".join(file.groups()) if file else entry, f"{path}:{number}", path.parent))
    return lines


def _conda_line(text: str, place: str, folder: Path) -> Line:
    name, specifier, build = _match_spec(text, place)
    if build == "pypi_0":  # pip installed it, so it has the index's name.
        return replace(parse(name + specifier.removesuffix(".*"), place, folder), text=text)
    if name == "python":
        return Line("python", text, place, specifier=specifier)
    if why := _why_not_from_the_index(name, build):
        return Line("aside", text, place, why=why)
    line = parse(_ON_THE_INDEX_AS.get(name, name) + specifier, place, folder)
    chooses_build = line.name in layers.TORCH_FAMILY and (build.strip("*") or name.endswith(("-gpu", "-cpu")))
    return replace(line, text=text, why=BUILD_CHOICE if chooses_build else "", from_conda=True)


def _match_spec(text: str, place: str) -> tuple[str, str, str]:
    """The name, the version as a specifier, and the build string."""
    plain, _, brackets = text.partition("[")
    keywords: dict[str, str] = {key: quoted or bare for key, quoted, bare in _KEYWORD.findall(brackets)}
    match = _MATCH_SPEC.fullmatch(re.sub(r"\s*,\s*", ",", plain.strip()))
    if match is None or "|" in text or (brackets and not keywords):
        raise bad_line(place, f"cannot read the conda requirement `{text}`", "write it as `name=1.2` or `name>=1.2`")
    version, build = keywords.get("version") or match[2] or "", keywords.get("build") or match[3] or ""
    return layers.normalize(match[1]), _specifier(version), build


def _why_not_from_the_index(name: str, build: str) -> str:
    if name == "pip":
        return "the environment has its own pip"
    if CONDAS_OWN.fullmatch(name):
        return "it came with conda"
    if build.startswith(_PURE_PYTHON_BUILDS) or _ON_THE_INDEX_AS.get(name, name) in layers.TORCH_FAMILY:
        return ""
    if _BUILD_CHOICE.fullmatch(name):
        return BUILD_CHOICE
    if _NOT_PYTHON.fullmatch(name) or (build and "*" not in build and "py" not in build):
        return "not a Python package; get it from your system if you need it"
    return ""


def _specifier(version: str) -> str:
    """Conda's `=1.2` means 1.2 and anything under it."""
    version = version.replace(" ", "")
    if version.strip("=*") == "":
        return ""
    if version.startswith(("==", "<", ">", "!", "~")):
        return version if version.startswith(("==", "!")) else version.replace(".*", "")
    version = version.lstrip("=").rstrip(".*")
    return f"=={version}.*" if re.fullmatch(r"[\d.]+", version) else f"=={version}"
