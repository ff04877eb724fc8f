"""Names with no mark but the words before them, as in "invoke the copy-edit skill"."""

import re
from collections.abc import Iterator

from skillgraph.analysis.checks import built_ins
from skillgraph.analysis.checks.intent import Sentence, is_history, is_placeholder, is_template, sentence_of
from skillgraph.analysis.resolve import fold
from skillgraph.analysis.survey import Survey
from skillgraph.model.finding import Finding, Rule
from skillgraph.model.mention import Mention
from skillgraph.model.rules import references as rules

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


def unmarked_names(survey: Survey) -> Iterator[Finding]:
    """The resolver takes these for ordinary words when they name nothing, so `names` never sees them."""
    references = survey.references
    kit_ids = {fold(kit.id) for kit in survey.catalog.kits}
    for source in survey.sources:
        kit_id = source.owners[0].kit_id
        for mention in filter(_could_be_a_name, references.scanned(source.path) or ()):
            if is_history(source) or references.resolver.resolve(mention, kit_id).status != "prose":
                continue
            if references.resolver.resolve(mention._replace(certain=True), kit_id).status != "missing":
                continue
            sentence = sentence_of(survey, source.path, mention)
            rule = _rule(sentence)
            if rule and not sentence.is_about_another_plugin(kit_ids):
                if sentence.is_optional or sentence.is_example or is_template(source):
                    rule = rules.UNSURE
                message = f"'{mention.written}' names no skill."
                yield rule.at(source.path, mention.line, message, references.advice(mention, kit_id))


def _rule(sentence: Sentence) -> Rule | None:
    if sentence.is_indented_code or not _ENDS_THE_PHRASE.match(sentence.after):
        return None
    if _INVOKES.search(sentence.before):
        return rules.MISSING_SKILL
    return rules.UNKNOWN_SKILL if _DEFINITE.search(sentence.before) else None


def _could_be_a_name(mention: Mention) -> bool:
    if mention.form != "prose" or mention.certain or mention.example or mention.relation != "related":
        return False
    name = mention.name
    is_spelt_as_one = "-" in name and name == name.lower() and name not in built_ins.SKILLS
    return is_spelt_as_one and not is_placeholder(name) and not _ADJECTIVE.fullmatch(name)
