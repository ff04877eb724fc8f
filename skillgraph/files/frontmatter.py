"""Frontmatter as people really save it."""

import re
from contextlib import suppress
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
_OPEN_QUOTE = re.compile(r"""(?m)^[\w-]+: +(?:"(?:[^"\\]++|\\[\s\S])*+|'(?:[^']++|'')*+)\Z""")
# Authors mean these brackets as text, as in `argument-hint: [env] [tag]`.
_BRACKETED_TEXT = re.compile(r"(?m)^(name|description|when_to_use|argument-hint):[ \t]+([\[{].*[\]}])[ \t]*$")
_CUT_DESCRIPTION = re.compile(r"""(?m)^description:[ \t]+([^\s"'>|#].*?)[ \t]#(.*)""")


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
    return Frontmatter(fields, handler.lines, len(text) - len(body.removeprefix("\n")), handler.findings)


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
        for key, line in data.repeats:
            message = f"The key '{key}' is given twice; the last value is used."
            self.findings.append(
                rules.FRONTMATTER_REPEAT.at(self._path, line, message, "Remove one of them.")
            )
        self._restore_capitalised_keys(data.value)
        if "#" in fm:
            self._restore_cut_description(fm, data.value)
        if self.findings:
            from skillgraph.files.frontmatter_repair import with_mend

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
            from skillgraph.files.frontmatter_repair import with_plain_spaces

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

        from skillgraph.files.frontmatter_repair import recover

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
