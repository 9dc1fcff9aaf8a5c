"""Activation: one list of variables, written for each shell or handed to a child process."""
