"""Run states, the history file and snapshots, as Multi-Agent Pro writes them."""
