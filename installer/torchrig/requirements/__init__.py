"""What users bring: reading their dependency files, and judging each line against the vendor build."""
