"""Pure decisions: from a machine, recipes and settings to what should be installed."""
