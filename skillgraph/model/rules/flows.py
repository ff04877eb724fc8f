"""Faults in flows."""
