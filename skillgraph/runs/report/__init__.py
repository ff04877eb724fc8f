"""Reports, Gantt charts and comparisons of runs."""
