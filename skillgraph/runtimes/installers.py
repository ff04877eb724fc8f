"""The tools that put other people's skills into a project, and where they record it."""

# `npx skills`: each key of its `skills` is a skill in the runtimes' folders beside it.
SKILLS_LOCK = "skills-lock.json"
# APM: its `dependencies[].deployed_files`, the folder of its downloads, and that of a package's own parts.
APM_LOCK = "apm.lock.yaml"
APM_MODULES = "apm_modules"
APM_SOURCES = ".apm"
# What stands before the name in `npx skills update plan`, and in `/plugin install shop`.
_VERBS = r"(?:install|uninstall|update|remove|rm|enable|disable)"
_OPTIONS = r"(?:(?:-s|--scope) \w+ |--?\w[\w=-]* )*"
SKILL_ARGUMENT = rf"\b(?:npx|bunx|dlx|gemini|gh) (?:-y )?skills?(?:@\S+)? {_VERBS} {_OPTIONS}(?:\w[\w-]* )*"
PLUGIN_ARGUMENT = rf"(?:\b(?:plugins?|extensions) (?:add|{_VERBS}) {_OPTIONS}|/add-plugin |--kit[ =])"
