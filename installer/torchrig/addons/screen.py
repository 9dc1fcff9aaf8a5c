"""Adds what the table knows to the judgement of a user's lines, before anything is downloaded."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from torchrig.addons import choose, table
from torchrig.addons.torch_facts import TorchFacts
from torchrig.requirements import triage
from torchrig.requirements.lines import Line
from torchrig.requirements.triage import ProtectedVersions, Triage


def judge(lines: Iterable[Line], protected: ProtectedVersions, *, force: bool = False) -> Triage:
    torch = TorchFacts(protected.torch, protected.backend, protected.target.os)
    published = frozenset(name for name in table.addons() if choose.publishers(name, torch))
    judged = triage.judge(lines, replace(protected, published=published))
    for_other_torch = any(line.name == "torch" for line, _ in judged.conflicts)
    for line in [line for line in judged.wanted if line.name in table.addons() and not line.url]:
        if line.kind != "requirement" or line.name in protected.builds:
            continue
        tied = table.addons()[line.name].for_one_torch
        why = "" if force or line.named in protected.added else choose.misfit(line.name, line.specifier, torch)
        if not why and for_other_torch and tied and line.specifier.startswith("=="):
            falls_too = choose.overlap(line.specifier, tied)
            why = "that release is built for the file's torch, not ours" if falls_too else ""
        if why:
            judged.wanted.remove(line)
            judged.conflicts.append((line, why))
            if fitting := choose.fitting_releases(line.name, torch):
                judged.instead.append(line.name + fitting)
    return judged
