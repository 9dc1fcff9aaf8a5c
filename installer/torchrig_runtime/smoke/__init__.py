"""The smoke run: `python -m torchrig_runtime.smoke` shows that this environment trains on its device."""

# In running order. conv is last because a crash in MIOpen, which a recipe may tolerate, ends the run.
CHECK_NAMES = (
    "build",
    "device",
    "kernels",
    "training",
    "gradients",
    "checkpoint",
    "numpy",
    "transformers",
    "torchvision",
    "torchaudio",
    "conv",
)
# Each of these is the name of a check and of the package that it needs.
OPTIONAL_PACKAGES = ("numpy", "transformers", "torchvision", "torchaudio")
# Without these there is no environment to keep, whatever a recipe declares.
NEVER_EXCUSED = ("build", "device", "training")


class CheckFailed(Exception):
    """A check found a fault. The message explains it, so no traceback is shown."""
