"""Authors' Markdown as HTML. Their text stays text, and nothing in it can run or load from elsewhere."""
