"""Thresholds: records of what hardware has been measured to do, and the limits that follow from them."""
