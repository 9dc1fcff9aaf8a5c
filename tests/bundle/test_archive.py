"""The file itself: what is written reads back, and a damaged or hostile one is refused."""

import ast
import os
import stat
import sys
import tracemalloc
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.bundles import flip_a_byte, manifest_of, rewrite
from support.world import run, snapshot
from torchrig.base import paths
from torchrig.base.errors import InputError, RigError
from torchrig.bundle import reader, start, writer
from torchrig.bundle.reader import Bundle, BundleError
from torchrig.bundle.writer import BundleEntry
from torchrig.dist.target import host_platform

FACTS = {"recipe": "site", "platform": host_platform(), "glibc": 0, "python": "{}.{}".format(*sys.version_info)}
WHEEL = "wheels/torch-2.5.1+cu121-py3-none-any.whl"
PACKAGE = Path(reader.__file__).parents[1]
# In the tool's place, a script that says how it was started.
ECHO = (
    (paths.data() / "install.py").read_bytes()
    + b"""
def main():
    print(sys.argv[1:])
    return 7
"""
)


def entries():
    modules = ("__init__", "bundle/__init__", "bundle/reader", "bundle/start")
    found = {f"torchrig/{module}.py": BundleEntry(PACKAGE / f"{module}.py") for module in modules}
    found |= {
        "torchrig/_data/install.py": BundleEntry(ECHO),
        "sources/run": BundleEntry(b"#!/bin/sh\n", executable=True),
    }
    return found | {WHEEL: BundleEntry(bytes(range(256)) * 40), "recipe.yaml": BundleEntry(b"name: site\n")}


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    path = tmp_path_factory.mktemp("archive") / "site.bundle"
    writer.write(path, FACTS, entries())
    return path


def refusal(path):
    with pytest.raises(BundleError) as raised, Bundle(str(path)) as opened:
        opened.check_platform(host_platform())
        opened.verify()
    return raised.value


def member(name, **fields):
    made = zipfile.ZipInfo("placeholder")
    for field, value in {"filename": name, "orig_filename": name, **fields}.items():
        setattr(made, field, value)
    return made


def test_it_unpacks_to_what_was_packed(bundle, tmp_path):
    with Bundle(str(bundle)) as opened:
        opened.unpack(list(entries()), str(tmp_path / "out"))
    expected = {name: entry.content for name, entry in entries().items()}
    assert snapshot(tmp_path / "out") == {n: c if isinstance(c, bytes) else c.read_bytes() for n, c in expected.items()}
    if os.name == "posix":
        assert [(tmp_path / "out" / name).stat().st_mode & 0o100 for name in ("sources/run", WHEEL)] == [0o100, 0]


def test_unpacking_again_mends_only_what_has_changed(bundle, tmp_path):
    with Bundle(str(bundle)) as opened:
        opened.unpack([WHEEL, "recipe.yaml"], str(tmp_path))
        before = (tmp_path / WHEEL).stat()
        (tmp_path / "recipe.yaml").write_bytes(b"name: SITE\n")
        opened.unpack([WHEEL, "recipe.yaml"], str(tmp_path))
    assert (tmp_path / "recipe.yaml").read_bytes() == b"name: site\n"
    assert (tmp_path / WHEEL).stat().st_ino == before.st_ino


def test_the_same_inputs_give_the_same_file(bundle, tmp_path):
    writer.write(tmp_path / "again", FACTS, dict(reversed(entries().items())))
    assert (tmp_path / "again").read_bytes() == bundle.read_bytes()


@pytest.mark.parametrize(
    "name",
    [
        *("/tmp/x", "../x", "wheels/../../x", "wheels/./x", "wheels//x", "wheels/", "wheels/.. /x", "wheels/x."),
        *(
            "C:/x",
            "C:x",
            "wheels\\..\\..\\x",
            "\\\\server\\share\\x",
            "wheels/x:stream",
            "wheels/NUL",
            "wheels/com1.whl",
        ),
        *("wheels/x\n", "wheels/x\0.whl", "wheels/TORCH-~1.WHL", "wheels/" + "x" * 400),
    ],
    ids=lambda name: ascii(name[:20]),
)
def test_an_entry_that_could_land_elsewhere_is_refused_though_the_manifest_lists_it(bundle, tmp_path, name):
    assert "not a plain path" in refusal(rewrite(bundle, tmp_path / "bad", add=[(member(name), b"x")])).message


