"""The generation that a change starts from: its receipt, and how its files differ from that now."""

from __future__ import annotations

from dataclasses import dataclass, replace

from torchrig.dist.package import ADDED, BY_HAND
from torchrig.store.generation import Generation
from torchrig.store.receipt import Receipt
from torchrig.store.verify import Inspection, inspect


@dataclass(frozen=True)
class Previous:
    generation: Generation
    receipt: Receipt
    inspection: Inspection

    @classmethod
    def of(cls, generation: Generation, *, deep: bool = False) -> Previous:
        receipt = generation.receipt()
        found = inspect(generation, receipt, deep=deep)
        if found.moved_from:
            receipt = receipt.moved(found.moved_from, generation.prefix_path)
        if found.wiped:  # What had been installed by hand cannot be carried over, so it is installed again.
            lost = [package for package in receipt.packages if package.source == BY_HAND]
            added = [*receipt.added, *(package.requirement or package.name for package in lost)]
            packages = [replace(each, source=ADDED) if each in lost else each for each in receipt.packages]
            receipt = replace(receipt, added=added, packages=packages)
        return cls(generation, receipt, found)
