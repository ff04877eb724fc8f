"""A tree never differs from itself, however git has checked it out and whatever git ignores in it."""

import hashlib
import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest

import skillgraph
from tests.support import skill

pytestmark = pytest.mark.skipif(os.name == "nt" or not shutil.which("git"), reason="needs git and links")

NAMES = ["draw", "paint", "frame-it"]
HOMES = ["skills", "kits/art/skills", "kits/art/extensions/x/skills", "kits/old/skills", "module/skills"]
PATHS = [
    *(f"references/{name}" for name in ("a.md", "b.md#b", "gone.md", "local.md", "empty/")),
    *("assets/logo.png", "assets/local.md", "../paint/SKILL.md", "../local/SKILL.md"),
    *(f"../../../../{path}" for path in ("shared/b.md#b", "build/x.md", "module/skills/draw/SKILL.md")),
    "../../../../.claude/skills/local/SKILL.md",
]
FORMS = ["See `{}`.", "[It]({})", "- `${{CLAUDE_SKILL_DIR}}/{}`", "@./{}", "Read {} first."]
CALLS = ["Run `/{}`.", 'Skill(skill="{}")', "Use the `art:{}` skill.", "Requires: {}"]
ATTRIBUTES = ["* text eol=crlf", "*.md ident", "a.md text working-tree-encoding=UTF-16", "*.md export-ignore"]
LINKS = {
    ".claude/skills": "kits/art/skills",
    "kits/art/.agents/skills": "kits/art/skills",
    "kits/art/skills/draw/assets": "shared",
    "kits/art/skills/paint/assets": "kits/old/pictures",
    "kits/art/skills/built": "build/built",
    "kits/art/skills/borrowed": "module/skills/draw",
    "kits/old/skills/shared": "skills/paint",
    "kits/old/skills/nowhere": "gone",
}


def git(*arguments):
    settings = [
        "user.name=T",
        "user.email=t@example.org",
        "commit.gpgsign=false",
        "protocol.file.allow=always",
    ]
    options = [word for setting in settings for word in ("-c", setting)]
    subprocess.run(["git", *options, *map(str, arguments)], check=True, capture_output=True)


def commit(folder="."):
    for line in ("init", "add .", "commit --allow-empty -m one"):
        git("-C", folder, *line.split())


def some(chance, items):
    return [item for item in items if chance.random() < 0.6]


def committed_files(chance):
    files = {".gitignore": "local*\nbuild\n", "module/.gitignore": "local*\n"}
    files[".gitattributes"] = "\n".join(some(chance, ATTRIBUTES))
    files["skillgraph.toml"] = 'workflow.chains = [["draw", "gone"]]'
    files["kits/art/.claude-plugin/plugin.json"] = {"name": "art"}
    for folder in ("shared", "kits/old/pictures"):
        files |= {f"{folder}/logo.png": b"\x89PNG\0", f"{folder}/b.md": "# B\n"}
    for home in HOMES:
        for name in [NAMES[0], *some(chance, NAMES[1:])]:
            lines = [form.format(path) for path in chance.sample(PATHS, 5) for form in some(chance, FORMS)]
            lines += [form.format(chance.choice([*NAMES, "local", "built"])) for form in some(chance, CALLS)]
            files[f"{home}/{name}/SKILL.md"] = skill(name, "\n\n".join(["$Id$", *lines]))
            files |= dict.fromkeys(some(chance, [f"{home}/{name}/references/b.md"]), "# B\n$Id$\n")
            files |= dict.fromkeys(some(chance, [f"{home}/{name}/references/a.md"]), "# A\n".encode("utf-16"))
    return files


