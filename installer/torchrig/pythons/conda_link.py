"""Links conda packages into a folder. It runs as a child, because py-rattler keeps about 100 MB once it has."""

import asyncio
import json
import os
import sys
from pathlib import Path


def main() -> None:
    order = json.load(sys.stdin)
    sys.path.insert(0, order["rattler"])
    import rattler

    archives = Path(order["archives"])
    records = []
    for package in order["packages"]:
        name, version, build, subdir, sha256, filename = package
        described = rattler.PackageRecord(
            name, version, rattler.BuildString(build), 0, subdir, sha256=bytes.fromhex(sha256)
        )
        records.append(rattler.RepoDataRecord(described, filename, (archives / filename).as_uri(), archives.as_uri()))
    platform = rattler.Subdir(order["subdir"])
    asyncio.run(rattler.install(records, order["folder"], order["unpacked"], platform=platform, show_progress=False))


if __name__ == "__main__":
    main()
    os._exit(0)  # On a busy machine, py-rattler's threads can crash the interpreter while it shuts down.
