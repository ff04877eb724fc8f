"""Seeded kits that are as hard to read as real ones.

The sizes and shares follow 1,000 public skills: about 8 kB each, two in three with characters beyond ASCII,
some 20 code spans, 5 fences and 13 references a file, and between two and three dead references.

python -m benchmarks.generate FOLDER 1000
"""

import random
import sys
from pathlib import Path

SKILL_BYTES = 7000
KIT_SIZE = 50

_VERBS = "audit build check deploy draft index merge migrate plan profile review scan sync test trace tune"
_NOUNS = (
    "api billing cache config cluster dataset docs events ledger logs model queue report schema search ui"
)
_WORDS = f"""{_VERBS} {_NOUNS} the a an of to and with for when each before after that this from into is are
should never always first then user change result error value file request step output input limit version
small clear existing failing every new safe slow keep write read run give find report avoid prefer""".split()
_LANGUAGES = ["python"] * 6 + ["bash"] * 5 + [""] * 5
_LANGUAGES += ["yaml", "typescript", "json", "markdown", "sql", "csharp"]
_CODE = {
    "python": 'def {0}_{1}({2}, limit={n}):\n    rows = load("{1}", timeout={n})\n'
    "    return [r for r in rows if r.{2}]",
    "bash": '# {0} the {1}\n{0} --{1} "$HOME/{2}" --limit {n} | tee {2}.log',
    "yaml": "{0}:\n  name: {1}-{2}\n  replicas: {n}\n  enabled: true",
    "typescript": "export async function {0}({1}: string) {{\n"
    "  return await client.{2}({{ id: {1}, n: {n} }});\n}}",
    "json": '{{"{0}": {{"{1}": {n}, "{2}": ["a", "b"]}}}}',
    "": "{0} → {1} → {2} ({n})  # see {0}",
    "markdown": "## {0} {1}\n- **{2}**: [{n}]({1}.md)",
    "sql": "SELECT {0}, count(*) FROM {1} WHERE {2} > {n} GROUP BY 1;",
    "csharp": "public async Task<int> {0}(string {1}) => await _{2}.CountAsync({n});",
}


def generate(root: Path, size: int, seed: int = 1) -> None:
    """Write `size` skills in plugins of 50. Two in five state a workflow, and one in three has a guide."""
    chance = random.Random(seed)
    names = [f"{chance.choice(_VERBS.split())}-{chance.choice(_NOUNS.split())}-{n}" for n in range(size)]
    for start in range(0, size, KIT_SIZE):
        kit, siblings = f"kit-{start // KIT_SIZE}", names[start : start + KIT_SIZE]
        _write(root / kit / ".claude-plugin/plugin.json", f'{{"name": "{kit}", "version": "1.0.0"}}\n')
        for index, name in enumerate(siblings):
            has_guide = chance.random() < 1 / 3
            folder = root / kit / "skills" / name
            far = chance.randrange(size)
            mentioned = [f"{kit}:{chance.choice(siblings)}", f"kit-{far // KIT_SIZE}:{names[far]}"]
            _write(folder / "SKILL.md", _skill(chance, siblings, index, mentioned, has_guide))
            if has_guide:
                _write(
                    folder / "references/guide.md", _fill(chance, "# Guide\n\n## Details\n", SKILL_BYTES // 2)
                )


def _skill(
    chance: random.Random, siblings: list[str], index: int, mentioned: list[str], has_guide: bool
) -> str:
    name = siblings[index]
    before, after = siblings[max(0, index - 4) : index], siblings[index + 1 : index + 5]
    text = f"---\nname: {name}\ndescription: {_sentence(chance)} Use when {_sentence(chance).lower()}\n"
    text += f"category: {name.split('-')[1]}\ntags: [{', '.join(chance.sample(_NOUNS.split(), 3))}]\n"
    if before and chance.random() < 0.1:
        text += f"metadata:\n  workflow:\n    follows: [{chance.choice(before)}]\n"
    text += f"---\n\n# {name}\n\n{_sentence(chance)} Start with `{mentioned[0]}`.\n"
    if chance.random() < 0.3:
        text += f"For the rest, use {mentioned[1]} or the `{chance.choice(siblings)}` skill.\n"
    if has_guide:
        text += "\nRead the [guide](references/guide.md#details) first.\n"
    if chance.random() < 0.7:
        text += f"\n> ⚠️ {_sentence(chance)} — {_sentence(chance)}\n"
    if chance.random() < 0.15:
        text += "".join(f"\n## Step {n}: {_words(chance, 3)}\n\n{_sentence(chance)}\n" for n in range(1, 6))
    text = _fill(chance, text, SKILL_BYTES - 400) + _references(chance, siblings)
    if before and after and chance.random() < 0.4:
        text += f"\n## Workflow Position\n\n**Typically follows:** `/{chance.choice(before)}` (when ready)\n"
        text += f"**Typically precedes:** `/{after[0]}`, `/{after[-1]}`\n"
    return text


def _references(chance: random.Random, siblings: list[str]) -> str:
    """Names in prose, paths into the user's project, and files that are not there."""
    text = f"\n## Resources\n\nOnce {chance.choice(siblings)} has run, edit `src/{_slug(chance)}.py`.\n"
    text += f"Settings are in `{_slug(chance)}.json`, `.env.local` and `{_slug(chance)}/README.md`.\n\n"
    for _ in range(chance.choice([0, 0, 0, 2, 3, 5, 7])):
        path = f"references/{_slug(chance)}.md"
        written = f"[{_words(chance, 2)}]({path})" if chance.random() < 0.3 else f"`{path}`"
        text += f"- See {written}: {_sentence(chance)}\n"
    return text + (f"\nRun `/{_slug(chance)}` if it fails.\n" if chance.random() < 0.1 else "")


def _slug(chance: random.Random) -> str:
    return "-".join(chance.sample(_NOUNS.split(), 2))


def _fill(chance: random.Random, text: str, size: int) -> str:
    while len(text) < size:
        text += f"\n{chance.choice(['##', '###'])} {_words(chance, 3).capitalize()}\n\n"
        text += " ".join(_sentence(chance) for _ in range(chance.randint(1, 3))) + "\n\n"
        text += chance.choice([_fence, _fence, _fence, _table, _bullets, _bullets, _bullets, _bullets])(
            chance
        )
    return text


def _fence(chance: random.Random) -> str:
    language = chance.choice(_LANGUAGES)
    pieces = (
        _CODE[language].format(*chance.sample(_NOUNS.split(), 3), n=chance.randrange(999)) for _ in range(4)
    )
    return f"```{language}\n" + "\n".join(pieces) + "\n```\n"


def _table(chance: random.Random) -> str:
    rows = (f"| `{_words(chance, 1)}` | {_words(chance, 5)} | {chance.randrange(99)} |\n" for _ in range(4))
    return "| Name | Meaning | Limit |\n|---|---|---|\n" + "".join(rows)


def _bullets(chance: random.Random) -> str:
    return "".join(f"- **{_words(chance, 2).capitalize()}**: {_words(chance, 8)}\n" for _ in range(4))


def _sentence(chance: random.Random) -> str:
    return _words(chance, chance.randint(7, 15)).capitalize() + "."


def _words(chance: random.Random, number: int) -> str:
    return " ".join(chance.choices(_WORDS, k=number))


def _write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    generate(Path(sys.argv[1]), int(sys.argv[2]))
