"""A plan or a finished change, as text and as JSON."""
