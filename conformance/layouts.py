"""The layouts that the runtimes are given: small ones that each ask one question, and seeded random ones.

A layout is the text of each file by its path. A runtime starts slowly, so plugins share marketplaces.
"""

import json
import random
from pathlib import Path, PurePosixPath
from typing import Any

Files = dict[str, str]

CLAUDE, CODEX, CURSOR = (f".{each}-plugin/plugin.json" for each in ("claude", "codex", "cursor"))
COPILOT = ".github/plugin/plugin.json"
SCHEMA = {"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json"}
META = "export const meta = { name: '@-%s', description: 'Does it.' }\n"


def front(fields: str, body: str = "Do it.") -> str:
    return f"---\n{fields}\n---\n{body}\n"


def sound(*paths: str) -> Files:
    """Parts with nothing wrong, each named after its file or folder."""
    places = {
        path: PurePosixPath(path.removesuffix("/SKILL.md")).name.strip(".").partition(".")[0]
        for path in paths
    }
    return {path: front(f"name: {name}\ndescription: Does it.") for path, name in places.items()}


def manifest(place: str = CLAUDE, **fields: Any) -> Files:
    return {place: json.dumps({"name": "@", **fields})}


# What may stand in a part's frontmatter. `%` is the part's own word.
_FRONTS = {
    "other": front("name: %-stated\ndescription: Does it."),
    "noname": front("description: Does it."),
    "nodesc": front("name: %-stated"),
    "blank": front("name: %-stated\ndescription: ''"),
    "bare": "Do it.\n",
    "space": front("name: % With Space\ndescription: Does it."),
    "upper": front("name: %_Upper.1\ndescription: Does it."),
    "colon": front("name: sea:%\ndescription: Does it."),
    "own": front("name: '@:%-stated'\ndescription: Does it."),
    "slash": front("name: %/x\ndescription: Does it."),
    "dash": front("name: -%\ndescription: Does it."),
    "wide": front("name: %-航海\ndescription: Does it."),
    "long": front(f"name: %-{'n' * 64}\ndescription: Does it."),
    "wordy": front(f"name: %-stated\ndescription: {'word ' * 220}"),
    "yaml": front("name: %-stated\ndescription: Use when: it rains"),
    "broken": front('name: %-stated\ndescription: "Does it\n  - [a'),
    "listed": front("name: %-stated\ndescription: [a, b]"),
    "hint": front("name: %-stated\ndescription: Does it.\nargument-hint: [a] [b]"),
    "hints": front("name: %-stated\ndescription: Does it.\nargument-hint: [a]"),
    "hidden": front("name: %-stated\ndescription: Does it.\nuser-invocable: false"),
    "manual": front("name: %-stated\ndescription: Does it.\ndisable-model-invocation: true"),
    "args": front("description: Does it.", "Do $ARGUMENTS."),
    "first": front("description: Does it.", "Do $1."),
    "braces": front("description: Does it.", "Do {{it}}."),
    "shell": front("description: Does it.", "See !`true`."),
    "at": front("description: Does it.", "See \N{FULLWIDTH COMMERCIAL AT}notes.md."),
    "big": front("description: Does it.", "Do it. " * 600),
}
_PLACES = {"s": "skills/%/SKILL.md", "c": "commands/%.md", "a": "agents/%.md"}


def _every_front(folder: str = "", tag: str = "@", fronts: Files = _FRONTS) -> Files:
    return {
        folder + place.replace("%", f"{tag}{letter}-{key}"): text.replace("%", f"{tag}{letter}-{key}")
        for letter, place in _PLACES.items()
        for key, text in fronts.items()
    }


def _every_depth(folder: str = "", tag: str = "@") -> Files:
    places = (
        *("skills/%a/SKILL.md", "skills/%a/%in/SKILL.md", "skills/%a/examples/%ex/SKILL.md"),
        *("skills/g/%b/SKILL.md", "skills/1/2/3/4/%five/SKILL.md", "skills/1/2/3/4/5/%six/SKILL.md"),
        *("skills/1/2/3/4/5/6/%seven/SKILL.md", "skills/.dot/%dot/SKILL.md", "skills/.%hid/SKILL.md"),
        *("commands/%c.md", "commands/g/%d.md", "commands/%k/SKILL.md", "commands/%k/%beside.md"),
        *("agents/%e.md", "agents/g/%f.md", "agents/%g.agent.md", "skills/%loose.md"),
    )
    files = sound(*(folder + place.replace("%", tag) for place in places))
    return files | {f"{folder}skills/{tag}low/skill.md": front(f"name: {tag}low\ndescription: Does it.")}


