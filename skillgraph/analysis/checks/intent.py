"""What an author means by a reference that leads nowhere. These words keep the checks quiet."""

import re
from collections.abc import Container
from typing import NamedTuple

from skillgraph.analysis.survey import Source, Survey
from skillgraph.model.mention import Mention
from skillgraph.model.paths import last_part, relative_to

_PLACEHOLDER = re.compile(
    r"""[{}<>\[\]*$%|…]|\.\.\.|(?:^|/)path/to/|X{3}|N{3}|YYYY|[-_]N(?![A-Za-z])|(?<![a-z])xxx
    |(?:^|/)(?:my|your|some|another)[-_]
    |(?:^|/)(?:foo|bar|baz|xyz|abc|name|file|filename|anchor|something|whatever|placeholder|(?:[A-Z]+[-_]?)?NAME
      |(?:skill|file|agent|command|plugin|section|script|topic|other|new|example)[-_]?(?:name|skill|agent|id)
    )(?:$|[./])""",
    re.VERBOSE,
)
_TEMPLATE = re.compile(
    r"(?:^|/)(?:templates?|assets|examples?|samples?|fixtures|tests|evals)/|(?:^|[/._-])template\.\w+$", re.I
)
_HISTORY = re.compile(r"change-?log|changes|history|release[-_]?notes|creation-log", re.I)

_CREATES = re.compile(
    r"""\b(?:creat|writ|sav|generat|produc|stor|mov|renam)(?:e|es|ed|ing|ten)\b
    |\b(?:outputs?|adds?|emits?|exports?|append|touch|mkdir|record|put|place|scaffold|make|log|copy)\b
    |创建|生成|保存|写入|输出|新建""",
    re.I | re.VERBOSE,
)
# What may stand between the verb and its file. In "Output formats: X", the word is no verb.
_UP_TO_OBJECT = re.compile(
    r"""(?:\W|_|\b(?:an?|the|new|your|own|and|or)\b)*+$
    |.*(?:\b(?:to|in|into|at|as|under|called|named|here|files?|folders?|director(?:y|ies))|[到至在为]|文件)[\W_]*$""",
    re.I | re.VERBOSE,
)
_READS = re.compile(
    r"""\b(?:see|read|refer|load|consult|run|us(?:e|ing)|follow(?:ing)?(?!:)|from|with|via|per|check|open|by
    |described|documented|defined|listed|found|detailed|shown|explained|according|templates?|based)\b
    |参考|参见|详见|阅读|读取|运行|使用""",
    re.I | re.VERBOSE,
)
_MADE_LATER = re.compile(
    r"""^\W*(?:(?:file|folder|directory)\ )?(?:(?:is|are|will\ be|gets?|to\ be)\ (?:\w+\ )?)?
    (?:auto-?)?(?:created|generated|written|produced)\b(?!\ \w+\ (?:for|of)\b)|\bcreat(?:e|ing)\ it\b""",
    re.I | re.VERBOSE,
)
_OPTIONAL = re.compile(
    r"""\b(?:if|when|where)\b[^.;]{0,80}?\b(?:installed|available|present|exists?|enabled)\b
    |\bif\ (?:you\ have|there\ is|the\ (?:user|project|repo\w*)\ has)\b
    |\b(?:coming\ soon|not\ yet|to\ be\ added|third-party)\b
    |\b(?:no\ longer|formerly|(?:was|been)\ (?:renamed|removed))\b
    |\((?:optional|planned|todo|external|deprecated)\b|如果.{0,30}(?:安装|存在)""",
    re.I | re.VERBOSE,
)
_EXAMPLE = re.compile(
    r"""(?:\be\.g\.|\bfor\ (?:example|instance)\b|\bsuch\ as\b|\blike\b|例如|比如)
    (?:(?![)）]|\bsee\b).){0,100}$
    |^\W*(?:good|bad|wrong|avoid|example)\W*:|[❌✗]""",
    re.I | re.VERBOSE,
)
_PLUGIN_AFTER = re.compile(r"\W*(?:(?:skill|command)\W+)?(?:from|in|of) (?:the )?\W*([\w-]+)\W* plugin\b")
_PLUGIN_BEFORE = re.compile(r"(?<![\w-])([\w-]+)\W* plugin['’]s\W*$")
_BLOCK_START = re.compile(r"\n[ \t>]*(?:\n|(?:[-*+]|\d+[.)]|#+)[ \t]|\|)")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)(?<!etc)(?<!\d)[.!?]\s|[。！？]")
_LIST_LINE = re.compile(r"[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]|\|)")
_IN_WORD = re.compile(r"[\w-]")
_REACH = 400


