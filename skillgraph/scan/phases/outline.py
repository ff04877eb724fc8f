"""The numbered things in a Markdown file: headings, bold lines and list items, with the titles above each."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from skillgraph.languages import LANGUAGES, Cue
from skillgraph.scan.markdown import Markdown
from skillgraph.wording import shorten_at_word

# The levels of a paragraph that serves as a heading, and of a list's item.
BOLD_LINE, ITEM = 7, 8
NUMBER = r"[0-9]{1,4}(?:\.[0-9]{1,2})*[a-zA-Z]?|[IVX]{2,4}|[A-Z]|(?i:{=numerals})"
_NUMERALS = {word: rank for each in LANGUAGES for rank, word in enumerate(each.numerals.split("|"), 1)}
_END_OF_NUMBER = r"(?![A-Za-z0-9]|\.[0-9])"
# An emoji, a bullet or a section number may come first.
_OPENING = r"\W{0,20}?(?:[0-9]+(?:\.[0-9]+)*[.)、\ufe0f]?\W{1,6}|{=section_numbers})?"
_RANGE = r"(?:(?:[-–—~]|\s*(?:{=range_words}|[&+])\s*)(?P<last>[0-9]{1,2})[a-z]?" + _END_OF_NUMBER + ")?"
_MARKS = (
    Cue(
        _OPENING
        + r"(?P<keyword>(?i:{=step_words}|{=lesser_step_words}))(?i:{=plural_ending})?\s*"
        + rf"(?P<number>-1|{NUMBER}){_END_OF_NUMBER}{_RANGE}"
    ),
    Cue(_OPENING + rf"{{=before_step_number}}\s*(?P<number>{NUMBER})\s*(?P<keyword>{{=after_step_number}})"),
    Cue(
        r"\W{0,20}?(?P<keyword>)(?P<number>[0-9]{1,2}(?:\.[0-9]{1,2})?[a-z]?)"
        r"(?:[.):、\ufe0f](?![0-9])|\s+[-–—]\s|(?<=\.[0-9])\s)"
    ),
)
_STEP_WORD = Cue("{=step_words}|{=after_step_number}")
# Only HTML's own inline tags: in a skill, `<name>` is more often a placeholder.
_TAG_OR_ID = re.compile(
    r"`([^`]*+)`|</?(?:a|b|code|em|i|img|kbd|small|span|strong|sub|sup|u)(?:\s[^<>]*+)?/?>|\{#[\w-]++\}$"
)
_MARKUP = re.compile(r"\]\([^()]*\)|\[(?=[^][]*\]\()|`|\*\*|(?<!\w)[*_]++(?=\w)|(?<=[^\W_])[*_]++(?!\w)")
_SENTENCE_END = Cue(r"{=abbreviations} |(?P<end>(?<=[.!?]) (?=[A-Z])|(?<=[。！？]))")
_ITEM = re.compile(r"\s*(?:([0-9]{1,3})[.)]|[-*+])\s+(?:\[[ xX]\] )?")
_BOLD = re.compile(r"\*\*(.{1,200}?)\*\*")
# Prompts often have a tag, such as `<process>`, in place of a heading.
_SECTION_TAG = re.compile(r"(?m)^[ \t]*<([A-Za-z][\w-]{0,40})>[ \t]*$")
_STEP_TAG = Cue(r"""(?m)^[ \t]*<({=step_words})((?:\s+[\w-]+=(?:"[^"]*"|'[^']*'))*)\s*>""", any_case=True)
_ATTRIBUTE = re.compile(r"""([\w-]+)=(["'])(.*?)\2""", re.DOTALL)
_LONGEST_LABEL = 70

Form = Literal["keyword", "heading", "list"]


class Mark(NamedTuple):
    """What numbers a title. `number` is as written, `rank` is its main number, and `last` ends a range."""

    keyword: str
    number: str
    rank: int
    last: int
    # The rest of the title.
    words: str


class Section(NamedTuple):
    """A heading, a tag or a line that serves as one, or a list's item."""

    title: str
    level: int
    start: int
    end: int
    mark: Mark | None = None
    # The sections around it, nearest first. The file's title is not among them.
    above: tuple["Section", ...] = ()
    is_title: bool = False
    is_step_tag: bool = False

    @property
    def form(self) -> Form:
        if self.mark and _STEP_WORD.fullmatch(self.mark.keyword):
            return "keyword"
        return "list" if self.level == ITEM else "heading"


def mark_of(title: str) -> Mark | None:
    """The number with which a title begins, as in `Phase 2`, `第二步` or `2.`."""
    match = next(filter(None, (each.match(title) for each in _MARKS)), None)
    if not match:
        return None
    rank, last = rank_of(match["number"]), match.groupdict().get("last")
    number = f"{match['number']}-{last}" if last else match["number"]
    words = re.sub(r"^\W+", "", title[match.end() :])
    return Mark(match["keyword"].lower(), number, rank, max(rank, int(last or rank)), words)


def rank_of(number: str) -> int:
    """The main number of `2b`, `II`, `B` or `two`."""
    if digits := re.match(r"-?[0-9]+", number):
        return int(digits[0])
    if re.fullmatch("[IVX]+", number):
        values = [{"I": 1, "V": 5, "X": 10}[each] for each in number]
        return sum(-a if a < b else a for a, b in zip(values, [*values[1:], 0], strict=True))
    return _NUMERALS.get(number.lower()) or ord(number[0]) - ord("A") + 1


def plain(text: str) -> str:
    """On one line, and without Markdown's marks."""
    return " ".join(_MARKUP.sub("", re.sub(r"\n[ \t>]*", " ", text)).split())


def sentences(text: str) -> list[str]:
    """Those of a `plain` text."""
    ends = [each.start() for each in _SENTENCE_END.pattern.finditer(text) if each["end"] is not None]
    return [text[start:end].strip() for start, end in zip([0, *ends], [*ends, len(text)], strict=True)]


def untagged(title: str) -> str:
    """Without inline HTML or a closing `{#anchor}`."""
    return " ".join(_TAG_OR_ID.sub(r"\1", title).split())


def numbered_sections(markdown: Markdown) -> list[Section]:
    """In the order of the file. Nothing inside a list's item, a quote or a code block counts."""
    found: list[Section] = []
    above: tuple[Section, ...] = ()
    sections = [*_headings(markdown), *_tags(markdown), *_step_tags(markdown), *_lines(markdown)]
    for section in sorted(sections, key=lambda each: each.start):
        above = tuple(each for each in above if section.start < each.end)
        # What opens inside a step's tag ends with it.
        if tag := next((each for each in above if each.is_step_tag), None):
            section = section._replace(end=min(section.end, tag.end))
        if section.mark:
            found.append(section._replace(above=above))
        above = above if section.is_title else (section, *above[:8])
    return found


def _headings(markdown: Markdown) -> Iterator[Section]:
    for index, heading in enumerate(markdown.headings):
        title = untagged(heading.title)
        mark = mark_of(title.lstrip("_"))
        end = markdown.section(index)[1]
        is_most = end - heading.start > 0.6 * (len(markdown.text) - markdown.body_start)
        # The file's title says nothing of any one list, wherever it stands.
        is_title = heading.level == 1 and (is_most or not (index or mark))
        yield Section(title, heading.level, heading.start, end, mark, is_title=is_title)


def _tags(markdown: Markdown) -> Iterator[Section]:
    closings = {each[1]: each.start() for each in re.finditer(r"</([\w-]+)>", markdown.prose)}
    for tag in _SECTION_TAG.finditer(markdown.prose):
        if closings.get(tag[1], 0) > tag.end() and not _STEP_WORD.fullmatch(tag[1].lower()):
            end = markdown.prose.find(f"</{tag[1]}>", tag.end())
            yield Section(re.sub("[-_]", " ", tag[1]), 2, tag.start(), end)


def _step_tags(markdown: Markdown) -> Iterator[Section]:
    """Tags such as `<step name="read_plan">`. Those with no number count on while they follow each other."""
    prose, last = markdown.prose, dict[str, tuple[int, int]]()
    tags = [*_STEP_TAG.pattern.finditer(prose)] if "</" in prose else []
    following = {each[1]: len(prose) for each in tags}
    ends = {}
    for tag in reversed(tags):
        ends[tag], following[tag[1]] = prose.find(f"</{tag[1]}>", tag.end(), following[tag[1]]), tag.start()
    for tag in (each for each in tags if ends[each] >= 0):
        word, end = tag[1].lower(), ends[tag]
        given = {key.lower(): value for key, _, value in _ATTRIBUTE.findall(tag[2])}
        rank, previous = last.get(word, (0, 0))
        rank = 1 if "</" in prose[previous + 2 : tag.start()] else rank + 1
        numbers = (given.get(key, "") for key in ("n", "num", "number", "id", "order"))
        number = next(
            (each for each in numbers if re.fullmatch(r"[0-9]{1,3}(\.[0-9]+)?[a-z]?", each)), str(rank)
        )
        rank = rank_of(number)
        last[word] = rank, end
        name = next(filter(None, map(given.get, ("title", "name", "goal"))), "").replace("_", " ")
        words = _label(name or re.sub("<[^<>]*>", "", markdown.text[tag.end() : end][:600]).strip("# \n"))
        mark = Mark(word, number, rank, rank, words)
        yield Section(f"{number}. {words}", 3, tag.start(1) - 1, end, mark, is_step_tag=True)


def _lines(markdown: Markdown) -> Iterator[Section]:
    """Numbered items, and the paragraphs and bullets that begin with a number in bold."""
    text, inside, previous = markdown.text, 0, None
    bold: list[Section] = []
    for start, end, kind, _ in markdown.structure.blocks:
        if kind == "List" and start >= inside:
            previous = None
        if start < inside or kind not in ("Item", "Paragraph", "Heading"):
            continue
        if kind == "Heading":
            bold[-1:] = [each._replace(end=min(each.end, start)) for each in bold[-1:]]
        inside, item = end, _ITEM.match(text, start) if kind == "Item" else None
        if kind == "Heading" or text[text.rfind("\n", 0, start) + 1 : start].strip():
            continue
        opening = text[item.end() if item else start : min(end, start + 600)]
        if item and item[1]:
            # Markdown counts for an author who writes `1.` each time.
            previous = rank = int(item[1]) if previous is None or int(item[1]) > 1 else previous + 1
            words = _label(opening)
            yield Section(f"{rank}. {words}", ITEM, start, end, Mark("", str(rank), rank, rank, words))
        elif (lead := _BOLD.match(opening)) and (mark := mark_of(plain(lead[1]))):
            title = plain(lead[1]) if mark.words else f"{plain(lead[1])} {_label(opening[lead.end() :])}"
            bold[-1:] = [each._replace(end=min(each.end, start)) for each in bold[-1:]]
            bold.append(Section(title.rstrip(".:： "), BOLD_LINE, start, len(text), mark_of(title) or mark))
    yield from bold


def _label(opening: str) -> str:
    """An item's bold words, or else the start of its first sentence."""
    lead = _BOLD.match(opening)
    paragraph = re.split(r"\n\s*(?:\n|[-*+] |[0-9]+[.)] |```)", opening, maxsplit=1)[0]
    # In "**Read** the plan", the bold word is only the start of the sentence.
    is_title = lead and (" " in lead[1] or not re.match(r" [\w`]", opening[lead.end() :]) or ":" in lead[1])
    words = plain(lead[1]) if lead and is_title else sentences(plain(paragraph))[0].partition(" — ")[0]
    return shorten_at_word(words.rstrip(".:：。 "), _LONGEST_LABEL)
