"""What hardware is here: probes gather raw text, parsers turn it into a `Machine`."""
