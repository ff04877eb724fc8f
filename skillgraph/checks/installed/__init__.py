"""The faults that show only after an install."""
