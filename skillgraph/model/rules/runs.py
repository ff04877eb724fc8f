"""Faults in runs."""
