"""A pipeline's expressions. They are parsed with `ast`, and never evaluated."""

import ast
import re
import warnings
from typing import NamedTuple

from skillgraph.wording import shorten

_LONGEST = 1000
_DEEPEST = 50
_LONGEST_SUMMARY = 48

_STRING = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
_STRING_OR_DOTTED_INDEX = re.compile(rf"{_STRING}|(?<![\w.])\d+\.\d*|(?<=[\w\]])\.(\d+)\b")
_STRING_OR_HYPHENATED_ID = re.compile(
    rf"{_STRING}|\bnodes\.([\w.-]+?)\.(?:output_data|status|retry_count|iteration)\b"
)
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
        tree, slips = _parse(text)
    except _Refused as refusal:
        return Expression(errors=(Problem(*refusal.args),))
    reads, errors = [], []
    called = {id(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    for node in ast.walk(tree):
        if not isinstance(node, _ALLOWED):
            advice = "Use only comparisons, 'in', 'and', 'or', 'not', + - * / // %, subscripts and lists."
            errors.append(Problem(f"uses Python that pipelines lack ({type(node).__name__})", advice))
        elif isinstance(node, ast.Call) and _last_name(node.func) not in FUNCTIONS:
            errors.append(Problem("calls an unknown function", f"The functions are {', '.join(FUNCTIONS)}."))
        elif isinstance(node, ast.Name) and node.id in _JSON_LITERALS:
            slips.append(Problem(f"has a lower-case '{node.id}'", f"Write {_JSON_LITERALS[node.id]}."))
        elif isinstance(node, ast.Name) and node.id != "nodes" and id(node) not in called:
            advice = "Start a value with 'nodes.<id>.', and put text in quotes."
            errors.append(Problem(f"has an unknown name at column {node.col_offset + 1}", advice))
        elif (step := _step_read(node)) is not None:
            reads.append(step)
    return Expression(tuple(dict.fromkeys(reads)), tuple(dict.fromkeys(errors)), tuple(dict.fromkeys(slips)))


def summary(text: str) -> str | None:
    """A short form to draw, such as `test.failed > 0`. Text literals may be secrets, so they are masked."""
    try:
        tree, _ = _parse(text)
    except _Refused:
        return None
    nodes = list(ast.walk(tree))
    if not all(isinstance(node, _ALLOWED) for node in nodes) or not any(map(_step_read, nodes)):
        return None
    return shorten(ast.unparse(_Abridge().visit(tree)), _LONGEST_SUMMARY)


def _parse(text: str) -> tuple[ast.Expression, list[Problem]]:
    if len(text) > _LONGEST:
        raise _Refused(f"is over {_LONGEST:,} characters long", "Move the logic into a task.")
    for match in _STRING_OR_HYPHENATED_ID.finditer(text):
        # Python would read a subtraction, or nothing at all.
        if match[1] and not match[1].isidentifier():
            advice = f"Use subscripts all the way: nodes['{match[1]}']['output_data']."
            raise _Refused(f"names '{match[1]}' after a dot, which only a plain id allows", advice)
    text = text.strip()
    mended = _STRING_OR_DOTTED_INDEX.sub(lambda match: f"[{match[1]}]" if match[1] else match[0], text)
    slips = [Problem("indexes a list with a dot", "Write [0] in place of .0.")] if mended != text else []
    too_deep = _Refused(f"nests over {_DEEPEST} levels deep", "Move the logic into a task.")
    try:
        with warnings.catch_warnings(action="ignore"):  # Python's own would quote the source.
            tree = ast.parse(mended, mode="eval")
    except (SyntaxError, ValueError) as error:
        column = getattr(error, "offset", None)
        advice = "Write it as in Python, such as nodes.test.output_data.failed > 0."
        raise _Refused("does not parse" + (f" at column {column}" if column else ""), advice) from None
    except (RecursionError, MemoryError):
        raise too_deep from None
    level: list[ast.AST] = [tree.body]
    for _ in range(_DEEPEST):
        level = [
            child for node in level for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)
        ]
    if level:
        raise too_deep
    return tree, slips


def _last_name(node: ast.AST) -> str | None:
    """`b` for each of `b`, `a.b` and `a['b']`."""
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant):
        return node.slice.value if isinstance(node.slice.value, str) else None
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", None)


def _step_read(node: ast.AST) -> str | None:
    if isinstance(node, ast.Attribute | ast.Subscript) and getattr(node.value, "id", None) == "nodes":
        return _last_name(node)
    return None


class _Abridge(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> ast.AST:
        if (step := _step_read(node)) is not None:
            return ast.Name(step)
        if isinstance(node, ast.Attribute | ast.Subscript) and (name := _last_name(node)):
            owner = self.visit(node.value)
            assert isinstance(owner, ast.expr)
            return owner if name == "output_data" else ast.Attribute(owner, name)
        if isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
            return ast.Constant("…" if node.value else "")
        if isinstance(node, ast.Name) and node.id not in (*_JSON_LITERALS, *FUNCTIONS):
            return ast.Name("…")
        return self.generic_visit(node)
