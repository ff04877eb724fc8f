"""The floor for `skills graph`: walk a tree and YAML-load each skill's frontmatter, and nothing else."""

import contextlib
import os
import sys

import yaml

for folder, _, names in os.walk(sys.argv[1]):
    if "SKILL.md" in names:
        with open(os.path.join(folder, "SKILL.md"), encoding="utf-8", errors="replace") as file:
            parts = file.read().split("---", 2)
        with contextlib.suppress(yaml.YAMLError, IndexError, ValueError):
            yaml.load(parts[1], yaml.CSafeLoader)
