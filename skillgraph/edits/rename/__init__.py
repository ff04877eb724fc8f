"""Renaming a part: its new names, each place that must follow, and the anchors that change with them."""
