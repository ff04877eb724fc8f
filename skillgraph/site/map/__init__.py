"""The map: for each topic and kit, views that are small enough to read, laid out at build time."""
