"""Model to text. Nothing here prints or writes a file."""
