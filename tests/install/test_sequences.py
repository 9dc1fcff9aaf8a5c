"""Random sequences of what users do. After each step nothing of theirs is lost, and "intact" means that it starts."""

import os
import random
import subprocess
import sys
from contextlib import ExitStack

import pytest

from support.world import TORCH, World, make_writable, run
from torchrig.base.files import remove_tree

pytestmark = pytest.mark.heavy
PLACES = ("nltk_data/{}", "etc/jupyter/{}", "{bin}/{}", "{site}/{}", "{site}/sympy/{}", "{site}/torch/{}")
STARTS = "import sys, torch, sympy, torchrig_runtime; print(sys.prefix, torch.__version__)"


class User:
    def __init__(self, world, seed, stack):
        self.world, self.random, self.stack = world, random.Random(seed), stack
        self.files = set()  # Each has its name for its content.
        self.running = []  # The generations that a live process was started from.
        self.count = 0
        self.said = ""

    def new_name(self):
        self.count += 1
        return f"mine{self.count}"

    def command(self, *words, code=0):
        done = self.world(*words, code=code)
        self.said += done.output
        return done

    def install(self):
        self.command("install")

    def add(self):
        self.world.publish(name := self.new_name())
        self.command("add", name)

    def pip_by_hand(self):
        self.world.publish(name := self.new_name())
        if self.starts():
            assert self.world.pip("install", name).code == 0
            self.world.publish(other := self.new_name())
            self.command("add", other)
            assert name in self.world.versions()

    def drop_in_a_file(self):
        generation, name = self.world.active, f"{self.new_name()}.txt"
        if generation.complete:
            make_writable(generation.path)
            path = generation.path / self.random.choice(PLACES).format(
                name, bin=generation.scripts, site=generation.site_packages
            )
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(name, encoding="utf-8")
            self.files.add(name)

    def start_a_program(self):
        if self.starts():
            command = [self.world.active.python, "-c", "import sys; print(flush=True); sys.stdin.read()"]
            child = self.stack.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
            child.stdout.readline()
            self.running.append(self.world.active)

    def damage(self):
        generation, site = self.world.active, self.world.site
        make_writable(generation.path)
        victims = [
            generation.path / "pyvenv.cfg",
            generation.receipt_path,
            generation.python,
            self.world.prefix.env_file,
        ]
        victims += [site / "torch/__init__.py", site / "sympy/__init__.py", generation.own_files / "env.ps1"]
        self.random.choice(victims).unlink(missing_ok=True)

    def wipe(self):
        if self.world.active not in self.running:
            self.files -= self.own_files(self.world.active.path)
            remove_tree(self.world.active.path)

    def rollback(self):
        self.command("rollback", code=None)

    def repair(self):
        self.command("repair")

    def gc(self):
        self.command("gc", "--all")

    def own_files(self, folder):
        found = (path for path in folder.rglob("mine*.txt") if "current" not in path.parts)
        return {path.name for path in found if path.read_text(encoding="utf-8") == path.name}

    def starts(self):
        generation = self.world.active
        command = [generation.python, "-c", STARTS]
        if sys.platform != "win32":
            command = ["sh", "-c", '. "$1" && python -c "$2"', "sh", self.world.prefix.env_file, STARTS]
        env = self.world.tool.environment({"PYTHONPATH": None})
        return generation.python.exists() and run(*command, env=env).stdout.strip() == f"{generation.path} {TORCH}"

    def take(self, step):
        before = self.world.active
        visible, self.said = self.own_files(before.path), ""
        step()
        assert self.files <= self.own_files(self.world.prefix.path), "a file of the user's was deleted"
        if step != self.wipe and visible - self.own_files(self.world.active.path):
            assert "stay behind" in self.said or "does not have" in self.said, "a file went out of sight unnamed"
        assert all((each.site_packages / "torch/version.py").exists() for each in self.running)
        verdict = self.world("verify", "--json", code=None).json
        if verdict["intact"]:
            assert self.starts()
        else:
            assert step not in (self.install, self.add, self.repair), verdict
            assert "repair" in verdict["error"]["hint"]


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEQUENCES", "3"))))
def test_nothing_is_lost_and_intact_means_that_it_starts(tmp_path, seed):
    with World(tmp_path, real_pip=True) as world, ExitStack() as stack:
        world.install()
        user = User(world, seed, stack)
        steps = [user.install, user.add, user.pip_by_hand, user.start_a_program, user.wipe, user.rollback, user.repair]
        steps += [user.drop_in_a_file] * 4 + [user.damage, user.gc] * 2
        for step in (*user.random.sample(steps, len(steps)), user.repair, user.gc):
            print(step.__name__)
            user.take(step)
