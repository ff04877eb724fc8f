"""Questions about one flow."""
