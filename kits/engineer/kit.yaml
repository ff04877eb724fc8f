name: engineer
version: "1.0.0"
description: From a plan to a released change, with tests and review on the way.
extends: core
exports:
  skills:
    - {name: ak-changelog, path: skills/ak-changelog/}
    - {name: ak-code-review, path: skills/ak-code-review/}
    - {name: ak-cook, path: skills/ak-cook/}
    - {name: ak-debug, path: skills/ak-debug/}
    - {name: ak-fix, path: skills/ak-fix/}
    - {name: ak-release, path: skills/ak-release/}
    - {name: ak-scout, path: skills/ak-scout/}
    - {name: ak-security-audit, path: skills/ak-security-audit/}
    - {name: ak-ship-feature, path: skills/ak-ship-feature/}
    - {name: ak-test, path: skills/ak-test/}
  agents:
    - {name: code-reviewer, path: agents/code-reviewer.md}
    - {name: planner, path: agents/planner.md}
    - {name: tester, path: agents/tester.md}
