"""Kills installers at random moments, and races them on one prefix.

    python tests/faults.py --kills 200 --racers 8 --seed 1

After each kill the active generation must be whole and proven, nothing that was added may be missing, and the
same command must finish the job. It runs on loopback, with real uv and a stand-in torch of 1,500 files.
"""

import argparse
import collections
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "installer"))

from support.world import TORCH, World
from torchrig.base.files import remove_tree
from torchrig.store.verify import inspect

BULK = {f"torch/bulk/part{number // 50}/module{number}.py": f"VALUE = {number}\n" * 40 for number in range(1500)}


def assert_sound(world, added):
    """What must hold at every moment, whatever was interrupted."""
    receipt = world.active.receipt()
    assert receipt.smoke.passed
    assert not inspect(world.active, receipt, deep=True).damage
    imports = ", ".join(["torch", *added])
    assert world.python(f"import {imports}; print(torch.__version__)") == TORCH


def start(world, arguments, **options):
    command = world.tool.command(*arguments, "--prefix", world.prefix.path)
    return subprocess.Popen(command, env=world.tool.environment(), stdout=subprocess.DEVNULL, **options)


def interrupt(world, arguments, delay, how):
    """Returns whether the command was still running."""
    process = start(world, arguments, stderr=subprocess.PIPE, start_new_session=True)
    try:
        process.communicate(timeout=delay)
        return False
    except subprocess.TimeoutExpired:
        if how == "SIGKILL, installer only" or sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGINT if how == "Ctrl-C" else signal.SIGKILL)
        process.communicate()
        return process.returncode != 0


def kill_at_random(world, kills, seed):
    chance, tally, added = random.Random(seed), collections.Counter(), []
    seconds = {}  # How long each kind of command takes here, so that kills spread over all of it.
    turn = 0
    while tally.total() < kills:
        kind = ("first install", "add", "add", "remove", "repair", "gc")[turn % 6]
        turn += 1
        arguments = prepare(world, kind, added, turn)
        must_stay = [name for name in added if name not in arguments]
        before = world.prefix.active_or_none()
        if kind in seconds:
            how = chance.choice(["SIGKILL", "SIGKILL", "SIGKILL, installer only", "Ctrl-C"])
            if interrupt(world, arguments, chance.uniform(0.1, 1.1) * seconds[kind], how):
                active = world.prefix.active_or_none()
                tally[kind, how, "old" if active == before else "new"] += 1
                if active and not (kind == "repair" and active == before):
                    assert_sound(world, must_stay)
        already_removed = kind == "remove" and arguments[1] not in world.active.receipt().added
        if not already_removed:
            started = time.monotonic()
            world(*arguments)
            if kind not in seconds or world.active != before:
                seconds[kind] = max(time.monotonic() - started, 0.6 * seconds.get(kind, 0))
        added[:] = must_stay + arguments[1:] * (kind == "add")
        assert_sound(world, added)
    return tally


def prepare(world, kind, added, turn):
    if kind == "first install":
        added.clear()
        remove_tree(world.prefix.path)
        remove_tree(world.tool.home / "cache")
        return ["install", "--recipe", str(world.recipe)]
    if kind == "add":
        world.publish(f"package{turn}")
        return ["add", f"package{turn}"]
    if kind == "repair":
        (world.site / "torch/lib/kernels.bin").write_text("damaged", encoding="utf-8")
    return ["remove", added[0]] if kind == "remove" else [kind]


def race(world, racers):
    """First installs race, and then as many different additions. Everyone waits, so everyone must succeed."""
    names = [f"racer{number}" for number in range(racers)]
    for name in names:
        world.publish(name)
    remove_tree(world.prefix.path)
    for commands in ([["install", "--recipe", world.recipe]] * racers, [["add", name] for name in names]):
        processes = [start(world, [*command, "--wait"], stderr=subprocess.PIPE) for command in commands]
        outcomes = [(process.communicate()[1], process.returncode) for process in processes]
        assert all(code == 0 for _, code in outcomes), outcomes
    assert_sound(world, names)
    assert [generation.number for generation in world.prefix.generations()] == list(range(1, racers + 2))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--racers", type=int, default=8)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job would hand "ignore" down.
    with tempfile.TemporaryDirectory() as folder, World(folder, torch_files=BULK) as world:
        tally = kill_at_random(world, args.kills, args.seed)
        race(world, args.racers)
    for position, title in enumerate(("command", "signal", "generation active afterwards")):
        counts = collections.Counter(key[position] for key in tally.elements())
        print(f"by {title}: {', '.join(f'{name} {count}' for name, count in counts.most_common())}")
    print(f"{tally.total()} kills and {args.racers} racers: no broken active generation, nothing lost")


if __name__ == "__main__":
    main()
