"""Faults in getting at a file at all."""

from skillgraph.model.finding import Rule

UNREADABLE = Rule("file-unreadable", "warning", "A file or folder cannot be read.")
OVER_LIMIT = Rule("file-over-limit", "warning", "A file is past a limit on size, nesting or aliases.")
ENCODING = Rule("file-encoding", "warning", "A file is neither UTF-8 nor UTF-16, so some text is lost.")
UNCLOSED_FENCE = Rule(
    "fence-unclosed", "warning", "A code fence is never closed, so the rest of the file is read as code."
)
DIAGRAM_NOT_DRAWN = Rule(
    "diagram-not-drawn", "info", "The site shows a diagram's source, as it cannot draw it."
)
SYNTAX = Rule("file-syntax", "warning", "A JSON, YAML or TOML file does not parse.")
DANGLING_LINK = Rule("symlink-dangling", "warning", "A symbolic link points at nothing.")
LINK_LEAVES_ROOT = Rule(
    "symlink-outside-root", "warning", "A symbolic link leaves the root for something that is no skill."
)
LINK_REFUSED = Rule(
    "symlink-refused", "warning", "A symbolic link leads to something private, or to another kind of file."
)
EXCLUDE_UNMATCHED = Rule("exclude-unmatched", "info", "A pattern in the config's `exclude` matches nothing.")
LINK_LOOP = Rule("symlink-loop", "info", "A symbolic link leads back to a folder that holds it.")
