"""The commands that change a user's files, and the patch that they share."""
