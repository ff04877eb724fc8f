"""Flow files to `Flow`. Each format is a package here, listed in `table.py`."""
