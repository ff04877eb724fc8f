"""`skills diff`: what differs between two states of a root, or of a flow."""
