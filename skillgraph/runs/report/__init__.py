"""A run's report and a comparison of runs, as text, Markdown and HTML."""
