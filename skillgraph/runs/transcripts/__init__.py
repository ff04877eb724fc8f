"""Reading the transcripts of Claude Code and Codex. Only names, times and counts leave this package."""
