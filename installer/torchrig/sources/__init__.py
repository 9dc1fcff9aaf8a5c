"""Where packages come from: the user's indexes, uv, vendor indexes and the wheel store."""
