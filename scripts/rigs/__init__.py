"""Sets up the real programs that some tests need. Each module has `set_up(rigs)`."""
