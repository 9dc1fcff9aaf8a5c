"""The checks. Each takes a `Case` and yields findings; the first line of its docstring is its summary."""
