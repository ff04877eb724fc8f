name: core
version: "1.0.0"
description: Thinking and planning skills that every other kit inherits.
exports:
  skills:
    - {name: ak-brainstorm, path: skills/ak-brainstorm/}
    - {name: ak-journal, path: skills/ak-journal/}
    - {name: ak-plan, path: skills/ak-plan/}
    - {name: ak-research, path: skills/ak-research/}
  agents:
    - {name: researcher, path: agents/researcher.md}
