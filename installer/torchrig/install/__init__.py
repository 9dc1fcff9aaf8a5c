"""Building a generation, layer by layer."""
