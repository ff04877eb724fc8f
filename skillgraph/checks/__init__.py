"""`skills check`: the faults under a root, and how they are reported."""
