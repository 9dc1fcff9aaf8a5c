"""Two workarounds for a GPU that fails under the usual settings. Each is switched on by a variable."""

import os
import sys
from collections.abc import Iterable, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType

PLAIN_ALLOCATOR, MATH_ATTENTION = "TORCHRIG_PLAIN_ALLOCATOR", "TORCHRIG_MATH_ATTENTION"
NAMES = (PLAIN_ALLOCATOR, MATH_ATTENTION)
# Not put into os.environ, from where they would reach the Pythons of other environments.
_on_by_default: set[str] = set()


def is_on(name: str) -> bool:
    return os.environ[name] == "1" if os.environ.get(name) else name in _on_by_default


def start(names: Iterable[str] = ()) -> None:
    """Switch these on unless the user has set them, and have torch obey whenever it is imported."""
    _on_by_default.update(names)
    if not is_on(MATH_ATTENTION):
        return
    if "torch" in sys.modules:
        _keep_to_math(sys.modules["torch"])
    elif not any(isinstance(finder, _AfterTorch) for finder in sys.meta_path):
        sys.meta_path.insert(0, _AfterTorch())


def _keep_to_math(torch: ModuleType) -> None:
    """torch reads no variable for this. The calls are the cure that ROCm/TheRock#7992 reports."""
    torch.backends.cuda.enable_flash_sdp(False)
    torch.backends.cuda.enable_mem_efficient_sdp(False)
    if torch.version.cuda:
        torch.backends.cuda.enable_cudnn_sdp(False)


class _AfterTorch:
    """An import finder that leaves the finding to the others, so that a program without torch does not load it."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name != "torch":
            return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in later)), None)
        if spec and spec.loader:
            load = spec.loader.exec_module

            def load_and_adjust(module: ModuleType) -> None:
                load(module)
                _keep_to_math(module)

            setattr(spec.loader, "exec_module", load_and_adjust)  # noqa: B010
        return spec
