"""A diff as text, as a pull-request comment and as pictures."""
