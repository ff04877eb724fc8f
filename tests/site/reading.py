"""Reading a built site as a browser would."""

import os
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

_VOID = {"br", "hr", "img", "input", "link", "meta"}
LAPTOP = {"viewport": {"width": 1280, "height": 900}}
PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}


class Page(HTMLParser):
    """A page's text, elements and ids. Parsing fails on a tag that is not closed in order."""

    def __init__(self, file):
        super().__init__()
        self.html = Path(file).read_text(encoding="utf-8")
        self.elements, self._open, self._text = [], [], []
        self.feed(self.html)
        assert self._open == [], file
        self.text = " ".join("".join(self._text).split())
        self.ids = [attributes["id"] for _, attributes in self.elements if "id" in attributes]

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))
        if tag not in _VOID:
            self._open.append(tag)

    def handle_endtag(self, tag):
        assert self._open.pop() == tag, (tag, self.getpos())

    def handle_data(self, data):
        if self._open[-1:] != ["script"]:
            self._text.append(data)

    def values(self, tag, attribute):
        return [
            attributes[attribute]
            for name, attributes in self.elements
            if name == tag and attribute in attributes
        ]


def link_faults(site):
    """Each link or resource that is dead, remote though loaded, or of a kind that could run."""
    site = Path(site).resolve()
    pages = {file: Page(file) for file in site.rglob("*.html")}
    assert pages
    faults = []
    for file, page in pages.items():
        if len(page.ids) != len(set(page.ids)):
            faults.append((file, "repeated id"))
        for tag, attributes in page.elements:
            address = attributes.get("href", attributes.get("src"))
            if address is None or attributes.get("rel") == "canonical":
                continue
            url = urlsplit(address)
            target = Path(os.path.normpath(file.parent / unquote(url.path))) if url.path else file
            if url.scheme or url.netloc:
                sound = url.scheme in (("http", "https", "mailto", "tel") if tag == "a" else ("data",))
            else:
                sound = target.is_file() and target.is_relative_to(site)
                sound = sound and (not url.fragment or unquote(url.fragment) in pages[target].ids)
            if not sound:
                faults.append((file, address))
    return faults


def contents(folder):
    """Every file under a folder, with its bytes."""
    return {
        file.relative_to(folder).as_posix(): file.read_bytes()
        for file in Path(folder).rglob("*")
        if file.is_file()
    }


def swipe(page, start, distance):
    """Drag a finger, as the browser's own input, and lift it once it is at rest."""
    touch = page.context.new_cdp_session(page)
    for step in (*range(9), 8, 8):
        finger = {axis: at + by * step / 8 for axis, at, by in zip("xy", start, distance, strict=True)}
        kind = "touchMove" if step else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
