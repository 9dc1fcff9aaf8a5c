"""The user's own packages: resolved around the vendor's build, staged, checked and moved in."""
