"""A loopback package index that behaves like the vendors', and stand-ins for the wheels that they serve."""

import base64
import hashlib
import re
import ssl
import subprocess
import sys
import threading
import zipfile
from dataclasses import dataclass, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from support.needs import program
from support.wheels import AMD, BY_THE_BOOK, PYTORCH, make_sdist, make_wheel, real_torch_wheel, relabel
from torchrig.base.files import sha256_of
from torchrig.dist.layers import normalize
from torchrig.dist.target import host_platform
from torchrig.recipes import load


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    range: str | None


class VendorIndex:
    """`with VendorIndex(folder) as index:` serves the folder's files as a PEP 503 index at `index.url`.

    The attributes may change while it runs. `drop` and `corrupt` map part of a file name to how many of its
    downloads break off halfway, or carry a changed byte. `auth` is "user:password". `certificate` makes it HTTPS.
    `assets` holds further paths, each of which redirects to its file, as a release's assets do.
    `metadata` turns a wheel's METADATA into what is served beside it (PEP 658), or into None. A large download waits
    halfway for the event `halfway`. `on_request` is called before each answer.
    """

    def __init__(self, folder, *, hashes=False, ranges=True, auth=None, missing=403, certificate=None):
        self.folder = Path(folder)
        self.hashes, self.ranges, self.auth, self.missing = hashes, ranges, auth, missing
        self.drop, self.corrupt = {}, {}
        self.requests, self.assets = [], set()
        self.suffix_ranges, self.metadata, self.halfway, self.on_request = True, None, None, lambda request: None
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.index = self
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self._server.server_port}/whl/"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def downloads(self, part=""):
        """The requests for a file up to its end; a look at its metadata asks for a closed range."""
        return [r for r in self.requests if r.method == "GET" and r.path.startswith("/files/") and part in r.path
                and (r.range is None or r.range.endswith("-"))]  # fmt: skip


