"""Whether `/name` is a command. The same spelling is also a URL route, a folder and a switch."""

import re

from skillgraph.analysis.sentence import Sentence
from skillgraph.model.finding import Rule
from skillgraph.model.rules import references as rules
from skillgraph.model.runtimes import BUILT_IN_COMMANDS

# Other commands may stand between the verb and this one: "run `/a`, `/b` or `/c`".
_UP_TO_COMMAND = r"(?: (?:the|a))?\W*+(?:[\w:-]+`\W*+(?:(?:and|or|then)\W++)*)*$"
_RUNS = re.compile(
    r"(?:\b(?:(?:re-?)?run(?:s|ning)?|invok(?:e|es|ing)|execut(?:e|es|ing)|typ(?:e|ing)(?!\W*:)|command|skill)\b"
    rf"|运行|执行){_UP_TO_COMMAND}",
    re.I,
)
_MAY_RUN = re.compile(
    r"(?:\b(?:us(?:e|ing)|try|call|launch|trigger|(?:start|begin|continue|finish|up) with|(?:off|over) to)\b"
    rf"|使用|调用){_UP_TO_COMMAND}",
    re.I,
)
_CALLED_COMMAND = re.compile(r"[^`]*`[* ]*(?:(?:(?:slash )?command|skill)\b|命令|技能)", re.I)
_CALLED_PLACE = re.compile(
    r"[^`]*`[* ]*(?:api|page|path|director(?:y|ies)|folder|volume|flag|switch)\b", re.I
)
_NOT_THE_RUNTIME = re.compile(
    r"""\b(?:GET|POST|PUT|PATCH|DELETE|HTTPS?
    |(?i:endpoints?|routes?|urls?|uris?|curl|webhooks?|probes?|redirects?|bot|slack|discord|telegram))\b|接口|路由""",
    re.VERBOSE,
)
_ABOUT_THE_WEB = re.compile(r"\b(?:APIs?|REST\w*|(?i:nouns|server|browser|requests?|pages?|mount\w*))\b")
_SYSTEM_FOLDER = re.compile(
    r"api|app|bin|data|dev|etc|healthz?|home|mnt|opt|proc|root|srv|sys|tmp|usr|var|v\d+"
)
_COMMAND_NAME = re.compile(r"[^\W_]+(?:[-_][^\W_]+)*")


def is_run(sentence: Sentence) -> bool:
    """Whether the text runs or uses what follows."""
    return bool(_RUNS.search(sentence.before) or _MAY_RUN.search(sentence.before))


def command_rule(name: str, sentence: Sentence, nearby: str, *, is_habit: bool) -> Rule | None:
    """The rule that a `/name` which names nothing breaks, if any.

    `is_habit` says that its file writes other skills that way, which makes a command much likelier.
    """
    if name in BUILT_IN_COMMANDS or _SYSTEM_FOLDER.fullmatch(name) or not _COMMAND_NAME.fullmatch(name):
        return None
    if _CALLED_COMMAND.match(sentence.after) or _RUNS.search(sentence.before):
        # "Run `/deploy` to publish the endpoint" is a command, and "in Slack, run `/deploy`" another's.
        return None if _NOT_THE_RUNTIME.search(sentence.before) else rules.MISSING_COMMAND
    if _CALLED_PLACE.match(sentence.after) or _NOT_THE_RUNTIME.search(f"{sentence.before} {sentence.after}"):
        return None
    is_used = _MAY_RUN.search(sentence.before)
    if is_habit and is_used:
        return rules.MISSING_COMMAND
    about_the_web = _NOT_THE_RUNTIME.search(nearby) or _ABOUT_THE_WEB.search(nearby)
    return rules.UNKNOWN_COMMAND if (is_habit or is_used) and not about_the_web else None
