"""Components: packages that are built against the installed torch, each described by a manifest."""

MANIFEST_FILE = "manifest.yaml"
