"""An environment on disk: the prefix, its generations and their receipts."""
