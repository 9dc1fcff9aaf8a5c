"""Components: packages that are built against the installed torch, each described by a manifest."""
