"""The Jinja environment, and the CSS and scripts that live beside the templates."""

import hashlib
import os
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

import jinja2
from jinja2.sandbox import SandboxedEnvironment

from skillgraph import limits
from skillgraph.errors import SkillgraphError
from skillgraph.files.gate import TEMPLATE_ENDINGS, is_hidden
from skillgraph.files.text import UnreadableError, read_text
from skillgraph.files.walk import walk
from skillgraph.wording import count, did_you_mean, shorten

_PACKAGE = Path(__file__).parent.parent
# A wheel holds the folder inside the package; a checkout, and so an editable install, has it beside it.
_IN_WHEEL = _PACKAGE / "_site_templates"
TEMPLATES = _IN_WHEEL if _IN_WHEEL.is_dir() else _PACKAGE.parent / "site_templates"
# The processor time that one page may take in a user's templates.
_MOST_SECONDS = 10
_MOST_BITS = 100_000
_DICT_METHODS = frozenset(dir(dict))


class Overrides(NamedTuple):
    """A user's folder of templates. With its `digest`, an edit changes every cache key that holds this."""

    folder: str
    project: str
    digest: str


class TemplatesChangedError(SkillgraphError):
    """A template was saved while a build was using it."""


class _OutOfTimeError(Exception):
    pass


class _Environment(jinja2.Environment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        # Pages are mostly made of dicts, and Jinja looks for a key only after an AttributeError.
        if type(obj) is dict and attribute in obj and attribute not in _DICT_METHODS:
            return obj[attribute]
        return super().getattr(obj, attribute)


class _Sandbox(SandboxedEnvironment):
    intercepted_binops = frozenset({"**"})

    def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
        # Python cannot be stopped in the middle of one power.
        if isinstance(left, int) and isinstance(right, int) and left.bit_length() * right > _MOST_BITS:
            raise OverflowError("the power is too large")
        return super().call_binop(context, operator, left, right)

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        # Jinja allows any public method, and those of a Path read and write files.
        return not isinstance(obj, os.PathLike) and super().is_safe_attribute(obj, attr, value)


def read_overrides(folder: Path, project: Path) -> Overrides:
    """The templates in a folder as they are now. Raises SkillgraphError if one would do nothing."""
    theirs, digest = _read_folder(folder, project)
    ours = [file.name for file in TEMPLATES.glob("*.html")]
    for name in (name for name in theirs if name.endswith(".html") and "/" not in name):
        if name not in ours and not any(name in text for text in theirs.values()):
            advice = did_you_mean(name, ours) or f"Ours are {', '.join(sorted(ours))}."
            message = f"{folder / name} replaces no template, and none uses it. {advice}"
            raise SkillgraphError(message, "bad_template")
    return Overrides(str(folder), str(project), digest)


def _read_folder(folder: Path, project: Path) -> tuple[dict[str, str], str]:
    def is_template(name: str) -> bool:
        return name.lower().endswith(TEMPLATE_ENDINGS) and not is_hidden(name)

    tree, texts = walk(folder.resolve(), within=project), {}
    faults = [finding for finding in tree.findings if is_template(finding.path)]
    for name in filter(is_template, tree.files):
        try:
            texts[name], findings = read_text(tree.file(name), name, limits.IMAGE_BYTES)
            faults += findings
        except UnreadableError as error:
            faults.append(error.finding)
    if faults:
        raise SkillgraphError(f"{folder}/{faults[0]}", "bad_template")
    return texts, hashlib.sha256(ascii(texts).encode()).hexdigest()


@lru_cache(maxsize=4)
def environment(overrides: Overrides | None = None) -> jinja2.Environment:
    """Our templates, under those in `overrides`, which extend ours as `default/NAME` and run in a sandbox."""
    ours = jinja2.FileSystemLoader(TEMPLATES)
    loaders = [ours, jinja2.PrefixLoader({"default": ours})]
    if overrides:
        folder = Path(overrides.folder)
        texts, digest = _read_folder(folder, Path(overrides.project))
        if digest != overrides.digest:
            raise TemplatesChangedError(f"{folder} changed during the build. Build again.", "bad_template")
        sources = {name: (text, str(folder / name), None) for name, text in texts.items()}
        loaders.insert(0, jinja2.FunctionLoader(sources.get))
    made = (_Sandbox if overrides else _Environment)(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        optimized=False,  # Folding constants takes longer than it saves.
    )
    made.filters.update(counted=count, shorten=shorten)
    return made


@contextmanager
def reporting_faults(overrides: Overrides | None) -> Iterator[None]:
    """Turns a fault or an endless loop in a user's template into a SkillgraphError with its file and line."""
    if overrides is None:
        yield
        return
    earlier = sys.gettrace()
    try:
        try:
            sys.settrace(_time_limit())
            yield
        finally:
            sys.settrace(earlier)
    except SkillgraphError:
        raise
    except Exception as error:
        raise SkillgraphError(_fault(error), "bad_template") from None


def _time_limit() -> Any:
    """A trace function that raises once time is up. Unlike a signal, it works in any thread and system."""
    end, events, is_late, last_event = time.thread_time() + _MOST_SECONDS, 0, False, ""

    def trace(frame: FrameType, event: str, _: object) -> Any:
        nonlocal events, is_late, last_event
        events += 1
        is_late = is_late or (not events % 256 and time.thread_time() > end)
        in_template = event != "call" or frame.f_code.co_filename.endswith(TEMPLATE_ENDINGS)
        # Not in an outer template that only passes the output on, as the message would name that one.
        # Nor in code that is not Jinja's, such as a finaliser, which would swallow it and end the tracing.
        in_jinja = not in_template and frame.f_globals.get("__package__") == "jinja2"
        if is_late and (in_jinja or event == last_event == "line"):
            raise _OutOfTimeError
        last_event = event
        return trace if in_template else None

    return trace


def _fault(error: Exception) -> str:
    if isinstance(error, jinja2.TemplateSyntaxError):
        return f"{error.filename}:{error.lineno}: {error.message}"
    if isinstance(error, RecursionError):
        return (
            'A template extends itself. To extend the built-in one, write {% extends "default/NAME.html" %}.'
        )
    frames = [
        each for each in traceback.extract_tb(error.__traceback__) if each.filename.endswith(TEMPLATE_ENDINGS)
    ]
    if isinstance(error, _OutOfTimeError):
        # The user's loop may have been in one of our macros at that moment.
        frames = [each for each in frames if not Path(each.filename).is_relative_to(TEMPLATES)] or frames
    place = f"{frames[-1].filename}:{frames[-1].lineno}: " if frames else ""
    if isinstance(error, _OutOfTimeError):
        return f"{place}The template was stopped after {_MOST_SECONDS} seconds. Does a loop never end?"
    if isinstance(error, jinja2.TemplateNotFound):
        rule = (
            f"One is a file in site.templates that is not hidden, and ends in {', '.join(TEMPLATE_ENDINGS)}."
        )
        return f"{place}There is no template '{error.name}'. {rule}"
    return f"{place}The template failed: {type(error).__name__}: {error}"


def asset_text(name: str) -> str:
    """A stylesheet or script from the templates' `assets` folder."""
    return (TEMPLATES / "assets" / name).read_text(encoding="utf-8")
