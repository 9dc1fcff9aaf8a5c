"""One pass over a log of any size, noting where each signature first appears.

Searching a gigabyte once per phrase would take minutes. So each window is first reduced to its distinct lines and
then to their words, and a phrase is searched for only where all of its words occur.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import BinaryIO, Literal

from torchrig.explain.signatures import Phrase, Signature, letters, plain_words, signatures

WINDOW_BYTES = 2**18
_CONTEXT_BYTES = 2**13  # Carried into the next window, for the traceback above a match.
_LINE_REACH = 600  # How much of a very long line counts on each side of a match.
_MATCHES_PER_WINDOW = 200
_EXCEPTIONS_EXAMINED = 50_000  # In search of one without a signature.
# Colours, cursor moves, titles and links.
_TERMINAL_CODE = re.compile(rb"\x1b(?:\[[0-9;?]{0,40}[A-Za-z]|\][^\x07\x1b\n]{0,400}(?:\x07|\x1b\\))")
# A traceback quotes the line that raises, and rich quotes its neighbours, which never ran.
_SOURCE_CODE = re.compile(rb"\braise \w+(?:\.\w+)*\(|\xe2\x94\x82 +(?:\xe2\x9d\xb1 +)?\d+ \xe2\x94\x82")
_EXCEPTION = re.compile(rb"E(?<=\wE)(?:rror|xception): ")
_HANDLED = re.compile(rb"(?i)\b(?:warn|warning|info|debug|retrying|ignored|ignoring)\b|Warning: ")
# The rest are for lower-cased text. This one is for what stands before a phrase: advice, a denial, a comment, code.
_ONLY_MENTIONED = re.compile(
    rb"\b(?:if you|in case of|to avoid|to prevent|avoids|prevents|grep)\b[^.!]{0,80}$"
    rb"|\b(?:no|without|if|elif) ['\"]?$|^\s*# "
)
_RAISED = re.compile(rb"\w(?:error|exception): ")
_RECOVERED = re.compile(
    rb"falling back|(?<!not )(?<!be )\brecovered|halving|skipping (?:\w+ )?(?:batch|sample|step)"
    rb"|(?:reducing|lowering) [\w ]{0,24} to \d|retrying with (?:a )?(?:smaller|lower|batch|micro)"
)
_RETRIED = re.compile(rb"retrying|will retry|retry loop|thrown while requesting|\[w[\d :.]* processgroupnccl\.cpp")
Outcome = Literal["failed", "retried", "recovered"]


@dataclass(frozen=True)
class MatchedLine:
    line_number: int
    line: str
    fields: dict[str, str] = field(default_factory=dict)
    above: str = ""  # The text before it.
    outcome: Outcome = "failed"  # What the line says that the program did next.


@dataclass
class ScanResult:
    matched_lines: dict[Signature, MatchedLine] = field(default_factory=dict)
    ruled_out: set[Signature] = field(default_factory=set)
    unknown_error: MatchedLine | None = None  # The first exception that no signature accounts for.
    lines: int = 0


@dataclass
class _Window:
    text: bytes
    first_line: int

    @cached_property
    def lowered(self) -> bytes:
        return self.text.lower()

    @cached_property
    def distinct(self) -> bytes:
        return b" ".join(dict.fromkeys(plain_words(self.text).split(b"\n")))

    @cached_property
    def letters(self) -> bytes:
        return self.distinct.translate(None, b" ")

    def line_at(self, match: re.Match[bytes]) -> bytes:
        before = self.text[max(0, match.start() - _LINE_REACH) : match.start()]
        after = self.text[match.end() : match.end() + _LINE_REACH]
        start = max(before.rfind(b"\n"), before.rfind(b"\r")) + 1
        return before[start:] + self.text[match.start() : match.end()] + (after.splitlines() or [b""])[0]

    def matched(self, match: re.Match[bytes]) -> MatchedLine:
        return MatchedLine(
            self.first_line + self.text.count(b"\n", 0, match.start()),
            _printable(self.line_at(match)),
            {name: _printable(self.text[slice(*match.span(name))]) for name in match.groupdict()},
            self.text[max(0, match.start() - _CONTEXT_BYTES) : match.start()].decode("utf-8", "replace"),
            _outcome(self.line_at(match)),
        )

    def only_mentions(self, match: re.Match[bytes]) -> bool:
        before = self.lowered[max(0, match.start() - _LINE_REACH) : match.start()]
        before = before[max(before.rfind(b"\n"), before.rfind(b"\r")) + 1 :]
        return _ONLY_MENTIONED.search(before) is not None and not _RAISED.search(before)


def _outcome(line: bytes) -> Outcome:
    lowered = line.lower()
    return "recovered" if _RECOVERED.search(lowered) else "retried" if _RETRIED.search(lowered) else "failed"


def _printable(raw: bytes) -> str:
    words = raw.decode("utf-8", "replace").replace("\ufffd", "").split()
    return "".join(filter(str.isprintable, " ".join(words)))


def _windows(stream: BinaryIO) -> Iterator[_Window]:
    carried, first_line = b"", 1
    while chunk := stream.read(WINDOW_BYTES):
        chunk += stream.readline(_CONTEXT_BYTES)
        text = carried + _TERMINAL_CODE.sub(b"", chunk.replace(b"\0", b""))
        yield _Window(text, first_line)
        cut = max(0, len(text) - _CONTEXT_BYTES)
        # Start at a line: half of one might be mistaken for another.
        cut = (text.find(b"\n", cut, cut + _CONTEXT_BYTES // 2) + 1 or cut) if cut else 0
        first_line += text.count(b"\n", 0, cut)
        carried = text[cut:]


def _signature_of(line: bytes) -> Signature | None:
    line_letters, lowered = letters(line), line.lower()
    for signature in signatures():
        for phrase in signature.says:
            if phrase.piece_letters[0] in line_letters and phrase.pattern.search(lowered):
                return signature
    return None


def _first_matched_line(
    signature: Signature, phrases: list[Phrase], window: _Window, *, failed: bool
) -> MatchedLine | None:
    """With `failed`, only lines at which the program failed count; without, only those at which it went on."""
    earliest = None
    for phrase in phrases:
        for match in islice(phrase.pattern.finditer(window.lowered), _MATCHES_PER_WINDOW):
            line = window.line_at(match)
            if (_outcome(line) == "failed") != failed or _SOURCE_CODE.search(line) or window.only_mentions(match):
                continue
            if _signature_of(line) is signature:
                earliest = match if earliest is None or match.start() < earliest.start() else earliest
                break
    return window.matched(earliest) if earliest else None


def scan(stream: BinaryIO) -> ScanResult:
    found = ScanResult()
    vocabulary = {word for signature in signatures() for p in signature.says + signature.unless for word in p.words}
    exceptions_left = _EXCEPTIONS_EXAMINED
    window = _Window(b"", 1)
    for window in _windows(stream):
        _note_signatures(found, window, vocabulary.intersection(window.distinct.split()))
        if found.unknown_error is None and exceptions_left:
            exceptions_left -= _note_unknown_error(found, window, exceptions_left)
    found.lines = window.first_line - 1 + window.text.count(b"\n") + (window.text[-1:] not in b"\n")
    return found


def _note_signatures(found: ScanResult, window: _Window, words: set[bytes]) -> None:
    def possible(phrases: tuple[Phrase, ...]) -> list[Phrase]:
        return [phrase for phrase in phrases if phrase.words <= words and phrase.may_be_in(window.letters)]

    for signature in signatures():
        if signature in found.ruled_out:
            continue
        if signature.unless and any(phrase.pattern.search(window.lowered) for phrase in possible(signature.unless)):
            found.ruled_out.add(signature)
            continue
        earlier = found.matched_lines.get(signature)
        if (earlier and earlier.outcome == "failed") or not (phrases := possible(signature.says)):
            continue
        matched = _first_matched_line(signature, phrases, window, failed=True)
        if not (matched or earlier or signature.symptom):
            matched = _first_matched_line(signature, phrases, window, failed=False)
        if matched:
            found.matched_lines[signature] = matched


def _note_unknown_error(found: ScanResult, window: _Window, limit: int) -> int:
    """Returns how many exceptions it looked at."""
    if b"rror: " not in window.text and b"xception: " not in window.text:
        return 0
    # Nearly all are other ranks repeating what has been seen, which is quickly told.
    repeated = [phrase.pattern for signature in found.matched_lines for phrase in signature.says]
    examined = 0
    for match in islice(_EXCEPTION.finditer(window.text), limit):
        examined += 1
        line = window.line_at(match)
        lowered = line.lower()
        if any(pattern.search(lowered) for pattern in repeated) or _HANDLED.search(line[: line.find(match[0])]):
            continue
        if not _SOURCE_CODE.search(line) and _outcome(line) == "failed" and not _signature_of(line):
            found.unknown_error = window.matched(match)
            break
    return examined
