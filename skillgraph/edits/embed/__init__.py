"""`skills embed`: keeping the marked regions of Markdown files current."""
