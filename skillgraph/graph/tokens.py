"""How much of a model's context a text takes. Only an estimate: each model has its own tokenizer."""

from skillgraph.model.part import Part
from skillgraph.model.tokens import Cost, Tokens
from skillgraph.resolve.index import Index, Question
from skillgraph.resolve.indexed_file import IndexedFile

_ASCII_PER_TOKEN = 4


def estimate_tokens(text: str) -> int:
    """About one token for four ASCII characters, two accented or Cyrillic letters, or one CJK character."""
    # In UTF-8 those three kinds take one, two and three bytes, so the bytes beyond the first give the count.
    if text.isascii():
        return -(-len(text) // _ASCII_PER_TOKEN)
    plain = len(text.encode("ascii", "ignore"))
    further_bytes = len(text.encode("utf-8", "replace")) - len(text)
    return -(-(plain + further_bytes * _ASCII_PER_TOKEN // 2) // _ASCII_PER_TOKEN)


def _tokens_in(_: Index, file: IndexedFile) -> tuple[int]:
    """Of a part's own file, only the body counts."""
    return (estimate_tokens(file.document.body if file.is_definition else file.document.text),)


TOKENS = Question(_tokens_in, Index.with_imported)


def tokens_of(part: Part, body: int | None = None) -> Tokens:
    """What a part takes in every conversation, and what it takes more in those that use it."""
    document, fields = part.document, part.document.fields
    # A workflow's script is run, and not read into the conversation.
    if document.path.endswith(".js") or not document.utf8:
        body = 0
    elif body is None:
        body = estimate_tokens(document.body)
    if part.type == "instructions":
        # A rule for only some files waits until one of them is touched.
        is_scoped = (
            any(map(fields.get, ("paths", "globs", "applyTo"))) and fields.get("alwaysApply") != "true"
        )
        return Tokens(0, body) if is_scoped else Tokens(body, 0)
    # A model is not told of what it may not use.
    return Tokens(estimate_tokens(f"{part.name}: {part.description or ''}") * part.model_invocable, body)


def cost_of(part: Part, index: Index) -> Cost:
    """The same with what it imports, and the Markdown that is bundled with it."""
    own, *others = index.files_of(part)
    listing, body = tokens_of(part, *index.of_file(own, _tokens_in))
    imported, bundled = (
        sum(index.of_file(file, _tokens_in)[0] for file in files)
        for files in (index.imports_of(part), others)
    )
    is_always_loaded = part.type == "instructions" and not body
    return (
        Cost(listing + imported, 0, bundled) if is_always_loaded else Cost(listing, body + imported, bundled)
    )
