"""How to train on this machine: dtype, attention, compile, memory budget and load arguments.

    import torchrig_runtime

    policy = torchrig_runtime.detect()  # Before `import torch`, so that the variables that torch reads are set.
    print(policy.banner())

Importing this package does not import torch.
"""

from torchrig_runtime.detection import detect
from torchrig_runtime.policy import Policy, planned
from torchrig_runtime.preferences import PolicyError
from torchrig_runtime.tiers import TIERS, Tier
from torchrig_runtime.variables import prepare

__all__ = ["TIERS", "Policy", "PolicyError", "Tier", "detect", "planned", "prepare"]
