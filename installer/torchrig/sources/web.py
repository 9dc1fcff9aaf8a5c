"""HTTP with the user's proxy, certificates and credentials, and errors that name the cause."""

from __future__ import annotations

import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import SplitResult, unquote, urlsplit

from torchrig import __version__
from torchrig.base import console
from torchrig.base.errors import InputError, RigError
from torchrig.base.redact import redact
from torchrig.sources.user_config import UserSources

if TYPE_CHECKING:
    import requests

_WAITS = (0.0, 0.1, 0.5)  # Before each try.
_CONNECT_SECONDS = 10
_READ_SECONDS = 60
_QUIET_SECONDS = 4  # A silence is noticed within twice this.
_CHUNK_BYTES = 2**16
_LARGE_BYTES = 2**25  # From here on, chunks are four times as large, since each costs processor time.
_CONNECTIONS_KEPT = 32
# The vendors' storage answers 403 where another server says 404.
MISSING = (403, 404, 410)
_AGAIN = "then run the same command again"


class BrokeOff(RigError):
    def __init__(self, url: str) -> None:
        message = f"the connection broke off while fetching {redact(url)}"
        super().__init__("download-failed", message, "run the same command again; a download resumes where it stopped")


class Web:
    """Imports requests at the first request, so that an install from local files never pays for it."""

    def __init__(self, sources: UserSources) -> None:
        self._sources = sources
        self._logins: dict[tuple[str, str], tuple[bytes, bytes]] = {}
        for url in (sources.index or "", *sources.extra_indexes):
            self._without_login(url)

    @cached_property
    def _session(self) -> requests.Session:
        import requests

        # Only a host that the user lists as trusted goes unverified.
        warnings.filterwarnings("ignore", "Unverified HTTPS request")
        session = requests.Session()
        for scheme in ("http://", "https://"):
            session.mount(scheme, requests.adapters.HTTPAdapter(pool_maxsize=_CONNECTIONS_KEPT))
        session.headers.update({"User-Agent": f"torchrig/{__version__}", "Accept-Encoding": "identity"})
        return session

    @contextmanager
    def get(
        self, url: str, headers: dict[str, str] | None = None, tries: int | None = None
    ) -> Iterator[requests.Response]:
        """A streamed answer: a success, one of `MISSING`, or 416. Anything else raises."""
        import requests

        response = self._send(url, headers or {}, tries)
        try:
            yield response
        except requests.RequestException as error:
            raise BrokeOff(url) from error
        finally:
            response.close()

    def _send(self, url: str, headers: dict[str, str], tries: int | None) -> requests.Response:
        import requests

        address = self._without_login(url)
        for wait in _WAITS[:tries]:
            time.sleep(wait)
            try:
                with _telling_of_silence(url):
                    options = self._options(address)
                    response = self._session.get(address.geturl(), headers=headers, stream=True, **options)
            except ValueError as error:  # requests' InvalidURL, InvalidSchema and their kin.
                raise _bad_url(url) from error
            except requests.exceptions.SSLError as error:
                hint = f"point PIP_CERT or SSL_CERT_FILE at your organisation's CA bundle, {_AGAIN}"
                message = f"no trusted connection to {address.netloc}: {_root_cause(error)}"
                raise RigError("certificate", message, hint) from error
            except requests.exceptions.ProxyError as error:
                cause = f"the proxy failed ({_root_cause(error)})"
            except requests.RequestException as error:
                cause = _root_cause(error)
            else:
                console.log(f"GET {url} {headers.get('Range', '')}: {response.status_code}")
                if response.ok or response.status_code in (*MISSING, 416):
                    return response
                response.close()
                if response.status_code == 401:
                    message = f"{address.netloc} asks for a user name and password, or refused the ones given"
                    raise RigError("index-login", message, f"put them in the index URL or in ~/.netrc, {_AGAIN}")
                cause = f"it answers {response.status_code} {response.reason}"
        raise RigError(
            "index-unreachable",
            f"cannot reach {redact(url)}: {cause}",
            "check the network and your proxy; `--vendor-index` takes a mirror or a folder of wheels, "
            "and `torchrig bundle` serves a machine with no network",
        )

    def _without_login(self, url: str) -> SplitResult:
        """Move a URL's login aside. It then serves that server's files too, whose links do not repeat it."""
        try:
            parts = urlsplit(url)
        except ValueError as error:
            raise _bad_url(url) from error
        server = parts.netloc.rpartition("@")[2]
        if parts.username is not None:
            login = unquote(parts.username).encode(), unquote(parts.password or "").encode()
            self._logins[parts.scheme, server] = login
        return parts._replace(netloc=server)

    def _options(self, address: SplitResult) -> dict[str, Any]:
        sources = self._sources
        trusted = {address.netloc, address.hostname} & set(sources.trusted_hosts)
        whole_seconds = (sources.timeout or "").partition(".")[0]
        patience = max(1, int(whole_seconds)) if whole_seconds.isdigit() else _READ_SECONDS
        return {
            "auth": self._logins.get((address.scheme, address.netloc)),
            "verify": False if trusted else sources.cert or True,
            "cert": sources.client_cert,
            "proxies": dict.fromkeys(("http", "https"), sources.proxy) if sources.proxy else None,
            "timeout": (min(_CONNECT_SECONDS, patience), patience),
        }


def chunks(response: requests.Response) -> Iterator[bytes]:
    size = _CHUNK_BYTES * (4 if total_size(response) > _LARGE_BYTES else 1)
    with _telling_of_silence(response.url) as heard:
        for chunk in response.iter_content(size):
            heard()
            yield chunk


def body(response: requests.Response, limit: int) -> bytes:
    """A short answer. One that runs past the limit counts as broken."""
    content = bytearray()
    for chunk in chunks(response):
        content += chunk
        if len(content) > limit:
            raise BrokeOff(response.url)
    return bytes(content)


@contextmanager
def _telling_of_silence(url: str) -> Iterator[Callable[[], None]]:
    """Say once that a server has stalled, since pip's time limit may be minutes. Yields what to call when it speaks."""
    done, heard = threading.Event(), threading.Event()

    def watch() -> None:
        while not done.wait(_QUIET_SECONDS):
            if not heard.is_set():
                console.say(f"Waiting for {urlsplit(url).netloc.rpartition('@')[2]}, which is slow or has stalled")
                return
            heard.clear()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield heard.set
    finally:
        done.set()


def total_size(response: requests.Response) -> int:
    """The size of the whole file, of which the answer may be a part; 0 if the server does not say."""
    size = response.headers.get("Content-Range", response.headers.get("Content-Length", "")).rpartition("/")[2]
    return int(size) if size.isdigit() else 0


def _bad_url(url: str) -> InputError:
    return InputError(
        "bad-index", f"{redact(url)} is not a usable URL", "give an http:// or https:// address, or a folder"
    )


def _root_cause(error: BaseException) -> str:
    """The outer messages repeat the URL, token included."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return getattr(error, "strerror", None) or str(error) or type(error).__name__
