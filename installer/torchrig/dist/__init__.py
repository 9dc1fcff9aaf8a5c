"""Python packages as values: their names, versions, metadata, pins and wheel files."""
