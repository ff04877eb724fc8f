"""The workflow map: a tree of views, each small enough to read, laid out at build time."""