class Sentence(NamedTuple):
    """The words on each side of a reference, the line that leads into its list, and the text `nearby`."""

    before: str = ""
    after: str = ""
    lead_in: str = ""
    nearby: str = ""
    is_indented_code: bool = False
    in_frontmatter: bool = False

    @property
    def is_example(self) -> bool:
        return bool(_EXAMPLE.search(self.before))

    @property
    def is_optional(self) -> bool:
        """Whether the author says that it may not be there."""
        return bool(_OPTIONAL.search(f"{self.before} {self.after}") or _OPTIONAL.search(self.lead_in))

    def is_about_another_plugin(self, kit_ids: Container[str]) -> bool:
        """As in "the `pdf` skill from the documents plugin"."""
        plugin = _PLUGIN_AFTER.match(self.after) or _PLUGIN_BEFORE.search(self.before)
        return (
            plugin is not None
            and plugin[1].lower() not in kit_ids
            and plugin[1].lower() not in ("this", "the")
        )

    @property
    def creates(self) -> bool:
        """Whether the file is to be made. The last verb decides: "to create one, see X" reads X."""
        words = self.before if re.search(r"\w\w", self.before) else self.lead_in
        verbs = list(_CREATES.finditer(words))
        rest = words[verbs[-1].end() :] if verbs else ""
        is_object = verbs and _UP_TO_OBJECT.match(rest) and not _READS.search(rest)
        return bool(is_object or _MADE_LATER.search(self.after))


def sentence_at(survey: Survey, path: str, offset: int, length: int = 0) -> Sentence:
    """The sentence around a span of a file."""
    markdown = survey.texts.markdown(path)
    if markdown is None:
        return Sentence()
    text, end = markdown.text, offset + length
    above = "\n\n" * (offset < _REACH) + text[max(0, offset - _REACH) : offset]
    before = _SENTENCE_END.split(_BLOCK_START.split(above)[-1])[-1]
    after = _SENTENCE_END.split(_BLOCK_START.split(text[end : end + _REACH], 1)[0], 1)[0]
    *earlier, own = text[max(0, offset - 4 * _REACH) : offset].split("\n")
    outer = next((line for line in reversed(earlier) if line.strip() and line[0] not in " \t"), "")
    is_code = own.startswith(("    ", "\t")) and not _LIST_LINE.match(outer) and _follows_blank(earlier)
    lead_in = ""
    if _LIST_LINE.match(own):
        lead_in = next((line for line in reversed(earlier) if line.strip() and not _in_list(line)), "")
    # Other paths in the sentence are no words of it: `scripts/generate.py` creates nothing.
    before, after = (" ".join(re.sub(r"\S*\w[/.]\w\w\S*", "_", side).split()) for side in (before, after))
    in_frontmatter = offset < markdown.body_start
    nearby = text[max(0, offset - _REACH // 2) : end + _REACH // 2]
    return Sentence(before, after, lead_in[-_REACH:], nearby, is_code and not in_frontmatter, in_frontmatter)


def sentence_of(survey: Survey, path: str, mention: Mention) -> Sentence:
    """The sentence around a reference by name, which knows only its line and the words near it."""
    offset = survey.texts.offset_of(path, mention.line, mention.quote)
    return sentence_at(survey, path, offset + _place_in(mention.quote, mention.written), len(mention.written))


def _place_in(quote: str, written: str) -> int:
    """Where a name stands as a whole word, else where it first stands. A regex for each name is slow."""
    first = start = quote.find(written)
    while start >= 0:
        end = start + len(written)
        if not _IN_WORD.search(quote[max(0, start - 1) : start] + quote[end : end + 1]):
            return start
        start = quote.find(written, start + 1)
    return max(0, first)


def is_placeholder(written: str) -> bool:
    """Whether a name or path stands for any, as `references/<topic>.md` and `kit:skill-name` do."""
    return _PLACEHOLDER.search(written) is not None


def is_template(source: Source) -> bool:
    """Whether a bundled file is meant to be copied, so that its references hold somewhere else."""
    skill = source.owners[0]
    if not source.is_bundled or skill.type != "skill":
        return False
    return _TEMPLATE.search(relative_to(source.path, skill.folder)) is not None


def is_history(source: Source) -> bool:
    """Whether a bundled file tells of the past, when other names were right."""
    return source.is_bundled and _HISTORY.match(last_part(source.path)) is not None


def _in_list(line: str) -> bool:
    return line[0] in " \t" or _LIST_LINE.match(line) is not None


def _follows_blank(lines: list[str]) -> bool:
    """Whether the indented lines at the end start after a blank one, and so continue no paragraph."""
    last = next((line for line in reversed(lines) if not line.startswith(("    ", "\t"))), "")
    return not last.strip()
