"""Explains a traceback or a job's output: each cause once, the root cause first."""

import io
import re
from dataclasses import dataclass, replace
from typing import BinaryIO

from torchrig.base.errors import Finding
from torchrig.explain import log_scan
from torchrig.explain.log_scan import MatchedLine
from torchrig.explain.privacy import without_credentials
from torchrig.explain.signatures import Signature

_FRAME = re.compile(r"(?:site|dist)-packages[\\/]+(\w+)[\\/]")


@dataclass(frozen=True)
class Explanation:
    findings: list[Finding]
    lines: int
    unknown_error: str  # The first exception that has no signature, with its line number; or "".


def explain(text: str) -> list[Finding]:
    """What is known about this output; empty when nothing is."""
    return explain_stream(io.BytesIO(text.encode("utf-8", "replace"))).findings


def explain_stream(stream: BinaryIO) -> Explanation:
    scan = log_scan.scan(stream)
    seen = {signature: matched for signature, matched in scan.matched_lines.items() if signature not in scan.ruled_out}
    explained = {code for signature in seen if seen[signature].outcome != "recovered" for code in signature.explains}
    seen = _demote_survived_errors({each: seen[each] for each in seen if each.code not in explained})
    ranked = sorted(seen, key=lambda signature: (signature.severity != "error", seen[signature].line_number))
    causes = [signature for signature in ranked if not signature.symptom]
    symptoms = [signature for signature in ranked if signature.symptom]
    by_code: dict[str, Finding] = {}
    if symptoms and not any(signature.severity == "error" for signature in causes):
        # Ranks that lost a peer say nothing of why. An exception that we do not know is the better lead.
        # But one that comes after a symptom which itself explains others is only a wrapper's.
        first, raised = symptoms[0], scan.unknown_error
        wrapped = raised and first.explains and seen[first].line_number < raised.line_number
        lead = _first_failure(raised) if raised and not wrapped else _finding(first, seen[first])
        by_code[lead.code] = lead
    for signature in causes:
        by_code.setdefault(signature.code, _finding(signature, seen[signature]))
    unknown = _evidence(scan.unknown_error) if scan.unknown_error else ""
    return Explanation(list(by_code.values()), scan.lines, unknown)


def _demote_survived_errors(seen: dict[Signature, MatchedLine]) -> dict[Signature, MatchedLine]:
    """An error becomes a warning if the program recovered, or if it retried and then failed for another cause."""
    ended = any(seen[each].outcome == "failed" and each.severity == "error" and not each.symptom for each in seen)
    passing = ("recovered", "retried") if ended else ("recovered",)
    return {
        replace(signature, severity="warning") if matched.outcome in passing else signature: matched
        for signature, matched in seen.items()
    }


def _finding(signature: Signature, matched: MatchedLine) -> Finding:
    fields = {**matched.fields, "tool": "torchrig", "importer": _importer(matched.above)}
    if "cuda_number" in fields:
        fields["cuda_number"] = cuda_release(int(fields["cuda_number"]))
    cause, cure = (without_credentials(text.format_map(fields)) for text in (signature.cause, signature.cure))
    return Finding(signature.code, signature.severity, cause, cure, _evidence(matched))


def cuda_release(number: int) -> str:
    """CUDA reports 11.4 as 11040."""
    return f"{number // 1000}.{number % 1000 // 10}"


def _importer(above: str) -> str:
    """The innermost library of the traceback that is not torch itself."""
    packages = _FRAME.findall(above.rpartition("Traceback (most recent call last)")[2])
    return next((name for name in reversed(packages) if name != "torch"), "the package named in the traceback")


def _evidence(matched: MatchedLine) -> str:
    return f"line {matched.line_number}: {without_credentials(matched.line)}"


def _first_failure(matched: MatchedLine) -> Finding:
    return Finding(
        "first-failure",
        "error",
        "one process raised an exception that torchrig has no signature for, and the other errors only follow from it",
        f"read the traceback that ends at line {matched.line_number}",
        _evidence(matched),
    )
