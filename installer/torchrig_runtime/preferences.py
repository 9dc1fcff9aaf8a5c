"""What the user asked for, by argument, variable or config file."""

import math
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args

Dtype = Literal["bfloat16", "float16", "float32"]
DTYPES: tuple[Dtype, ...] = get_args(Dtype)
_SWITCH = {"1": True, "true": True, "yes": True, "on": True, "0": False, "false": False, "no": False, "off": False}


class PolicyError(ValueError):
    """A setting is not valid, or asks for what this machine cannot do. The message names the next step."""


@dataclass(frozen=True)
class Preferences:
    dtype: Dtype | None = None
    compile: bool | None = None
    budget_gb: float | None = None
    budget_source: str = ""


def gather(dtype: str | None = None, compile: bool | None = None, memory_gb: float | None = None) -> Preferences:
    """Arguments come first. For the budget the config file outranks the variable; for the dtype it is the reverse."""
    config = _read_config()
    budgets = (("config", memory_gb), ("config", config.get("gpu_mem_gb")))
    source, budget = next(
        (pair for pair in budgets if pair[1] is not None), ("TORCHRIG_GPU_MEM_GB", _variable("TORCHRIG_GPU_MEM_GB"))
    )
    if compile is None and (switch := _variable("TORCHRIG_COMPILE")):
        if switch.lower() not in _SWITCH:
            raise PolicyError(f"TORCHRIG_COMPILE={switch} is not valid: use 1 or 0")
        compile = _SWITCH[switch.lower()]
    return Preferences(
        parse_dtype(dtype or _variable("TORCHRIG_DTYPE") or config.get("dtype")),
        compile,
        None if budget is None else _gigabytes(budget, source),
        source,
    )


def parse_dtype(text: object) -> Dtype | None:
    if text is None:
        return None
    name = str(text).lower().removeprefix("torch.")
    if name not in DTYPES:
        raise PolicyError(f"`{text}` is not a dtype to train in: use {', '.join(DTYPES)}")
    return name


def _variable(name: str) -> str | None:
    return os.environ.get(name, "").strip() or None


def _gigabytes(value: Any, source: str) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = 0
    if not 0 < number < math.inf:
        raise PolicyError(f"the memory budget `{value}` from {source} is not valid: use a number of GB, such as 7.5")
    return number


def _read_config() -> dict[str, Any]:
    name = _variable("TORCHRIG_CONFIG")
    if name is None:
        return {}
    try:
        import yaml
    except ImportError:
        raise PolicyError("reading TORCHRIG_CONFIG takes PyYAML: install it, or unset the variable") from None
    try:
        config = yaml.safe_load(Path(name).expanduser().read_text(encoding="utf-8-sig")) or {}
    except (OSError, ValueError, RecursionError, yaml.YAMLError) as error:
        raise PolicyError(f"cannot read TORCHRIG_CONFIG={name}: {error}; mend the file or unset the variable") from None
    if not isinstance(config, dict):
        raise PolicyError(f"TORCHRIG_CONFIG={name} is not a YAML mapping: write it as `key: value` lines")
    return config
