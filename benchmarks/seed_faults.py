"""Seeds faults into copies of repositories, and counts how many `check` reports.

    python benchmarks/seed_faults.py REPOSITORY...

Plain patterns choose the places, and not skillgraph, so that it can miss. A fault is found if there is a new
error or warning that names it. The repositories themselves are left as they are.
"""

import random
import re
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import skillgraph

_EACH_KIND = 2
_NOT_SHIPPED = re.compile(r"(?:^|/)(?:tests?|evals|fixtures|examples?|templates?|archive|node_modules)/")


class Fault(NamedTuple):
    """`files` get a new text, or with None are taken away. A finding must have `word`."""

    kind: str
    files: dict[Path, str | None]
    word: str


def faults_for(root: Path) -> Iterator[Fault]:
    def texts(name: str) -> dict[Path, str]:
        files = (each for each in sorted(root.rglob(name)) if each.is_file() and not each.is_symlink())
        shipped = (each for each in files if not _NOT_SHIPPED.search(each.relative_to(root).as_posix()))
        return {each: each.read_text("utf-8", "replace") for each in shipped}

    skills = {file: re.sub(r"(?s)```.*?```", "", text) for file, text in texts("SKILL.md").items()}
    for file, text in skills.items():
        name = file.parent.name
        call = re.compile(rf"""`{re.escape(name)}` skill|[Rr]un `/([\w-]+:)?{re.escape(name)}`""")
        if any(call.search(other) for path, other in skills.items() if path.parent.name != name):
            twins = (each for each in skills if each.parent.name == name)
            yield Fault("a deleted skill that is called", dict.fromkeys(twins), name)
        for kind, pattern in (
            ("a deleted file that is linked", r"\]\(([\w./-]+\.md)[)#]"),
            ("a deleted file named in backticks", r"(?<!\[)`((?:references|scripts)/[\w./-]+\.\w+)`"),
        ):
            for path in dict.fromkeys(re.findall(pattern, text)):
                if (target := file.parent / path).is_file() and target.name != "SKILL.md":
                    yield Fault(kind, {target: None}, target.name)
        whole = file.read_text("utf-8", "replace")
        added = f'{whole}\n\n## Finish\n\nCall Skill(skill="seeded-absent").\n'
        yield Fault("a call to no skill", {file: added}, "seeded-absent")
        yield Fault("no frontmatter", {file: whole.partition("\n---\n")[2]}, "frontmatter")
    for file, text in texts("hooks.json").items():
        for path in dict.fromkeys(re.findall(r"PLUGIN_ROOT\}[\\\"]*/([\w./-]+\.\w+)", text)):
            if (target := file.parent.parent / path).is_file():
                yield Fault("a deleted script of a hook", {target: None}, target.name)
    for file, text in texts(".claude-plugin/plugin.json").items():
        yield Fault("a manifest that is cut short", {file: text.rstrip()[:-1]}, "manifest")
    for file, text in texts(".claude-plugin/marketplace.json").items():
        for source in re.finditer(r'"source": *"\./[^"]+', text):
            moved = f"{text[: source.end()].rstrip('/')}-seeded{text[source.end() :]}"
            yield Fault("an entry with a wrong source", {file: moved}, "-seeded")


def loud_findings(root: Path) -> set[skillgraph.Finding]:
    return {each for each in skillgraph.check(skillgraph.load_catalog(root)) if each.severity != "info"}


def severity_given(root: Path, fault: Fault, before: set[skillgraph.Finding]) -> str:
    saved = {file: (file.read_bytes(), file.stat().st_mode) for file in fault.files}
    for file, text in fault.files.items():
        if text is None:
            file.unlink()
        else:
            file.write_text(text, "utf-8")
    new = {each.severity for each in loud_findings(root) - before if fault.word in each.message}
    for file, (data, mode) in saved.items():
        file.write_bytes(data)
        file.chmod(mode)
    return min(new, default="missed")


def main(repositories: list[str]) -> None:
    results: dict[str, Counter[str]] = {}
    for repository in map(Path, repositories):
        with tempfile.TemporaryDirectory() as folder:
            root = shutil.copytree(repository, Path(folder, repository.name), symlinks=True)
            before, faults = loud_findings(root), list(faults_for(root))
            random.Random(repository.name).shuffle(faults)
            for kind in sorted({each.kind for each in faults}):
                for fault in [each for each in faults if each.kind == kind][:_EACH_KIND]:
                    severity = severity_given(root, fault, before)
                    results.setdefault(kind, Counter())[severity] += 1
                    if severity == "missed":
                        print(f"Missed {kind}: {next(iter(fault.files)).relative_to(folder)}", flush=True)
    for kind, counts in sorted(results.items()):
        print(f"{kind}: {counts['error']} errors, {counts['warning']} warnings, {counts['missed']} missed")


if __name__ == "__main__":
    main(sys.argv[1:])
