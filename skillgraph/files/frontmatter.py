"""Reading frontmatter as people really save it, and repairing what does not parse."""

import re
from contextlib import suppress
from itertools import takewhile
from typing import Any, NamedTuple

from frontmatter.default_handlers import BaseHandler

from skillgraph import limits
from skillgraph.files.text import UnreadableError
from skillgraph.files.yaml_data import YamlData, load_yaml, single_quoted
from skillgraph.model.document import KeyPath
from skillgraph.model.finding import Finding
from skillgraph.model.rules import files as file_rules
from skillgraph.model.rules import kits as rules
from skillgraph.wording import shorten

_CORE_KEYS = frozenset({"name", "description", "metadata", "tags", "category"})
_OPEN_QUOTE = re.compile(r"""\n[\w-]++: +(?:"(?:[^"\\]++|\\[\s\S])*+|'(?:[^']++|'')*+)\Z""")
# Authors mean these brackets as text, as in `argument-hint: [env] [tag]`.
_BRACKETED_TEXT = re.compile(r"(?m)^(name|description|when_to_use|argument-hint):[ \t]+([\[{].*[\]}])[ \t]*$")
_CUT_DESCRIPTION = re.compile(r"""(?m)^description:[ \t]+([^\s"'>|#].*?)[ \t]#(.*)""")
_ENTRY = re.compile(r"( *(?:- +)?)([\w.-]+):(?:[ \t]+|$)(.*)")
_ITEM = re.compile(r"( *- +)()(.*)")
_TIGHT_KEY = re.compile(r"^([A-Za-z][\w-]*)(?:：[ \t]*|:(?=[^\s/]))")
# Quotes around the whole, as in `'It's "done"'`, and not those of `"one" or "two"`. It has no escapes.
_WRAPPED = re.compile(r"""(["'])(?!.*(?:\\|''))(?:(?!\1).)*(?:\1(?=\w).*)?\1""", re.DOTALL)
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")
# A line's indent, its `- ` and `key: `, and the value after them.
_STRUCTURE = re.compile(r"(\s*)((?:-\s+)*(?:([\w.-]+):(?:\s+|$))?)(.*)")
_MOST_REPORTED = 20
# Under any other key, a value that does not parse may be a list or a mapping with a slip in it.
_TEXT_ENTRY = re.compile(r"(?i)(name|description|when_to_use|argument-hint|compatibility)(:[ \t]+)(\S.*)")


class Frontmatter(NamedTuple):
    """The fields of a file, the line of each, and the offset where the body starts."""

    fields: dict[str, Any]
    lines: dict[KeyPath, int]
    body_start: int
    findings: list[Finding]


def read_frontmatter(text: str, path: str) -> Frontmatter:
    """The frontmatter of a text with `\\n` line ends. A file with none has no fields and no findings."""
    if not text.lstrip().startswith("---"):
        return Frontmatter({}, {}, 0, [])
    handler = _Handler(path)
    # A boundary that starts with a line end is found several times faster than one that starts with `^`.
    marked = "\n" + text.lstrip()
    if not handler.detect(marked):
        return Frontmatter({}, {}, 0, [])
    handler.first_line = text.count("\n", 0, len(text) - len(marked) + 1) + 2
    block, body = handler.split(marked)
    fields = handler.load(block[1:] + "\n")
    return Frontmatter(fields, handler.lines, len(text) - len(body) + body.startswith("\n"), handler.findings)


