import pytest

from torchrig.dist.distributions import Distribution
from torchrig.dist.modules import importable


@pytest.mark.parametrize(
    ("name", "files", "expected"),
    [
        ("pyyaml", "yaml/__init__.py _yaml/__init__.py yaml/_yaml.cpython-311-x86_64-linux-gnu.so", "yaml"),
        ("protobuf", "google/protobuf/__init__.py google/protobuf/any.py google/_upb/_m.abi3.so", "google.protobuf"),
        ("six", "six.py ../../../bin/six.py six-1.dist-info/x.py __pycache__/six.cpython-311.pyc", "six"),
        ("sloppy", "lib2/__init__.py tests/__init__.py examples/a/run.py setup.py test_it.py", "lib2"),
        ("my-ext", "my_ext/__init__.py hopper/__init__.py my_cuda.cp312-win_amd64.pyd", "my_ext my_cuda"),
        ("plain", "kernels.so libhelper.so plain.libs/libz-1a.so.1 ab12__mypyc.abi3.so", "kernels"),
        ("nvidia-thing", "nvidia/thing/lib/thing.so nvidia/thing/include/thing.h", ""),
        ("types-six", "six-stubs/__init__.pyi", ""),
        ("examples", "examples/__init__.py", "examples"),
        ("private", "_private.abi3.so", "_private"),
    ],
)
def test_the_modules_come_from_the_files(tmp_path, name, files, expected):
    (tmp_path / "RECORD").write_text("".join(f"{path},,\n" for path in files.split()), encoding="utf-8")
    assert importable(Distribution(name, "1", tmp_path)) == expected.split()


@pytest.mark.parametrize("declared", [True, False])
def test_an_editable_project_has_only_its_hook_in_record(tmp_path, declared):
    (folder := tmp_path / "my_ext-1.dist-info").mkdir()
    (tmp_path / "src/my_ext").mkdir(parents=True)
    texts = {
        "RECORD": "hook.pth,,\n__editable___my_ext_finder.py,,\n",
        "direct_url.json": '{"url": "file:///src", "dir_info": {"editable": true}}',
        "top_level.txt": "other\ntests\n" * declared,
        "../hook.pth": str(tmp_path / "src"),
    }
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    assert importable(Distribution("my-ext", "1", folder)) == ["other" if declared else "my_ext"]
