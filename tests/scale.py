"""Shows that time and memory grow no faster than the job: ten times the packages, and a 4 GB wheel.

    python tests/scale.py

It installs stand-in wheels, and needs 13 GB of free disk. Linux only: memory is read from /proc.
"""

import random
import sys
import tempfile
import zipfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "installer"))
sys.path.insert(0, str(Path(__file__).parents[1]))

from scripts.benchmark.timing import Bench
from support.world import TORCH, World

MEGABYTE = random.Random(0).randbytes(10**6)


def with_packages(world, count):
    for number in range(count):
        world.publish(f"package{number}", files={f"package{number}/module{each}.py": "" for each in range(100)})
    world.publish("everything", requires=[f"package{number}" for number in range(count)])
    world.recipe.write_text(world.recipe.read_text("utf-8").replace("tokenizers", "everything"), encoding="utf-8")


def with_wheel_of(world, megabytes):
    """The large file is streamed in, so its line in RECORD is written here."""
    import base64
    import hashlib

    wheel, digest = world.vendor_torch(TORCH), hashlib.sha256()
    with zipfile.ZipFile(wheel) as small:
        members = {name: small.read(name) for name in small.namelist()}
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED, compresslevel=0) as archive:
        with archive.open("torch/lib/large.bin", "w", force_zip64=True) as large:
            for _ in range(megabytes):
                large.write(MEGABYTE)
                digest.update(MEGABYTE)
        encoded = base64.urlsafe_b64encode(digest.digest()).rstrip(b"=").decode()
        for name, content in members.items():
            line = f"torch/lib/large.bin,sha256={encoded},{megabytes * 10**6}\n" if name.endswith("/RECORD") else ""
            archive.writestr(name, line.encode() + content)


def main():
    for title, prepare, sizes in (("packages", with_packages, (38, 380)), ("MB wheel", with_wheel_of, (400, 4000))):
        for size in sizes:
            with tempfile.TemporaryDirectory() as folder, World(folder) as world:
                prepare(world, size)
                bench = Bench(world.folder)
                # From a folder: the stand-in index lists all of its files for each request.
                bench.env = world.tool.environment({"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": world.public})
                bench.time(
                    "install", world.tool.command("--recipe", world.recipe, "--vendor-index", world.vendor_index.url)
                )
                bench.time("add", world.tool.command("add", "pillow"))
                bench.time("verify", world.tool.command("verify"))
            figures = (
                f"{case} {times[0]:.2f} s, {bench.peak_mb[case]:.0f} MB" for case, times in bench.seconds.items()
            )
            print(f"{size} {title}: {'; '.join(figures)}", flush=True)


if __name__ == "__main__":
    main()
