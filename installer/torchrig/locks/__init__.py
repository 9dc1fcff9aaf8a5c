"""Locks: exact, hashed versions for a recipe, with no host in them so that any mirror serves them."""
