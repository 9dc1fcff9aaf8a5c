"""Windows paths as shells and YAML spoil them."""

import pytest
import yaml

from torchrig.base import settings, yamlfile
from torchrig.base.errors import InputError


@pytest.mark.parametrize(
    "arguments",
    [
        ["list", "--prefix", r'C:\my rig"'],
        ["verify", r'--prefix=.\my rig" --deep'],
        ["add", r'.\my project"'],
    ],
)
def test_a_quote_that_a_backslash_escaped_is_named(tool, arguments):
    error = tool(*arguments, "--json", code=2).json["error"]
    assert error["code"] == "usage" and "quote" in error["message"] and "backslash" in error["hint"]


@pytest.mark.parametrize("word", [r'.\pkg; sys_platform=="win32"', r"C:\my rig", 'https://host.example/?token=a"'])
def test_other_quotes_pass(word, monkeypatch):
    monkeypatch.setattr("sys.platform", "win32")
    assert settings.refuse_stray_quote(word) is None


def test_the_arguments_of_a_program_that_is_run_are_not_judged(tool):
    assert "no environment" in tool("run", "python", r'C:\a"', code=2).stderr


def test_quotes_that_cmd_keeps_in_a_variable_are_named(tool):
    assert "has quotes" in tool("list", env={"TORCHRIG_PREFIX": r'"C:\my rig"'}, code=2).stderr


@pytest.fixture(params=["CSafeLoader", "SafeLoader"])
def read(request, tmp_path, monkeypatch):
    monkeypatch.setattr(yamlfile, "_Loader", getattr(yaml, request.param, yaml.SafeLoader))

    def value_of(text):
        (tmp_path / "site.yaml").write_text(f"shared: true\nprefix: {text}\n", encoding="utf-8")
        return yamlfile.load(tmp_path / "site.yaml", "config file").data["prefix"]

    return value_of


@pytest.mark.parametrize(
    "path", [r"C:\Users\a", r"D:\ml", r"C:\new\rig", r"C:\Lab", r".\envs", r"\\server\tools", "C:\\\\rig\\"]
)
def test_backslashes_in_double_quotes_are_named(read, path):
    with pytest.raises(InputError, match=r"site\.yaml:2: .*backslash") as refused:
        read(f'"{path}"')
    assert "single quotes" in refused.value.finding.hint
    assert read(f"'{path}'") == path


def test_escapes_that_are_meant_pass(read):
    assert read(r'"C:\\new\\rig"') == r"C:\new\rig"
    assert read(r'"one\ntwo"') == "one\ntwo"
