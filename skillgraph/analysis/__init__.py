"""Model to model: resolving names, edges, checks, schedules and comparisons."""
