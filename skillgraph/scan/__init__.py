"""One file to its facts. A scan knows no other file, and no part's name."""
