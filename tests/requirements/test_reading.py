import pytest
from hypothesis import given
from hypothesis import strategies as st

from torchrig.errors import InputError
from torchrig.requirements import pip_file
from torchrig.requirements.read import gather


@pytest.fixture
def read(tmp_path):
    def lines(text, name="requirements.txt", extras=()):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return gather(files=[tmp_path / name], extras=extras)

    return lines


def for_uv(lines):
    return [line.for_uv() for line in lines if line.kind == "requirement"]


@pytest.mark.parametrize(
    "text",
    [
        "einops>=0.7\nscikit-learn[a]==1.4\n",
        "\ufeffeinops>=0.7\r\n\r\n   \r\nscikit-learn[a]==1.4",
        "# see https://example.org/#x\nEinOps >= 0.7  # why\n\tScikit_Learn [a] == 1.4\u00a0\n",
        "einops \\\n  >=0.7\rscikit.learn[a]==1.4 \\",
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(read, text):
    assert for_uv(read(text)) == ["einops>=0.7", "scikit-learn[a]==1.4"]


def test_includes_constraints_hashes_and_options(read, tmp_path):
    (tmp_path / "sub dir").mkdir()
    (tmp_path / "sub dir/base.txt").write_text("-r ../requirements.txt\n-c limits.txt\nsix\n", encoding="utf-8")
    (tmp_path / "sub dir/limits.txt").write_text("numpy<2\n", encoding="utf-8")
    lines = read(
        '-r "sub dir/base.txt"\n-f wheels\ntqdm==4 ; os_name == "nt" \\\n --hash=sha256:aa \\\n --hash sha256:bb\n'
    )
    assert [(line.kind, line.for_uv()) for line in lines] == [
        ("constraint", "numpy<2"),
        ("requirement", "six"),
        ("option", f"--find-links {(tmp_path / 'wheels').as_uri()}"),
        ("requirement", "tqdm==4 --hash=sha256:aa --hash=sha256:bb"),
    ]
    assert (lines[-1].place, lines[-1].marker) == (f"{tmp_path / 'requirements.txt'}:3", 'os_name == "nt"')


def test_direct_references_give_their_names(read):
    lines = read(
        "https://host.example/torch-2.4.0%2Bcu124-cp311-cp311-linux_x86_64.whl\n"
        "-e git+https://host.example/x.git@main#egg=Some_Name\n"
        "six @ file:///croot/six_1644875935023/work\n"
    )
    assert [(line.name, line.specifier, bool(line.url)) for line in lines] == [
        ("torch", "==2.4.0+cu124", True),
        ("some-name", "", True),
        ("six", "", False),
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("six\nnumpy=1.2\n", "requirements.txt:2: `numpy=1.2` is not a requirement"),
        ("-r absent.txt", "absent.txt is not there"),
        ("--frobnicate", "not an option"),
        ("torch --index-url https://host.example", "an option after `torch`"),
        ("six\n".encode("utf-16"), "not UTF-8"),
        ("a; " + "(" * 100, "32 brackets"),
        ("a\n" * (pip_file.MAX_LINES + 1), "over 10000 requirements"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_refused_with_its_place(read, text, words):
    with pytest.raises(InputError, match=words):
        read(text)


def test_a_conda_file_is_translated_and_what_is_not_python_is_set_aside(read):
    entries = ["python=3.10", "pytorch::pytorch=2.1.0=py3.10_cuda12.1_0", "numpy>=1.2, <2", "scipy 1.11.*", "ffmpeg"]
    entries += ["libgcc-ng=11.2.0=h1234567_1", "tzdata=2024a=h04d1e81_0", "librosa", "pytorch-cuda=12.1"]
    lines = read(
        "dependencies:\n" + "".join(f"  - {entry}\n" for entry in entries) + "  - pip:\n    - six\n", "env.yml"
    )
    assert for_uv(lines) == ["torch==2.1.0.*", "numpy<2,>=1.2", "scipy==1.11.*", "librosa", "six"]
    assert [line.kind for line in lines].count("aside") == 4


def test_a_project_gives_its_dependencies_and_the_extras_asked_for(read):
    text = (
        '[project]\nname = "me"\ndependencies = ["six", "mine"]\n'
        '[project.optional-dependencies]\ntrain = ["me[log]", "peft"]\nlog = ["wandb"]\n'
        '[tool.uv.sources]\nmine = { git = "https://host.example/mine", tag = "v1" }\n'
    )
    assert for_uv(read(text, "pyproject.toml", ["train"])) == [
        "six",
        "mine @ git+https://host.example/mine@v1",
        "wandb",
        "peft",
    ]
    with pytest.raises(InputError, match="no extra or dependency group `trian`"):
        read(text, "pyproject.toml", ["trian"])
    with pytest.raises(InputError, match=r"no \[project\] dependencies"):
        read("[tool.poetry.dependencies]\nsix = '*'\n", "pyproject.toml")


def test_a_missing_folder_is_not_taken_for_condas(read):
    assert [line.kind for line in read("mine @ file:///srv/me/work/mine\n")] == ["missing"]


def test_an_explicit_index_is_asked_only_if_something_comes_from_it(read):
    text = '[project]\ndependencies = ["six"]\n[tool.uv.sources]\nsix = { index = "a" }\n'
    text += "".join(f'[[tool.uv.index]]\nname = "{n}"\nurl = "https://{n}.example"\nexplicit = true\n' for n in "ab")
    assert [line.url for line in read(text, "pyproject.toml") if line.kind == "option"] == ["https://a.example"]


@given(st.text(alphabet="ab1.-_=<>![];@ /\\#'\"(),*+:efr", max_size=24))
def test_any_line_is_read_or_refused_and_never_crashes(tmp_path_factory, text):
    try:
        lines = pip_file.Reader().parse_line(text.strip() or "a", "file:1", tmp_path_factory.getbasetemp())
    except InputError as error:
        assert str(error).startswith("file:1")
    else:
        assert all("\n" not in line.for_uv() for line in lines)
