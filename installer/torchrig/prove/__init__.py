"""Proving an environment: the smoke run and the bench, each in a child that imports torch."""
