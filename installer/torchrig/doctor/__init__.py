"""Finds what is wrong with a machine, an environment or a shell, and says how to mend it."""
