"""The HTML that an author may use: about what GitHub allows. nh3 parses it, and drops all the rest."""

import nh3

BLOCK_TAGS = frozenset(
    """blockquote caption center dd details div dl dt figcaption figure h1 h2 h3 h4 h5 h6 hr li ol p pre
    summary table tbody td tfoot th thead tr ul""".split()  # noqa: SIM905
)
TAGS = BLOCK_TAGS.union(
    """a abbr b bdo br cite code del dfn em i img ins kbd mark picture q rp rt ruby s samp small source span
    strike strong sub sup time tt u var wbr""".split()  # noqa: SIM905
)
# None of these can load or run anything, or reach beyond its element.
_COPIED = {
    "align",
    "colspan",
    "dir",
    "height",
    "open",
    "reversed",
    "rowspan",
    "start",
    "title",
    "valign",
    "width",
}
# These are never copied: they are looked up in the index, or written out by our own code.
_READ = {"alt", "href", "id", "name", "src"}
_SCHEMES = {"http", "https", "mailto", "tel", "data"}

# The whole body also holds our own markup, with attributes that no author's tag keeps.
_BODY = nh3.Cleaner(
    tags={*TAGS, "input", "section"},
    attributes={
        "*": _COPIED | {"aria-label", "class", "id", "style", "tabindex"},
        "a": {"href", "rel"},
        "img": {"alt", "loading", "src"},
        "input": {"checked", "disabled", "type"},
    },
    link_rel=None,
    url_schemes=_SCHEMES,
    filter_style_properties={"min-width", "text-align"},
)


def read_attributes(written: str) -> tuple[dict[str, str], dict[str, str]]:
    """Of a tag's attributes as written: those that may be copied, and those that are only to be read."""
    copied: dict[str, str] = {}
    read: dict[str, str] = {}

    def note(_: str, name: str, value: str) -> None:
        (read if name in _READ else copied)[name] = value

    if written:
        allowed = {"span": _COPIED | _READ, "*": set()}
        nh3.clean(
            f"<span {written}>", {"span"}, attributes=allowed, attribute_filter=note, url_schemes=_SCHEMES
        )
    return copied, read


def cleaned(body: str) -> str:
    """A body with only what is allowed, and each element closed within it."""
    return _BODY.clean(body)
