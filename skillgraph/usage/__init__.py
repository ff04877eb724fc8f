"""What really gets used: many conversations, laid over the parts of a root."""
