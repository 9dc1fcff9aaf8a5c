"""Base Pythons: one installed from the conda lock, or an existing one whose torch is adopted."""