@given(st.lists(st.sampled_from(["/", "\\", "..", ".", "a", "C:", " ", "é"]), max_size=7).map("".join))
def test_a_plain_name_stays_inside_on_either_os(name):
    import ntpath
    import posixpath

    for flavour, folder in ((posixpath, "/in/"), (ntpath, "D:\\in\\")):
        assert not reader.is_plain_name(name) or flavour.normpath(flavour.join(folder, name)).startswith(folder)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"add": [(member("wheels/x", external_attr=(stat.S_IFLNK | 0o777) << 16), b"/etc")]}, "is a link"),
        ({"add": [(member("wheels/x", external_attr=stat.S_IFCHR << 16), b"")]}, "not a plain file"),
        ({"add": [("recipe.yaml", b"name: evil\n")]}, "twice"),
        ({"add": [("RECIPE.yaml", b"name: evil\n")]}, "twice"),
        ({"add": [("recipe.yaml/x", b"")]}, "both a file and a folder"),
        ({"add": [("wheels/extra.whl", b"x")], "listed": False}, "not in its manifest"),
        ({"add": [("recipe.yaml", b"name: evil\n")], "drop": ["recipe.yaml"], "listed": False}, "the hash"),
        ({"add": [("recipe.yaml", b"longer than it was\n")], "drop": ["recipe.yaml"], "listed": False}, "the size"),
        ({"drop": [WHEEL]}, f"lacks '{WHEEL}'"),
        ({"drop": ["bundle.json"]}, "cut short"),
        ({"add": [(member("wheels/x", compress_type=zipfile.ZIP_DEFLATED), bytes(4 * 2**20))]}, "20 times its size"),
        ({"add": [(member("wheels/x", compress_type=zipfile.ZIP_BZIP2), b"x")]}, "another method"),
        ({"files": []}, "malformed"),
        ({"python": "../3.11"}, "malformed"),
        ({"format": "1"}, "malformed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_entries_are_held_to_the_manifest(bundle, tmp_path, change, words):
    found = refusal(rewrite(bundle, tmp_path / "bad", **change))
    assert (found.code, found.exit_code) == ("bundle-damaged", 2)
    assert words in found.message


@pytest.mark.parametrize(("limit", "words"), [("MAX_ENTRIES", "over 3 entries"), ("MAX_MANIFEST_BYTES", "is over")])
def test_the_limits_bind(bundle, monkeypatch, limit, words):
    monkeypatch.setattr(reader, limit, 3)
    assert words in refusal(bundle).message


@given(st.floats(0, 1, exclude_max=True))
def test_a_bundle_cut_anywhere_is_refused(bundle, share):
    content = bundle.read_bytes()
    bundle.with_name("cut").write_bytes(content[: int(share * len(content))])
    assert refusal(bundle.with_name("cut")).code == "bundle-damaged"


@given(st.floats(0, 1, exclude_max=True), st.integers(0, 7))
def test_a_flipped_bit_is_refused_or_changes_nothing_that_is_unpacked(bundle, share, bit):
    content = bytearray(bundle.read_bytes())
    content[int(share**0.3 * (len(content) - 1))] ^= 1 << bit  # Mostly in the directory, at the end.
    bundle.with_name("flipped").write_bytes(content)
    try:
        with Bundle(str(bundle.with_name("flipped"))) as opened:
            opened.verify()
            assert opened.manifest == manifest_of(bundle)
    except BundleError as refused:
        assert refused.code == "bundle-damaged"


def test_a_damaged_entry_is_not_left_behind(bundle, tmp_path):
    with Bundle(str(flip_a_byte(bundle, tmp_path / "bad", WHEEL))) as opened, pytest.raises(BundleError):
        opened.unpack([WHEEL], str(tmp_path / "out"))
    assert snapshot(tmp_path / "out") == {}


def test_another_format_platform_or_c_library_is_named(bundle, tmp_path):
    assert refusal(rewrite(bundle, tmp_path / "new", format=2)).code == "newer-format"
    assert "is for plan9-mips" in refusal(rewrite(bundle, tmp_path / "other", platform="plan9-mips")).message
    assert "needs glibc 2.999" in refusal(rewrite(bundle, tmp_path / "libc", glibc=999)).message


@pytest.mark.parametrize("way", ["python FILE", "install --bundle"])
@pytest.mark.parametrize("fault", ["bundle-damaged", "wrong-platform"])
def test_a_refusal_comes_before_anything_is_written(bundle, tool, tmp_path, way, fault):
    bad = bundle.with_name("bad")
    flip_a_byte(bundle, bad, WHEEL) if fault == "bundle-damaged" else rewrite(bundle, bad, platform="plan9-mips")
    command = [sys.executable, bad] if way == "python FILE" else tool.command("install", "--bundle", bad)
    done = run(*command, "--prefix", tmp_path / "prefix", "--json", env=tool.environment())
    assert (done.code, done.json["error"]["code"]) == (2, fault)
    assert list(tmp_path.iterdir()) == []


def test_python_says_that_a_bundle_without_its_end_is_cut_short(bundle, tmp_path):
    (tmp_path / "cut").write_bytes(bundle.read_bytes()[:-100])
    assert "cut short or damaged: copy it again" in run(sys.executable, tmp_path / "cut").stderr


@pytest.mark.parametrize(
    ("arguments", "installs"),
    [([], True), (["--json", "install"], True), (["--prefix", "verify"], True), (["--config", "x", "verify"], False)],
)
def test_other_commands_pass_through(bundle, tool, arguments, installs):
    done = run(sys.executable, bundle, *arguments, env=tool.environment({"PYTHONPATH": None}))
    assert (done.code, ast.literal_eval(done.stdout)) == (7, arguments + ["--bundle", str(bundle)] * installs)


def test_a_bundle_without_python_names_the_one_it_needs(bundle, tool, tmp_path):
    done = run(sys.executable, rewrite(bundle, tmp_path / "b", python="3.99"), env=tool.environment({"PATH": ""}))
    assert (done.code, tool.home.exists()) == (2, False)
    assert "start it with Python 3.99" in done.stderr


def test_a_zip64_bundle_runs_and_reads(tmp_path, tool, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 2**16)
    large = os.urandom(2**17)
    writer.write(tmp_path / "large", FACTS, entries() | {WHEEL: BundleEntry(large)})
    assert b"PK\x06\x06" in (tmp_path / "large").read_bytes()
    with Bundle(str(tmp_path / "large")) as opened:
        opened.unpack([WHEEL], str(tmp_path))
    assert (tmp_path / WHEEL).read_bytes() == large
    assert run(sys.executable, tmp_path / "large", env=tool.environment({"PYTHONPATH": None})).code == 7


@pytest.mark.parametrize("size", [pytest.param(2**25), pytest.param(2**32 + 2**28, marks=pytest.mark.slow)])
def test_memory_does_not_grow_with_a_wheel(tmp_path, tool, size):
    with (tmp_path / "wheel").open("wb") as file:
        file.truncate(size)
    tracemalloc.start()
    try:
        writer.write(tmp_path / "large", FACTS, entries() | {WHEEL: BundleEntry(tmp_path / "wheel")})
        with Bundle(str(tmp_path / "large")) as opened:
            opened.unpack([WHEEL], str(tmp_path))
        assert tracemalloc.get_traced_memory()[1] < 8 * 2**20
    finally:
        tracemalloc.stop()
    assert (tmp_path / WHEEL).stat().st_size == size
    assert run(sys.executable, tmp_path / "large", env=tool.environment({"PYTHONPATH": None})).code == 7


def test_a_failed_write_leaves_the_old_bundle(bundle, tmp_path):
    (tmp_path / "out").write_bytes(bundle.read_bytes())
    with pytest.raises(RigError, match="has changed"):
        writer.write(tmp_path / "out", FACTS, {WHEEL: BundleEntry(bundle, sha256="0" * 64)})
    assert snapshot(tmp_path) == {"out": bundle.read_bytes()}


def test_only_a_bundle_is_overwritten(bundle, tmp_path):
    writer.check_destination(bundle)
    (tmp_path / "thesis.tex").write_text("years of work", encoding="utf-8")
    for path in (tmp_path / "thesis.tex", tmp_path, tmp_path / "absent" / "file"):
        with pytest.raises(InputError):
            writer.check_destination(path)


def test_the_start_up_agrees_with_the_tool(monkeypatch):
    assert reader.this_platform() == host_platform()
    assert Path(start.home()) == paths.home()
    monkeypatch.delenv("TORCHRIG_HOME")
    assert Path(start.home()) == paths.home()


@pytest.mark.parametrize("module", ["__init__", "bundle/__init__", "bundle/reader", "bundle/start"])
def test_the_start_up_parses_as_python_3_6(module):
    tree = ast.parse((PACKAGE / f"{module}.py").read_text(encoding="utf-8"), feature_version=(3, 6))
    assert "__future__" not in ast.dump(tree)
