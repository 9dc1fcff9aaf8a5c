"""Decisions: which recipe serves a machine, and what a command keeps, fetches, builds and proves."""
