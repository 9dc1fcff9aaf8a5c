"""A loopback package index that behaves like the vendors', and stand-ins for the wheels that they serve."""

import base64
import re
import ssl
import subprocess
import sys
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from support.needs import program
from support.wheels import make_sdist, make_wheel, real_torch_wheel, relabel
from torchrig.files import sha256_of
from torchrig.layers import normalize
from torchrig.recipes import load
from torchrig.target import host_platform


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    range: str | None


class VendorIndex:
    """`with VendorIndex(folder) as index:` serves the folder's files as a PEP 503 index at `index.url`.

    The attributes may change while it runs. `drop` and `corrupt` map part of a file name to how many of its
    downloads break off halfway, or carry a changed byte. `auth` is "user:password". `certificate` makes it HTTPS.
    """

    def __init__(self, folder, *, hashes=False, ranges=True, auth=None, missing=403, certificate=None):
        self.folder = Path(folder)
        self.hashes, self.ranges, self.auth, self.missing = hashes, ranges, auth, missing
        self.drop, self.corrupt = {}, {}
        self.requests = []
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
        index.requests.append(Request(self.command, unquote(path), self.headers["Range"]))
        if index.auth and self.headers["Authorization"] != f"Basic {base64.b64encode(index.auth.encode()).decode()}":
            return self._answer(401, {"WWW-Authenticate": 'Basic realm="index"'})
        files = {file.name: file for file in sorted(index.folder.glob("*-*")) if file.is_file()}
        if project := re.fullmatch(r"/whl/([^/]+)/", path):
            if listed := [file for name, file in files.items() if normalize(re.split(r"-\d", name)[0]) == project[1]]:
                return self._page(listed)
        # The vendors' storage reads a bare "+" as a space.
        elif file := files.get(unquote(path.replace("+", " ")).removeprefix("/files/")):
            return self._file(file)
        return self._answer(index.missing)

    do_HEAD = do_GET

    def _answer(self, status, headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": 0, **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()

    def _page(self, files):
        fragments = {file: f"#sha256={sha256_of(file)}" if self.server.index.hashes else "" for file in files}
        links = "".join(f'<a href="../../files/{quote(f.name)}{fragments[f]}">{f.name}</a><br/>\n' for f in files)
        page = f"<!DOCTYPE html>\n<html><body>\n{links}</body></html>\n".encode()
        self._answer(200, {"Content-Type": "text/html", "Content-Length": len(page)})
        if self.command == "GET":
            self.wfile.write(page)

    def _file(self, file):
        index = self.server.index
        size = file.stat().st_size
        start, end, status = 0, size, 200
        headers = {"Accept-Ranges": "bytes"} if index.ranges else {}
        asked = index.ranges and re.fullmatch(r"bytes=(\d*)-(\d*)", self.headers["Range"] or "")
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
                self.wfile.write(chunk)
        return None


def _strikes(faults, filename):
    for part, times in faults.items():
        if part in filename and times > 0:
            faults[part] -= 1
            return True
    return False


TORCH_NEEDS = ("filelock", "typing-extensions>=4.8.0", "sympy>=1.13.1", "networkx", "jinja2", "fsspec")
_LINUX = '; platform_system == "Linux"'
_PLATFORM_TAGS = {
    "linux-x86_64": "linux_x86_64",
    "linux-aarch64": "linux_aarch64",
    "windows-x86_64": "win_amd64",
    "macos-aarch64": "macosx_11_0_arm64",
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
    nightly. `needs` is torch's ordinary requirements. `real_torch` relabels the real CPU torch, which trains;
    `torch_files` replaces the stand-in torch's files.
    """
    recipe = load.load(str(recipe_name))
    versions = dict(versions or recipe.vendor.packages)
    major, minor = (python or "{}.{}".format(*sys.version_info)).split(".")[:2]
    platform_tag = _PLATFORM_TAGS[platform or host_platform()]
    tag = f"cp{major}{minor}-cp{major}{minor}-{platform_tag}"
    made = {}

    def wheel(name, version, files=None, requires=(), tag=tag):
        made[name] = make_wheel(folder, name, version, files, requires, tag)

    def runtime(name, version, requires=()):
        files = {f"{name.replace('-', '_')}/lib/runtime.bin": version}
        wheel(name, version, files, requires, f"py3-none-{platform_tag}")

    def triton(name, version):
        if platform_tag.startswith("linux"):
            # The real torch uses a triton that imports, and does without one that does not.
            code = "raise ImportError('a stand-in')" if real_torch else f"__version__ = {version.partition('+')[0]!r}"
            wheel(name, version, {"triton/__init__.py": f"{code}\n"})
        return f"{name}=={version}{_LINUX}"

    torch = versions["torch"]
    local = torch.partition("+")[2]
    torch_needs, vision_needs = [], []
    if recipe.vendor.extras:
        sdk = local.removeprefix("rocm")
        runtime("rocm-sdk-core", sdk)
        runtime("rocm-sdk-libraries", sdk)
        wheel("rocm-bootstrap", "0.3.0", tag="py3-none-any")
        rocm_needs = [f"rocm-sdk-core=={sdk}", f'rocm-sdk-libraries=={sdk}; extra == "libraries"']
        torch_needs += [f"rocm[libraries]=={sdk}", "rocm-bootstrap", triton("triton", f"3.8.0+git4cff872c.{local}")]
        for arch in recipe.hardware.archs:
            extra = f'; extra == "device-{arch}"'
            runtime(f"rocm-sdk-device-{arch}", sdk, [f"rocm-sdk-libraries=={sdk}"])
            rocm_needs.append(f"rocm-sdk-device-{arch}=={sdk}{extra}")
            for chip, requires in ((arch, [f"rocm-sdk-device-{arch}"]), (f"{arch[:-1]}x", [])):
                wheel(f"amd-torch-device-{chip}", torch, {f"torch/.kpack/{chip}.kpack": torch}, requires)
                torch_needs.append(f"amd-torch-device-{chip}=={torch}{extra}")
            if vision := versions.get("torchvision"):
                wheel(f"amd-torchvision-device-{arch}", vision, {f"torchvision/.kpack/{arch}.kpack": vision})
                vision_needs.append(f"amd-torchvision-device-{arch}=={vision}{extra}")
        rocm_files = {"rocm_sdk/__init__.py": f"__version__ = {sdk!r}\n"}
        made["rocm"] = make_sdist(folder, "rocm", sdk, rocm_files, rocm_needs, on_build=_NEEDS_TARGET)
    elif recipe.backend == "rocm":
        renamed = int(torch.split(".")[1]) >= 10
        torch_needs.append(triton(*(("triton-rocm", "3.7.0") if renamed else ("pytorch-triton-rocm", "3.1.0"))))
    elif recipe.backend == "cuda":
        torch_needs.append(triton("triton", "3.1.0" if torch.startswith("2.5.") else "3.7.0"))
        for name, version in (("nvidia-cublas-cu12", "12.1.3.1"), ("nvidia-cudnn-cu12", "9.1.0.70")):
            torch_needs.append(f"{name}=={version}{_LINUX}")
            if platform_tag.startswith("linux"):
                runtime(name, version, ["nvidia-cublas-cu12"] if "cudnn" in name else [])

    if real_torch:
        made["torch"] = relabel(real_torch_wheel(), torch, folder, requires=[*needs, *torch_needs], tag=tag)
    else:
        wheel("torch", torch, torch_files or _fake_torch(torch), [*needs, *torch_needs])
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
        wheel("torchvision", vision, files, [f"torch=={torch.partition('+')[0]}", *vision_needs])
    if audio := versions.get("torchaudio"):
        wheel("torchaudio", audio, requires=["torch"])
    return made


def _fake_torch(version):
    from support import fake_torch

    return fake_torch.files(version)


def stand_in_night(folder, date, python=None, platform="windows-x86_64", **options):
    """One night's build on AMD's nightly index; `date` is as in "20260831"."""
    lines = {"torch": "2.15.0a0", "torchvision": "0.30.0a0", "torchaudio": "2.11.0.3"}
    versions = {name: f"{line}+rocm10.1.0a{date}" for name, line in lines.items()}
    return stand_in_wheels(folder, "strix-halo", python, platform, versions=versions, **options)
