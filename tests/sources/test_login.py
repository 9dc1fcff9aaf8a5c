"""An index that wants a login is not mistaken for one that lacks a package."""

import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from support.vendor_index import VendorIndex
from support.wheels import make_wheel
from torchrig.base.errors import RigError
from torchrig.sources.user_config import UserSources
from torchrig.sources.uv import Uv


@pytest.fixture
def refusal(tmp_path, monkeypatch):
    monkeypatch.setenv("UV_NO_CONFIG", "1")
    for name in ("UV_INDEX", "UV_INDEX_URL", "UV_DEFAULT_INDEX", "UV_EXTRA_INDEX_URL"):
        monkeypatch.delenv(name, raising=False)

    def ask(spec, **sources):
        arguments = ["pip", "install", spec, "--python", sys.executable, "--target", tmp_path / "site"]
        with pytest.raises(RigError) as raised:
            uv = Uv(tmp_path / "cache", UserSources(**sources))
            uv.require("add", [*arguments, "--index-strategy", "unsafe-best-match"], user_sources=True)
        return raised.value.finding

    return ask


@contextmanager
def pages(body, redirect):
    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *_):
            pass

        def do_GET(self):
            away = redirect and not self.path.startswith("/sso")
            self.send_response(302 if away else 200)
            self.send_header(*(("Location", f"/sso?next={self.path}") if away else ("Content-Type", "text/html")))
            self.end_headers()
            self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/simple/"
        server.shutdown()


def test_a_401_names_the_index_and_not_the_password(tmp_path, refusal):
    make_wheel(tmp_path / "public", "private", "0.1")
    with (
        VendorIndex(tmp_path / "public", missing=404) as public,
        VendorIndex(tmp_path / "public", auth="user:right", missing=404) as closed,
    ):
        wrong, right = (closed.url.replace("//", f"//user:{word}@") for word in ("hunter2", "right"))
        for spec, sources in (
            ("private", {"index": closed.url}),
            ("private", {"index": wrong}),
            ("private>=2", {"index": public.url, "extra_indexes": (closed.url,)}),
            ("private==2", {"index": public.url, "extra_indexes": (closed.url,)}),
        ):
            finding = refusal(spec, **sources)
            assert finding.code == "index-login" and closed.url.partition("//")[2] in finding.message
            assert "hunter2" not in repr(finding)
        for spec in ("absent", "private==2"):
            assert refusal(spec, index=right).code == "unresolvable"


@pytest.mark.parametrize("spec", ["private", "private==2", "private[extra]>=2"])
@pytest.mark.parametrize(
    ("body", "redirect", "code"),
    [
        (b'<form><input type="password"></form>', False, "index-login"),
        (b"<script src=app.js></script>", True, "index-login"),
        (b"<h1>Links for private</h1>", False, "unresolvable"),
    ],
    ids=["form", "redirect", "empty-project"],
)
def test_a_login_page_is_not_an_empty_project(refusal, spec, body, redirect, code):
    with pages(body, redirect) as url:
        assert refusal(spec, index=url).code == code
