"""The graph, the list of parts, and what a part needs."""
