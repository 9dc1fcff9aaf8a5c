"""Which release and which published build of an add-on fits a torch."""