def self_signed(folder):
    """A file with a certificate for 127.0.0.1 and its key."""
    command = [program("openssl"), "req", "-x509", "-nodes", "-newkey", "rsa:2048", "-subj", "/CN=127.0.0.1"]
    command += ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", folder / "key.pem"]
    pem = subprocess.run(command, check=True, capture_output=True).stdout + (folder / "key.pem").read_bytes()
    (folder / "site.pem").write_bytes(pem)
    return folder / "site.pem"


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, request, client_address):
        if not isinstance(sys.exc_info()[1], ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        index = self.server.index
        path = urlsplit(self.path).path
        index.requests.append(request := Request(self.command, unquote(path), self.headers["Range"]))
        index.on_request(request)
        if index.auth and self.headers["Authorization"] != f"Basic {base64.b64encode(index.auth.encode()).decode()}":
            return self._answer(401, {"WWW-Authenticate": 'Basic realm="index"'})
        if unquote(path) in index.assets:
            return self._answer(302, {"Location": f"/files/{path.rpartition('/')[2]}?sig=for-minutes"})
        files = {file.name: file for file in sorted(index.folder.glob("*-*")) if file.is_file()}
        if project := re.fullmatch(r"/whl/([^/]+)/", path):
            if listed := [file for name, file in files.items() if normalize(re.split(r"-\d", name)[0]) == project[1]]:
                return self._page(listed)
        # The vendors' storage reads a bare "+" as a space.
        elif file := files.get(unquote(path.replace("+", " ")).removeprefix("/files/")):
            return self._file(file)
        elif (file := files.get(unquote(path).removeprefix("/files/").removesuffix(".metadata"))) and (
            served := index.metadata and index.metadata(_metadata_of(file))
        ):
            self._answer(200, {"Content-Length": len(served)})
            return self.wfile.write(served)
        return self._answer(index.missing)

    do_HEAD = do_GET

    def _answer(self, status, headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": 0, **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()

    def _page(self, files):
        """After pytorch/test-infra s3_management/manage_v2.py, whose links start at the root; AMD's are relative."""
        links = ""
        for file in files:
            start, fragment = ("/", f"#sha256={sha256_of(file)}") if self.server.index.hashes else ("../../", "")
            beside = ""
            if self.server.index.metadata and file.suffix == ".whl":
                digest = f"sha256={hashlib.sha256(_metadata_of(file)).hexdigest()}" if fragment else "true"
                beside = f' data-dist-info-metadata="{digest}" data-core-metadata="{digest}"'
            links += f'    <a href="{start}files/{quote(file.name)}{fragment}"{beside}>{file.name}</a><br/>\n'
        page = f"<!DOCTYPE html>\n<html>\n  <body>\n{links}  </body>\n</html>\n<!--TIMESTAMP 1787392204-->".encode()
        self._answer(200, {"Content-Type": "text/html", "Content-Length": len(page)})
        if self.command == "GET":
            self.wfile.write(page)

    def _file(self, file):
        index = self.server.index
        size = file.stat().st_size
        start, end, status = 0, size, 200
        headers = {"Accept-Ranges": "bytes"} if index.ranges else {}
        asked = index.ranges and re.fullmatch(r"bytes=(\d*)-(\d*)", self.headers["Range"] or "")
        if asked and not (asked[1] or index.suffix_ranges):
            return self._answer(501)
        if asked:
            start = int(asked[1]) if asked[1] else max(0, size - int(asked[2]))
            end = min(size, int(asked[2]) + 1) if asked[1] and asked[2] else size
            if start >= size:
                return self._answer(416)
            status, headers["Content-Range"] = 206, f"bytes {start}-{end - 1}/{size}"
        self._answer(status, headers | {"Content-Length": end - start})
        if self.command == "HEAD":
            return None
        download = not (self.headers["Range"] or "-")[-1].isdigit()
        if download and _strikes(index.drop, file.name):
            end = (start + end) // 2
        corrupt = download and _strikes(index.corrupt, file.name)
        with file.open("rb") as content:
            content.seek(start)
            while chunk := bytearray(content.read(min(2**20, end - content.tell()))):
                if corrupt:
                    chunk[min(len(chunk) - 1, 30 + chunk[26] + 4)] ^= 0xFF  # Inside the first member's data.
                    corrupt = False
                middle = len(chunk) // 2
                self.wfile.write(chunk[:middle])
                if download and index.halfway and size > 500_000:
                    index.halfway.wait()
                self.wfile.write(chunk[middle:])
        return None


def _metadata_of(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return archive.read(next(name for name in archive.namelist() if name.endswith(".dist-info/METADATA")))


def _strikes(faults, filename):
    for part, times in faults.items():
        if part in filename and times > 0:
            faults[part] -= 1
            return True
    return False


TORCH_NEEDS = ("filelock", "typing-extensions>=4.8.0", "sympy>=1.13.1", "networkx", "jinja2", "fsspec")
_VISION_NEEDS = ("numpy", "pillow >= 5.3.0, !=8.3.*")  # As torchvision's setup.py spells them.
_LIBRARIES = {f"torch/lib/{name}.so": name for name in ("libtorch_cpu", "libtorch_global_deps", "libshm")}
_LINUX = '; platform_system == "Linux"'
_PLATFORM_TAGS = {
    "linux-x86_64": "linux_x86_64",
    "linux-aarch64": "linux_aarch64",
    "windows-x86_64": "win_amd64",
    "macos-aarch64": "macosx_11_0_arm64",
}
_AMD_LINES = {
    "2.13": ("2.13.0", "0.28.0", "2.11.0.2"),
    "2.14": ("2.14.0", "0.29.0a0", "2.11.0.3"),
    "2.15": ("2.15.0a0", "0.30.0a0", "2.11.0.3"),
}
_NMS = """\
import torch


def nms(boxes, scores, iou_threshold):
    area = (boxes[:, 2:] - boxes[:, :2]).prod(1)
    corners = torch.max(boxes[:, None, :2], boxes[:, :2]), torch.min(boxes[:, None, 2:], boxes[:, 2:])
    overlap = (corners[1] - corners[0]).clamp(min=0).prod(2)
    iou = overlap / (area[:, None] + area - overlap)
    kept = []
    for box in scores.argsort(descending=True).tolist():
        if all(iou[box, other] <= iou_threshold for other in kept):
            kept.append(box)
    return torch.tensor(kept, device=boxes.device)
"""
_NEEDS_TARGET = """\
if not os.environ.get("ROCM_SDK_TARGET_FAMILY", "").startswith("gfx"):
    sys.exit("no GPU found, and ROCM_SDK_TARGET_FAMILY is not set")
"""


def stand_in_wheels(
    folder,
    recipe_name,
    python=None,
    platform=None,
    *,
    versions=None,
    needs=TORCH_NEEDS,
    real_torch=False,
    torch_files=None,
):
    """Fill `folder` with the vendor layer of a recipe, in its vendor's dependency graph. Returns {name: file}.

    `python` ("3.11") and `platform` default to this one's. `versions` replaces the recipe's pins, as for a
    nightly. `needs` is torch's ordinary requirements. `real_torch` relabels the real CPU torch, which trains,
    or the wheel that it names; `torch_files` replaces the stand-in torch's files.
    """
    recipe = load.load(str(recipe_name))
    versions = dict(versions or recipe.vendor.packages)
    major, minor = (python or "{}.{}".format(*sys.version_info)).split(".")[:2]
    maker = _Amd if recipe.vendor.extras else _PyTorch
    build = maker(
        folder, recipe, versions, f"cp{major}{minor}", _PLATFORM_TAGS[platform or host_platform()], real_torch
    )

    torch, requires = versions["torch"], [*needs, *build.runtime()]
    if real_torch:
        wheel = real_torch if isinstance(real_torch, Path) else real_torch_wheel()
        build.made["torch"] = relabel(wheel, torch, folder, requires=requires, tag=build.tag, habits=build.habits)
    else:
        build.wheel("torch", torch, torch_files or _fake_torch(torch) | _LIBRARIES, requires)
    if vision := versions.get("torchvision"):
        files = {
            "torchvision/__init__.py": f"from . import ops\n__version__ = {vision!r}\n",
            "torchvision/ops.py": _NMS,
        }
        if real_torch:  # The real transformers imports these wherever a torchvision is installed.
            names = "from unittest.mock import MagicMock\nImageReadMode = decode_image = MagicMock()\n"
            names += "InterpolationMode = pil_to_tensor = to_pil_image = MagicMock()\n"
            modules = ("io", "transforms/__init__", "transforms/functional", "transforms/v2/__init__")
            files |= {f"torchvision/{module}.py": names for module in (*modules, "transforms/v2/functional")}
        ordinary = _VISION_NEEDS if needs is TORCH_NEEDS else ()
        build.wheel("torchvision", vision, files, [*ordinary, *build.vision_needs()])
    if audio := versions.get("torchaudio"):
        build.wheel("torchaudio", audio, requires=["torch"], habits=BY_THE_BOOK)
    return build.made


class _Maker:
    def __init__(self, folder, recipe, versions, python, platform, real_torch):
        self.folder, self.recipe, self.versions, self.real_torch = folder, recipe, versions, real_torch
        self.python, self.platform = python, platform
        self.tag = f"{python}-{python}-{platform}"
        self.torch = versions["torch"]
        self.made = {}

    def wheel(self, name, version, files=None, requires=(), **options):
        options = {"tag": self.tag, "habits": self.habits} | options
        self.made[name] = make_wheel(self.folder, name, version, files, requires, **options)

    def triton(self, name, version, **options):
        if self.platform.startswith("linux"):
            # The real torch uses a triton that imports, and does without one that does not.
            public = version.partition("+")[0]
            code = "raise ImportError('a stand-in')" if self.real_torch else f"__version__ = {public!r}"
            self.wheel(name, version, {"triton/__init__.py": f"{code}\n"}, habits=BY_THE_BOOK, **options)
        return f"{name}=={version}{_LINUX}"


class _PyTorch(_Maker):
    """download.pytorch.org. The scripts are in pytorch's .ci/manywheel."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.minor = int(self.torch.split(".")[1])
        self.habits = PYTORCH if self.platform.startswith("linux") else BY_THE_BOOK
        if self.minor > 5:  # build_common.sh renames the wheel; 2.5 is still `linux_x86_64`.
            self.tag = self.tag.replace("-linux_", "-manylinux_2_28_")

    def runtime(self):
        if self.recipe.backend == "rocm":
            return [self.triton(*(("triton-rocm", "3.7.0") if self.minor >= 10 else ("pytorch-triton-rocm", "3.1.0")))]
        if self.recipe.backend != "cuda":
            return []
        cpu = self.platform.removeprefix("linux_")
        two_tags = f"{self.python}-{self.python}-manylinux_2_17_{cpu}.manylinux2014_{cpu}"  # As pytorch#168362 shows.
        needs = [self.triton("triton", "3.1.0" if self.minor == 5 else "3.7.0", tag=two_tags)]
        for library, version, requires in (("cublas", "12.1.3.1", []), ("cudnn", "9.1.0.70", ["nvidia-cublas-cu12"])):
            name = f"nvidia-{library}-cu12"
            needs.append(f"{name}=={version}{_LINUX}")
            if self.platform.startswith("linux"):  # Each of NVIDIA's wheels brings the same nvidia/__init__.py.
                files = {"nvidia/__init__.py": "", f"nvidia/{library}/lib/runtime.bin": version}
                self.wheel(name, version, files, requires, tag=f"py3-none-manylinux2014_{cpu}", habits=BY_THE_BOOK)
        return needs

    def vision_needs(self):
        return [f"torch=={self.torch.partition('+')[0]}"]


class _Amd(_Maker):
    """ROCm/TheRock: the templates in build_tools/packaging/python, and wheel_splitter.py for torch and torchvision."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.local = self.torch.partition("+")[2]
        self.sdk = self.local.removeprefix("rocm")
        # The splitter writes in text mode, on the system that the wheel is for.
        self.habits = replace(AMD, newline="\r\n" if self.platform.startswith("win") else "\n")

    def runtime(self):
        sdk = self.sdk
        core = {"_rocm_sdk_core/lib/runtime.bin": sdk, "rocm_sdk_core/_cli.py": "def main():\n    pass\n"}
        self._sdk("core", core, scripts=dict.fromkeys(("amdclang++", "offload-arch"), "rocm_sdk_core._cli:main"))
        # The device wheels unpack into the libraries' folder, and each brings its __init__.py again.
        shared = {"_rocm_sdk_libraries/__init__.py": ""}
        self._sdk("libraries", shared | {"_rocm_sdk_libraries/lib/runtime.bin": sdk})
        self.wheel("rocm-bootstrap", "0.3.0", tag="py3-none-any", habits=BY_THE_BOOK)
        rocm_needs = [f"rocm-sdk-core=={sdk}", f'rocm-sdk-libraries=={sdk}; extra == "libraries"']
        needs = [f"rocm[libraries]=={sdk}", self.triton("triton", f"3.8.0+git4cff872c.{self.local}"), "rocm-bootstrap"]
        for arch in self.recipe.hardware.archs:
            kernels = {f"_rocm_sdk_libraries/.kpack/{arch}.kpack": sdk}
            self._sdk(f"device-{arch}", shared | kernels, [f"rocm-sdk-libraries=={sdk}"])
            rocm_needs.append(f'rocm-sdk-device-{arch}=={sdk}; extra == "device-{arch}"')
            needs += [self._device("torch", chip, arch) for chip in (arch, f"{arch[:-1]}x")]
        rocm_files = {"rocm_sdk/__init__.py": f"__version__ = {sdk!r}\n"}
        self.made["rocm"] = make_sdist(self.folder, "rocm", sdk, rocm_files, rocm_needs, on_build=_NEEDS_TARGET)
        return needs

    def vision_needs(self):
        """torchvision's setup.py pins torch only if PYTORCH_VERSION is set, which build_prod_wheels.py does not do."""
        devices = [self._device("torchvision", arch, arch) for arch in self.recipe.hardware.archs]
        return ["torch", "rocm-bootstrap", *devices]

    def _sdk(self, part, files, requires=(), **options):
        tag = f"py3-none-{self.platform}"
        self.wheel(f"rocm-sdk-{part}", self.sdk, files, requires, tag=tag, habits=BY_THE_BOOK, **options)

    def _device(self, host, chip, arch):
        """`generate_device_metadata`: it pins the wheel that asks for it. Its RECORD is made before RECORD exists."""
        name, version = f"amd-{host}-device-{chip}", self.versions[host]
        requires = [f"{host} == {version}", *([f"rocm-sdk-device-{arch} == {self.sdk}"] if chip == arch else [])]
        files = {f"{host}/.kpack/{chip}.kpack": version}
        self.wheel(name, version, files, requires, habits=replace(self.habits, lists_record=False))
        return f'{name} == {version}; extra == "device-{arch}"'


def _fake_torch(version):
    from support import fake_torch

    return fake_torch.files(version)


def stand_in_night(folder, date, python=None, platform="windows-x86_64", line="2.15", **options):
    """One night's build on AMD's nightly index; `date` is as in "20260831"."""
    releases = zip(("torch", "torchvision", "torchaudio"), _AMD_LINES[line], strict=True)
    versions = {name: f"{release}+rocm10.1.0a{date}" for name, release in releases}
    return stand_in_wheels(folder, "strix-halo", python, platform, versions=versions, **options)
