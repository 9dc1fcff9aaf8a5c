import argparse
import json

import pytest

from torchrig import cli
from torchrig.base import settings
from torchrig.base.errors import InputError


@pytest.mark.parametrize("command", cli.COMMANDS)
def test_every_command_has_help_and_json(command):
    assert "--json" in cli.build_parser(command).format_help()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["verfy"], "did you mean `verify`"),
        (["--recipe", "pascl"], "did you mean `pascal`"),
        (["--no-such-flag"], "--help"),
        (["verify"], "torchrig install"),
        (["add"], "name a package"),
        (["--prefix", ""], "variable"),
    ],
)
def test_bad_usage_exits_2_with_one_json_object(capsys, arguments, words):
    assert cli.main(["--json", *arguments]) == 2
    answer = json.loads(capsys.readouterr().out)
    assert answer["schema"] == 1 and answer["error"]["severity"] == "error" and words in answer["error"]["hint"]


def load(tmp_path, text, environ=None, **flags):
    (tmp_path / "site.yaml").write_bytes(text.encode())
    return settings.load(argparse.Namespace(config=str(tmp_path / "site.yaml"), **flags), environ or {})


def test_a_flag_outranks_a_variable_which_outranks_the_config_file(tmp_path):
    text = "\ufeffrecipe: cpu\r\nprefix: envs/a\r\n_note: anything\r\ngpu_mem_gb: 12\r\n"
    variables = {"TORCHRIG_RECIPE": "cuda", "TORCHRIG_GPU_MEM_GB": "6"}
    assert (load(tmp_path, text).recipe, load(tmp_path, text).prefix) == ("cpu", str(tmp_path / "envs" / "a"))
    assert (load(tmp_path, text, variables).recipe, load(tmp_path, text, variables).gpu_mem_gb) == ("cuda", 12)
    assert load(tmp_path, text, variables, recipe="pascal").recipe == "pascal"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("recipe: cpu\nslurm:\n  partiton: gpu\n", r"site.yaml:3: unknown key `partiton`"),
        ("recipe: a\nrecipe: b\n", "given twice"),
        ("gpu_mem_gb: -1\n", "gpu_mem_gb"),
        ("recipe: [\n", "not valid YAML"),
        ("a: " + "[" * 50, "nests over"),
        ("a: &a [*a]\n", "nests over"),
    ],
    ids=range(6),
)
def test_a_bad_config_file_is_refused(tmp_path, text, words):
    with pytest.raises(InputError, match=words):
        load(tmp_path, text)
