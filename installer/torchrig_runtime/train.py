"""Train the bundled model on a text file. Copy this file to start a script of your own.

python -m torchrig_runtime.train book.txt --steps 500 --checkpoint run.pt --resume
torchrun --nproc-per-node 8 -m torchrig_runtime.train book.txt --steps 500
"""

import argparse
import json
import math
import os
import signal
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import torchrig_runtime

torchrig_runtime.prepare()  # Sets the variables that torch reads, so it comes before the import.

import torch  # noqa: E402

from torchrig_runtime import TIERS, Policy, PolicyError, checkpoints, options, text  # noqa: E402
from torchrig_runtime.ranks import Ranks  # noqa: E402
from torchrig_runtime.tiers import GIB  # noqa: E402
from torchrig_runtime.trainer import Trainer, rows_per_pass  # noqa: E402

_WARM_UP_STEPS = 30  # With 10 steps up to 1e-3, the two upper tiers' loss jumps back to where it began.
_INTERRUPTED = 130


def parse_arguments(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m torchrig_runtime.train", description="Train the bundled GPT.")
    parser.add_argument("text", nargs="?", type=Path, help="a UTF-8 file (default: a table of sums, made on the spot)")
    parser.add_argument(
        "--steps", type=options.whole_number, default=100, help="stop after this step (default: %(default)s)"
    )
    parser.add_argument(
        "--tokens-per-step", type=options.whole_number, metavar="N", help="over all ranks (default: the tier's)"
    )
    parser.add_argument("--learning-rate", type=float, default=5e-4, metavar="RATE", help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--checkpoint", type=Path, metavar="FILE", help="save here: at intervals, at the end, on Ctrl-C"
    )
    parser.add_argument(
        "--save-every", type=options.whole_number, default=100, metavar="STEPS", help="default: %(default)s"
    )
    parser.add_argument("--resume", action="store_true", help="go on from the checkpoint, if there is one")
    options.add_policy_options(parser)
    parser.add_argument("--memory-gb", type=float, help="the memory budget, which is also enforced")
    parser.add_argument("--json", action="store_true", help="print one JSON object at the end, and progress on stderr")
    args = parser.parse_args(argv)
    if args.resume and not args.checkpoint:
        parser.error("--resume needs --checkpoint FILE")
    if not 0 < args.learning_rate < math.inf:
        parser.error("--learning-rate must be a number above 0")
    return args


def hold_to_budget(policy: Policy) -> None:
    if policy.device_type == "cuda" and policy.memory_budget_gb:
        share = policy.memory_budget_gb * GIB / torch.cuda.get_device_properties(policy.device).total_memory
        if share < 0.99:
            torch.cuda.set_per_process_memory_fraction(share, policy.device)


def train(args: argparse.Namespace, policy: Policy, ranks: Ranks, stop_requests: list[int]) -> dict[str, Any]:
    def say(line: str) -> None:
        if ranks.is_first:
            print(line, file=sys.stderr if args.json else sys.stdout, flush=True)

    corpus = text.read(args.text) if args.text else text.table_of_sums()
    saved = checkpoints.find(args.checkpoint, resume=args.resume) if args.checkpoint else None
    if saved and args.tier not in (None, saved["tier"]):
        raise PolicyError(f"{args.checkpoint} holds the {saved['tier']} tier: drop --tier, or choose another file")
    step = saved["step"] if saved else 0
    policy = ranks.agree(replace(policy, tier=saved["tier"]) if saved else policy, step)
    hold_to_budget(policy)
    tier = TIERS[policy.tier]
    rows = math.ceil((args.tokens_per_step or tier.tokens_per_step) / tier.sequence / ranks.count)
    tokens = rows * tier.sequence * ranks.count

    torch.manual_seed(args.seed)
    trainer = Trainer(tier.shape, policy, rows_per_pass(tier, policy), distributed=ranks.count > 1)
    say(policy.banner())
    say(f"{tier.shape.parameters / 1e6:.1f} M parameters, {tokens:,} tokens a step, {ranks.count} rank(s)")
    if saved:
        checkpoints.restore(trainer, saved, args.checkpoint)
        say(f"resumed after step {step}")

    losses, speed, stopping = [], 0.0, 0.0
    while step < args.steps and not stopping:
        step += 1
        started = time.perf_counter()
        for group in trainer.optimizer.param_groups:
            group["lr"] = args.learning_rate * min(step / _WARM_UP_STEPS, 1)
        # The batch depends on the step alone, so a resumed run sees what an unbroken one would.
        batch = text.sample(corpus, rows * ranks.count, tier.sequence + 1, seed=hash((args.seed, step)))
        own_loss = float(trainer.step(batch[ranks.rank :: ranks.count]))
        loss, stopping = ranks.mean(own_loss, len(stop_requests))
        if not math.isfinite(loss):
            raise ArithmeticError(f"the loss is {loss} at step {step}: lower --learning-rate, or try --dtype float32")
        speed = tokens / (time.perf_counter() - started)
        losses.append(loss)
        say(f"step {step}  loss {loss:.4f}  {speed:,.0f} tokens/s")
        if args.checkpoint and ranks.is_first and (stopping or step == args.steps or step % args.save_every == 0):
            checkpoints.save(args.checkpoint, trainer, tier.name, step)
            say(f"saved {args.checkpoint}")
    peak = torch.cuda.max_memory_reserved(policy.device) / GIB if policy.device_type == "cuda" else None
    if peak:
        say(f"peak memory {peak:.2f} GiB")
    return {"policy": policy.to_json(), "step": step, "losses": losses, "tokens_per_second": speed, "peak_gb": peak}


def main(argv: list[str] | None = None) -> int:
    args = parse_arguments(argv)
    stop_requests: list[int] = []

    def finish_this_step(number: int, frame: object) -> None:
        stop_requests.append(number)
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A second Ctrl-C does not wait.

    if args.checkpoint:
        signal.signal(signal.SIGINT, finish_this_step)
        signal.signal(signal.SIGTERM, finish_this_step)  # Slurm's notice that the time is up.
    try:
        policy = options.policy_from(args)
        with Ranks(policy, os.environ) as ranks:
            summary = train(args, policy, ranks, stop_requests)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except torch.cuda.OutOfMemoryError as error:
        print(f"error: {error}\nhint: free the GPU, or choose a smaller --tier", file=sys.stderr)
        return 1
    except (PolicyError, OSError, ArithmeticError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2 if isinstance(error, PolicyError) else 1
    if args.json and ranks.is_first:
        print(json.dumps({"schema": 1, **summary}))
    return _INTERRUPTED if summary["step"] < args.steps else 0


if __name__ == "__main__":
    sys.exit(main())