_USUAL = sound("skills/@s/SKILL.md", "commands/@c.md", "agents/@a.md")
_MORE = _USUAL | sound(
    "more/@m/SKILL.md", "more/g/@n/SKILL.md", "orders/@o.md", "orders/g/@p.md", "crew/@w.md"
)
_WORKFLOWS = {
    "workflows/a.js": META % "flow",
    "workflows/g/b.js": META % "nested",
    "workflows/c.mjs": META % "module",
    "workflows/d.js": "const x = 1\n" + META % "late",
    "workflows/e.js": "// Why.\n" + META % "comment",
    "workflows/f.js": "export const meta = { name: '@-terse' }\n",
}

# Each plugin's files, in which `@` is its name. `entry` holds further keys of its entry.
_PLUGINS: dict[str, dict[str, Any]] = {
    "fronts": manifest() | _every_front(),
    "depths": manifest() | _every_depth() | sound("commands/README.md", "agents/README.md"),
    "agentplugin": manifest("plugin.json", **SCHEMA) | _every_depth() | _every_front(),
    "flows": manifest() | _WORKFLOWS,
    "nomanifest": _USUAL,
    "rootskill": manifest() | {"SKILL.md": _FRONTS["other"].replace("%", "@")},
    "rootandskills": manifest() | _USUAL | {"SKILL.md": _FRONTS["other"].replace("%", "@")},
    "dotskills": manifest(skills=".") | _MORE | {"SKILL.md": _FRONTS["other"].replace("%", "@")},
    "dotparent": manifest(skills="./") | _MORE | sound("@top/SKILL.md"),
    "renamed": manifest(name="@-other") | _USUAL,
    "unnamed": {CLAUDE: "{}"} | _USUAL,
    "spaced": manifest(name="@ x") | _USUAL,
    "unparsed": {CLAUDE: '{"name": "@",'} | _USUAL,
    "comma": {CLAUDE: '{"name": "@",}'} | _USUAL,
    "author": manifest(author="Ann") | _USUAL,
    "keywords": manifest(keywords="a") | _USUAL,
    "numbered": manifest(version=1) | _USUAL,
    "skillsparent": manifest(skills="./more/") | _MORE,
    "skillsone": manifest(skills=["./more/@m"]) | _MORE,
    "skillsbare": manifest(skills=["more"]) | _MORE,
    "skillsgone": manifest(skills=["./gone"]) | _MORE,
    "skillsempty": manifest(skills=[]) | _MORE,
    "skillsfile": manifest(skills=["./more/@m/SKILL.md"]) | _MORE,
    "skillsglob": manifest(skills=["./more/*"]) | _MORE,
    "skillsout": manifest(skills=["./../nomanifest/gone"]) | _MORE,
    "skillsup": manifest(skills=["../nomanifest/gone"]) | _MORE,
    "skillsaround": manifest(skills=["./skills/../more"]) | _MORE,
    "skillsobject": manifest(skills=[{"path": "./more"}]) | _MORE,
    "commandsfolder": manifest(commands="./orders") | _MORE,
    "commandsfile": manifest(commands=["./orders/g/@p.md"]) | _MORE,
    "commandsbare": manifest(commands=["orders/@o.md"]) | _MORE,
    "commandsgone": manifest(commands=["./gone.md"]) | _MORE,
    "commandsempty": manifest(commands=[]) | _MORE,
    "commandsskill": manifest(commands=["./more/@m"]) | _MORE,
    "commandsobject": manifest(commands={"@x": {"source": "./orders/@o.md"}, "@y": {"content": "Go."}})
    | _MORE,
    "agentsfile": manifest(agents=["./crew/@w.md", "./agents/g/@v.md"]) | _MORE | sound("agents/g/@v.md"),
    "agentsfolder": manifest(agents="./crew/") | _MORE,
    "agentsgone": manifest(agents=["./gone.md"]) | _MORE,
    "agentsempty": manifest(agents=[]) | _MORE,
    "entrylists": {"entry": {"skills": ["./more"], "commands": ["./orders"], "agents": ["./crew/@w.md"]}}
    | _MORE,
    "entryadds": {"entry": {"skills": ["./more"], "commands": ["./orders"], "agents": ["./crew/@w.md"]}}
    | manifest()
    | _MORE,
    "entrybare": {"entry": {"skills": ["more"]}} | manifest() | _MORE,
    "entryfolder": {"entry": {"agents": ["./crew"]}} | manifest() | _MORE,
    "looseentry": {"entry": {"strict": False, "skills": ["./more"]}} | _MORE,
    "looseboth": {"entry": {"strict": False, "skills": ["./more"]}} | manifest() | _MORE,
    "loosemanifest": {"entry": {"strict": False}} | manifest(commands="./orders") | _MORE,
    "baresource": {"entry": {"source": "baresource"}} | manifest() | _USUAL,
    "gonesource": {"entry": {"source": "./gone"}},
    "described": {"entry": {"description": "Does it."}} | _USUAL,
    "versioned": {"entry": {"version": "1.0.0"}} | _USUAL,
    "filed": {"entry": {"category": "ships"}} | _USUAL,
    "needsgone": manifest(dependencies=["nowhere"]) | _USUAL,
    "needshere": manifest(dependencies=["flows"]) | _USUAL,
    "root": manifest("plugin.json", skills="./more") | _MORE,
    "rootbad": manifest("plugin.json", agents="./agents/") | _MORE,
    "rootrenamed": manifest("plugin.json", name="@-other") | _USUAL,
    "schemalists": manifest("plugin.json", skills="./more", **SCHEMA) | _MORE,
    "schemaandclaude": manifest("plugin.json", **SCHEMA) | manifest(skills="./more") | _MORE,
    "rootandclaude": manifest("plugin.json", skills="./more/g") | manifest(skills="./more/@m") | _MORE,
    "codexfirst": manifest(CODEX, skills="./more/g") | manifest(skills="./more/@m") | _MORE,
    "cursorlast": manifest(CURSOR, skills="./more/g") | manifest(skills="./more/@m") | _MORE,
    "cursoronly": manifest(CURSOR, skills="./more") | _MORE,
    "codexonly": manifest(CODEX) | _MORE,
    "githubfirst": manifest(COPILOT, skills="more/g") | manifest(skills="./more/@m") | _MORE,
    "dotplugin": manifest(".plugin/plugin.json", skills="more/g") | manifest("plugin.json") | _MORE,
    "clash": manifest() | sound("skills/@x/SKILL.md", "commands/@x.md"),
}


