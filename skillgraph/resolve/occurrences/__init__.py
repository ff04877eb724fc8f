"""What a name means where it stands in any text file. `diff` and `rename` both ask."""
