"""Flow files to `Flow`: a module for each format, with its checks beside it in `<format>_checks`."""
