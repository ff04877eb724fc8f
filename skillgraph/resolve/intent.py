"""What an author means by a reference that leads nowhere. These words keep the checks quiet."""

import re
from collections.abc import Container

from skillgraph.memory import remembered
from skillgraph.model.document import Document
from skillgraph.model.paths import last_part, relative_to
from skillgraph.model.reference import Reference
from skillgraph.resolve.index import IndexedFile
from skillgraph.resolve.sentence import Sentence, sentence_of

_PLACEHOLDER = re.compile(
    r"""[{}<>\[\]*$%|…]|\.\.\.|(?:^|/)path/to/|X{3}|N{3}|YYYY|[-_a-z]N(?![A-Za-z])|(?<![a-z])xxx
    |(?:^|/)(?:my|your|some|another)[-_]
    |(?:^|/)(?:foo|bar|baz|xyz|abc|name|file|filename|anchor|something|whatever|placeholder|(?:[A-Z]+[-_]?)?NAME
      |(?:skill|file|agent|command|plugin|section|script|topic|other|new|example)[-_]?(?:name|skill|agent|id)
      (?:-\w+)?|(?:related-)?(?:skill|agent|command)[-_]?[a-cx-z1-3]|example|relative
    )(?:$|[./])""",
    re.VERBOSE,
)
_TEMPLATE = re.compile(
    r"(?:^|/)(?:templates?|assets|examples?|samples?|fixtures|tests|evals)/|(?:^|[/._-])template\.\w+$", re.I
)
_HISTORY = re.compile(r"change-?log|changes|history|archive|release[-_]?notes|creation-log", re.I)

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
    |\b(?:ha(?:s|ve|ving)|without)\ (?:an?|the)\b[^.;]{0,60}?\b(?:installed|available)\b
    |\b(?:coming\ soon|not\ (?:\w+\ )?yet|to\ be\ added|third-party|or\ (?:similar|equivalent))\b|尚未|或类似
    |\((?:optional|planned|todo|external|deprecated)\b|如果.{0,30}(?:安装|存在)""",
    re.I | re.VERBOSE,
)
_OF_THE_PAST = re.compile(
    r"\b(?:no longer|formerly|deprecated|(?:was|been) (?:renamed|removed)|(?:adapted|ported|forked) from)\b",
    re.I,
)
_DENIED = re.compile(
    r"\b(?:there(?:'s| is) no|(?:not|never|don't) (?:run|invoke|call|use|suggest)(?: \w+)?)\W*$", re.I
)
_EXAMPLE = re.compile(
    r"""(?:\be\.g\.|\bfor\ (?:example|instance)\b|\bsuch\ as\b|\blike\b|例如|比如)
    (?:(?![)）]|\bsee\b).){0,100}$
    |^\W*(?:good|bad|wrong|avoid|format|syntax)\W*:|^\W*examples?\b|\b(?:suppose|imagine|hypothetical)\b
    |\b(?:mistakenly|by\ mistake)\b|(?:\b(?:creates|generates|produces)|创建|生成)\W*$
    |[❌✗]""",
    re.I | re.VERBOSE,
)
_EXAMPLE_TITLE = re.compile(r"\W*(?:(?:good|bad|usage|an) )?(?:example|示例)(?!s\W*$)", re.I)
_WORD = re.compile(r"\w\w")
_BEFORE_OBJECT = re.compile(r"(?i)\b(?:to|in|into|at|as|create)\W*$")
_PLUGIN_AFTER = re.compile(r"\W*(?:(?:skill|command)\W+)?(?:from|in|of) (?:the )?\W*([\w-]+)\W* plugin\b")
_PLUGIN_BEFORE = re.compile(r"(?<![\w-])([\w-]+)\W* plugin['’]s\W*$")


@remembered
def is_example(sentence: Sentence, reference: Reference) -> bool:
    """Whether its sentence, its list or its section says that it only shows how something looks."""
    context = reference.context
    titles = (*context.lead_ins[:1], context.column, *context.headings[:1])
    return bool(_EXAMPLE.search(sentence.before) or any(map(_EXAMPLE_TITLE.match, titles)))


@remembered
def is_optional(sentence: Sentence, reference: Reference) -> bool:
    """Whether the author says that it may not be there."""
    if _DENIED.search(sentence.before[-40:]):
        return True
    lead_ins = reference.context.lead_ins
    # The other cells of a row tell what a skill does, which may well be to find what was removed.
    cell = f"{sentence.before.rpartition('|')[2]} {sentence.after.partition('|')[0]}"
    return any(map(_OPTIONAL.search, (" ".join(sentence), *lead_ins))) or any(
        map(_OF_THE_PAST.search, (cell, *lead_ins))
    )


def is_about_another_plugin(sentence: Sentence, kit_ids: Container[str]) -> bool:
    """As in "the `pdf` skill from the documents plugin"."""
    plugin = _PLUGIN_AFTER.match(sentence.after) or _PLUGIN_BEFORE.search(sentence.before)
    return (
        plugin is not None and plugin[1].lower() not in kit_ids and plugin[1].lower() not in ("this", "the")
    )


@remembered
def creates_file(document: Document, reference: Reference) -> bool:
    """Whether the text says that the file at a path is to be made."""
    if reference.form == "link":
        # "Add [a diagram](guide.md)" links to a guide, and "write [plan.md](plan.md)" to what is written.
        opening = document.text.rfind("[", reference.context.start, reference.start)
        text = document.text[opening + 1 : reference.start]
        lead = sentence_of(document, reference._replace(start=max(opening, 0), written="")).before
        return bool(last_part(reference.name) in text or _BEFORE_OBJECT.search(lead)) and _creates(lead)
    before, after = sentence_of(document, reference)
    if reference.form == "variable" and before.rstrip('" ').endswith(" >"):
        return True
    words = before if _WORD.search(before) else "".join(reference.context.lead_ins[-1:])
    return _creates(words) or bool(_MADE_LATER.search(after))


def _creates(words: str) -> bool:
    """The last verb decides: "to create one, see X" reads X."""
    verbs = list(_CREATES.finditer(words))
    rest = words[verbs[-1].end() :] if verbs else ""
    return bool(verbs and _UP_TO_OBJECT.match(rest) and not _READS.search(rest))


@remembered
def is_placeholder(written: str) -> bool:
    """Whether a name or path stands for any, as `references/<topic>.md` and `kit:skill-name` do."""
    return _PLACEHOLDER.search(written) is not None


def is_template(file: IndexedFile) -> bool:
    """Whether a bundled file is meant to be copied, so that its references hold somewhere else."""
    return file.is_bundled and _TEMPLATE.search(relative_to(file.path, file.owner.folder)) is not None


def is_history(file: IndexedFile) -> bool:
    """Whether a bundled file tells of the past, when other names were right."""
    return (file.is_bundled or file.is_document) and _HISTORY.match(last_part(file.path)) is not None
