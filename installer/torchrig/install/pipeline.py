"""Carries out a plan: the checks, the lock, the core, then the components."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from torchrig.base import paths
from torchrig.base.errors import InputError, RigError
from torchrig.base.files import remove_tree
from torchrig.dist.target import host_platform
from torchrig.doctor.preflight import preflight
from torchrig.install import component_stage, core, path_length, proving, switch
from torchrig.install.context import Context
from torchrig.plan.setup import Plan
from torchrig.store import cleanup, lock
from torchrig.store.prefix import Prefix


def install(context: Context, plan: Plan, *, wait: bool) -> bool:
    """Returns whether there was anything to do."""
    check_before_writing(context, plan)
    with _prefix_held(context, wait=wait):
        before = context.prefix.active_or_none()
        switch.restore_pointers(context)
        first_number = context.prefix.next_number()
        core.install(context, plan)
        context.prefix.remember()
        component_stage.follow(context, plan)
        cleanup.mark_stages(context.prefix, first_number)
        return context.prefix.active() != before


def check_before_writing(context: Context, plan: Plan) -> None:
    if plan.choice.platform != host_platform():
        hint = "--dry-run plans it here, and `torchrig bundle` packs it for that machine"
        raise InputError(
            "other-platform", f"`{plan.recipe.name}` installs on {', '.join(plan.recipe.platforms)} only", hint
        )
    if context.settings.require_gpu and plan.choice.gpu is None:
        raise proving.gpu_required(plan.recipe.name)
    context.prefix.check_usable()
    path_length.check(context.prefix.path)
    if plan.request.shared:
        from torchrig.store.sharing import check_shareable

        check_shareable(context.prefix)
        os.umask(0o022)  # `active` is written after the permissions have been set, and no group may change it.
    findings = preflight(plan.machine, plan.choice)
    context.tell(*(finding for finding in findings if finding.severity != "error"))
    for finding in (finding for finding in findings if finding.severity == "error"):
        if not plan.request.force:
            raise RigError(finding.code, finding.message, finding.hint, evidence=finding.evidence)
        context.tell(replace(finding, severity="warning"))


@contextmanager
def _prefix_held(context: Context, *, wait: bool) -> Iterator[None]:
    """Hold the prefix's lock. A first install that fails leaves no prefix, unless that holds a download to resume."""
    prefix = context.prefix
    was_ours, outermost = prefix.is_ours, paths.nearest_existing(prefix.path)
    prefix.create()
    abandon = False
    try:
        with lock.hold(prefix, context.command, wait):
            try:
                yield
            except BaseException:
                downloads = any(path.is_file() for path in prefix.own_files.glob("cache/wheels/[fp]*/**/*"))
                abandon = not (was_ours or downloads or prefix.active_or_none())
                if abandon:
                    _empty(prefix)
                raise
    finally:
        if abandon:
            with suppress(OSError):  # Another installer may have moved in already.
                (prefix.own_files / "lock").unlink(missing_ok=True)
                for folder in (prefix.own_files, prefix.path, *prefix.path.parents):
                    if folder == outermost:
                        break
                    folder.rmdir()


def _empty(prefix: Prefix) -> None:
    with suppress(OSError, RigError):
        for folder in (prefix.path / "generations", prefix.path / "python", *prefix.own_files.glob("*/")):
            if folder.is_dir():
                remove_tree(folder)
