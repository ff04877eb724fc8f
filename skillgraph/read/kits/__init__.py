"""From the files under a root to a Catalog, in whatever layout the kits have."""
