"""`skills show`: one part, with all that touches it."""