class _Handler(BaseHandler):
    """Keeps what the library's handler loses: lines, the text as written, and why a block is unreadable."""

    FM_BOUNDARY = re.compile(r"\n(?:---+|\.\.\.)[^\S\n]*(?=\n|\Z)")

    def __init__(self, path: str) -> None:
        super().__init__()
        self.lines: dict[KeyPath, int] = {}
        self.findings: list[Finding] = []
        self.first_line = 2
        self._path = path

    def split(self, text: str) -> tuple[str, str]:
        """The block and the body, each from the line end before it."""
        try:
            block, body = super().split(text)
        except ValueError:
            message = "The frontmatter is never closed; it was read up to the first blank line."
            self.findings.append(
                rules.FRONTMATTER_RECOVERED.at(self._path, self.first_line - 1, message, "End it with ---.")
            )
            block, blank, body = text[1:].partition("\n")[2].partition("\n\n")
            return "\n" + block, blank + body
        if _OPEN_QUOTE.search(block):
            # That `---` stands inside a quoted value, if the block parses up to the next one.
            with suppress(ValueError, UnreadableError):
                more, rest = super().split("\n---" + body)
                start = text.index("\n", 1)
                longer = text[start : len(text) - len(body) + len(more)]
                load_yaml(longer.replace("\n---", "\n ---"), "")
                return longer, rest
        return block, body

    def load(self, fm: str) -> dict[str, Any]:
        try:
            data = self._parse(fm)
        except UnreadableError as error:
            self.findings.append(error.finding)
            return {}
        if not isinstance(data.value, dict):
            if data.value:
                message = "The frontmatter is not a set of `key: value` lines, so it was not read."
                self.findings.append(rules.FRONTMATTER_MISSING.at(self._path, self.first_line, message))
            return {}
        self.lines = data.lines
        # Dialogue in a description's `<example>` reads as keys. That is one fault, and has its finding.
        for key, line in data.repeats:
            if self.findings and _is_in_a_tag(fm, line - self.first_line):
                continue
            message = f"The key '{key}' is given twice; the last value is used."
            self.findings.append(
                rules.FRONTMATTER_REPEAT.at(self._path, line, message, "Remove one of them.")
            )
        self._restore_capitalised_keys(data.value)
        if "#" in fm:
            self._restore_cut_description(fm, data.value)
        if self.findings:
            lines = fm.split("\n")
            self.findings = [with_mend(each, lines, self.first_line, data.value) for each in self.findings]
        return data.value

    def _parse(self, block: str) -> YamlData:
        if len(block) > limits.FRONTMATTER_CHARACTERS:
            message = (
                f"The frontmatter was not read: it is over {limits.FRONTMATTER_CHARACTERS:,} characters."
            )
            raise UnreadableError(file_rules.OVER_LIMIT.at(self._path, self.first_line, message))
        if "\u00a0" in block or "\u3000" in block:
            block, findings = with_plain_spaces(block, self._path, self.first_line)
            self.findings += findings
        if "[" in block or "{" in block:
            block = _BRACKETED_TEXT.sub(lambda match: f"{match[1]}: {single_quoted(match[2])}", block)
        if "\n---" in block:
            block = block.replace("\n---", "\n ---")
        try:
            data = load_yaml(block, self._path, first_line=self.first_line)
        except UnreadableError as error:
            if error.finding.code != file_rules.SYNTAX.code:
                raise
            failure = error.finding
        else:
            # `name:plan` and `name：plan` parse, but as one long text.
            if not (isinstance(data.value, str) and re.match(r"[\w-]+[:：]", block)):
                return data
            failure = file_rules.SYNTAX.at(self._path, self.first_line, "Not valid YAML.")

        data, findings = recover(block, self.first_line, failure)
        self.findings += findings
        return data

    def _restore_capitalised_keys(self, fields: dict[str, Any]) -> None:
        for key in [key for key in fields if not key.islower() and key.lower() in _CORE_KEYS]:
            fields.setdefault(key.lower(), fields[key])
            line = self.lines.setdefault((key.lower(),), self.lines.get((key,), self.first_line))
            message = f"Agents read only '{key.lower()}', not '{key}'."
            self.findings.append(rules.FRONTMATTER_RECOVERED.at(self._path, line, message, "Use lower case."))

    def _restore_cut_description(self, block: str, fields: dict[str, Any]) -> None:
        cut = _CUT_DESCRIPTION.search(block)
        if cut and fields.get("description") == cut[1].rstrip():
            if cut[2][:1].strip():  # `#12` is plainly text, while `# note` may be meant as a comment.
                fields["description"] = block[cut.start(1) : cut.end()].strip()
            lost = shorten("#" + cut[2], 40)
            message = f"YAML cuts the description at '#', so agents never see '{lost}'."
            line = self.lines.get(("description",))
            self.findings.append(
                rules.FRONTMATTER_CUT.at(self._path, line, message, "Put the value in quotes.")
            )


