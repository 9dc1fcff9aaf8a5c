"""YAML that remembers its lines, so that a validation error can point at one."""

import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import yaml

from torchrig.base.errors import InputError, suggestion
from torchrig.base.files import read_user_text

MAX_DEPTH = 20
MAX_NODES = 200_000
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_Model = TypeVar("_Model")
# The start of a Windows path, and somewhere in it what YAML makes of an escape such as \n, \t, \a or \L.
_ESCAPE = r"[\x00-\x1f\x85\xa0\u2028\u2029]"
_MANGLED_PATH = re.compile(rf"([A-Za-z]:|\.\.?|~|(?=\\))(\\.*)?{_ESCAPE}")
KeyPath = tuple[str | int, ...]


@dataclass
class Document:
    """A mapping whose scalars are all strings or None: a version such as 3.10 must not become a number."""

    path: Path
    data: dict[str, Any] = field(default_factory=dict)
    places: dict[KeyPath, str] = field(default_factory=dict)

    def place(self, keys: KeyPath) -> str:
        """`file:line` of a key, or of its nearest parent that the file has."""
        while keys and keys not in self.places:
            keys = keys[:-1]
        return self.places.get(keys, str(self.path))


def load(path: Path, what: str) -> Document:
    """Read a YAML mapping, leaving out the keys that start with `_`: they are comments."""
    text = read_user_text(path, what)
    document = Document(path)
    try:
        _refuse_deep_nesting(text, path)
        root = yaml.compose(text, _Loader)
    except yaml.YAMLError as error:
        opened = getattr(error, "context_mark", None)
        if opened and re.match(r'"[^"]*\\', "".join(text.split("\n")[opened.line :][:1])[opened.column :]):
            raise _backslashes(f"{path}:{opened.line + 1}") from error
        mark = getattr(error, "problem_mark", None)
        place = f"{path}:{mark.line + 1}" if mark else str(path)
        raise InputError(
            "bad-yaml",
            f"{place}: the {what} is not valid YAML: {getattr(error, 'problem', error)}",
            "check the quotes, brackets and indentation there (spaces, not tabs)",
        ) from error
    if root is None:
        return document
    if not isinstance(root, yaml.MappingNode):
        raise InputError("bad-yaml", f"{path}: the {what} is not a YAML mapping", "write it as `key: value` lines")
    document.data = _convert(root, (), document)
    return document


@cache
def load_own(path: Path) -> dict[str, Any]:
    """One of the tool's own data files, which needs no checks. Scalars stay strings here too."""
    return dict(yaml.load(path.read_text(encoding="utf-8"), getattr(yaml, "CBaseLoader", yaml.BaseLoader)))


def _backslashes(place: str) -> InputError:
    message = f"{place}: between double quotes, YAML reads each backslash as an escape"
    return InputError("bad-yaml", message, "put a Windows path in single quotes, or write it with forward slashes")


def _too_complex(path: Path) -> InputError:
    return InputError(
        "file-too-large",
        f"{path} nests over {MAX_DEPTH} levels or holds over {MAX_NODES} values",
        "check that this is the right file, and that no alias contains itself",
    )


def _refuse_deep_nesting(text: str, path: Path) -> None:
    """The composer recurses, so depth is measured on the flat event stream first."""
    depth = 0
    for event in yaml.parse(text, _Loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise _too_complex(path)


def _convert(node: yaml.Node, keys: KeyPath, document: Document) -> Any:
    if len(keys) > MAX_DEPTH or len(document.places) > MAX_NODES:
        raise _too_complex(document.path)
    if isinstance(node, yaml.ScalarNode):
        if node.style == '"' and _MANGLED_PATH.match(node.value):
            raise _backslashes(document.place(keys))
        return None if node.tag.endswith(":null") else node.value
    if isinstance(node, yaml.SequenceNode):
        items = []
        for position, item in enumerate(node.value):
            document.places[(*keys, position)] = f"{document.path}:{item.start_mark.line + 1}"
            items.append(_convert(item, (*keys, position), document))
        return items
    mapping: dict[str, Any] = {}
    for key_node, value_node in node.value:
        place = f"{document.path}:{key_node.start_mark.line + 1}"
        if not isinstance(key_node, yaml.ScalarNode):
            raise InputError("bad-yaml", f"{place}: a key must be plain text", "put quotes around a value with braces")
        key = key_node.value
        if key.startswith("_"):
            continue
        if key in mapping:
            raise InputError("bad-yaml", f"{place}: the key `{key}` is given twice", "keep one of the two")
        document.places[(*keys, key)] = place
        mapping[key] = _convert(value_node, (*keys, key), document)
    return mapping


@cache
def adapter(model: type) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(model)


def validate(model: type[_Model], document: Document, code: str) -> _Model:
    """Turn a document into a pydantic model or dataclass, or raise an error with file and line."""
    from pydantic import ValidationError

    checker = adapter(cast(type, model))
    try:
        return cast(_Model, checker.validate_python(document.data))
    except ValidationError as error:
        faults = error.errors()
    # A misspelt key also leaves the right one missing; the misspelling is the cause.
    for fault in faults:
        keys = fault["loc"]
        if fault["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
            valid = _valid_keys(checker.json_schema(), keys[:-1])
            raise InputError(
                code, f"{document.place(keys)}: unknown key `{keys[-1]}`", suggestion(str(keys[-1]), valid)
            )
    keys = faults[0]["loc"]
    name = ".".join(str(key) for key in keys if key != "[key]")
    problem = "is missing" if faults[0]["type"] == "missing" else faults[0]["msg"].removeprefix("Value error, ")
    problem = problem.replace("a dictionary or an instance", "a valid dictionary or instance")  # As for a model.
    subject = f"`{name}`: " if name else ""
    raise InputError(code, f"{document.place(keys)}: {subject}{problem}", "correct it, then run the same command again")


def _valid_keys(schema: dict[str, Any], keys: KeyPath) -> list[str]:
    def resolve(node: dict[str, Any]) -> dict[str, Any]:
        if "anyOf" in node:
            return resolve(next(option for option in node["anyOf"] if option.get("type") not in ("null", "string")))
        return resolve(schema["$defs"][node["$ref"].rpartition("/")[2]]) if "$ref" in node else node

    node = resolve(schema)
    for key in keys:
        children = (
            node.get("properties", {}).get(key),
            node.get("items"),
            *node.get("patternProperties", {}).values(),
            node.get("additionalProperties"),
        )
        node = resolve(next((child for child in children if isinstance(child, dict)), {}))
    return list(node.get("properties", ()))
