"""What a smoke run showed."""

from dataclasses import dataclass

from torchrig.base import console
from torchrig.base.errors import Finding, RigError
from torchrig.base.records import to_json
from torchrig.store.receipt import SmokeReport
from torchrig_runtime.policy import Policy


@dataclass(frozen=True)
class Proof:
    smoke: SmokeReport
    policy: Policy  # For the recipe's device: as found there, or as planned if the checks ran on the CPU.
    findings: tuple[Finding, ...] = ()  # A warning for each known fault that showed.
    failure: Finding | None = None
    imported: tuple[str, ...] = ()  # The files of the modules that the run loaded.

    @property
    def passed(self) -> bool:
        return self.failure is None

    def error(self) -> RigError:
        if self.failure is None:
            raise ValueError("a proof that passed has no error")
        failure = self.failure
        return RigError(
            failure.code, failure.message, failure.hint, evidence=failure.evidence, data={"smoke": to_json(self.smoke)}
        )

    def table(self) -> str:
        return console.table([[check.status, check.name, check.detail] for check in self.smoke.checks])
