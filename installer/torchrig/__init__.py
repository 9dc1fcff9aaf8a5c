"""From a bare machine to a PyTorch environment that has been seen to train."""

__version__ = "0.1.0"
