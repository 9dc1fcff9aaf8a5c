"""One filter per language, each of which turns any text into a word that stays text."""

import re
import shlex
import string
from collections.abc import Callable

from torchrig.activate.model import Placeholder, Value

Text = str | Value


def _join(value: Text, quote: Callable[[str], str], placeholder: str) -> str:
    """`placeholder` is how the language spells one, with `NAME` for its name."""
    parts = (value,) if isinstance(value, str) else value or ("",)
    return "".join(
        placeholder.replace("NAME", part.value) if isinstance(part, Placeholder) else quote(part) for part in parts
    )


def sh(value: Text) -> str:
    # zsh expands a bare word that starts with `=`.
    return _join(
        value, lambda text: f"'{text}'" if re.fullmatch(r"=[\w/]*", text) else shlex.quote(text), '"${_torchrig_NAME}"'
    )


def csh(value: Text) -> str:
    # History expansion reaches into single quotes, so `!` is escaped outside them.
    return _join(value, lambda text: "'" + re.sub(r"['!\\]", r"'\\\g<0>'", text) + "'", '"${_torchrig_NAME}"')


def fish(value: Text) -> str:
    return _join(value, lambda text: "'" + re.sub(r"['\\]", r"\\\g<0>", text) + "'", '"$_torchrig_NAME"')


def powershell(value: Text) -> str:
    """Pure ASCII: Windows PowerShell 5.1 reads a file or a pipe in the local code page."""

    def quote(text: str) -> str:
        units = memoryview(re.sub(r'[`"$]', r"`\g<0>", text).encode("utf-16", "surrogatepass")).cast("H")[1:]
        return "".join(chr(unit) if unit < 128 else f"$([char]0x{unit:04x})" for unit in units)

    return '"' + _join(value, quote, "${_torchrig_NAME}") + '"'


def cmd(value: Text) -> str:
    """For the inside of `set "NAME=..."`. Each `"` in the text ends or resumes that quoting."""
    quoted = True

    def escape(match: re.Match[str]) -> str:
        nonlocal quoted
        if match[0] == '"':
            quoted = not quoted
        return "%%" if match[0] == "%" else match[0] if quoted or match[0] == '"' else f"^{match[0]}"

    return _join(value, lambda text: re.sub(r'[%"^&|<>()]', escape, text), "%_torchrig_NAME%")


def lua(text: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'


def tcl(text: str) -> str:
    """The text's UTF-8 bytes, for `encoding convertfrom`: module systems differ in how they decode a file."""
    plain = frozenset(f"{string.ascii_letters}{string.digits}/._- ".encode())
    return '"' + "".join(chr(byte) if byte in plain else f"\\{byte:03o}" for byte in text.encode("utf-8")) + '"'


def sbatch(text: str) -> str:
    """A word of an #SBATCH line, which sbatch splits by itself."""
    return text if re.fullmatch(r"[\w@%+=:,./\[\]-]+", text) else '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'


def comment(text: str) -> str:
    """One line of plain ASCII that cannot run on into the next, as a last backslash does in csh and Tcl."""
    return " ".join(text.encode("ascii", "replace").decode().split()).rstrip("\\^ ")


FILTERS = {quote.__name__: quote for quote in (sh, csh, fish, powershell, cmd, lua, tcl, sbatch, comment)}
