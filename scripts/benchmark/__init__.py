"""Times torchrig against doing it by hand."""
