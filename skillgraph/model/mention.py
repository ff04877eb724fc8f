"""A reference in a text, and what it turns out to name."""

from typing import Literal, NamedTuple

from skillgraph.model.part import Part

# prefixed  `/ak:plan`, `$ak:plan`, `superpowers:plan`     slash   `/plan`
# call      Skill(skill="plan"), subagent_type: "planner"  prose   the `plan` skill, the engineer plan skill
# link      [Plan](../plan/SKILL.md)                       path    engineer/plan
# name      a whole item, a code span or a field's value   word    a hyphenated word amid prose, as `ak-plan`
Form = Literal["prefixed", "slash", "call", "prose", "link", "path", "name", "word"]
Relation = Literal["typically_follows", "typically_precedes", "related", "delegates_to", "uses"]
Confidence = Literal["explicit", "derived", "heuristic"]
CONFIDENCES: tuple[Confidence, ...] = ("explicit", "derived", "heuristic")


class Mention(NamedTuple):
    """One reference. A named tuple, because a large root has hundreds of thousands.

    `written` is the reference as it stands and `quote` the words around it, both part of line `line`.
    `qualifier` is the prefix or kit word before the name. For a link, `name` is the path from the root.
    `certain` means that it is plainly meant as a reference, so that naming nothing is a fault.
    `example` means that it stands in a code fence or a comment.
    `comment_on` is the bare word that its parentheses follow: if that is a skill, this is only a comment.
    """

    form: Form
    name: str
    qualifier: str | None
    written: str
    line: int
    quote: str
    relation: Relation = "related"
    confidence: Confidence = "heuristic"
    certain: bool = True
    example: bool = False
    comment_on: str | None = None


class Resolution(NamedTuple):
    """What a mention names.

    `found` has one match and `ambiguous` several. `missing` should name something here but does not,
    `outside` names something beyond the root, and `prose` turned out to be no reference.
    """

    status: Literal["found", "ambiguous", "missing", "outside", "prose"]
    matches: tuple[Part, ...] = ()

    @property
    def target(self) -> Part | None:
        """The one thing named, if there is one."""
        return self.matches[0] if self.status == "found" else None
