"""Remakes the list of modules that an install compiles ahead: `python -m scripts.hot_modules PREFIX...`.

Give it a `cpu` environment and a CUDA one with torchvision. Run it when the pinned torch or transformers changes.
"""

from __future__ import annotations

import sys
from pathlib import Path

from torchrig.base.settings import Settings
from torchrig.install.bytecode import HOT_MODULES
from torchrig.prove.smoke import prove
from torchrig.store import prefix


def imported_in(folder: str) -> list[str]:
    generation = prefix.find(folder).active()
    proof = prove(generation, generation.receipt(), Settings(), on_gpu=False)
    if not proof.passed:
        raise proof.error()
    site = generation.site_packages
    sources = [Path(path) for path in proof.imported if path.endswith(".py") and "torchrig" not in Path(path).name]
    return [path.relative_to(site).as_posix() for path in sources if path.is_relative_to(site)]


def main(folders: list[str]) -> None:
    lines = dict.fromkeys(line for folder in folders for line in imported_in(folder))
    HOT_MODULES.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")
    print(f"{len(lines)} modules")


if __name__ == "__main__":
    main(sys.argv[1:])
