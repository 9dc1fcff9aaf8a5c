"""Reads the device code in binaries, and judges it against a GPU and a torch. It loads and runs nothing."""
