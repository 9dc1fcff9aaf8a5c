"""The real CUDA torch and torchvision, from an index behind a 100 MB/s link."""

from __future__ import annotations

from pathlib import Path

from scripts.benchmark import one_wheel
from scripts.benchmark.index import BYTES_PER_SECOND, Index, serving
from scripts.benchmark.timing import ROOT, TOOL, Bench, disk_bytes, download
from torchrig.base.files import remove_tree

VENDOR = ("torch==2.14.1", "torchvision==0.29.1")
RECIPE = "format: 1\nextends: cuda\nvendor: {packages: {torch: 2.14.1, torchvision: 0.29.1, torchaudio: null}}\n"
_LATENCY_SECONDS = 0.08


def cuda(bench: Bench, wheels: Path) -> None:
    """With an empty cache, then with a warm one, and what is left on the disk."""
    folder = bench.folder
    with serving(_gathered(wheels)) as index:
        _by_uv(bench, index, "cuda", 0.9)
        uvs_disk = disk_bytes(folder / "uv-cuda", folder / "uv-cache")
        _by_uv(bench, index, "cuda, warm cache", 0.35)
        _forget_uv(bench)
        _install(bench, index, "cuda")
        bench.seconds["the link alone"].append(index.sent.total() / BYTES_PER_SECOND)
        bench.compare("cuda", "the link alone", None)
        _install(bench, index, "cuda, warm cache")
    remove_tree(folder / "cuda-warm-cache")
    bench.time("gc --cache", [*TOOL, "gc", "--cache", "--prefix", "cuda"])
    bench.note("disk after gc --cache / uv's", disk_bytes(folder / "cuda", folder / "home") / uvs_disk, 1.1)


def with_latency(bench: Bench, wheels: Path) -> None:
    with serving(_gathered(wheels), _LATENCY_SECONDS) as index:
        _side_by_side(bench, index, "cuda, 80 ms")


def as_one_wheel(bench: Bench, wheels: Path) -> None:
    if not (repacked := wheels / "one-wheel").is_dir():
        one_wheel.repack(_gathered(wheels), repacked)
    with serving(repacked) as index:
        _side_by_side(bench, index, "one wheel")


def with_a_drop(bench: Bench, wheels: Path) -> None:
    size, name = max((wheel.stat().st_size, wheel.name) for wheel in _gathered(wheels).glob("*.whl"))
    with serving(_gathered(wheels), drop_at={name: size * 9 // 10}) as index:
        _install(bench, index, "cuda, dropped")
    assert not index.drop_at, "the connection was not dropped"
    bench.note("% of a dropped wheel fetched twice", 100 * (index.sent[name] / size - 1), 5)


def _side_by_side(bench: Bench, index: Index, case: str) -> None:
    _by_uv(bench, index, case, 0.9)
    _forget_uv(bench)
    _install(bench, index, case)


def _by_uv(bench: Bench, index: Index, case: str, limit: float) -> None:
    bench.use(UV_DEFAULT_INDEX=index.url, NO_PROXY="127.0.0.1")
    bench.time_uv(f"uv: {case}", f"uv-{_folder_name(case)}", [*VENDOR, "transformers==5.10.1"])
    bench.compare(case, f"uv: {case}", limit)


def _forget_uv(bench: Bench) -> None:
    """So that both start with the same free memory and disk."""
    for made in list(bench.folder.glob("uv*")):
        remove_tree(made)


def _install(bench: Bench, index: Index, case: str) -> None:
    index.sent.clear()
    bench.use(PIP_INDEX_URL=index.url, NO_PROXY="127.0.0.1")
    (bench.folder / "real.yaml").write_text(RECIPE, encoding="utf-8")
    bench.time(case, [*TOOL, "--recipe", "real.yaml", "--vendor-index", index.url, "--prefix", _folder_name(case)])


def _gathered(wheels: Path) -> Path:
    """The `cuda` recipe's lock, and the vendor layer from pip's index."""
    if not (folder := wheels / "cuda").is_dir():
        download(folder, "--no-deps", "-r", ROOT / "envs/cuda/requirements.txt")
        download(folder, *VENDOR)
    return folder


def _folder_name(case: str) -> str:
    return "-".join(case.replace(",", "").split())
