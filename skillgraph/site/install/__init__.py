"""How a visitor gets a kit or a part: the commands that pages show, and the files that a client fetches."""
