"""The command-line options by which a user steers the policy."""

import argparse
from dataclasses import replace

from torchrig_runtime.detection import detect
from torchrig_runtime.policy import Policy
from torchrig_runtime.preferences import DTYPES
from torchrig_runtime.tiers import TIERS


def add_policy_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--device", help="cpu, mps, or a GPU's number (default: the GPU, if torch is built for one)")
    parser.add_argument("--dtype", choices=DTYPES, help="default: the policy's")
    parser.add_argument("--tier", choices=TIERS, help="default: the largest that fits the memory budget")
    parser.add_argument("--compile", action=argparse.BooleanOptionalAction, help="use torch.compile, where it works")


def policy_from(args: argparse.Namespace) -> Policy:
    policy = detect(args.device, dtype=args.dtype, compile=args.compile, memory_gb=args.memory_gb)
    return replace(policy, tier=args.tier or policy.tier)


def whole_number(word: str) -> int:
    if not word.isdecimal() or not int(word):
        raise argparse.ArgumentTypeError(f"`{word}` is not a whole number above 0")
    return int(word)
