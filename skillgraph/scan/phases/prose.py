"""What the prose of a phase says about going back, giving up and falling back."""

import re
from collections.abc import Iterator

from skillgraph.scan.phases.headings import KEYWORD, NUMBER
from skillgraph.wording import shorten_at_word

_RETURN = re.compile(
    r"(?:\b(?i:(?:(?:go|goes|going|loops?|jump|head|circle|cycle|fall) )?back to|return(?:s|ing)? to"
    r"|(?:go|loop) to|repeat(?: from)?|re-?run(?: from)?|redo"
    r"|(?:restart|start over|start again|retry) (?:from|at|with))"
    r"|回到|返回到?|退回到?|回退到|跳回|重回|重新执行|重复)"
    r"(?: [\w -]{1,30} \()?"  # A phase's title may come first: "back to review (Step 1)".
    rf"[\s*_`\[]{{0,6}}(?P<keyword>{KEYWORD})s?\s*(?P<number>{NUMBER})(?![A-Za-z0-9])"
)
# What turns such a phrase into a ban or a cross-reference.
_NO_RETURN = re.compile(
    r"(?:\b(?:not|never|without|no need to|refers?|referring|looks?|points?|links?|traces?|maps?|ties?"
    r"|relates?)|n['’]t|不[要得能必再]?|无需|禁止)[\s*_]*$",
    re.IGNORECASE,
)
_AMOUNT = "[0-9]{1,4}|one|two|three|four|five|six|seven|eight|nine|ten"
_PASSES = r"(?:[\w-]{1,20} )?(?:rounds?|iterations?|attempts?|retries|tries|times|cycles?|passes|loops?)\b"
_CAP = re.compile(
    r"\b(?:at most|up to|max(?:imum)?\.?(?: of)?|no more than"
    r"|cap(?:ped)?(?: at| of)?|limit(?:ed)?(?: to| of)?)"
    rf":? (?:(?:{_AMOUNT}) {_PASSES}(?! (?:faster|slower|larger|smaller|more|less|as|the|per|an?)\b)"
    rf"|[a-z]{{1,12}} (?:{_AMOUNT}) (?:rounds|iterations)\b)"
    rf"|\b(?:{_AMOUNT}) {_PASSES} (?:at most|max(?:imum)?)\b"
    r"|(?:上限|最多|至多|不超过)[^0-9。，；,.\n]{0,8}?(?:[0-9]{1,4}|[一二两三四五六七八九十]) ?[轮次遍]",
    re.IGNORECASE,
)
_FALLBACK = re.compile(r"(\*\*|__)(?P<marker>(?i:fallback)\b[^*_\n]{0,40}|降级规则[^*_\n]{0,20})\1")
# A blank line, or a line that starts another block.
_PARAGRAPH_END = re.compile(r"\n[ \t>]*(?:\r?\n|[-*+] |[0-9]+[.)] |[#|]|\*\*|\Z)")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!etc\.) (?=[A-Z])|(?<=[。！？])")
_MARKS = re.compile(r"\]\([^()]*\)|[\[`]|\*\*|(?<!\w)[*_]++(?=\w)|(?<=[^\W_])[*_]++(?!\w)")
_LONGEST_NOTE = 240


def returns_in(prose: str) -> Iterator[tuple[str, str, str | None]]:
    """The keyword and number of each phase that the text goes to, and any cap on the same line."""
    for match in _RETURN.finditer(prose):
        before = prose[max(0, match.start() - 200) : match.start()].rpartition("\n")[2]
        if not _NO_RETURN.search(before[-30:]):
            after = prose[match.end() : match.end() + 200].partition("\n")[0]
            yield match["keyword"].lower(), match["number"], cap_in(after) or cap_in(before)


def cap_in(prose: str) -> str | None:
    """The first limit on rounds, in its author's words."""
    match = _CAP.search(" ".join(prose.replace("*", "").replace("`", "").split()))
    return match[0] if match else None


def fallbacks_in(prose: str) -> Iterator[str]:
    """A note for each bold marker, with the sentence that follows it, however that is wrapped."""
    for match in _FALLBACK.finditer(prose):
        paragraph = _PARAGRAPH_END.split(prose[match.end() : match.end() + 4 * _LONGEST_NOTE], maxsplit=1)[0]
        words = _MARKS.sub("", re.sub(r"\n[ \t>]*", " ", paragraph)).split()
        rest = _SENTENCE_END.split(" ".join(words).lstrip(":：-–— "), maxsplit=1)[0]
        yield shorten_at_word(match["marker"].rstrip(":：. ") + (f": {rest}" if rest else ""), _LONGEST_NOTE)