# Frontmatter as people really save it.
_SAVED = {
    "bom": "\N{ZERO WIDTH NO-BREAK SPACE}" + _FRONTS["other"],
    "crlf": _FRONTS["other"].replace("\n", "\r\n"),
    "late": "\n" + _FRONTS["other"],
    "open": "---\nname: %-stated\ndescription: Does it.\n\nDo it.\n",
    "tabs": front("name: %-stated\ndescription: Does it.\nmetadata:\n\tkind: a"),
    "twice": front("name: %-stated\ndescription: Does it.\ndescription: Again."),
    "capital": front("Name: %-stated\nDescription: Does it."),
    "example": front("name: %-stated\ndescription: Use it. Examples:\n<example>\nuser: go\n</example>"),
    "folded": front("name: %-stated\ndescription: >\n  Use when: it rains."),
}


def _marketplace(plugins: dict[str, dict[str, Any]], place: str = ".claude-plugin", **fields: Any) -> Files:
    files, entries = {}, []
    for name, plugin in plugins.items():
        plugin = json.loads(json.dumps(plugin, ensure_ascii=False).replace("@", name).replace("＠", "@"))
        entries.append({"name": name, "source": f"./{name}", **plugin.pop("entry", {})})
        files |= {f"{name}/{path}": text for path, text in plugin.items()}
    marketplace = {"name": "harbour", "owner": {"name": "o"}, "plugins": entries, **fields}
    return files | {f"{place}/marketplace.json".lstrip("/"): json.dumps(marketplace, indent=1)}


def _random_plugin(dice: random.Random) -> dict[str, Any]:
    files: Files = {}
    for number in range(dice.randint(2, 9)):
        folder = dice.choice(["skills", "skills", "more", "commands", "orders", "agents", "crew"])
        word = f"@{'abcdefghi'[number]}"
        path = f"{folder}/{dice.choice(['', '', 'g/', 'g/h/'])}{word}"
        path += "/SKILL.md" if folder in ("skills", "more") else ".md"
        files[path] = _FRONTS[dice.choice(["other"] * 12 + list(_FRONTS))].replace("%", word)

    def lists() -> dict[str, Any]:
        chosen = {}
        for key, folders in (("skills", "skills more"), ("commands", "commands orders"), ("agents", "crew")):
            held = [PurePosixPath(path) for path in files if path.partition("/")[0] in folders.split()]
            places = sorted({str(each) for path in held for each in (path, *path.parents[:-1])})
            if places and dice.random() < 0.35:
                picked = dice.sample(places, min(len(places), dice.randint(1, 2)))
                chosen[key] = [dice.choice(["./"] * 9 + [""]) + each for each in picked]
        return chosen

    manifests: Files = {}
    for place in dice.sample(
        [CLAUDE] * 6 + [CODEX, CURSOR, COPILOT, "plugin.json"], dice.choice([0, 1, 1, 2])
    ):
        manifests |= manifest(place, **lists())
    entry = (lists() if dice.random() < 0.3 else {}) | ({"strict": False} if dice.random() < 0.15 else {})
    return {"entry": entry} | files | manifests


