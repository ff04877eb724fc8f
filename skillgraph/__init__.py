"""Skill graphs, flow diagrams, checks and a documentation site for kits of agent skills."""
