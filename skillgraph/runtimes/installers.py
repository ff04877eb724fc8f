"""The tools that put other people's skills into a project, and where they record it."""

# `npx skills`: each key of its `skills` is a skill in the runtimes' folders beside it.
SKILLS_LOCK = "skills-lock.json"
# APM: its `dependencies[].deployed_files`, the folder of its downloads, and that of a package's own parts.
APM_LOCK = "apm.lock.yaml"
APM_MODULES = "apm_modules"
APM_SOURCES = ".apm"
