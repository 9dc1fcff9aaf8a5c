"""One file that installs a recipe on a machine with no network."""