def add_what_git_does_not_see(chance):
    folders = [f"{home}/local" for home in HOMES] + ["build/built"]
    files = {f"{folder}/SKILL.md": skill(Path(folder).name, "[Dead](gone.md)") for folder in folders}
    files |= {f"{home}/draw/references/local.md": "[Dead](gone.md)" for home in HOMES}
    files |= {"build/x.md": "", "shared/local.md": "[Dead](gone.md)", "kits/old/pictures/local.md": ""}
    for path in some(chance, files):
        if not path.startswith("module/") or Path("module/.git").exists():
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            Path(path).write_text(files[path])
    for home in some(chance, HOMES[:-1]):
        Path(home, "draw/references/empty").mkdir(parents=True)


def changes(root):
    result = skillgraph.diff("HEAD", root=root, all_parts=True, heuristic=True)
    return [
        *((change.id, change.status, change.aspects) for change in result.parts),
        *(edge.id for edge in (*result.added_edges, *result.removed_edges)),
        *map(str, (*result.new_findings, *result.fixed_findings, *result.flows)),
        *({result.tokens_after} - {result.tokens_before}),
    ]


@pytest.mark.parametrize("seed", range(12))
def test_a_clone_does_not_differ_from_its_commit(write, project, monkeypatch, seed):
    chance, clone = random.Random(seed), project.parent / "clone"
    write(committed_files(chance))
    for link in some(chance, LINKS):
        Path(link).parent.mkdir(parents=True, exist_ok=True)
        target = LINKS[link]
        os.symlink(
            clone / target if chance.random() < 0.3 else os.path.relpath(target, Path(link).parent), link
        )
    commit("module")
    git("init")
    git("submodule", "add", project / "module", "module")
    commit()
    options = [f"-ccore.autocrlf={chance.random() < 0.5}", f"-ccore.symlinks={chance.random() < 0.8}"]
    git("clone", *options, *some(chance, ["--recurse-submodules"]), project, clone)
    monkeypatch.chdir(clone)
    if chance.random() < 0.3:
        git("sparse-checkout", "set", "--no-cone", "/*", "!paint")
    add_what_git_does_not_see(chance)
    for root in (".", "kits", "kits/art"):
        assert changes(root) == [], root

    # The same comparison does see an edit, and a file that is new.
    with open("kits/art/skills/draw/SKILL.md", "a") as file:
        file.write("\nMore.")
    Path("kits/art/skills/draw/new.txt").write_text("New.")
    assert any("body" in each[-1] and "new.txt (added)" in each[-1] for each in changes("kits"))


def test_a_name_that_leads_to_two_places_breaks_in_neither(write):
    lines = [f"- `${{CLAUDE_SKILL_DIR}}/references/{name}-tips.md`" for name in "abcd"]
    write({f"skills/draw/references/{name}-tips.md": "# Tips" for name in "abcd"})
    write({"skills/draw/SKILL.md": skill("draw")})
    write(
        {"more/x/skills/draw/SKILL.md": skill("draw", "\n".join(["See `references/a-tips.md`.", "", *lines]))}
    )
    commit()
    assert changes(".") == []


def test_a_skill_in_large_file_storage_is_the_same_and_no_filter_is_run(write):
    text = skill("draw", "Draw.")
    digest = hashlib.sha256(text.encode()).hexdigest()
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize {len(text)}\n"
    write({".gitattributes": "*.md filter=lfs", "skills/draw/SKILL.md": pointer, "skills/draw/a.md": "A"})
    commit()
    write({"skills/draw/SKILL.md": text})
    os.utime("skills/draw/a.md", (1, 1))
    for key, value in {"clean": "touch ran", "process": "touch ran", "required": "true"}.items():
        git("config", f"filter.lfs.{key}", value)
    assert changes(".") == []
    assert not Path("ran").exists()


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_is_told_to_overlook_is_a_change(write, flag):
    write({"skills/draw/SKILL.md": skill("draw", "Draw.")})
    commit()
    git("update-index", flag, "skills/draw/SKILL.md")
    write({"skills/draw/SKILL.md": skill("draw", "Sketch.")})
    assert changes(".")[0] == ("project/draw", "changed", ("body",))
