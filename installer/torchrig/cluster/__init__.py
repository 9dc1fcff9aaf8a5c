"""Clusters: sharing a prefix with other users, and proving every node."""
