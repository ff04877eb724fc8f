"""Compares what skillgraph says a runtime loads with what the runtime itself says. See docs/runtimes.md."""
