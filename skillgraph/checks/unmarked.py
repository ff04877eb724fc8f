"""Names with no mark but the words before them, as in "invoke the copy-edit skill"."""

import re
from collections.abc import Iterator

from skillgraph.model.finding import Finding, Rule
from skillgraph.model.reference import Reference
from skillgraph.model.rules import references as rules
from skillgraph.resolve.advice import NameAdvice
from skillgraph.resolve.index import Index
from skillgraph.resolve.intent import (
    is_about_another_plugin,
    is_example,
    is_history,
    is_optional,
    is_placeholder,
    is_template,
)
from skillgraph.resolve.names import fold
from skillgraph.resolve.sentence import Sentence, sentence_of
from skillgraph.runtimes import BUILT_IN_SKILLS

_INVOKES = re.compile(
    r"\b(?:(?:invok|us)(?:e|es|ing)|runs?|running|loads?|calls?|apply|see|follow|(?:off|over) to)"
    r"(?: the)?\W*$",
    re.I,
)
_DEFINITE = re.compile(r"\bthe\W*$", re.I)
_ADJECTIVE = re.compile(
    r"(?:well|best|most|non|self|sub|high|low|top|third|per|multi|cross)-.*"
    r"|.*-(?:specific|based|level|related|purpose|appropriate|in|up|only|like|aware|wide|facing|known|written|\w+[^e]ed)"
)
# In "use the front-end skill format", the words describe something else.
_ENDS_THE_PHRASE = re.compile(
    r"\W*skill(?! (?:format|set|file|name|folder|directory|template|structure|level)s?\b)"
)


def unmarked_names(index: Index) -> Iterator[Finding]:
    """The resolver takes these for ordinary words when they name nothing, so `names` never sees them."""
    resolve, advice = index.resolver.resolve, NameAdvice(index.resolver)
    kit_ids = {fold(kit.id) for kit in index.catalog.kits}
    for file in index.files.values():
        for reference in filter(_could_be_a_name, file.facts.names):
            if is_history(file) or resolve(reference, file.owner).status != "prose":
                continue
            if resolve(reference._replace(certain=True), file.owner).status != "missing":
                continue
            sentence = sentence_of(file.document, reference)
            rule = _rule(sentence)
            if rule and not is_about_another_plugin(sentence, kit_ids):
                if is_optional(sentence, reference) or is_example(sentence, reference) or is_template(file):
                    rule = rules.UNSURE
                message = f"'{reference.written}' names no skill."
                yield advice.missing(rule, file.path, file.owner, reference, message)


def _rule(sentence: Sentence) -> Rule | None:
    if not _ENDS_THE_PHRASE.match(sentence.after):
        return None
    if _INVOKES.search(sentence.before):
        return rules.MISSING_SKILL.as_warning
    return rules.UNKNOWN_SKILL if _DEFINITE.search(sentence.before) else None


def _could_be_a_name(reference: Reference) -> bool:
    if (
        reference.form != "prose"
        or reference.certain
        or reference.is_example
        or reference.relation != "related"
    ):
        return False
    name = reference.name
    is_spelt_as_one = "-" in name and name == name.lower() and name not in BUILT_IN_SKILLS
    return is_spelt_as_one and not is_placeholder(name) and not _ADJECTIVE.fullmatch(name)
