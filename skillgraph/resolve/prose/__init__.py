"""Reading prose: whether a word is meant as a part's name, and what the text says of that part."""
