"""What the manual points to exists, and what it tells you to type is understood."""

import re

import pytest

from support import manual
from support.needs import ROOT
from torchrig import cli
from torchrig.commands.parsers import COMMANDS, HelpAsked, build_parser

every_page = pytest.mark.parametrize("page", manual.PAGES, ids=lambda page: page.name)
REPOSITORY_PATH = re.compile(r"(?<![\w/.~-])(?:installer|scripts|tests|docs|recipes|envs|vendor)/[\w./*-]*")
READERS_OWN = re.compile(r"NAME|^envs/site/")


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"(?m)^#+ (.*)", manual.prose(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    """Each relative link's file and anchor."""
    targets = [target.partition("#") for target in re.findall(r"\]\(([^)]+)\)", manual.prose(page))]
    return [((page.parent / path).resolve() if path else page, at) for path, _, at in targets if "://" not in path]


@every_page
def test_links_and_anchors_resolve(page):
    assert [(path, at) for path, at in links(page) if not path.exists() or (at and at not in anchors(path))] == []


def test_the_readme_leads_to_every_page():
    readme, *others = manual.PAGES
    assert set(others) - {path for path, _ in links(readme)} == set()


@every_page
def test_repository_paths_exist(page):
    code = "\n".join(manual.spans(page) + manual.blocks(page, "sh", "powershell"))
    paths = REPOSITORY_PATH.findall(code)
    scripts = [f"scripts/{name}" for name in re.findall(r"-m scripts\.(\w+)", code)]
    paths += [f"{script}/__main__.py" if (ROOT / script).is_dir() else f"{script}.py" for script in scripts]
    paths += [f"installer/torchrig_runtime/{name}*" for name in re.findall(r"-m torchrig_runtime\.(\w+)", code)]
    assert [path for path in paths if not READERS_OWN.search(path) and not any(ROOT.glob(path.rstrip("/")))] == []


def commands(page):
    lines = manual.spans(page) + manual.example_lines(page)
    return [arguments for line in lines for arguments in manual.torchrig_commands(line)]


@every_page
def test_commands_parse(page):
    for arguments in commands(page):
        command, rest = cli._split_command(arguments)
        try:
            unknown = build_parser(command).parse_known_args(rest)[1]
        except HelpAsked:
            continue
        assert not unknown, arguments


def test_every_command_has_an_example():
    shown = {cli._split_command(arguments)[0] for page in manual.PAGES for arguments in commands(page)}
    assert shown == set(COMMANDS)