def _is_in_a_tag(block: str, index: int) -> bool:
    """Whether a line stands between tags such as `<example>` and `</example>`."""
    above = "\n".join(block.split("\n")[:index])
    tags = set(re.findall(r"</([\w-]+)>", block)[:_MOST_REPORTED])
    return any(above.rfind(f"<{tag}>") > above.rfind(f"</{tag}>") for tag in tags)


def recover(block: str, first_line: int, failure: Finding) -> tuple[YamlData, list[Finding]]:
    """The fields of a block that failed to parse, and a warning for each repair."""
    path = failure.path
    lines = [_tidy(line) for line in block.split("\n")]
    findings = [
        rules.FRONTMATTER_RECOVERED.at(
            path,
            first_line + index,
            f"The value of '{key}' is not valid YAML, so agents may fail to load it. It was read as text.",
            "Put the value in quotes.",
        )
        for index, key in _quote_bad_values(lines)[:_MOST_REPORTED]
        if not _is_in_a_tag(block, index)
    ]
    try:
        data = load_yaml("\n".join(lines), path, first_line=first_line)
    except UnreadableError:
        data = _key_by_key(lines, first_line)
    if not findings:
        advice = "Indent with spaces, not tabs." if re.search(r"(?m)^ *\t", block) else "Correct this line."
        message = f"{failure.message} The frontmatter was recovered, but an agent may fail to load it."
        findings.append(rules.FRONTMATTER_RECOVERED.at(path, failure.line or first_line, message, advice))
    return data, findings


def with_plain_spaces(block: str, path: str, first_line: int) -> tuple[str, list[Finding]]:
    """The block without no-break or wide spaces where YAML needs plain ones. Those in values stay."""
    lines, findings = block.split("\n"), []
    value_column = len(block)  # A line that starts to the right of it goes on with a value.
    for index, parts in enumerate(map(_STRUCTURE.match, lines)):
        if not parts or not parts[0].strip() or len(parts[1]) > value_column:
            continue
        has_value = parts[4][:1] not in ("", "#") or parts[3] == "description"
        value_column = max(parts.start(3), len(parts[1])) if has_value else len(block)
        lines[index] = re.sub("[\u00a0\u3000]", " ", parts[1] + parts[2]) + parts[4]
        if lines[index] != parts[0]:
            message = "YAML does not take a no-break or wide space for a space, so agents misread this line."
            advice = "Type a plain space."
            findings.append(rules.FRONTMATTER_RECOVERED.at(path, first_line + index, message, advice))
    return "\n".join(lines), findings[:_MOST_REPORTED]


def with_mend(finding: Finding, lines: list[str], first_line: int, fields: dict[str, Any]) -> Finding:
    """With the lines that make any loader read what we did, if only quotes or lower case are needed."""
    start = (finding.line or 0) - first_line
    is_repair = finding.code in (rules.FRONTMATTER_RECOVERED.code, rules.FRONTMATTER_CUT.code)
    if not is_repair or not 0 <= start < len(lines) or not (entry := _TEXT_ENTRY.fullmatch(lines[start])):
        return finding
    key, more = entry[1].lower(), [*takewhile(lambda line: _continues(line, 0), lines[start + 1 :])]
    value, read = "\n".join([entry[3], *more]).rstrip(), fields.get(key)
    # A line with no indent, or with a key, may be no part of the value.
    is_doubtful = any(line.strip() and (line[0] != " " or _ENTRY.match(line)) for line in more)
    if (
        is_doubtful
        or not isinstance(read, str)
        or (key != entry[1] and any(each.startswith(f"{key}:") for each in lines))
    ):
        return finding
    is_wrapped = _WRAPPED.fullmatch(value) is not None
    is_half_quoted = value[0] in "\"'" and not is_wrapped and value.count(value[0]) % 2
    for written in (value, *[single_quoted(value[1:-1] if is_wrapped else value)] * (not is_half_quoted)):
        data = _parse([f"{key}: {written}"])
        if data and isinstance(data.value, dict) and str(data.value[key]).split() == read.split():
            spaces = "\n".join([entry[3], *more])[len(value) :].partition("\n")[0]
            is_same = (key, written) == (entry[1], value)
            return finding if is_same else finding.mended_by(key + entry[2] + written + spaces)
    return finding


