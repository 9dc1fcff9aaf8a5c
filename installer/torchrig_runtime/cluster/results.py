"""The folder through which the parts of `check-cluster` talk. Every node must be able to reach it.

plan.json               what to check, written by the tool
STEP/members.json       the nodes of a step: `smoke`, then `collective-1`, `collective-2`, ..., `components`
STEP/nodes/NODE.json    what each of a node's ranks reported, and how it ended; or each component's outcome
"""

from __future__ import annotations

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

FORMAT = 1
SMOKE = "smoke"
COLLECTIVE_ROUNDS = ("collective-1", "collective-2", "collective-3")
COMPONENTS = "components"
STEPS = (SMOKE, *COLLECTIVE_ROUNDS, COMPONENTS)
OUTPUT_KEPT = 4000  # Characters of a process that failed.
Rank = dict[str, Any]
Step = dict[str, list[Rank] | None]  # By node, in rank order. None: the node did not answer.


@dataclass(frozen=True)
class ClusterPlan:
    generation: str
    recipe: str
    torch: str
    backend: str
    on_cpu: bool
    timeout: float  # For each step, in seconds.
    packages: list[str] = field(default_factory=list)  # The optional ones that the smoke run checks.
    known_faults: dict[str, str] = field(default_factory=dict)  # By check, a pattern for a failure that is excused.
    srun_options: list[str] = field(default_factory=list)
    created: str = ""  # The receipt's, so that a report is never credited to another build.
    components: dict[str, str] = field(default_factory=dict)  # The path of each one's check, by name.
    further: dict[str, dict[str, Any]] = field(default_factory=dict)  # Each other check's `command` and `folder`.

    def limit(self, step: str) -> float:
        return self.timeout * (len(self.components) + len(self.further) if step == COMPONENTS else 1)

    def write(self, folder: Path) -> None:
        # The runtime of an earlier release refuses a key that it does not know.
        _write(folder / "plan.json", {key: value for key, value in asdict(self).items() if value or key != "further"})

    @classmethod
    def read(cls, folder: Path) -> ClusterPlan:
        return cls(**_read(folder / "plan.json"))


def _write(path: Path, content: dict[str, Any]) -> None:
    draft = path.with_name(f".{path.name}.new")
    draft.write_text(json.dumps({"format": FORMAT, **content}), encoding="utf-8")
    os.replace(draft, path)


def _read(path: Path) -> dict[str, Any]:
    content: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
    if content.pop("format") != FORMAT:
        raise ValueError(f"{path} is from another version of torchrig")
    return content


def write_members(folder: Path, step: str, members: dict[str, int]) -> None:
    """`members` gives each node's number of ranks, or 0 where the node has yet to count its GPUs."""
    (folder / step / "nodes").mkdir(parents=True)
    _write(folder / step / "members.json", {"members": members})


def read_members(folder: Path, step: str) -> dict[str, int]:
    members: dict[str, int] = _read(folder / step / "members.json")["members"]
    return members


def write_node(folder: Path, step: str, node: str, ranks: list[Rank]) -> None:
    _write(folder / step / "nodes" / f"{node}.json", {"ranks": ranks})


def read_step(folder: Path, step: str) -> Step:
    answered = set(os.listdir(folder / step / "nodes"))  # Listing also refreshes NFS's view of the folder.
    return {
        node: _read(folder / step / "nodes" / f"{node}.json")["ranks"] if f"{node}.json" in answered else None
        for node in read_members(folder, step)
    }


def steps_begun(folder: Path) -> list[str]:
    return [step for step in STEPS if (folder / step / "members.json").is_file()]
