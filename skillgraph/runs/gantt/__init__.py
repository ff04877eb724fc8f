"""Gantt charts. A run or a plan becomes a Chart, which is written as SVG or as Mermaid."""