def _tidy(line: str) -> str:
    content = _CONTROL.sub("", line).lstrip(" \t\u00a0\u3000")
    indent = line[: len(line) - len(line.lstrip(" \t\u00a0\u3000"))]
    content = re.sub(r"^-\t+", "- ", content)
    return " " * len(indent.expandtabs(4)) + (content if indent else _TIGHT_KEY.sub(r"\1: ", content))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _quote_bad_values(lines: list[str]) -> list[tuple[int, str]]:
    """Quote, in place, each value that does not parse by itself. Gives the index and key of each."""
    repaired = []
    index, key = 0, ""
    while index < len(lines):
        start, index = index, index + 1
        entry = _ENTRY.match(lines[start]) or _ITEM.match(lines[start])
        if not entry:
            continue
        key = entry[2] or key
        following = lines[index] if index < len(lines) else ""
        if not entry[3] and (_ENTRY.match(following) or following.lstrip().startswith(("-", "#"))):
            continue  # A nested block, whose own lines come next.
        depth = len(entry[1]) if entry[2] else _indent(lines[start])
        while index < len(lines) and _continues(lines[index], depth):
            index += 1
        if _parse(lines[start:index]) is None:
            words = " ".join(part.strip() for part in [entry[3], *lines[start + 1 : index]] if part.strip())
            lead = f"{entry[1]}{entry[2]}: " if entry[2] else entry[1]
            lines[start:index] = [lead + single_quoted(_unwrapped(words))] + [""] * (index - start - 1)
            repaired.append((start, key))
    return repaired


def _continues(line: str, depth: int) -> bool:
    if not line.strip() or _indent(line) > depth:
        return True
    # A long value that was wrapped with no indent.
    return depth == 0 and not _ENTRY.match(line) and not line.startswith("#")


def _unwrapped(words: str) -> str:
    """Without a block marker, or the quotes that its author put around the whole."""
    words = re.sub(r"^[>|][+-]? ", "", words)
    return words[1:-1] if len(words) > 1 and words[0] == words[-1] and words[0] in "\"'" else words


def _parse(lines: list[str], first_line: int = 1) -> YamlData | None:
    # Parsed alone, an alias would look undefined.
    source = re.sub(r"(?m)(: |- )\*[\w-]+$", r"\1alias", "\n".join(lines))
    try:
        return load_yaml(source, "", first_line=first_line)
    except UnreadableError:
        return None


def _key_by_key(lines: list[str], first_line: int) -> YamlData:
    """The last resort: each top-level key alone, and one that still fails as plain text."""
    top = min((_indent(line) for line in lines if line.strip()), default=0)
    starts = [i for i, line in enumerate(lines) if (entry := _ENTRY.match(line)) and entry[1] == " " * top]
    fields: dict[str, Any] = {}
    data = YamlData(fields, {}, [])
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        alone = _parse(lines[start:end], first_line + start)
        if alone and isinstance(alone.value, dict):
            fields.update(alone.value)
            data.lines.update(alone.lines)
        else:
            key, _, words = " ".join(line.strip() for line in lines[start:end]).partition(":")
            fields[key] = words.strip()
            data.lines[(key,)] = first_line + start
    return data
