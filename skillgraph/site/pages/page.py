"""One page, from its data to its bytes."""

import re
from functools import partial
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from skillgraph.languages import Cue
from skillgraph.output.templates import Overrides, environment, reporting_faults
from skillgraph.site.jobs import Output, encoded
from skillgraph.site.markdown.page_text import PageText
from skillgraph.site.search import Listing, Record, make_record, record_address
from skillgraph.wording import one_line, printable, shorten_at_word, unusual_characters

if TYPE_CHECKING:
    from skillgraph.site.markdown.body import Body

# A title, and its address from the site's top.
Link = tuple[str, str]

_PARAGRAPH_BREAK = re.compile(r"\n[ \t]*\n")
_BEFORE_ITEM = re.compile(r"\n(?=[ \t]*(?:[-*•]|\d{1,3}[.)]) )")
_CODE = re.compile(r"(?<!`)`([^`\n]+)`(?!`)")
_EXAMPLES = re.compile(r"(?:\bExamples?:(?:\s|\\n|-)*)?<examples?>", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|(?<=[。！？])|\n[ \t]*\n")
# A description over the first length is folded at a sentence's end after the second.
_LONGEST_LEAD, _SHORTEST_LEAD = 800, 300

_TAG = re.compile(r"<(/?)([a-zA-Z][\w-]*)[^>]*>")
_VOID = frozenset({"br", "col", "hr", "img", "input", "wbr"})
_HEADING = re.compile("h[1-6]")
_BLOCK = re.compile(r"<(?:p|h[1-6r]|div|ul|ol|table|blockquote|details)\b")
# Many READMEs centre several screens in one of these. It is closed at the cut, and opened again.
_WRAPPER = re.compile(r'<div(?: align="\w+")?>')
# In characters of text. A row of badges is no opening, and a screen of text is more than one.
_SHORTEST_OPENING, _LONGEST_OPENING = 60, 700
_SHORTEST_SUMMARY = 20
_PARAGRAPH = re.compile(r"<p\b[^>]*>(.*?)</p>", re.DOTALL)
_LINK = re.compile(r'<a\b.*?</a>|<span class="[^"]*image-name.*?</span>', re.DOTALL)
_FIRST_STEPS = Cue("{=first_steps_titles}", any_case=True)

_CODE_AND_TAGS = re.compile(r"<code>.*?</code>|<[^>]*>", re.DOTALL)
_HAN, _KANA, _HANGUL = map(re.compile, ("[\u3400-\u9fff]", "[\u3041-\u30ff]", "[\uac00-\ud7a3]"))
_ANY_OF_THEM = re.compile("[\u3041-\u9fff\uac00-\ud7a3]")
_LATIN_WORD = re.compile("[A-Za-z]+")


class Site(NamedTuple):
    """What every page knows of the site. Addresses are from the site's top."""

    title: str
    description: str | None
    base_url: str | None
    logo: str | None
    stylesheets: tuple[str, ...]
    sections: tuple[Link, ...]
    templates: Overrides | None
    language: str | None = None
    # What the collection is made of: "plugin" or "kit".
    kit_noun: str = "kit"
    has_repository: bool = True


class Menu(NamedTuple):
    """A list in the navigation: a page's neighbours, never more than a screen or two of them."""

    heading: Link
    links: list[Link]
    more: Link | None = None


class Page(NamedTuple):
    """A page. `kind` names the template, and `trail` leads from the home page to this one's parent."""

    address: str
    kind: str
    title: str
    description: str | None = None
    trail: tuple[Link, ...] = ()
    menus: tuple[Menu, ...] = ()
    tags: tuple[str, ...] = ()
    source: PageText | None = None
    source_url: str | None = None
    full_names: tuple[str, ...] = ()


def render_page(site: Site, page: Page, context: dict[str, Any]) -> Output:
    """A page's files. A costly value of `context` is a `partial`, and is made only if its page is."""
    body, file_name = None, page.title if page.kind == "file" else ""
    if page.source:
        from skillgraph.site.markdown.body import render_body

        body = render_body(page.source)
        if file_name and body.title:
            page = page._replace(title=body.title.title)
    values = {name: each() if isinstance(each, partial) else each for name, each in context.items()}
    top = "../" * page.address.count("/")
    if page.kind in ("home", "kit"):
        readme = body.html if body else Markup()
        if values["way_in"] or values.get("kits_svg"):  # These take the opening's place.
            values["opening"], values["rest"] = "", readme
            page = page._replace(description=page.description or first_paragraph(readme))
        else:
            values["opening"], values["rest"] = split_introduction(readme, page.description)
        values["first_steps"] = (
            next((h for h in body.headings if _FIRST_STEPS.search(h.title)), None) if body else None
        )
    values["lead"] = lead(page.description)
    values["lang"] = site.language or language_of(
        f"{page.title} {page.description or ''}", str(body.html) if body else ""
    )
    with reporting_faults(site.templates):
        template = environment(site.templates).get_template(f"{page.kind}.html")
        html = template.render(values, site=site, page=page, body=body, top=top, here=quote(page.address))

    record = _search_record(page, body, file_name)
    files = {page.address: encoded(printable(html)), record_address(page.address): record.script}
    return Output(files | (body.files if body else {}), record.digest, body.undrawn if body else ())


def _search_record(page: Page, body: "Body | None", file_name: str) -> Record:
    where, parent = page.trail[-1] if page.trail else ("", "")
    is_section = parent.count("/") < 2  # Such as "Flows", which the kind says already.
    owner = parent if file_name else ""
    listing = Listing(
        one_line(page.title),
        page.kind,
        quote(page.address),
        "" if is_section else where,
        owner,
        file_name,
        page.full_names,
    )
    labels, summaries = [*page.tags], [page.description or ""]
    if page.source:
        labels += page.source.labels
        summaries += page.source.summaries
    if body and body.title and body.title.title != page.title:
        labels.append(body.title.title)
    return make_record(page.address, listing, labels, summaries, str(body.html) if body else "")


def lead(description: str | None) -> Markup:
    """A description at a page's head. It is written for a model, so examples and long ends are folded."""
    text = description or ""
    examples = _EXAMPLES.search(text)
    cut, label = examples.start() if examples else len(text), "Examples"
    if examples:  # Authors write these on one line, with `\n` where YAML reads no escape.
        text = text.replace("\\n", " \n").replace("<example>", "\n\n<example>")
    if cut > _LONGEST_LEAD and (end := _SENTENCE_END.search(text, _SHORTEST_LEAD, _LONGEST_LEAD)):
        cut, label = end.start(), "More"
    rest = _paragraphs(text[cut:])
    folded = f'\n<details class="more"><summary>{label}</summary>\n{rest}\n</details>' if rest else ""
    return Markup(_paragraphs(text[:cut]) + folded)


def _paragraphs(plain: str) -> str:
    """Frontmatter is plain text, but its paragraphs, list lines and code spans are worth keeping."""
    text = _CODE.sub(r"<code>\1</code>", escape(plain, quote=False))
    paragraphs = filter(None, map(str.strip, _PARAGRAPH_BREAK.split(text)))
    return "\n".join(f'<p class="lead">{_BEFORE_ITEM.sub("<br>", each)}</p>' for each in paragraphs)


def split_introduction(html: str, description: str | None = None) -> tuple[Markup, Markup]:
    """A README's opening, for the top of a page, and the rest. A repeat of the description is no opening."""
    opening, rest = _split(html)
    is_repeat = description and opening.striptags().rstrip(".") == one_line(description).rstrip(".")
    return (Markup(), Markup(html)) if is_repeat else (opening, rest)


def first_paragraph(html: str) -> str | None:
    """The words of the first paragraph that is more than links and badges, if the opening has one."""
    for paragraph in _PARAGRAPH.finditer(_split(html)[0]):
        if len(Markup(_LINK.sub("", paragraph[1])).striptags()) >= _SHORTEST_SUMMARY:
            return shorten_at_word(Markup(paragraph[1].replace("<br>", " ")).striptags(), _SHORTEST_LEAD)
    return None


def _split(html: str) -> tuple[Markup, Markup]:
    """Cut our own, well-formed HTML between two of its outermost blocks, at a heading if one comes soon."""
    in_links = length = end = 0
    opened: list[str] = []
    may_end = False
    for tag in _TAG.finditer(html):
        is_closing, name, text = bool(tag[1]), tag[2].lower(), html[end : tag.start()].strip()
        length, end = length + len(text) * (not in_links), tag.end()
        is_heading = _HEADING.fullmatch(name) is not None
        enough = _SHORTEST_OPENING if (is_heading or name == "hr") and not opened else _LONGEST_OPENING
        is_between_blocks = not opened or (_BLOCK.match(tag[0]) and all(map(_WRAPPER.fullmatch, opened)))
        if is_between_blocks and may_end and length >= enough:
            opening, rest = Markup(html[: tag.start()]), Markup(html[tag.start() :])
            return opening + Markup("</div>") * len(opened), Markup("".join(opened)) + rest
        if name not in _VOID:
            opened = opened[:-1] if is_closing else [*opened, tag[0]]
            in_links += (name == "a") * (-1 if is_closing else 1)
            # A heading, or a sentence that ends in a colon, belongs with what follows it.
            may_end = not is_heading and not text.endswith((":", "："))
    return Markup(html), Markup()


def language_of(summary: str, html: str) -> str:
    """A page's `lang`: Chinese, Japanese or Korean if most of the prose is in that script, else English."""
    if not any(
        _ANY_OF_THEM.search(unusual_characters(text)) for text in (summary, html) if not text.isascii()
    ):
        return "en"
    prose = f"{summary} {_CODE_AND_TAGS.sub(' ', html)}"
    han, kana, hangul, latin = (len(each.findall(prose)) for each in (_HAN, _KANA, _HANGUL, _LATIN_WORD))
    if han + kana + hangul <= latin:
        return "en"
    return "ko" if hangul > han + kana else "ja" if kana * 4 > han else "zh"
