"""A class's name says which class is meant."""

import re
from collections import defaultdict

from support.needs import ROOT


def test_no_two_classes_share_a_name():
    files = defaultdict(list)
    for path in (ROOT / "installer").rglob("*.py"):
        for name in re.findall(r"(?m)^\s*class _*(\w+)[(:]", path.read_text(encoding="utf-8")):
            files[name].append(path.relative_to(ROOT).as_posix())
    assert "Receipt" in files
    assert {name: paths for name, paths in files.items() if len(paths) > 1} == {}
