"""Frozen data, with no I/O: what every other layer passes around."""