def random_layout(seed: int) -> Files:
    dice = random.Random(seed)
    return _marketplace({f"p{seed}x{number}": _random_plugin(dice) for number in range(25)})


def small_layouts() -> dict[str, Files]:
    one = manifest() | _USUAL
    homes = (".claude", ".agents", ".codex", ".github", ".opencode", ".cursor")
    project = {f".claude/{path}": text.replace("@", "w") for path, text in _WORKFLOWS.items()}
    for home in homes:
        project |= _every_depth(f"{home}/", home[1:])
    for home in (".claude", ".opencode"):
        project |= {
            path: text.replace("@", "own").replace("＠", "@")
            for path, text in _every_front(f"{home}/", home[1:]).items()
            # One agent or command with such frontmatter stops OpenCode from starting.
            if not (home == ".opencode" and path.endswith(("-listed.md", "-broken.md")))
        }
    project |= {path: text.replace("@", "own") for path, text in _every_front(".agents/", "agents").items()}
    project |= sound(".claude/skills/synced/SKILL.md", ".github/prompts/ask.prompt.md")
    project |= sound(".opencode/skill/one/SKILL.md", ".opencode/agent/two.md", ".opencode/command/three.md")
    shared = sound(
        "skills/a/SKILL.md", "skills/b/SKILL.md", "skills/c/SKILL.md", "commands/d.md", "agents/e.md"
    )
    sharers = {
        "first": {"entry": {"source": "./", "skills": ["./skills/a"], "strict": False}},
        "second": {"entry": {"source": ".", "skills": ["./skills/b"]}},
    }
    rooted = {"a": {"entry": {"source": "a"}}, "b": {"entry": {"source": "./b"}}}
    places = ("", ".plugin", ".github/plugin", ".agents/plugins", ".claude-plugin", ".cursor-plugin")
    layouts = {
        "plugins": _marketplace(_PLUGINS),
        "project": project,
        "as-saved": _marketplace(
            {
                "saved": manifest() | _every_front(fronts=_SAVED),
                "unnamed": {CODEX: '{"version": "1.2.0"}'} | _USUAL,
                "bom": {CLAUDE: "\N{ZERO WIDTH NO-BREAK SPACE}" + manifest()[CLAUDE]} | _USUAL,
            }
        ),
        "shared-source": _marketplace(sharers) | shared,
        "whole-source": _marketplace({"whole": {"entry": {"source": "./"}}}) | shared,
        "project-in-plugin": {CLAUDE: '{"name": "p"}'}
        | sound(".agents/skills/a/SKILL.md", ".claude/skills/b/SKILL.md"),
        "plugin-root": _marketplace(rooted, metadata={"pluginRoot": "./all"})
        | {
            f"all/{path}": text for path, text in _marketplace({"a": one, "b": one}).items() if path[0] != "."
        },
        "reserved-name": _marketplace({"a": one}, name="Agent-Skills"),
        "spaced-name": _marketplace({"a": one}, name="the harbour"),
        "local-source": _marketplace(
            {"a": {"entry": {"source": {"source": "local", "path": "./a"}}} | one, "b": one}
        ),
        "bad-email": _marketplace({"a": one}, owner={"name": "o", "email": "o"}),
        "empty-email": _marketplace({"a": one}, owner={"name": "o", "email": ""}),
        "npm-source": _marketplace({"a": one, "b": {"entry": {"source": {"source": "npm", "package": "b"}}}}),
        "no-owner": _marketplace({"a": one}, owner=None),
        "codex-plugin-marketplace": _marketplace({"a": one}, ".codex-plugin"),
    }
    for skipped in range(len(places)):
        layouts[f"marketplaces-{skipped}"] = {
            path: text
            for number, place in list(enumerate(places))[skipped:]
            for path, text in _marketplace({f"m{number}": one}, place).items()
        }
    return layouts


def all_layouts() -> dict[str, Files]:
    return small_layouts() | {f"seed-{seed}": random_layout(seed) for seed in (1, 2)}


def write(files: Files, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode())
