"""Planning changes to files. Each module gives the `Changes` of one command."""
