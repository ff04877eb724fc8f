"""Which files are parts, of which kit, and in which role."""
