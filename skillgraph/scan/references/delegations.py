"""The places where a text hands work to an agent."""

import re
from collections.abc import Iterator

from skillgraph.languages import Cue
from skillgraph.model.reference import Form, Reference
from skillgraph.scan.markdown import Markdown
from skillgraph.scan.references.options import ScanOptions
from skillgraph.scan.references.spellings import NAME, PREFIX

_AGENT = rf"(?P<written>(?:(?P<kit>{PREFIX})::?)?(?P<name>{NAME}))(?![\w/<{{$-]|:+[<{{$\[.*])"
_CALLS = (
    re.compile(rf"""(?:subagent_type|agentType)["'`*]{{0,2}}\s*[=:：]\s*[*`"']{{0,3}}{_AGENT}"""),
    re.compile(rf"""subagent\(\s*["'`]?{_AGENT}(?!\s*=)"""),
    re.compile(rf'"profile"\s*:\s*"{_AGENT}"'),
)
_AGENT_WORD = Cue(r"`\*{0,2}\s{=agent_word}(?![\w-])")
_BEFORE_AGENT_WORD = re.compile(rf"`@?{_AGENT}\Z")


def delegations(markdown: Markdown, _: ScanOptions) -> Iterator[Reference]:
    """Calls, which are `certain`, and "`name` agent", which counts only for an agent that exists."""
    text = markdown.text
    # Looking for a word is several times quicker than trying a pattern that starts with it.
    calls = _CALLS if "subagent" in text or "agentType" in text or '"profile"' in text else ()
    found: list[tuple[re.Match[str], Form]] = [
        (match, "call") for call in calls for match in call.finditer(text, markdown.body_start)
    ]
    for word in _AGENT_WORD.pattern.finditer(text, markdown.body_start):
        if match := _BEFORE_AGENT_WORD.search(text, max(0, word.start() - 130), word.start()):
            found.append((match, "prose"))
    for match, form in sorted(found, key=lambda each: each[0].start()):
        if markdown.zone_at(start := match.start("written")) != "comment":
            certain = form == "call" and not _starts_prose(match)
            reference = Reference(form, match["name"], match["kit"], match["written"], certain)
            reference = reference._replace(relation="delegates_to", confidence="derived", wants="agent")
            if form == "call":
                reference = reference._replace(kind="requires", cue=re.split(r"\W", match[0].strip('"'))[0])
            yield markdown.placed(reference, start)


def _starts_prose(match: re.Match[str]) -> bool:
    """As in "`subagent_type`: the role to use", where an unquoted word is followed by another."""
    start, end = match.span("written")
    is_bare_word = match.string[start - 1] not in "`\"'" and match["written"].isalpha()
    return is_bare_word and re.match(r" [a-z]", match.string[end : end + 2]) is not None
