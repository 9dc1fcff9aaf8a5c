"""Reads the manual: its pages, their code, and the torchrig commands in that."""

import re
import shlex

from support.needs import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
_BLOCK = re.compile(r"(?ms)^```(\w*)\n(.*?)^```$")
# A command starts a line or follows a shell operator, and runs to the next one.
_COMMAND = re.compile(r"(?:^|\$\(|&& |\| )(?:torchrig|python3? install\.py)(?= |$)((?:\"[^\"]*\"|[^|)&\"])*)")


def text(page):
    return page.read_text(encoding="utf-8")


def prose(page):
    return _BLOCK.sub("", text(page))


def blocks(page, *languages):
    return [body for language, body in _BLOCK.findall(text(page)) if language in languages]


def spans(page):
    """The code between backticks, without a table's escapes."""
    return [" ".join(span.replace("\\|", "|").split()) for span in re.findall(r"`([^`]+)`", prose(page))]


def example_lines(page):
    """The lines of the shell examples, in order and without comments."""
    lines = (line for block in blocks(page, "sh", "powershell") for line in block.splitlines())
    return [code for line in lines if (code := re.sub(r"(^|\s)#.*", "", line).strip())]


def torchrig_commands(line):
    """The arguments of each torchrig command in a line of shell."""
    return [shlex.split(arguments) for arguments in _COMMAND.findall(line)]
