"""A password reaches its server and nothing else, whatever signs it holds."""

import json
from urllib.parse import unquote, urlsplit

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from support.world import snapshot
from torchrig.base.redact import escape_login, redact
from torchrig.recipes.load import load
from torchrig.store.receipt import Receipt

SIGNS = "abcXYZ019@:!$&*+=~-_/#?[]\\'\""
passwords = st.text(alphabet=SIGNS, min_size=1).filter(lambda text: "://" not in f":{text}")
hosts = st.sampled_from(["host.example", "host.example:8443", "127.0.0.1:80", "localhost", "[::1]:80", "mirror:3141"])


@given(st.sampled_from(["ada", "ada@site.example", ""]), passwords, hosts)
@example("ada", "123/abc", "host.example")
@example("ada", "a@b/c#d", "host.example")
@example("ada", "a/b", "mirror")
@example("ada", "a.b%2F", "mirror")
def test_no_password_survives_redaction(user, password, host):
    line = "from https://{}" + host + "/simple/ now, says bob@site.example"
    assert redact(line.format(f"{user}:{password}@")) == line.format("")


@given(passwords, hosts)
@example("two words", "host.example")
def test_an_escaped_login_is_read_as_it_was_meant(password, host):
    escaped = escape_login(f"https://ada:{password}@{host}/simple/")
    parts = urlsplit(escaped)
    assert (unquote(parts.password), parts.netloc.partition("@")[2], parts.path) == (password, host, "/simple/")
    assert escape_login(escaped) == escaped


@pytest.mark.parametrize(
    "text",
    [
        "file:///srv/t/projects1/x",
        "file://C:/Users/ada@site.example/wheels",
        "ssh://git@host.example/x.git",
        "git+ssh://git@host.example:22/team/x.git@release.final",
        "git+https://host.example:8443/team/x@v1.2",
        "git+https://host.example/team/x@release.final",
        "https://host.example:8080/_packaging/feed@Local/pypi/simple/",
        "http://[::1]:80/a@b",
        '["http://host.example:80","ada@site.example"]',
    ],
)
def test_an_address_without_a_login_stays_as_it_is(text):
    assert redact(text) == escape_login(text) == text


def test_only_the_secrets_go():
    assert redact("git+https://ada:pw@host.example/x@release.final") == "git+https://host.example/x@release.final"
    assert redact("https://host.example/t/abcdefgh12/x?token=abc&a=2") == "https://host.example/t/****/x?token=****&a=2"


def test_a_receipt_with_a_token_before_a_quote_can_be_read(tmp_path):
    command = 'install --vendor-index "https://host.example/?token=abc"'
    Receipt(load("cpu"), "linux-x86_64", "3.11.0", "python", command=command).write(tmp_path / "receipt.json")
    assert Receipt.read(tmp_path / "receipt.json").command == command.replace("abc", "****")


def leaks(world, *runs):
    stored = snapshot(world.tool.home / "logs") | snapshot(world.prefix.path, bytecode=False)
    places = stored | {f"run {number}": run.output.encode() for number, run in enumerate(runs)}
    return [name for name, content in places.items() if b"sesame" in content]


@pytest.mark.heavy
def test_a_password_with_signs_logs_in_and_is_neither_shown_nor_stored(world):
    login = "ada:sesame/sesame@sesame#sesame?sesame"
    world.vendor_index.auth = world.public_index.auth = login
    vendor, public = (index.url.replace("//", f"//{login}@") for index in (world.vendor_index, world.public_index))
    done = world.install("--vendor-index", vendor, "--json", "-v", env={"PIP_INDEX_URL": public})
    assert json.loads(done.stdout)["packages"]["numpy"]
    assert not leaks(world, done, world("export", "recipe", "--vendor-index", vendor))


@pytest.mark.heavy
@pytest.mark.parametrize("password", ["sesame/sesame", "sesame#sesame", "sesame?sesame@sesame"])
def test_a_refused_password_is_not_shown(world, password):
    world.install()
    world.public_index.auth = "ada:other"
    url = world.public_index.url.replace("//", f"//ada:{password}@")
    (wanted := world.folder / "wanted.txt").write_text(f"--extra-index-url {url}\neinops\n", encoding="utf-8")
    runs = [world("add", "einops", "-v", "--json", env={name: url}, code=1) for name in ("PIP_INDEX_URL", "UV_INDEX")]
    runs.append(world("add", "-r", wanted, "-v", "--json", code=None))
    runs.append(world("add", f"einops @ {url}einops-1.0-py3-none-any.whl", "-v", "--json", code=None))
    world.vendor_index.url = url
    runs.append(world.tool("install", "--recipe", world.write_recipe("9.0"), "-v", "--json", code=None))
    assert all(run.code for run in runs)
    assert not leaks(world, *runs), [line for run in runs for line in run.output.splitlines() if "sesame" in line]
