"""Saved runs: reports, Gantt charts and comparisons."""
