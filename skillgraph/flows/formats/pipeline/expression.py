"""A pipeline's expressions. They are parsed with `ast`, and never evaluated."""

import ast
import keyword
import re
from typing import NamedTuple

from skillgraph.wording import shorten, shorten_at_word

_LONGEST = 1000
_DEEPEST = 50
_LONGEST_SUMMARY = 120
# What a summary has in place of a text.
MASKED = "'…'"

_STRING = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
_STRING_OR_DOTTED_INDEX = re.compile(rf"{_STRING}|(?<![\w.])\d+\.\d*|(?<=[\w\]])\.(\d+)\b")
_ESCAPE = re.compile(r"""\\(?:([\n\\'"abfnrtvxNuU0-3]|[4-7](?![0-7]{2}))|.)""")
_STRING_OR_NUMBER_AT_KEYWORD = re.compile(
    rf"{_STRING}|\b(0[xX][\da-fA-F_]++|(?!0[xX])\d[\w.]*?)(?=and|else|for|i[fns]|not|or)"
)
_READABLE = ("output_data", "status", "retry_count", "iteration")
_STRING_OR_HYPHENATED_ID = re.compile(rf"{_STRING}|\bnodes\.([\w.-]+?)\.(?:{'|'.join(_READABLE)})\b")
_JSON_LITERALS = {"true": "True", "false": "False", "null": "None"}
FUNCTIONS = (
    *("contains", "startswith", "endswith", "split", "join", "strip", "lower", "upper", "replace"),
    *("match", "search", "findall", "len"),
)
_ALLOWED = (
    *(ast.Expression, ast.Constant, ast.Name, ast.Attribute, ast.Subscript, ast.Slice, ast.List, ast.Tuple),
    *(ast.Compare, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn),
    *(ast.BoolOp, ast.And, ast.Or, ast.UnaryOp, ast.Not, ast.USub, ast.UAdd, ast.Call, ast.Load),
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod),
)
_LACKING = {
    "'is'": (ast.Is, ast.IsNot),
    "'if'": (ast.IfExp,),
    "an f-string": (ast.JoinedStr,),
    "braces": (ast.Set, ast.Dict),
    "'for'": (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp),
    "'lambda'": (ast.Lambda,),
    "a named argument": (ast.keyword,),
}
# Why an expression may not parse, as habits from other languages, and what to write instead.
_HABITS = {
    rf"\.({'|'.join(keyword.kwlist)})\b": (
        r"'\1' is a word of Python's, so write ['\1'] in place of .\1, and subscripts all the way after it."
    ),
    r"&&|\|\||!(?!=)": "Write 'and', 'or' and 'not' in place of &&, || and !.",
    r"[=!]==|(?<![=!<>])=(?!=)": "Compare with == or !=.",
    r"\$\{": "Leave out the ${ } around it.",
}


class Problem(NamedTuple):
    """What is wrong, to follow "an expression that", and how to mend it. Neither quotes a literal."""

    what: str
    advice: str


class Expression(NamedTuple):
    """The ids of the nodes that an expression reads, and what is wrong with it."""

    reads: tuple[str, ...] = ()
    errors: tuple[Problem, ...] = ()
    slips: tuple[Problem, ...] = ()


class _Refused(Exception):
    pass


def inspect(text: str) -> Expression:
    """What an expression reads, and its faults."""
    try:
        return _inspect(*_parse(text))
    except _Refused as refusal:
        return Expression(errors=(Problem(*refusal.args),))


def summary(text: str, include_values: bool = False) -> str | None:
    """A short form to draw, such as `test.failed > 0`. Text literals may be secrets, so they are masked.

    A faulty expression has none: what looks like a name in it may be a literal that lacks its quotes.
    """
    try:
        tree, slips = _parse(text)
    except _Refused:
        return None
    found = _inspect(tree, slips)
    if found.errors or not found.reads:
        return None
    return shorten_at_word(ast.unparse(_Abridge(include_values).visit(tree)), _LONGEST_SUMMARY)


def output_of(step_id: str) -> str:
    """How an expression must spell a step's output."""
    is_plain = step_id.isidentifier() and not keyword.iskeyword(step_id)
    return f"nodes.{step_id}.output_data" if is_plain else f"nodes[{step_id!r}]['output_data']"


