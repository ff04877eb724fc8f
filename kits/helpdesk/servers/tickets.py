"""Stands for the ticket system's MCP server. skillgraph notes that this file exists, and never runs it."""

raise SystemExit("This example has no ticket system behind it.")
