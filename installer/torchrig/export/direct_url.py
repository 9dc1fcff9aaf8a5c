"""A direct reference taken apart, for the formats that give its parts keys of their own."""

from __future__ import annotations

import re
from dataclasses import dataclass
from urllib.parse import parse_qs


@dataclass(frozen=True)
class DirectUrl:
    url: str
    vcs: str = ""
    commit: str = ""
    subdirectory: str = ""

    @classmethod
    def parse(cls, reference: str) -> DirectUrl:
        url, _, fragment = reference.partition("#")
        subdirectory = "".join(parse_qs(fragment).get("subdirectory", ()))
        if match := re.fullmatch(r"(git|hg|svn|bzr)\+(.+)@([^@/]+)", url):
            return cls(match[2], match[1], match[3], subdirectory)
        return cls(url, subdirectory=subdirectory)

    @property
    def subdirectory_key(self) -> dict[str, str]:
        return {"subdirectory": self.subdirectory} if self.subdirectory else {}
