"""The additions and the user's own check, tried again in a finished generation by `smoke` and `check-cluster`."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from torchrig.base import hints
from torchrig.base.errors import Finding, RigError
from torchrig.base.records import to_json
from torchrig.dist.package import ADDED
from torchrig.prove import additions, own_check
from torchrig.store import lock
from torchrig.store.generation import Generation
from torchrig.store.prefix import Prefix
from torchrig.store.receipt import AdditionCheck, OwnCheck, Receipt, additions_to_json


def names_in(receipt: Receipt) -> list[str]:
    return sorted(package.name for package in receipt.packages if package.source == ADDED)


@dataclass(frozen=True)
class Retrial:
    generation: Generation
    receipt: Receipt
    seen: dict[str, AdditionCheck]
    own: OwnCheck | None  # None if there is none, or if it waits for a GPU.

    @classmethod
    def of(
        cls, generation: Generation, receipt: Receipt, seen: dict[str, AdditionCheck], own: OwnCheck | None
    ) -> Retrial:
        """What was excused before still is."""
        excuses = dict.fromkeys(seen, "earlier") | {name: before.excuse for name, before in receipt.additions.items()}
        return cls(generation, receipt, {name: replace(seen[name], excuse=excuses[name]) for name in seen}, own)

    @property
    def prefix(self) -> Prefix:
        return Prefix(self.generation.path.parents[1])

    def failure(self) -> Finding | None:
        if name := next((name for name, check in self.seen.items() if check.stands_against), None):
            finding = additions.refusal(name, self.seen[name], self.receipt)
            keep = hints.tool_command("add", "--prefix", self.prefix.path, "--force", name)
            return replace(finding, hint=f"{finding.hint}; `{keep}` keeps it as it is")
        return own_check.failure(self.own) if self.own and self.own.status == "fail" else None

    def warnings(self) -> list[Finding]:
        milder = {name: check for name, check in self.seen.items() if not check.stands_against}
        waits = [own_check.waiting(self.receipt.own_check)] if self.receipt.own_check and not self.own else []
        return [*additions.findings(milder, self.receipt, self.prefix.path), *waits]

    def rows(self) -> list[list[str]]:
        rows = [[check.status, f"{name} {check.version}", check.detail] for name, check in self.seen.items()]
        return rows + ([[self.own.status, "your check", self.own.detail]] if self.own else [])

    def to_json(self) -> dict[str, Any]:
        return {"additions": additions_to_json(self.seen), "check": to_json(self.own or self.receipt.own_check)}

    def record(self, command: str) -> None:
        """Only for a run on the recipe's own device. Whoever may not write to the prefix records nothing."""

        def updated(receipt: Receipt) -> Receipt:
            same_script = self.own and receipt.own_check and self.own.script == receipt.own_check.script
            own = self.own if same_script else receipt.own_check
            return replace(receipt, additions=receipt.additions | self.seen, own_check=own)

        if updated(self.receipt) != self.receipt:
            with suppress(OSError, RigError), lock.hold(self.prefix, command, wait=False):
                self.generation.write_receipt(updated(self.generation.receipt()))