def _inspect(tree: ast.Expression, slips: list[Problem]) -> Expression:
    reads, errors = [], []
    if lacking := next((node for node in ast.walk(tree) if not isinstance(node, _ALLOWED)), None):
        what = next((name for name, kinds in _LACKING.items() if isinstance(lacking, kinds)), "an operator")
        advice = "Use only == != < <= > >=, 'in', 'and', 'or', 'not', + - * / // %, subscripts and lists."
        errors.append(Problem(f"uses {what}, which pipelines lack", advice))
    called = {id(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and _last_name(node.func) not in FUNCTIONS:
            errors.append(
                Problem(
                    "calls an unknown function",
                    f"From Multi-Agent Pro 5.3, the functions are {', '.join(FUNCTIONS)}.",
                )
            )
        elif isinstance(node, ast.Name) and node.id in _JSON_LITERALS:
            slips.append(Problem(f"has a lower-case '{node.id}'", f"Write {_JSON_LITERALS[node.id]}."))
        elif isinstance(node, ast.Name) and node.id != "nodes" and id(node) not in called:
            advice = "Start a value with 'nodes.<id>.', and put text in quotes."
            errors.append(Problem(f"has an unknown name at column {node.col_offset + 1}", advice))
        elif (step := _step_read(node)) is not None:
            reads.append(step)
        elif (field := _field_read(node)) is not None and field not in _READABLE:
            advice = f"A step has {', '.join(_READABLE)}. What it gave is under output_data."
            slips.append(Problem(f"reads a step's '{shorten(field, 40)}', which steps lack", advice))
    return Expression(tuple(dict.fromkeys(reads)), tuple(dict.fromkeys(errors)), tuple(dict.fromkeys(slips)))


def _parse(text: str) -> tuple[ast.Expression, list[Problem]]:
    if len(text) > _LONGEST:
        raise _Refused(f"is over {_LONGEST:,} characters long", "Move the logic into a task.")
    for match in _STRING_OR_HYPHENATED_ID.finditer(text):
        # Python would read a subtraction, or nothing at all.
        if match[1] and not match[1].isidentifier():
            advice = f"Use subscripts all the way: nodes['{match[1]}']['output_data']."
            if "." in match[1]:
                step_id = match[1].partition(".")[0]
                advice += f" If the id is '{step_id}', start with {output_of(step_id)}."
            raise _Refused(f"names '{match[1]}' after a dot, which only a plain id allows", advice)
    text = text.strip()
    mended = _STRING_OR_DOTTED_INDEX.sub(lambda match: f"[{match[1]}]" if match[1] else match[0], text)
    too_deep = _Refused(f"nests over {_DEEPEST} levels deep", "Move the logic into a task.")
    try:
        tree = ast.parse(_without_warnings(mended), mode="eval")
    except (SyntaxError, ValueError) as error:
        column = getattr(error, "offset", None)
        raise _Refused("does not parse" + (f" at column {column}" if column else ""), _mend(text)) from None
    except (RecursionError, MemoryError):
        raise too_deep from None
    level: list[ast.AST] = [tree.body]
    for _ in range(_DEEPEST):
        level = [
            child for node in level for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)
        ]
    if level:
        raise too_deep
    respelt = _respelt_paths(tree)
    if mended != text:
        advice = "Write [0] in place of .0" + (f", and no dot after it: {respelt[0]}." if respelt else ".")
        return tree, [Problem("indexes a list with a dot", advice)]
    return tree, [Problem("has a dot after a subscript", f"Write {path}.") for path in respelt]


def _respelt_paths(tree: ast.Expression) -> list[str]:
    """Each path from `nodes` that has a dot after a subscript, which the engine refuses, as it takes it."""
    methods = {id(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    seen, paths = set(methods), []
    for node in ast.walk(tree):
        parts: list[ast.Attribute | ast.Subscript] = []
        while isinstance(node, ast.Attribute | ast.Subscript) and id(node) not in seen:
            seen.add(id(node))
            parts.insert(0, node)
            node = node.value
        first = next((n for n, part in enumerate(parts) if isinstance(part, ast.Subscript)), len(parts))
        if getattr(node, "id", None) == "nodes" and any(
            isinstance(part, ast.Attribute) for part in parts[first:]
        ):
            paths.append(ast.unparse(parts[first].value) + "".join(map(_as_subscript, parts[first:])))
    return paths


def _as_subscript(part: ast.Attribute | ast.Subscript) -> str:
    """A key is shown, but not other text within a subscript, which could be a secret."""
    if isinstance(part, ast.Attribute):
        return f"[{part.attr!r}]"
    index = ast.unparse(part.slice)
    return f"[{index}]" if isinstance(part.slice, ast.Constant) or not re.search(_STRING, index) else "[…]"


def _without_warnings(text: str) -> str:
    r"""Respell `'\d'` and `1or 2`, which Python warns of. A filter of warnings would affect every thread."""
    text = _ESCAPE.sub(lambda match: match[0] if match[1] else "\\" + match[0], text)
    return _STRING_OR_NUMBER_AT_KEYWORD.sub(lambda match: f"{match[1]} " if match[1] else match[0], text)


def _mend(text: str) -> str:
    """Advice for an expression that does not parse."""
    code = re.sub(_STRING, "''", text)
    for habit, advice in _HABITS.items():
        if match := re.search(habit, code):
            return match.expand(advice)
    return "Write it as in Python, such as nodes.test.output_data.failed > 0."


def _last_name(node: ast.AST) -> str | None:
    """`b` for each of `b`, `a.b` and `a['b']`."""
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant):
        return node.slice.value if isinstance(node.slice.value, str) else None
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", None)


def _step_read(node: ast.AST) -> str | None:
    if isinstance(node, ast.Attribute | ast.Subscript) and getattr(node.value, "id", None) == "nodes":
        return _last_name(node)
    return None


def _field_read(node: ast.AST) -> str | None:
    """`status` for `nodes.a.status`."""
    is_of_step = isinstance(node, ast.Attribute | ast.Subscript) and _step_read(node.value) is not None
    return _last_name(node) if is_of_step else None


class _Abridge(ast.NodeTransformer):
    def __init__(self, include_values: bool) -> None:
        self._include_values = include_values

    def visit(self, node: ast.AST) -> ast.AST:
        if (step := _step_read(node)) is not None:
            return ast.Name(step)
        if isinstance(node, ast.Attribute | ast.Subscript) and (name := _last_name(node)):
            owner = self.visit(node.value)
            assert isinstance(owner, ast.expr)
            return owner if name == "output_data" else ast.Attribute(owner, name)
        if (
            isinstance(node, ast.Constant)
            and isinstance(node.value, str | bytes)
            and not self._include_values
        ):
            return ast.Constant("…" if node.value else "")
        return self.generic_visit(node)
