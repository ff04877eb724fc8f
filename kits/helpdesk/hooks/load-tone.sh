#!/bin/sh
# Every session starts with the house style in its context.
cat "${CLAUDE_PLUGIN_ROOT}/skills/tone-guide/SKILL.md"
