"""Faults in site."""
