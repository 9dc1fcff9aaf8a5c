"""A loopback index behind one link of fixed speed. Like the vendors', it publishes no hashes."""

from __future__ import annotations

import os
import re
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote, unquote

from torchrig.dist.layers import normalize

BYTES_PER_SECOND = 100e6
_SLICE_BYTES = 2**19
_CATCH_UP_SECONDS = 0.05  # A real link does not slow down when this process has to wait for a core.


class Index(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, folder: Path, latency: float, drop_at: dict[str, int]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/simple/"
        self.files = {wheel.name: wheel for wheel in folder.glob("*.whl")}
        self.latency = latency  # Seconds added to each request.
        self.drop_at = drop_at  # The byte of a file at which its first download breaks off.
        self.sent: Counter[str] = Counter()
        self._lock, self._link_free = threading.Lock(), 0.0

    def carry(self, name: str, size: int) -> None:
        """Wait until the link, which all connections share, has had the time for these bytes."""
        with self._lock:
            self.sent[name] += size
            self._link_free = max(self._link_free, time.monotonic() - _CATCH_UP_SECONDS) + size / BYTES_PER_SECOND
            wait = self._link_free - time.monotonic()
        time.sleep(max(wait, 0))


@contextmanager
def serving(folder: Path, latency: float = 0, drop_at: dict[str, int] | None = None) -> Iterator[Index]:
    with Index(folder, latency, drop_at or {}) as index:
        threading.Thread(target=index.serve_forever, daemon=True).start()
        try:
            yield index
        finally:
            index.shutdown()


class _Handler(BaseHTTPRequestHandler):
    server: Index
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_: object) -> None:
        pass

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        time.sleep(self.server.latency)
        kind, _, name = unquote(self.path).strip("/").partition("/")
        if kind == "files" and name in self.server.files:
            return self._file(self.server.files[name])
        listed = [file for file in self.server.files if normalize(file.partition("-")[0]) == name]
        page = "".join(f'<a href="/files/{quote(file)}">{file}</a>\n' for file in listed).encode()
        self._answer(200 if page else 404, len(page), {"Content-Type": "text/html"})
        if self.command == "GET":
            self.wfile.write(page)

    do_HEAD = do_GET

    def _answer(self, status: int, length: int, headers: dict[str, str]) -> None:
        self.send_response(status)
        # Without this header, uv would download everything again in spite of a warm cache.
        for name, value in {"Content-Length": str(length), "Cache-Control": "max-age=3600", **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def _file(self, path: Path) -> None:
        start, end = 0, (size := path.stat().st_size)
        headers = {"Accept-Ranges": "bytes"}
        if asked := re.fullmatch(r"bytes=(\d*)-(\d*)", self.headers["Range"] or ""):
            start = int(asked[1]) if asked[1] else max(0, size - int(asked[2]))
            end = min(size, int(asked[2]) + 1) if asked[1] and asked[2] else size
            headers["Content-Range"] = f"bytes {start}-{end - 1}/{size}"
        self._answer(206 if asked else 200, end - start, headers)
        if self.command == "HEAD":
            return
        if start < self.server.drop_at.get(path.name, 0) < end:
            end, self.close_connection = self.server.drop_at.pop(path.name), True
        with path.open("rb") as file:
            while start < end:
                sent = os.sendfile(self.connection.fileno(), file.fileno(), start, min(_SLICE_BYTES, end - start))
                self.server.carry(path.name, sent)
                start += sent
