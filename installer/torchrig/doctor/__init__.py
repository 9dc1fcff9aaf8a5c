"""Names the cause and the cure: for a machine, an environment, a shell or a log."""
