"""Reading skillgraph.toml."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NoReturn

from skillgraph import limits
from skillgraph.errors import SkillgraphError
from skillgraph.files.gate import project_of, refusal
from skillgraph.files.text import UnreadableError, link_refused, read_text
from skillgraph.model.config import ChainMember, CheckConfig, Config, SiteConfig, WorkflowConfig
from skillgraph.model.finding import SEVERITIES
from skillgraph.model.part import ROLES
from skillgraph.model.reference import KINDS
from skillgraph.model.repository import Repository, parse_repository, without_credentials
from skillgraph.model.rules import all_rules
from skillgraph.wording import nearest

# Each key by its dotted name, and what it holds.
KEYS = {
    "root": "text",
    "name": "text",
    "exclude": "list",
    "external": "list",
    "workflow.headings": "list",
    "workflow.follows": "list",
    "workflow.precedes": "list",
    "workflow.chains": "lists",
    "workflow.start": "list",
    "workflow.reject": "lists",
    "relations.requires": "list",
    "relations.follows": "list",
    "relations.precedes": "list",
    "relations.alternative": "list",
    "relations.related": "list",
    **{f"roles.{role}": "list" for role in ROLES},
    "agents.allowed_tools": "list",
    "budget.listing": "number",
    "check.severity": "table",
    "check.ignore": "table",
    "site.title": "text",
    "site.description": "text",
    "site.base_url": "text",
    "site.source_url": "text",
    "site.language": "text",
    "site.pages": "list",
    "site.repository": "text",
    "site.installable": "flag",
    "site.logo": "text",
    "site.extra_css": "list",
    "site.templates": "text",
    "site.include_values": "flag",
    "site.include_errors": "flag",
    "site.include_ignored": "flag",
    "site.heuristic": "flag",
    "site.usage": "list",
}
_SECTIONS = {key.partition(".")[0] for key in KEYS if "." in key}


def read_config(file: Path) -> Config:
    """The settings in a file. A fault stops the command, as a wrong setting would falsify its result."""
    return _ConfigFile(file).config()


class _ConfigFile:
    def __init__(self, file: Path) -> None:
        import tomllib

        self._file = file.absolute()
        self._shown = self._file.as_posix().removeprefix(Path.cwd().as_posix() + "/")
        if file.is_symlink() and (reason := refusal(file, project_of(self._file.parent))):
            raise SkillgraphError(str(link_refused(self._shown, reason)), "bad_config")
        try:
            self._text, _ = read_text(file, self._shown, limits.MANIFEST_BYTES)
            table = tomllib.loads(self._text)
        except UnreadableError as error:
            raise SkillgraphError(str(error.finding), "bad_config") from None
        except (ValueError, RecursionError) as error:
            line = re.search(r"at line (\d+)", str(error))
            place = f"{self._shown}:{line[1]}" if line else self._shown
            raise SkillgraphError(f"{place}: Not valid TOML: {error}.", "bad_config") from None
        self._values: dict[str, Any] = {}
        for key, value in table.items():
            if key not in _SECTIONS:
                self._take(key, value)
            elif not isinstance(value, dict):
                self._fail(key, f"'{key}' must be a table: write [{key}] above its keys.")
            else:
                for inner, inner_value in value.items():
                    self._take(f"{key}.{inner}", inner_value)

    def config(self) -> Config:
        get = self._values.get
        return Config(
            file=self._file,
            root=self._path(get("root")),
            name=get("name"),
            exclude=self._patterns("exclude", get("exclude", ())),
            exclude_lines={pattern: self._line_of(pattern) for pattern in get("exclude", ())},
            external=get("external", ()),
            allowed_tools=get("agents.allowed_tools"),
            listing_budget=get("budget.listing"),
            workflow=WorkflowConfig(
                get("workflow.headings", ()),
                get("workflow.follows", ()),
                get("workflow.precedes", ()),
                self._members("chains", get("workflow.chains", ())),
                self._members("start", [get("workflow.start", ())])[0],
                self._members("reject", get("workflow.reject", ())),
            ),
            relations=tuple(
                (word, kind)
                for kind in KINDS
                for word in get(f"relations.{kind.removeprefix('typically_')}", ())
            ),
            roles=tuple(
                (pattern, role)
                for role in ROLES
                for pattern in self._patterns(f"roles.{role}", get(f"roles.{role}", ()))
            ),
            check=self._check(),
            site=SiteConfig(
                title=get("site.title"),
                description=get("site.description"),
                base_url=self._address("site.base_url"),
                source_url=self._address("site.source_url"),
                language=get("site.language"),
                pages=self._patterns("site.pages", get("site.pages", ())),
                publishes_guides=get("site.pages") is None,
                repository=self._repository(),
                installable=get("site.installable", False),
                logo=self._path(get("site.logo")),
                extra_css=tuple(self._file.parent / name for name in get("site.extra_css", ())),
                templates=self._path(get("site.templates")),
                include_values=get("site.include_values", False),
                include_errors=get("site.include_errors", False),
                include_ignored=get("site.include_ignored", False),
                heuristic=get("site.heuristic"),
                usage=tuple(self._file.parent / name for name in get("site.usage", ())),
            ),
        )

    def _take(self, key: str, value: Any) -> None:
        kind = KEYS.get(key)
        if kind is None:
            # A right key in the wrong table is the commonest slip.
            by_last_word = {known.rpartition(".")[2]: known for known in KEYS}
            near = [by_last_word[word] for word in nearest(key.rpartition(".")[2], by_last_word)]
            near = near or nearest(key, [*KEYS, *_SECTIONS])
            advice = f"Did you mean '{near[0]}'?" if near else f"The keys are {', '.join(KEYS)}."
            self._fail(key, f"Unknown key '{key}'. {advice}")
        if kind == "list":
            value = self._texts(key, value)
        elif kind == "lists":
            if not isinstance(value, list) or not all(isinstance(each, list) and each[1:] for each in value):
                self._fail(
                    key, f'\'{key}\' must hold lists of two names or more, such as [["plan", "cook"]].'
                )
            if key == "workflow.reject" and any(each[2:] for each in value):
                self._fail(key, f'\'{key}\' must hold pairs of names, such as [["gate", "epics"]].')
            value = tuple(self._texts(key, each) for each in value)
        elif kind == "table" and not isinstance(value, dict):
            self._fail(key, f"'{key}' must be a table: write [{key}] above its entries.")
        elif kind == "text" and not (isinstance(value, str) and value.strip()):
            self._fail(key, f"'{key}' must be text in quotes, and not empty.")
        elif kind == "number" and (type(value) is not int or value < 1):
            self._fail(key, f"'{key}' must be a whole number above 0, without quotes.")
        elif kind == "flag" and not isinstance(value, bool):
            self._fail(key, f"'{key}' must be true or false, without quotes.")
        if "\\x00" in repr(value):
            self._fail(key, f"'{key}' must not hold a null character.")
        self._values[key] = value

    def _texts(self, key: str, value: Any) -> tuple[str, ...]:
        items = [value] if isinstance(value, str) else value
        if not isinstance(items, list) or not all(isinstance(item, str) and item.strip() for item in items):
            self._fail(key, f'\'{key}\' must be a list of texts, such as ["a", "b"].')
        return tuple(items)

    def _line_of(self, pattern: str) -> int:
        found = re.search(rf"""(?ms)^[ \t]*["']?exclude\b(?:.*?["']{re.escape(pattern)}["'])?""", self._text)
        return self._text.count("\n", 0, found.end() if found else 0) + 1

    def _members(self, key: str, lists: Iterable[Iterable[str]]) -> tuple[tuple[ChainMember, ...], ...]:
        """TOML gives no lines, so each name is looked for after the one before it."""
        text = re.sub(r"(?m)(?<!\S)#.*", "", self._text) if f"workflow.{key}" in self._values else ""
        opening = re.search(rf"""\b{key}["']?\s*=""", text)
        position, line = 0, 1

        def member(name: str) -> ChainMember:
            nonlocal position, line
            quoted = re.compile(f"[\"']{re.escape(name)}[\"']")
            if found := quoted.search(text, position or (opening.end() if opening else 0)):
                position, line = found.end(), line + text.count("\n", position, found.end())
            return ChainMember(name, line)

        return tuple(tuple(map(member, chain)) for chain in lists)

    def _check(self) -> CheckConfig:
        severity = self._values.get("check.severity", {})
        ignore = {
            glob: self._texts(glob, codes) for glob, codes in self._values.get("check.ignore", {}).items()
        }
        self._patterns("ignore", tuple(ignore))
        for code in [*severity, *(code for codes in ignore.values() for code in codes if code != "*")]:
            if code not in all_rules():
                advice = "".join(f" Did you mean '{near}'?" for near in nearest(code, all_rules()))
                self._fail(code, f"Unknown rule '{code}'.{advice}")
        for code, level in severity.items():
            if level not in (*SEVERITIES, "off"):
                self._fail(code, f"The severity of '{code}' must be error, warning, info or off.")
        return CheckConfig(severity, ignore)

    def _patterns(self, key: str, patterns: tuple[str, ...]) -> tuple[str, ...]:
        for pattern in patterns:
            if pattern.startswith("!"):
                wanted = {"site": "published", "roles": "in that role"}.get(key.partition(".")[0], "left out")
                self._fail(
                    key, f"'{pattern}': a pattern cannot be negated. List only what is to be {wanted}."
                )
        return patterns

    def _path(self, name: str | None) -> Path | None:
        return self._file.parent / os.path.expanduser(name) if name else None

    def _address(self, key: str) -> str | None:
        address: str | None = self._values.get(key)
        if address and not re.fullmatch(r"https?://\S+", address):
            self._fail(key, f"'{key}' must be an address that starts with https:// or http://.")
        return address and without_credentials(address)

    def _repository(self) -> Repository | None:
        written = self._values.get("site.repository")
        repository = (
            (parse_repository(written) or parse_repository(without_credentials(written))) if written else None
        )
        if written and not repository:
            self._fail("site.repository", "'site.repository' must be OWNER/REPO on GitHub, or a git URL.")
        return repository

    def _fail(self, key: str, message: str) -> NoReturn:
        word = re.escape(key.rpartition(".")[2])
        found = re.search(rf"""(?m)^[^#\n]*?(?<![\w-]){word}["']?\s*[=\],]""", self._text)
        line = f":{self._text.count(chr(10), 0, found.start()) + 1}" if found else ""
        raise SkillgraphError(f"{self._shown}{line}: {message}", "bad_config")
