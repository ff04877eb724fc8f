"""What Claude Code, Codex and Cursor bring with them. The config's `external` adds to these."""

_COMMANDS = """
    add-dir agents approvals apps autofix-pr bashes batch branch btw bug chrome claude-api clear code-review
    color compact config context continue copy cost debug desktop diff doctor effort exit experimental export
    extra-usage fast feedback fork goal help hooks ide init insights install-github-app install-slack-app
    keybindings login logout loop mcp memory mention migrate-installer mobile model new output-style passes
    permissions personality plan plugin plugins powerup pr-comments privacy-settings prompts ps quit recap
    release-notes reload-plugins remote-control remote-env rename reset resume review rewind rules sandbox
    schedule security-review settings simplify skills stats status statusline summarize tasks teleport
    terminal-setup theme todos ultraplan ultrareview undo upgrade usage vim voice
"""
_AGENTS = """
    bash claude-code-guide default explore explorer fork general-purpose generalpurpose output-style-setup
    plan shell statusline-setup worker
"""
COMMANDS = frozenset(_COMMANDS.split())
# In a workflow statement, the others are more likely a skill of the kit's own that has gone.
CHORES = COMMANDS - {
    "code-review",
    "debug",
    "plan",
    "release-notes",
    "review",
    "security-review",
    "summarize",
}
AGENTS = frozenset(_AGENTS.split())
# The commands that are skills too, and so can be called as one.
SKILLS = frozenset(
    {"batch", "claude-api", "debug", "loop", "schedule", "simplify", "security-review", "skill-installer"}
)
