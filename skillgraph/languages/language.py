"""What skillgraph knows of a human language: every word on which a judgement of prose rests."""

from collections.abc import Mapping
from typing import NamedTuple

from skillgraph.model.reference import Kind


class Language(NamedTuple):
    """Phrases are separated by `|` or line ends, in lower case. `?` and `(a|b)` work as in a pattern.

    Every field may be left out. A kind is always what the file's own part says of the one that it names.
    """

    # Whether spaces stand between its words, so that a phrase must not be part of a longer word.
    has_spaces: bool = True

    # --- Grammar

    # What each type of part is called.
    nouns: Mapping[str, str] = {}
    # What may stand between a name and such a noun, as in "the critic as a subagent".
    in_the_role_of: str = ""
    # The words that mark the name beside them as a reference, though no part has it. The first is plain text.
    skill_word: str = ""
    agent_word: str = ""
    plural_ending: str = ""
    definite: str = ""
    indefinite: str = ""
    # Other words that make what follows a common noun, as in "your pre-mortem".
    determiners: str = ""
    negations: str = ""
    # What opens a list of things not to do, and the word before the last of them.
    bans: str = ""
    last_of_a_ban: str = ""
    # Words that may stand between a cue and the name, and those that join the names of a list.
    fillers: str = ""
    joiners: str = ""
    # Words that are no nouns, so that a name before one is no adjective.
    not_nouns: str = ""
    # Words that are verbs or nouns, as "builds" is. They pass for verbs only in a name's own kit.
    may_be_verbs: str = ""
    # A verb of which the name before it is the subject.
    predicates: str = ""
    # Hyphenated words that describe a skill and do not name one, as in "a well-known skill".
    adjectives: str = ""

    # Words that say nothing of what a description is about.
    stop_words: str = ""

    # --- Statements and fields

    # What a frontmatter key declares. Keys are compared without separators and nouns such as `skills`.
    field_keys: Mapping[Kind, str] = {}
    # Under such a key, these hold names. Others, such as `bins`, hold something else.
    name_keys: str = ""
    # The titles of a section that lists related skills. These are plain words.
    related_titles: str = ""
    # Labels that list only parts, though they have no word such as "skills".
    part_labels: str = ""
    # Words by which a label in a workflow section is another relation's, or is no order.
    relation_words: str = ""
    no_order: str = ""
    # What a statement or field says when it names nothing.
    nothing: str = ""
    # Words that open a list of names, those that make an item free prose, and those that rule the next out.
    list_openers: str = ""
    quantifiers: str = ""
    exclusions: str = ""
    # The words in "the installed engineer kit's plan skill".
    installed: str = ""
    kit_word: str = ""

    # --- The kind of a relation

    # Labels with one meaning, such as `Requires:`. These are plain words, and give `derived` edges.
    labels: Mapping[Kind, str] = {}
    # Verbs that call what follows. A call may still be an order or an alternative, if its context says so.
    calls: str = ""
    # The same, but too vague to outweigh a heading such as "See also".
    uses: str = ""
    # Those of `uses` that before a command are advice to the user.
    advises: str = ""
    # Those of `calls` and `uses` by which a part is only consulted, and does no step of the work.
    consults: str = ""
    # Those by which a part's text is taken into the work in hand, even "first".
    loads: str = ""
    # Words before a verb by which it tells what someone does or did, and is no instruction.
    narrates: str = ""
    # Verbs that only point, as in "see X".
    points: str = ""
    # Words that stand just before the name, and just after it.
    before: Mapping[Kind, str] = {}
    after: Mapping[Kind, str] = {}
    # Words by which "X first" puts X before some other work, and not before this part.
    other_work: str = ""
    # Words after the name that make it a call.
    called: str = ""
    # Words anywhere earlier in the sentence.
    sentence: Mapping[Kind, str] = {}
    # Words in a heading, a list's lead-in or a table's column.
    section: Mapping[Kind, str] = {}
    # The two halves of "For another need, use X".
    another_need: str = ""
    plain_use: str = ""
    # What a numbered step is called.
    step_words: str = ""
    # The endings of a verb that tells what another part does, as in "X builds it by running Y".
    verb_endings: str = ""
    # Whole cues of an order that, beside a call, tell only of the time around that call.
    around_a_call: str = ""

    # Words by which a step is taken only sometimes, and those by which it goes back or mends a failure.
    hedges: str = ""
    ways_back: str = ""
    # Words by which something that is needed is not there.
    lacks: str = ""
    # Words earlier in a sentence, or in a lead-in, by which it is the user who is to run the part.
    to_the_user: str = ""
    # Those verbs of a call that are as often said to the user.
    said_to_anyone: str = ""
    # The word that opens "first invoke X".
    first: str = ""
    # The words of the titles, and the verbs, that most plainly say where the work goes on.
    next_words: str = ""
    hands_on: str = ""

    # --- The order in a guide

    # Words in the name of a file that teaches the workflow, and of one that does not.
    guide_files: str = ""
    no_guide_files: str = ""
    # Words in the title of an order of work, of where to begin, of contents, and of who is over whom.
    order_titles: str = ""
    start_titles: str = ""
    contents_titles: str = ""
    hierarchy_titles: str = ""
    # Words in the title of the README's section to which a site sends newcomers.
    first_steps_titles: str = ""
    # Titles over what is not to be done.
    banned_titles: str = ""
    # Words that may stand beside those of `order_titles` in the main order's title: "The basic workflow".
    main_order: str = ""
    # The headers of a column of steps, beside `step_words`.
    order_columns: str = ""
    # Who types a command in a dialogue.
    speakers: str = ""
    # The words in "X, then Y" and in "Once X is done, run Y".
    then: str = ""
    once: str = ""
    # Words just before the part with which to begin, words just after it, and the names of such parts.
    starts_before: str = ""
    starts_after: str = ""
    start_names: str = ""

    # --- Whether a word is a name

    # Nouns that make the word beside them something else, as in "the `review` label".
    other_nouns: str = ""
    # Nouns that make `/name` a route or a folder.
    places: str = ""
    # Words that put a doer after them, as in "written by X" and "escalate to X".
    doers: str = ""
    # The endings of a noun for someone who does a job. With no article, such a noun is a proper name.
    role_endings: str = ""
    # Keys whose values are tags, and so no references.
    tag_keys: str = ""
    # Nouns by which `kit:name` is something else, such as a permission.
    prefixed_things: str = ""
    # Nouns after "skill" that make the whole about something else, as in "the front-end skill format".
    skill_things: str = ""
    # Verbs by which `/name` is surely typed, and those by which it may be.
    runs: str = ""
    may_run: str = ""
    # Words by which `/name` is another program's, and those of a text about the web.
    other_programs: str = ""
    web_words: str = ""

    # --- Whether a reference is meant

    # Words just before a name that is of the past, words just after it, and the titles of such sections.
    past_before: str = ""
    past_after: str = ""
    past_titles: str = ""
    # Words anywhere in the sentence by which its target may be absent, or may have gone.
    optional: str = ""
    outdated: str = ""
    # A later sentence's words for the case that what was named is not there.
    if_absent: str = ""
    # The last word of a tag that holds a template.
    template_word: str = ""
    # The word between two ways to say one thing.
    or_word: str = ""
    # Words in a paragraph by which its skill may be someone else's.
    elsewhere: str = ""
    # Words just before a name that say that it is not to be had.
    denials: str = ""
    # Words after which the rest of a sentence is an example, and the labels and titles of examples.
    for_example: str = ""
    example_labels: str = ""
    example_titles: str = ""
    # Words by which a whole sentence is made up.
    hypothetical: str = ""
    # Names that stand for any, and the first words of such names.
    placeholders: str = ""
    placeholder_starts: str = ""
    # The words around another plugin's name, as in "from the docs plugin" and "the docs plugin's".
    from_plugin: str = ""
    plugin: str = ""

    # --- Procedures. Where a phrase may match inside a word, it marks its own edges with `\b`.

    # A section's number in words, before "Step 1", and the words that make a range, as in "Steps 1 to 3".
    section_numbers: str = ""
    range_words: str = ""
    # One to ten in order, and the words around a number that make a step where none of `step_words` does.
    numerals: str = ""
    before_step_number: str = ""
    after_step_number: str = ""
    # Words that number a step as often as a topic, as in "Pass 1".
    lesser_step_words: str = ""
    # Titles that say that steps follow, vaguer ones for the part's job, and words that narrow neither.
    procedure_titles: str = ""
    job_titles: str = ""
    whole_job: str = ""
    # Those of `job_titles` that still suggest steps when they are narrowed, as in "Audit protocol".
    vague_procedure_titles: str = ""
    # Titles under which bare numbers count something else, or the steps of a side matter.
    no_steps_titles: str = ""
    # Words by which the line above a list says that it is to be done in order.
    in_order: str = ""
    # The verbs with which a step begins, and what may stand before one.
    step_verbs: str = ""
    step_openers: str = ""
    # Words before "Step 3" that go on to it or leave it out, and those that open their condition.
    goes_on: str = ""
    skips: str = ""
    jump_conditions: str = ""
    # Words just before an agent's name by which a step gives it work.
    gives_work: str = ""
    # Words in the titles of `2A` and `2B` by which one of them is chosen, or all are done at once.
    mode_words: str = ""
    in_parallel: str = ""
    # Titles under which numbered steps are an example or a roadmap, and no procedure.
    no_procedure_titles: str = ""
    # Words before "Step 1" that go back to it, and those before them that make a ban or a cross-reference.
    goes_back: str = ""
    not_going_back: str = ""
    # A whole limit on a loop, such as "at most three rounds".
    round_limits: str = ""
    # The whole of a bold label that starts a fallback.
    fallback_labels: str = ""
    # Words whose full stop ends no sentence.
    abbreviations: str = ""

    # --- Paths

    # Verbs that make a file, what may end the words between one and its file, and verbs that read one.
    creates: str = ""
    destinations: str = ""
    reads: str = ""
    # Words after a path that say that its file is made later.
    made_later: str = ""
    # Words by which a path is in the user's project, and those by which it is bundled with the skill.
    users_project: str = ""
    bundled: str = ""
    # Names that stand for any user in the path of a home folder.
    any_user: str = ""

    # --- READMEs

    # The words before the number in "this pack has 3 skills".
    this_kit: str = ""
    holds: str = ""
