"""The checks. Each takes a `CheckContext` and yields findings; the first line of its docstring is its summary."""
