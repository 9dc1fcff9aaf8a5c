"""Where records lie: those that ship with the tool, and a site's own."""

import datetime
import re
import statistics
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from torchrig.base import paths, yamlfile
from torchrig.base.errors import InputError
from torchrig.base.files import write_atomic
from torchrig.base.settings import Settings
from torchrig.thresholds.record import MeasuredDevice, Record, RecordFile

DEFAULT_MARGIN = 0.2
# These also depend on the host's RAM and PCIe slot, which a record does not describe.
_HOST_BOUND, _HOST_MARGIN = "paging_host", 0.6
_WIDEST_MARGIN = 0.9
_SUFFIXES = (".yaml", ".yml")


def site_location(settings: Settings) -> Path:
    """A folder of files, or one file."""
    return paths.absolute(settings.thresholds) if settings.thresholds else paths.home() / "thresholds"


def load(settings: Settings) -> list[Record]:
    """Every record, in the order of precedence: the site's before the shipped, and the newer first."""
    site = site_location(settings)
    if settings.thresholds and not site.exists():
        hint = "check the `thresholds` setting, or run `torchrig calibrate` to write records there"
        raise InputError("bad-thresholds", f"there are no thresholds at {site}", hint)
    return [*read(site), *read(paths.data() / "recipes" / "thresholds")]


def read(location: Path, *, allow_empty: bool = False) -> list[Record]:
    """An empty file is fine to write to, but to judge by it would pass everything."""
    if location.is_dir():
        files = [file for file in location.iterdir() if _is_yaml(file) and not file.name.startswith(".")]
    else:
        files = [location] if location.exists() else []
    records = [record for file in sorted(files) for record in _read_file(file, allow_empty)]
    return sorted(records, key=lambda record: record.date, reverse=True)


def _is_yaml(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES


def _read_file(file: Path, allow_empty: bool) -> tuple[Record, ...]:
    document = yamlfile.load(file, "thresholds file")
    if document.data:
        return yamlfile.validate(RecordFile, document, "bad-thresholds").records
    if allow_empty:
        return ()
    raise InputError("bad-thresholds", f"the thresholds file {file} is empty", "delete it, or run `torchrig calibrate`")


def from_runs(
    runs: Sequence[Sequence[Mapping[str, Any]]], described: Mapping[str, Any], margin: float | None = None
) -> list[Record]:
    """One record for each metric of these runs. A margin widens until every one of the runs passes with room."""
    by_workload: dict[tuple[str, str], list[Mapping[str, Any]]] = {}
    for run in runs:
        for measurement in run:
            by_workload.setdefault((measurement["metric"], measurement["workload"]), []).append(measurement)
    records = []
    for (metric, workload), repeats in by_workload.items():
        samples = [sample for repeat in repeats for sample in repeat["samples"]]
        drift = max(abs(statistics.median(repeat["samples"]) / statistics.median(samples) - 1) for repeat in repeats)
        asked = margin or (_HOST_MARGIN if metric.startswith(_HOST_BOUND) else DEFAULT_MARGIN)
        records.append(
            Record(
                metric=metric,
                workload=workload,
                unit=repeats[0]["unit"],
                better=repeats[0]["better"],
                samples=tuple(samples),
                margin=max(asked, min(round(2 * drift, 2), _WIDEST_MARGIN)),
                hardware=MeasuredDevice(**described["hardware"]),
                versions=described["versions"],
                date=datetime.date.today(),
            )
        )
    return records


def save(records: Sequence[Record], location: Path) -> Path:
    """Write records of one device. They replace those for the same hardware and workload, and the rest stay."""
    name = re.sub(r"[^a-z0-9]+", "-", records[0].hardware.name.lower()).strip("-")
    file = location if _is_yaml(location) or location.is_file() else location / f"{name}.yaml"
    kept = [
        old
        for old in read(file, allow_empty=True)
        if not any(old.applies_to(new.metric, new.workload, new.unit, new.hardware) for new in records)
    ]
    content = {"format": 1, "records": [record.model_dump(mode="json") for record in (*kept, *records)]}
    write_atomic(file, yaml.safe_dump(content, sort_keys=False, default_flow_style=None, width=116))
    return file
