"""Boxes, arrows and groups, and the one writer each for Mermaid, DOT and SVG."""
