"""Finds the policy for a device of this machine."""

from torchrig_runtime import preferences, variables
from torchrig_runtime.policy import Policy, decide


def detect(
    device: str | int | None = None,
    *,
    dtype: str | None = None,
    compile: bool | None = None,
    memory_gb: float | None = None,
) -> Policy:
    """The policy for a device here. Sets the import-time variables, then imports torch.

    With no `device`, a GPU build that finds no GPU raises PolicyError: ask for "cpu" to train there.
    """
    wanted = preferences.gather(dtype, compile, memory_gb)
    variables.prepare()
    from torchrig_runtime import probe

    hardware = probe.hardware(device)
    return decide(hardware, probe.abilities(hardware, wanted), wanted)
