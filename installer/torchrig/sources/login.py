"""Tells an index that wants a login from one that lacks a package. uv's report reads the same for both."""

import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from torchrig.base.errors import RigError
from torchrig.base.redact import redact
from torchrig.sources import web
from torchrig.sources.user_config import UserSources

# uv's own hint, and the one that we add to its report.
WANTED = re.compile(
    r"hint: An index URL \((\S+)\) (?:could not be queried due to a lack of valid auth|leads to a login page)"
)
_ASKED = re.compile(r"(?m)^DEBUG Sending (?:fresh \w+|revalidation) request for: (https?://)(?:[^/\s]*@)?(\S+)")
_PASSWORD_FIELD = re.compile(rb"""(?i)type\s*=\s*["']?password""")


def hint(verbose_report: str, names: Iterable[str], sources: UserSources) -> str:
    """The line that blames a login, if any. The report is of a run with `-v` and the first-index strategy."""
    if told := [line for line in verbose_report.splitlines() if WANTED.match(line)]:
        return told[0]
    client, pages = web.Web(sources), ["".join(parts) for parts in _ASKED.findall(verbose_report)]
    for name in names:
        for page in (page for page in pages if page.endswith(f"/{name}/")):
            if _is_login_page(client, page, name):
                return f"hint: An index URL ({redact(page.removesuffix(f'{name}/'))}) leads to a login page"
    return ""


def _is_login_page(client: web.Web, page: str, name: str) -> bool:
    try:
        with client.get(page, {"Accept": "text/html"}) as response:
            if not response.ok:
                return False
            led_away = name not in urlsplit(response.url).path.split("/")
            return led_away or _PASSWORD_FIELD.search(next(web.chunks(response), b"")) is not None
    except RigError:  # uv may have a login that we do not, such as one from a keyring.
        return False
