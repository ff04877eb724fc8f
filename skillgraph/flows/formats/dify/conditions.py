"""The labels of a Dify if-else. A compared value could be a password, so it is shown only on request."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from skillgraph.flows.formats.dify.selectors import IN_TEXT
from skillgraph.flows.formats.value import Value
from skillgraph.wording import shorten

_MOST_TESTS = 6
_LONGEST_PART = 80


def case_labels(cases: Sequence[Value], titles: Mapping[str, str]) -> list[str]:
    """A label for each case, such as `IF topic is …`, and no two alike. `titles` are the nodes', by id."""
    names = _variable_names(cases, titles)
    numbers: dict[str, int] = {}

    def labelled(hidden: Callable[[Value], str]) -> list[str]:
        return [
            f"{'ELIF' if index else 'IF'} {_tests(case, names, hidden)}".strip()
            for index, case in enumerate(cases)
        ]

    def numbered(value: Value) -> str:
        return f"hidden value {numbers.setdefault(value.digest(), len(numbers) + 1)}"

    labels = labelled(lambda value: "…")
    if len(set(labels)) < len(labels):
        labels = labelled(numbered)
    if len(set(labels)) < len(labels):
        labels = [f"{label} (case {number})" for number, label in enumerate(labels, 1)]
    return labels


def hides_values(case: Value) -> bool:
    """Whether a case's label leaves a value out."""
    compared = map(_compared, case["conditions"])
    return not case.include_values and any(each and not _variable_in(each) for each in compared)


def _tests(case: Value, names: Mapping[tuple[str, ...], str], hidden: Callable[[Value], str]) -> str:
    tests = []
    for condition in case["conditions"]:
        value = _compared(condition)
        shown = (
            (_variable_in(value) or (_spelt(value) if value.include_values else hidden(value)))
            if value
            else ""
        )
        words = (names[_selector(condition)], condition["comparison_operator"].label, shown)
        tests.append(" ".join(shorten(word, _LONGEST_PART) for word in words if word))
    tests = list(dict.fromkeys(filter(None, tests)))
    if len(tests) > _MOST_TESTS:
        tests[_MOST_TESTS - 1 :] = [f"{len(tests) - _MOST_TESTS + 1:,} more"]
    return _joint(case).join(tests)


def _joint(case: Value) -> str:
    return " or " if case["logical_operator"].raw == "or" else " and "


def _compared(condition: Value) -> Value:
    """Dify keeps the last value of a test that has been changed to one that needs none."""
    if condition["comparison_operator"].label.endswith(("empty", "null", "exists")):
        return Value(None)
    return condition.first("sub_variable_condition", "value")


def _variable_in(value: Value) -> str | None:
    """The name of the variable that stands in place of a value, which is no secret."""
    match = IN_TEXT.fullmatch(value.text.strip())
    return match and match[2]


def _spelt(value: Value) -> str:
    if value.is_object:  # Tests of a file's own fields.
        tests = (
            f"{each['key'].label} {each['comparison_operator'].label} {_spelt(each['value'])}".strip()
            for each in value["conditions"]
        )
        return f"({_joint(value).join(tests)})"
    return ", ".join(f'"{each.label}"' for each in (value if value.is_list else [value]) if each)


def _selector(condition: Value) -> tuple[str, ...]:
    return tuple(part.label for part in condition["variable_selector"])


def _variable_names(cases: Sequence[Value], titles: Mapping[str, str]) -> dict[tuple[str, ...], str]:
    """A variable's own name, with its node's if two that are tested have the same."""
    namesakes = defaultdict(set)
    for selector in (_selector(condition) for case in cases for condition in case["conditions"]):
        namesakes["".join(selector[-1:])].add(selector)
    return {
        selector: ".".join([titles.get(selector[0]) or selector[0], *selector[1:]])
        if name and len(selectors) > 1
        else name
        for name, selectors in namesakes.items()
        for selector in selectors
    }
