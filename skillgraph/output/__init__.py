"""What all features' output shares: pictures, the terminal, Markdown and JSON, each with its escaping."""
