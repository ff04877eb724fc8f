"""The words by which one language says how a part stands to another."""

from collections.abc import Mapping
from typing import NamedTuple

from skillgraph.model.reference import Kind


class Language(NamedTuple):
    """Phrases are separated by `|` or line ends, in lower case. `?` and `(a|b)` work as in a pattern.

    A kind is always what the file's own part says of the one that it names.
    """

    # Labels with one meaning, such as `Requires:`. These are plain words, and give `derived` edges.
    labels: Mapping[Kind, str]
    # Verbs that call what follows. A call may still be an order or an alternative, if its context says so.
    calls: str
    # The same, but too vague to outweigh a heading such as "See also".
    uses: str
    # Words that stand just before the name, and just after it.
    before: Mapping[Kind, str]
    after: Mapping[Kind, str]
    # Words by which "X first" puts X before some other work, and not before this part.
    other_work: str
    # Words after the name that make it a call.
    called: str
    # Words anywhere earlier in the sentence.
    sentence: Mapping[Kind, str]
    # Words in a heading, a list's lead-in or a table's column.
    section: Mapping[Kind, str]
    # The two halves of "For another need, use X".
    another_need: str
    plain_use: str
    # Verbs that only point, as in "see X".
    points: str
    negations: str
    # Words that may stand between a cue and the name, and those that join the names of a list.
    fillers: str
    joiners: str
    # Nouns that make the word before them something else, as in "the `review` label".
    other_nouns: str
    # What each type of part is called.
    nouns: Mapping[str, str]
