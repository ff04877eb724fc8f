"""Commands and agents that are not Markdown, as documents: their prompts stand where they do in the file."""

import re
from typing import Any

from skillgraph import limits
from skillgraph.catalog.settings import load_toml
from skillgraph.files.text import UnreadableError, read_text
from skillgraph.model.document import Document, KeyPath, as_text
from skillgraph.model.finding import Finding

# A key and its text, in each of TOML's four kinds of quotes.
_TOML_TEXT = (
    r"""(?ms)^[ \t]*["']?([\w-]+)["']?[ \t]*=[ \t]*"""
    r"""(?:"{3}((?:\\.|[^\\])*?)"{3}(?!")|'{3}(.*?)'{3}(?!')|"((?:\\.|[^"\\])*+)"|'([^']*+)')"""
)
# Of Gemini's commands and of Codex's agents. The rest of an agent's file may hold a server's secrets.
_PROMPT_KEYS = ("prompt", "developer_instructions")
_TOML_FIELDS = ("name", "description", "model", *_PROMPT_KEYS)
_JS_TEXT = r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+"|`(?:\\.|[^`\\])*+`"""
_META = r"(?s)(?:\s|//[^\n]*+|/\*(?>.*?\*/))*+export\s+const\s+meta\s*=\s*\{"
_META_TOKEN = rf"""(?s)["']?\b(\w++)["']?\s*:\s*({_JS_TEXT})|{_JS_TEXT}|//[^\n]*+|[{{}}]"""
_LONGEST_META = 20_000
# What is kept of a script. Strings, comments and patterns are matched too, so that nothing inside them is.
_SCRIPT_TOKEN = (
    r"""(?P<kept>["']?\bagentType["']?\s*:\s*["'`][\w:.-]+["'`]|(?<![\w.])agent\s*\("""
    r"""|(?:(?<![\w.])phase\s*\(|["']?\bphase["']?\s*:)\s*(?P<quote>["'`])"""
    r"""(?:\\.|(?!(?P=quote)|\$\{)[^\\\n]){1,200}(?P=quote)(?=\s*[,)}]))"""
    r"""|'(?:\\.|[^'\\\n])*+'|"(?:\\.|[^"\\\n])*+"|`(?:\\(?s:.)|[^`\\])*+`|\\.|//.*|/\*(?s:.*?)(?:\*/|\Z)"""
    r"|[=(,:!&|?] *+/(?![/*])(?:\\.|[^/\\\n])++/"
)


def toml_document(file: str, path: str) -> tuple[Document, list[Finding]]:
    """The name, description and prompt, with the rest blanked. Raises UnreadableError."""
    text, faults = read_text(file, path, limits.MARKDOWN_BYTES)
    try:
        table = load_toml(text, path)
    except UnreadableError as error:
        # It stays a part, so that each reference to it is not reported too.
        return Document(path, b""), [*faults, error.finding]
    fields = {key: value for key in _TOML_FIELDS if (value := as_text(table.get(key)))}
    shown, starts = re.sub("[^\n]", " ", text), {}
    for found in re.finditer(_TOML_TEXT, text):
        if found[1] not in fields or found[1] in starts:
            continue
        starts[found[1]] = found.start()
        if found[1] in ("name", "description", *_PROMPT_KEYS):
            start, end = found.span(found.lastindex or 0)
            # Plain spaces before it would make Markdown read the first line as code.
            filler = " " if text[start : start + 1] == "\n" else "\N{NO-BREAK SPACE}"
            shown = shown[: found.start()] + filler * (start - found.start()) + text[start:end] + shown[end:]
    prompt_at = max(starts.get(key, 0) for key in _PROMPT_KEYS)
    body_start = prompt_at if starts.get("description", 0) < prompt_at else 0
    lines: dict[KeyPath, int] = {(key,): text.count("\n", 0, start) + 1 for key, start in starts.items()}
    return Document(path, shown.encode(), body_start, fields, lines), faults


def workflow_document(file: str, path: str) -> tuple[Document, list[Finding]]:
    """A script's `meta` as fields, and only its name, phases and agents as text. Raises UnreadableError."""
    text, faults = read_text(file, path, limits.MARKDOWN_BYTES)
    fields: dict[str, Any] = {}
    lines: dict[KeyPath, int] = {}
    phases: list[dict[str, str]] = []
    shown, body_start = list(re.sub("[^\n]", " ", text)), 0
    depth, meta = 1, re.match(_META, text)
    for token in re.compile(_META_TOKEN).finditer(text, meta.end(), _LONGEST_META) if meta else ():
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if not depth:
            break
        key, value = token[1], re.sub(r"\\(\W)", r"\1", (token[2] or "")[1:-1])
        if depth == 1 and key in ("name", "description"):
            fields[key] = value
            lines[key,] = text.count("\n", 0, token.start()) + 1
            if key == "name":  # It stands as frontmatter does, where a rename finds it.
                shown[token.start() : token.end()], body_start = token[0], token.end()
        elif depth == 2 and token[0] == "{":
            phases.append({})
        elif depth == 2 and key in ("title", "detail") and value:
            phases[-1][key] = value
            if key == "title":
                number = sum("title" in each for each in phases) - 1
                lines["phases", number] = text.count("\n", 0, token.start()) + 1
    if phases := [each for each in phases if "title" in each]:
        fields["phases"] = phases
    for token in re.finditer(_SCRIPT_TOKEN, text):
        if token["kept"]:
            shown[token.start() : token.end()] = token[0]
    kept = "".join(shown)
    return Document(path, kept.encode() if kept.strip() else b"", body_start, fields, lines), faults
