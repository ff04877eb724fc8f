"""A reference in a file, where it stands, and what it turns out to name."""

from typing import Literal, NamedTuple

from skillgraph.model.part import Part

# To a part:
#   prefixed  `/ak:plan`, `$ak:plan`, `superpowers:plan`     slash  `/plan`
#   call      Skill(skill="plan"), subagent_type: "planner"  prose  the `plan` skill
#   link      [Plan](../plan/SKILL.md)                       path   engineer/plan
#   name      a whole item, a code span or a field's value   word   a hyphenated word amid prose
#   known     a name that some part has, found by a search for it
# To a file:
#   link      [Guide](guide.md#setup), <img src="a.png">     code   `references/guide.md`
#   variable  ${CLAUDE_SKILL_DIR}/scripts/run.py             bare   see GUIDE.md
Form = Literal[
    "prefixed", "slash", "call", "prose", "link", "path", "name", "word", "known", "variable", "code", "bare"
]
# How one part stands to another.
Kind = Literal["requires", "typically_follows", "typically_precedes", "alternative", "related"]
KINDS: tuple[Kind, ...] = ("requires", "typically_follows", "typically_precedes", "alternative", "related")
# The same in the graph without `--all`, which has only skills and perhaps agents.
Relation = Literal["typically_follows", "typically_precedes", "related", "delegates_to", "uses"]
Confidence = Literal["explicit", "derived", "heuristic"]
CONFIDENCES: tuple[Confidence, ...] = ("explicit", "derived", "heuristic")

# `code` is a code span, and `indented` a block of indented code.
Zone = Literal["prose", "code", "fence", "indented", "comment", "frontmatter"]
# What sets a `known` name apart. An `@path` has the mark `import`, and a `#file:path` `attachment`.
#   path    skills/plan/SKILL.md, ../planner.md    prefix  kit:plan, /kit:plan
#   sigil   /plan, $plan, @planner                 tool    mcp__docs__search
#   code    `plan`, **plan**, [plan](...)          quotes  "plan"
Mark = Literal["path", "prefix", "sigil", "tool", "code", "quotes", "import", "attachment", ""]
BlockKind = Literal["paragraph", "item", "row", "heading", "code", "field"]


class Context(NamedTuple):
    """Where a reference stands. `start` and `end` are those of its paragraph, list item or table row.

    In a fence or a comment they are those of its line, and in frontmatter those of its field.
    """

    zone: Zone = "prose"
    block: BlockKind = "paragraph"
    start: int = 0
    end: int = 0
    # The titles of the sections around it, nearest first.
    headings: tuple[str, ...] = ()
    # The lines that lead into the lists, table or fence around it, nearest first.
    lead_ins: tuple[str, ...] = ()
    # The header of its column in a table.
    column: str = ""
    # The first word of a fence's info string.
    language: str = ""
    # Whether it is part of a link, which must then be left whole.
    in_link: bool = False
    # Whether it is in a region that `skills embed` fills.
    is_embedded: bool = False
    # Whether it is between a template's tags, or in a fence that one inside it has closed too early.
    is_in_a_template: bool = False


class Reference(NamedTuple):
    """A name or a path, which stands as `written` at offset `start` of its file's text.

    A named tuple, because a large root has hundreds of thousands.
    """

    form: Form
    # A part's name, or a file's path without its escapes. For a link to a part, the path from the root.
    name: str
    # The prefix or kit before a name, or the variable that a path starts from.
    qualifier: str | None
    written: str
    # Whether it is plainly meant as a reference, so that naming nothing is a fault.
    certain: bool = True
    start: int = 0
    line: int = 1
    context: Context = Context()
    relation: Relation = "related"
    # What the form itself declares, and the key or label that says so.
    kind: Kind | None = None
    confidence: Confidence = "heuristic"
    cue: str = ""
    # The type of part that the words around it ask for.
    wants: str | None = None
    mark: Mark = ""
    # The bare word that its parentheses follow. If that word is a skill, this is only a comment on it.
    comment_on: str | None = None
    anchor: str | None = None
    # The rest of the path around a `known` name.
    lead: str = ""
    tail: str = ""

    @property
    def end(self) -> int:
        return self.start + len(self.written)

    @property
    def anchor_name(self) -> str:
        """Its `anchor` as a file's anchors are named: in lower case, and without GitHub's prefix."""
        return (self.anchor or "").lower().removeprefix("user-content-")

    @property
    def is_mention(self) -> bool:
        """Whether the graph without `--all` takes it for a mere mention, which needs `--heuristic`."""
        return self.relation == "related"

    @property
    def is_in_code_block(self) -> bool:
        """Whether it stands in a code block or a comment."""
        return self.context.zone in ("fence", "indented", "comment")


class Resolution(NamedTuple):
    """What a name refers to.

    `found` has one match and `ambiguous` several. `missing` should name something here but does not,
    `outside` names something beyond the root, and `prose` turned out to be no reference.
    For a name in a path, `home` is the file or folder that it reaches, and `fit` how closely it says so.
    """

    status: Literal["found", "ambiguous", "missing", "outside", "prose"]
    matches: tuple[Part, ...] = ()
    home: str | None = None
    fit: int = 0

    @property
    def target(self) -> Part | None:
        """The one thing named, if there is one."""
        return self.matches[0] if self.status == "found" else None


class PathResolution(NamedTuple):
    """Where a path leads, from the root.

    `found` and `case` give the true path, `missing` the one that should exist, and `displaced` the file
    that a link would reach from another folder. `foreign` is not about the root's files at all.
    """

    status: Literal["found", "case", "displaced", "missing", "foreign"]
    path: str = ""
    # The heading or id that the reference's `#anchor` reaches. Empty for the top, and None if it is dead.
    anchor: str | None = ""


ResolvedPath = tuple[Reference, PathResolution]
